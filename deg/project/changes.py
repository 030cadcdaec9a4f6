"""Changes that can be taken back: applying one returns the one that undoes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from deg.documents import Document
from deg.project import dossier, lessons, origins, setup
from deg.project.annotations import Annotation, Key
from deg.project.errors import NoSuchDocument
from deg.project.setup import Settings
from deg.project.store import Store
from deg.project.timeline import TextEdit
from deg.schema.source import SourceCheck, check_source


class Step(Protocol):
    def take(self, store: Store) -> Step:
        """Returns its inverse."""
        ...


@dataclass(frozen=True)
class Change:
    store: Store
    label: str
    """Completes "Undo …"."""
    steps: tuple[Step, ...]
    document: int | None = None
    pointer: str | None = None
    """With `document`, what to show when it is applied."""

    def __bool__(self) -> bool:
        """False if there was nothing to do, so that there is nothing to undo."""
        return bool(self.steps)

    def apply(self) -> Change:
        """Make and save all of it or none, and return its inverse."""
        inverses = []
        if self.steps:
            with self.store.writing():
                for step in self.steps:
                    try:
                        inverses.append(step.take(self.store))
                    except NoSuchDocument:
                        continue
        return replace(self, steps=tuple(reversed(inverses)))


def joined(label: str, inverses: Sequence[Change]) -> Change:
    """One inverse for several operations, given in the order in which they were made."""
    steps = tuple(step for inverse in reversed(inverses) for step in inverse.steps)
    return replace(inverses[0], label=label, steps=steps)


@dataclass(frozen=True)
class Annotate:
    document: int
    annotations: Mapping[Key, Annotation | None]

    def take(self, store: Store) -> Step:
        with store.writing() as connection:
            held = store.dossier(self.document)
            store.put(dossier.save_annotations(connection, held, self.annotations))
        return Annotate(self.document, {key: held.annotations.get(key) for key in self.annotations})


@dataclass(frozen=True)
class Rewrite:
    document: int
    edit: TextEdit

    def take(self, store: Store) -> Step:
        with store.writing() as connection:
            store.put(dossier.save_edits(connection, store.dossier(self.document), [self.edit]))
        return Rewrite(self.document, self.edit.inverse)


@dataclass(frozen=True)
class Reread:
    """Takes a new version of a document's file, with the edits that lead to its text."""

    document: int
    original: Document
    edits: tuple[TextEdit, ...]
    revision: int
    """The revision that has the original's text."""

    def take(self, store: Store) -> Step:
        with store.writing() as connection:
            held = store.dossier(self.document)
            old = dossier.load_original(connection, held, with_source=True)
            edited = dossier.save_edits(connection, held, self.edits)
            if old.text == self.original.text and old.typed_values != self.original.typed_values:
                edited = dossier.expire_result(connection, edited)
            store.put(dossier.save_original(connection, edited, self.original, self.revision))
        back = tuple(edit.inverse for edit in reversed(self.edits))
        return Reread(self.document, old, back, held.read_revision)


@dataclass(frozen=True)
class Relocate:
    document: int
    origin: origins.Origin

    def take(self, store: Store) -> Step:
        with store.writing() as connection:
            held = store.dossier(self.document)
            [old] = origins.find(connection, "id", self.document)
            origins.save(connection, self.document, self.origin)
            store.put(replace(held, origin=str(self.origin)))
        return Relocate(self.document, old.origin)


@dataclass(frozen=True)
class Rename:
    document: int
    name: str

    def take(self, store: Store) -> Step:
        with store.writing() as connection:
            held = store.dossier(self.document)
            store.put(dossier.save_heading(connection, replace(held, name=self.name)))
        return Rename(self.document, held.name)


@dataclass(frozen=True)
class Shelve:
    document: int
    is_removed: bool

    def take(self, store: Store) -> Step:
        with store.writing() as connection:
            held = store.dossier(self.document)
            store.put(dossier.save_heading(connection, replace(held, is_removed=self.is_removed)))
        return Shelve(self.document, held.is_removed)


@dataclass(frozen=True)
class Redraft:
    source: str
    in_use: int | None = None
    """The revision to go back to if the source does not compile."""
    check: SourceCheck | None = None

    def take(self, store: Store) -> Step:
        check = self.check or check_source(self.source)
        with store.writing() as connection:
            old = store.setup
            setup.set_property(connection, "schema", self.source)
            if check.plan is not None:
                setup.adopt_schema(connection, self.source, check.plan.schema)
            elif self.in_use is not None:
                setup.readopt_schema(connection, self.in_use)
            is_same = self.in_use in (None, old.schema)
            store.reload_setup(check.plan or (old.plan if is_same else None))
        return Redraft(old.source, old.schema)


@dataclass(frozen=True)
class Configure:
    settings: Settings

    def take(self, store: Store) -> Step:
        with store.writing() as connection:
            old = store.setup.settings
            setup.save_settings(connection, self.settings)
            store.reload_setup(store.setup.plan)
        return Configure(old)


@dataclass(frozen=True)
class Learn:
    lesson: lessons.Lesson | None
    files: lessons.Files = field(repr=False)

    def take(self, store: Store) -> Step:
        with store.writing() as connection:
            old, new = store.setup.lesson, self.lesson
            inverse = Learn(old, lessons.load_files(connection))
            if new and new.sources & store.forgotten:
                new = None
            lessons.save(connection, new, self.files)
            if old and not old.obstacle(old.model):
                setup.save_binding(connection, old.model, old.base_binding)
            if new and not new.obstacle(new.model):
                setup.save_binding(connection, new.model, new.binding)
            store.reload_setup(store.setup.plan)
        return inverse
