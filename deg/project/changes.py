"""Changes that can be undone: applying one returns its inverse."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from sqlite3 import Connection
from typing import Protocol

from deg.api.lists import LookupTable
from deg.documents import Document
from deg.project import config, forms, membership, origins, records, stored_lists, taught_models
from deg.project.annotations import Annotation, Key
from deg.project.config import Settings
from deg.project.errors import NoSuchDocument
from deg.project.revisions import TextEdit, inverse_of
from deg.project.store import ProjectStore
from deg.schema.plan import ListName
from deg.schema.source import SourceCheck, check_source

AnnotationChanges = dict[Key, Annotation | None]
"""None removes an annotation."""
RecordChanges = dict[tuple[int, Key], Annotation | None]
"""The same by document, since a change to a group may reach several."""


class ChangeStep(Protocol):
    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        """Runs inside a transaction, and returns its inverse."""


@dataclass(frozen=True)
class Change:
    store: ProjectStore
    label: str
    """Completes "Undo …"."""
    steps: tuple[ChangeStep, ...] = ()
    document: int | None = None
    pointer: str | None = None
    """With `document`, what to show when it is applied."""

    def __bool__(self) -> bool:
        """False if there was nothing to do, so that there is nothing to undo."""
        return bool(self.steps)

    def apply(self) -> Change:
        """Saves all of it or none, and returns its inverse. Erased documents are passed over."""
        inverses = []
        if self.steps:
            with self.store.writing() as connection:
                for step in self.steps:
                    with suppress(NoSuchDocument):
                        inverses.append(step.apply(self.store, connection))
        return replace(self, steps=tuple(reversed(inverses)))


def joined(label: str, inverses: Sequence[Change]) -> Change:
    """One inverse for several operations, given in the order in which they were made."""
    steps = tuple(step for inverse in reversed(inverses) for step in inverse.steps)
    return replace(inverses[0], label=label, steps=steps)


def annotate(
    store: ProjectStore,
    label: str,
    document: int,
    changes: RecordChanges,
    pointer: str | None = None,
) -> Change:
    by_document: dict[int, AnnotationChanges] = {}
    for (each, key), annotation in changes.items():
        by_document.setdefault(each, {})[key] = annotation
    steps = tuple(Annotate(*each) for each in by_document.items())
    return Change(store, label, steps, document, pointer).apply()


@dataclass(frozen=True)
class Annotate:
    document: int
    annotations: Mapping[Key, Annotation | None]

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        record = store.record(self.document)
        store.put(records.save_annotations(connection, record, self.annotations))
        return Annotate(
            self.document, {key: record.annotations.get(key) for key in self.annotations}
        )


@dataclass(frozen=True)
class EditText:
    document: int
    edit: TextEdit

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        store.put(records.save_edits(connection, store.record(self.document), [self.edit]))
        return EditText(self.document, self.edit.inverse)


@dataclass(frozen=True)
class SetOriginal:
    """Takes a new version of a document's file, with the edits that lead to its text."""

    document: int
    original: Document
    edits: tuple[TextEdit, ...]
    revision: int
    """The revision that has the original's text."""

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        record = store.record(self.document)
        old = records.load_original(connection, record, with_source=True)
        edited = records.save_edits(connection, record, self.edits)
        new = replace(self.original, name=old.name)
        store.forget_original(self.document)
        if old.text == new.text and old.text_only() != new.text_only():
            edited = records.expire_result(connection, edited)
        store.put(records.save_original(connection, edited, self.original, self.revision))
        return SetOriginal(self.document, old, inverse_of(self.edits), record.read_revision)


@dataclass(frozen=True)
class SetOrigin:
    document: int
    origin: origins.Origin

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        store.put(replace(store.record(self.document), origin=str(self.origin)))
        [old] = origins.find(connection, "id", self.document)
        origins.save(connection, self.document, self.origin)
        return SetOrigin(self.document, old.origin)


@dataclass(frozen=True)
class Rename:
    document: int
    name: str

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        record = store.record(self.document)
        store.put(records.save_row(connection, replace(record, name=self.name)))
        return Rename(self.document, record.name)


@dataclass(frozen=True)
class SetRemoved:
    document: int
    is_removed: bool

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        record = store.record(self.document)
        store.put(records.save_row(connection, replace(record, is_removed=self.is_removed)))
        return SetRemoved(self.document, record.is_removed)


@dataclass(frozen=True)
class SetGroup:
    """Makes the group, changes its members, or with none deletes it."""

    group: int
    name: str
    members: tuple[int, ...]

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        try:
            name = store.record(self.group).name
        except NoSuchDocument:
            name = self.name
            membership.insert_group(connection, name, self.group)
        old = membership.members_of(connection, self.group, with_removed=True)
        membership.save_members(connection, self.group, self.members)
        for document in (self.group, *old, *self.members):
            store.touch(document)
        return SetGroup(self.group, name, old)


@dataclass(frozen=True)
class SetForm:
    form: forms.StoredForm | None

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        forms.save(connection, self.form)
        old, store.form = store.form, self.form
        store.reload_config(store.config.plan)
        return SetForm(old)


@dataclass(frozen=True)
class SetList:
    name: ListName
    table: LookupTable | None

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        old = store.config.lists.tables.get(self.name)
        stored_lists.save(connection, self.name, self.table)
        store.reload_config(store.config.plan)
        return SetList(self.name, old)


@dataclass(frozen=True)
class SetOutput:
    output: forms.OutputSettings

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        old = forms.load_output(connection)
        forms.save_output(connection, self.output)
        return SetOutput(old)


@dataclass(frozen=True)
class SetSchema:
    source: str
    in_use: int | None = None
    """The revision to go back to if the source does not compile."""
    check: SourceCheck | None = None

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        check, old = self.check or check_source(self.source), store.config
        config.set_property(connection, "schema", self.source)
        plan = check.plan and config.plan_to_fill(check.plan)
        if plan is not None:
            config.adopt_schema(connection, self.source, plan.schema)
        elif self.in_use is not None:
            config.readopt_schema(connection, self.in_use)
        is_same = self.in_use in (None, old.schema)
        store.reload_config(plan or (old.plan if is_same else None))
        return SetSchema(old.source, old.schema)


@dataclass(frozen=True)
class SetSettings:
    settings: Settings

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        old = store.config.settings
        config.save_settings(connection, self.settings)
        store.reload_config(store.config.plan)
        return SetSettings(old)


@dataclass(frozen=True)
class SetTaughtModel:
    taught: taught_models.TaughtModel | None
    files: taught_models.Files = field(repr=False)

    def apply(self, store: ProjectStore, connection: Connection) -> ChangeStep:
        old, new = store.config.taught, self.taught
        inverse = SetTaughtModel(old, taught_models.load_files(connection))
        if new and new.sources & store.erased:
            new = None
        taught_models.save(connection, new, self.files)
        if old and old.is_current:
            config.save_binding(connection, old.model, old.base_binding)
        if new and new.is_current:
            config.save_binding(connection, new.model, new.binding)
        store.reload_config(store.config.plan)
        return inverse
