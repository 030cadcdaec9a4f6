"""The database and its caches. Every change is written through here, which keeps them in step."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import LRUCache

from deg.project import config, records, review_index
from deg.project.config import Config, load_config
from deg.project.database import Database, decoding
from deg.project.overlay import Overlay
from deg.project.records import DocumentRecord
from deg.project.results import FillTask
from deg.project.review import Review
from deg.schema import FillPlan

Listener = Callable[[frozenset[int] | None], None]
"""Is given the documents that changed, or None when any may have."""

_CACHED = 64


class ProjectStore:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.listeners: list[Listener] = []
        self.dirty: set[int] = set()
        """Documents that have changed since the list of documents was last loaded."""
        self.erased: set[int] = set()
        """Undo may not bring back a taught model that learned from one of these documents."""
        self._records = LRUCache[int, DocumentRecord](_CACHED)
        self._reviews = LRUCache[int, Review](_CACHED)
        self._overlay: Overlay | None = None
        self._changed: set[int] = set()
        self._depth = 0
        with self.reading() as connection, decoding(database.path):
            self.config: Config = load_config(connection)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        # Save As swaps the database, but hands the lock on.
        with self.database.lock, self.database.reading() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the outermost block is saved, or none of it. Listeners are called afterwards."""
        with self.database.lock:
            before = self.config
            if not self._depth:
                self._changed = set()
            self._depth += 1
            try:
                with self.database.writing() as connection:
                    yield connection
            except BaseException:
                if self._depth == 1 and (self._changed or self.config is not before):
                    self.config = before
                    self.dirty |= self._changed
                    self._records.clear()
                    self._reviews.clear()
                raise
            finally:
                self._depth -= 1
            if self._depth:
                return
            changed = frozenset(self._changed) if self.config is before else None
        if changed is None or changed:
            for listener in list(self.listeners):
                listener(changed)

    def record(self, document: int) -> DocumentRecord:
        with self.reading() as connection:
            if document not in self._records:
                with decoding(self.database.path):
                    self._records[document] = records.load(connection, document)
            return self._records[document]

    def review(self, document: int) -> Review:
        with self.database.lock:
            found = self.record(document)
            if document not in self._reviews:
                self._overlay = Overlay(found, self.config, self._overlay)
                self._reviews[document] = self._overlay.review()
            return self._reviews[document]

    def put(self, changed: DocumentRecord) -> None:
        """Updates the caches and the review index for a record that has just been written."""
        with self.writing() as connection:
            was, before = self._records.get(changed.id), self._reviews.get(changed.id)
            self.touch(changed.id)
            self._records[changed.id] = changed
            review, listed = self.review(changed.id), not changed.is_removed
            if not (listed and was and not was.is_removed):
                before = None
            review_index.update(connection, review, self.config, listed, before)

    def touch(self, document: int) -> None:
        self._changed.add(document)
        self.dirty.add(document)
        self._records.pop(document, None)
        self._reviews.pop(document, None)

    def expect_binding(self, model: str, binding: str) -> None:
        with self.writing() as connection:
            if config.save_binding(connection, model, binding):
                self.reload_config(self.config.plan)

    def note_answer(self, task: FillTask, binding: str) -> None:
        """Records the binding, unless the taught model has changed since the fill began."""
        if task.taught == self.config.taught:
            self.expect_binding(task.request.model, binding)

    def reload_config(self, plan: FillPlan | None) -> None:
        """`plan` is that of the schema that is now in use; with None, it is compiled."""
        with self.writing() as connection:
            old, self.config = self.config, load_config(connection, plan)
            self._reviews.clear()
            for document in review_index.affected(connection, old, self.config):
                self.put(self.record(document))
