"""Keeping what a model has learned from the project, and forgetting it."""

from dataclasses import replace

from deg.project.changes import Change, SetTaughtModel
from deg.project.errors import Refused
from deg.project.project import Project
from deg.project.taught_models import Files, TaughtModel


def learn(project: Project, taught: TaughtModel, files: Files) -> Change:
    """Replaces the taught model. Results that were made without the new one become stale."""
    if taught.sources & project.store.erased:
        raise Refused("A document that it learned from has been erased since, so it was not kept.")
    return Change(project.store, "Learn", (SetTaughtModel(taught, files),)).apply()


def carry_learning(source: Project, target: Project) -> None:
    """For a new batch, which has none of the documents that it was learned from."""
    if source.taught:
        learn(target, replace(source.taught, sources=frozenset()), source.taught_files())


def forget_taught(project: Project) -> Change:
    steps = (SetTaughtModel(None, {}),) if project.taught else ()
    return Change(project.store, "Forget What Was Learned", steps).apply()
