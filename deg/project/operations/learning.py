"""Keeping what a model has learned from the project, and forgetting it."""

from deg.project.changes import Change, SetTaughtModel
from deg.project.errors import Refused
from deg.project.project import Project
from deg.project.taught_models import Files, TaughtModel


def learn(project: Project, taught: TaughtModel, files: Files) -> Change:
    """Replaces the taught model. Results that were made without the new one become stale."""
    if taught.sources & project.store.erased:
        raise Refused("A document that it learned from has been erased since, so it was not kept.")
    return Change(project.store, "Learn", (SetTaughtModel(taught, files),)).apply()


def forget_taught(project: Project) -> Change:
    steps = (SetTaughtModel(None, {}),) if project.taught else ()
    return Change(project.store, "Forget What Was Learned", steps).apply()
