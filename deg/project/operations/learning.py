"""Keeping what a model has learned from the project, and forgetting it."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from sqlite3 import Connection

from deg.memory.exemplars import Exemplar, list_of
from deg.memory.layouts import LayoutMemory
from deg.project import exemplars
from deg.project.annotations import Key
from deg.project.changes import Annotate, Change, ChangeStep, SetTaughtModel
from deg.project.config import get_property, set_property
from deg.project.errors import NoSuchDocument, Refused
from deg.project.layouts import SALT
from deg.project.project import Project
from deg.project.store import ProjectStore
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
    if (memory := source.layouts.memory().pruned()).exemplars:
        step = _Inherit(target, tuple(memory.exemplars.values()), memory.salt)
        Change(target.store, "Learn", (step,)).apply()


def keep_to_document(project: Project, lessons: Collection[tuple[int, str]]) -> Change:
    """These documents' annotations at these paths stay, but teach nothing about their layout."""

    def is_meant(document: int, key: Key) -> bool:
        return bool({(document, key.field), (document, list_of(key.field))}.intersection(lessons))

    with project.transaction():
        steps = _silenced(project, {document for document, _ in lessons}, is_meant)
        return Change(project.store, "Undo Fixes", steps).apply()


def forget_taught(project: Project, *, keep_layouts: bool = False) -> Change:
    """The taught model and the layout memory. What is checked from now on is learned again."""
    memory = LayoutMemory() if keep_layouts else project.layouts.memory()
    with project.transaction():
        steps = _silenced(project, [n for n in memory.exemplars if n > 0], lambda *_: True)
        steps += (SetTaughtModel(None, {}),) if project.taught else ()
        if any(number < 0 for number in memory.exemplars):
            steps += (_Inherit(project, (), memory.salt),)
        return Change(project.store, "Forget What Was Learned", steps).apply()


def _silenced(
    project: Project, documents: Iterable[int], is_meant: Callable[[int, Key], bool]
) -> tuple[ChangeStep, ...]:
    steps = []
    for document in documents:
        with suppress(NoSuchDocument):
            own = project.store.record(document).annotations.items()
            meant = [(key, each) for key, each in own if each.teaches and is_meant(document, key)]
            steps.append(Annotate(document, {k: replace(each, teaches=False) for k, each in meant}))
    return tuple(step for step in steps if step.annotations)


@dataclass(frozen=True)
class _Inherit:
    """Replaces the exemplars that came from another project."""

    project: Project
    inherited: tuple[Exemplar, ...]
    salt: str

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        inverse = replace(self, inherited=exemplars.load_inherited(connection))
        if get_property(connection, SALT) != self.salt:  # Its own are made again, with this salt.
            connection.execute("DELETE FROM exemplars")
            set_property(connection, SALT, self.salt)
        exemplars.save_inherited(connection, self.inherited)
        self.project.layouts.reload()
        store.reload_config(store.config.plan)  # It tells the listeners.
        return inverse
