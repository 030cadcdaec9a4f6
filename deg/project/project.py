"""A project: one file that holds the schema, the documents, their results and annotations."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Self

from deg.api import FillRequest, parse_fill_request
from deg.api.checks import without_checks
from deg.api.lists import HeldLists
from deg.api.response import Response
from deg.documents import Document
from deg.layout.structure import Structure
from deg.parsers.parsed_value import Conventions
from deg.project import (
    config,
    forms,
    grid,
    membership,
    origins,
    pages,
    recent,
    records,
    taught_models,
)
from deg.project.arrivals import Arrivals
from deg.project.changes import SetTaughtModel
from deg.project.config import SchemaRevision, Settings
from deg.project.database import Database, decoding, journal_of, reporting_errors
from deg.project.encoding import digest, now, pack
from deg.project.errors import DiskFull, NoSuchDocument, ProjectDamaged, ProjectError
from deg.project.export_log import ExportLog
from deg.project.layouts import Layouts
from deg.project.measurements import Measurements
from deg.project.queries import Queries
from deg.project.results import FillTask, Provenance, Result
from deg.project.review import Review
from deg.project.store import Listener, ProjectStore
from deg.project.taught_folders import TaughtFolders, write_learning
from deg.schema import FillPlan


class Project:
    """Every change is on the disk when its call returns, and any thread may call.

    What the user can undo is in `deg.project.operations`. Any call may raise `ProjectError`.
    """

    def __init__(self, database: Database) -> None:
        try:
            self.store = ProjectStore(database)
        except BaseException:
            database.close()
            raise
        self.queries = Queries(self.store)
        self.measurements = Measurements(self.store)
        self.value_changes = self.store.value_changes
        self.layouts = Layouts(self.store)
        self.arrivals = Arrivals(self.store)
        self.exports = ExportLog(self.store)
        self._taught_folders = TaughtFolders(database.path, is_sole_holder=not database.read_only)

    @classmethod
    def open(
        cls, path: str | PathLike[str], *, create: bool = False, read_only: bool = False
    ) -> Project:
        """Holds the file until `close`. A file that is refused is left as it was."""
        return cls(Database(Path(path), create=create, read_only=read_only))

    @classmethod
    def untitled(cls) -> Project:
        """A new project of its own, in the user's data folder."""
        folder = recent.untitled_folder()
        with reporting_errors(folder):
            for each in (folder.parent, folder):
                each.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls.open(folder / f"{uuid.uuid4().hex}{recent.SUFFIX}", create=True)

    @classmethod
    def recover(cls) -> Project | None:
        """The newest untitled project that no window has open, after a crash or a plain exit."""
        for path in recent.untitled_projects():
            with suppress(ProjectError):
                return cls.open(path)
        return None

    @property
    def path(self) -> Path:
        return self.store.database.path

    @property
    def is_untitled(self) -> bool:
        return self.path.parent == recent.untitled_folder().absolute()

    @property
    def is_read_only(self) -> bool:
        return self.store.database.read_only

    @property
    def title(self) -> str:
        return "Untitled" if self.is_untitled else self.path.stem

    def is_at(self, path: str | PathLike[str]) -> bool:
        """Whether that is this project's file, under any name."""
        return self.store.database.is_at(Path(path))

    def save_as(self, path: str | PathLike[str]) -> None:
        """Continues in a copy, which replaces any file there. Ids and undo steps stay valid."""
        with self.store.reading():
            old, was_untitled = self.store.database, self.is_untitled
            if old.is_at(Path(path)) and not old.read_only:
                return
            old.copy_to(Path(path).resolve())
            new = Database(Path(path))
            new.lock = old.lock
            self.store.database = new
            _release(old, delete=was_untitled)

    def close(self) -> None:
        """An untitled project stays to be recovered, unless nothing was ever put in it."""
        with self.store.database.lock:
            is_empty = False
            with suppress(ProjectError), self.store.reading() as connection:
                has_any = connection.execute("SELECT 1 FROM documents").fetchone()
                is_empty = not has_any and not self.schema_source.strip() and self.plan is None
            _release(self.store.database, delete=is_empty and self.is_untitled)
            self._taught_folders.clear()

    def discard(self) -> None:
        """Close, and delete the project if it is untitled."""
        _release(self.store.database, delete=self.is_untitled)
        self._taught_folders.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def transaction(self) -> AbstractContextManager[object]:
        """Saves the changes inside it together or not at all. Other threads wait meanwhile."""
        return self.store.writing()

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """It is called after each change, on the thread that made it. Returns how to stop."""
        self.store.listeners.append(listener)
        return lambda: self.store.listeners.remove(listener)

    @property
    def schema_source(self) -> str:
        """As last typed, even if it does not compile."""
        return self.store.config.source

    @property
    def compiled_source(self) -> str:
        """The text of the last schema that compiled."""
        return self.store.config.compiled_source

    @property
    def plan(self) -> FillPlan | None:
        """The plan of the last schema that compiled, less a form's constant and unused fields."""
        return self.store.config.plan

    @property
    def schema(self) -> Any:
        """The last schema that compiled, whole."""
        return self.store.config.whole_schema

    @property
    def form(self) -> forms.StoredForm | None:
        """The blank form. It is the same object until it is replaced."""
        return self.store.form

    @property
    def lists(self) -> HeldLists:
        """Its own copies of the lists that the schema looks values up in."""
        return self.store.config.lists

    @property
    def output(self) -> forms.OutputSettings:
        with self.store.reading() as connection, decoding(self.path):
            return forms.load_output(connection)

    @property
    def settings(self) -> Settings:
        return self.store.config.settings

    @property
    def taught(self) -> taught_models.TaughtModel | None:
        """What a model has learned from the project."""
        return self.store.config.taught

    def taught_files(self) -> taught_models.Files:
        with self.store.reading() as connection:
            return taught_models.load_files(connection)

    def taught_folder(self, model: str) -> Path | None:
        """The taught model, if it suits that base. The folder lasts until the project is closed."""
        with self.store.reading():
            if self.taught is None or self.taught.obstacle(model):
                return None
            return self._taught_folders.folder(
                self.taught, lambda folder: taught_models.write_folder(folder, self.taught_files())
            )

    def with_learning(self, request: FillRequest) -> FillRequest:
        """All that the project has learned, for a document that is not in it."""
        return replace(request, taught=self.learning_folder(request.model))

    def learning_folder(self, model: str) -> Path | None:
        """A taught folder with the layout memory as well. It lasts until a document is erased."""
        if not (memory := self.layouts.memory()).exemplars:
            return self.taught_folder(model)
        with self.store.reading():
            taught = self.taught if self.taught and not self.taught.obstacle(model) else None
            write = partial(write_learning, self.taught_files if taught else dict, memory, model)
            return self._taught_folders.folder((taught, memory, model), write)

    def schema_revisions(self) -> list[SchemaRevision]:
        """Newest first. `edit_schema` with one's source goes back to it."""
        with self.store.reading() as connection:
            return config.schema_revisions(connection)

    def expect_binding(self, model: str, binding: str) -> None:
        """Results that this model gave under another binding become stale."""
        self.store.expect_binding(model, binding)

    def recall(self, name: str, default: Any = None) -> Any:
        with self.store.reading() as connection, decoding(self.path):
            return config.get_property(connection, f"state/{name}", default)

    def remember(self, name: str, value: object) -> None:
        """Keep some JSON with the project, such as the document on screen; if read-only, don't."""
        if not self.is_read_only:
            with self.store.writing() as connection:
                config.set_property(connection, f"state/{name}", value)

    def review(self, document: int) -> Review:
        """The same object until something changes."""
        return self.store.review(document)

    def members(self, record: int) -> tuple[int, ...]:
        """The documents of a group, or else the document itself."""
        members = self.store.record(record).members
        return (record,) if members is None else members

    def record_of(self, document: int) -> int:
        """The group that it is in, or else the document itself."""
        return self.store.record(document).group or document

    def original(self, document: int, *, with_source: bool = True) -> Document:
        """As it was last read, with its pages, words and bytes, and without the user's edits."""
        with self.store.reading() as connection, decoding(self.path):
            return records.load_original(connection, self.store.record(document), with_source)

    def placed_response(self, document: int) -> Response:
        """The reviewed response, with pages and boxes if the document has any."""
        with self.store.reading():
            review = self.review(document)
            originals = {
                name: (
                    self.original(each.document, with_source=False),
                    self.store.record(each.document).map_to_original(each.revision),
                )
                for name, each in review.sources.items() or [(None, review)]
            }
        response = review.response
        for name, (original, back) in originals.items():
            response = pages.with_boxes(response, name, original, back)
        return response

    def grid_columns(self) -> list[str]:
        """The pointers of the fields and arrays that are in no array."""
        return grid.grid_columns(self.store.config)

    def grid_row(self, document: int) -> dict[str, grid.GridCell]:
        """By column, without those that nobody has answered. Ask only for the rows on screen."""
        with self.store.reading():
            return grid.grid_row(self.review(document), self.store.config)

    def conventions(self, document: int) -> Conventions:
        """How the document's text is parsed: the project's options, and its typed cells."""
        cells = self.store.context(document).typed_values
        return replace(self.settings.options.conventions, typed_values=cells)

    def structure(self, document: int) -> Structure:
        """What the file's format knew, in today's text, without the blocks that edits broke."""
        return self.store.context(document).structure

    def fill_task(self, document: int) -> FillTask:
        """What to ask the engine. Raises `RequestError`, as for a blank text or no schema."""
        with self.store.reading():
            review, asked = self.store.own_review(document), self.store.config
            folder = self.taught_folder(asked.settings.model)
            context = self.store.context(document)
        request = parse_fill_request(
            {
                "context": context,
                "schema": asked.plan and asked.plan.schema,
                "model": asked.settings.model,
                "options": asked.settings.options.to_dict(),
            }
        )
        request = replace(request, lists=asked.lists)
        if request.may_use_pages:
            request = pages.with_pages(request, self.original(document))
        assert asked.schema is not None
        fields = review.fields.values()
        own = {f.key: f.suggestion for f in fields if f.answer.pinned and f.suggestion}
        request, pins = replace(request, taught=folder), review.pins
        return FillTask(document, request, pins, review.revision, asked.schema, own, asked.taught)

    def save_result(self, task: FillTask, response: Response) -> None:
        """Edits, annotations and erasures that were made while the model ran are kept."""
        request = task.request
        provenance = Provenance(
            *(request.model, response.binding, task.schema, task.revision),
            *(digest(pack(request.context_text)), config.options_key(request.options)),
            *(request.options.date_order, now()),
        )
        self.layouts.memory()
        with self.store.writing() as connection, suppress(NoSuchDocument):
            record = self.store.record(task.document)
            original = self.original(record.id, with_source=False)
            back = record.map_to_original(task.revision)
            own = pages.with_ocr_confidence(without_checks(response), original, back)
            result = self.layouts.applied_to(record, Result.of(provenance, task, own))
            before = self.review(record.id)
            self.store.note_answer(task, response.binding)
            self.store.put(records.save_result(connection, record, result))
            self.value_changes.record_refill(before, self.review(record.id))

    def save_failure(self, document: int, message: str) -> None:
        """An earlier result is kept."""
        with self.store.writing() as connection:
            # Without loading the document, whose damage may be the failure.
            query = "UPDATE documents SET failure = ? WHERE id = ?"
            connection.execute(query, (pack(message), document))
            self.store.touch(document)

    def erase(self, *documents: int, keep_taught: bool = False) -> None:
        """Permanently: nothing of them stays in the file, and undo steps for them do nothing.

        What the layout memory had of them goes; `layouts.update` then restores the other results.
        A model that was taught on them may hold their words, so it goes too unless it is kept.
        A group is erased with all its documents.
        """
        with self.store.writing() as connection:
            inside = (membership.members_of(connection, d, with_removed=True) for d in documents)
            documents = (*chain.from_iterable(inside), *documents)
            for document in documents:
                for outer, index in list(origins.containers(connection, document)):
                    with suppress(ProjectDamaged), decoding(self.path):
                        records.erase_attachment(connection, self.store.record(outer), index)
                group = membership.group_of(connection, document)
                self.store.touch(document)
                self.store.forget_original(document)
                connection.execute("DELETE FROM documents WHERE id = ?", (document,))
                if group:
                    membership.delete_if_empty(connection, group)
            if not keep_taught and self.taught and self.taught.sources.intersection(documents):
                SetTaughtModel(None, {}).apply(self.store, connection)
        with self.store.reading():
            self.store.erased.update(() if keep_taught else documents)
            self._taught_folders.clear(but=self.taught)
        # Deleting has overwritten them; this clears what moving rows about may have left behind.
        with suppress(DiskFull), self.store.reading() as connection:
            if not connection.in_transaction:
                connection.execute("VACUUM")


def _release(database: Database, delete: bool) -> None:
    """Closes it. Where the system allows, it is deleted first, so that no window recovers it."""

    def remove() -> None:
        if delete and database.is_at(database.path):
            with suppress(OSError):
                database.path.unlink()

    remove()
    database.close()
    remove()
    if delete and not database.path.exists():
        with suppress(OSError):
            journal_of(database.path).unlink()
