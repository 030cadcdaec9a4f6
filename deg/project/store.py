"""The database and its caches. Every change is written through here, which keeps them in step."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from cachetools import LRUCache

from deg.api.checks.duplicates import Twin
from deg.documents import Document
from deg.project import config, forms, membership, records, review_index, twins
from deg.project.config import Config, load_config
from deg.project.database import Database, decoding
from deg.project.edited import after_edits
from deg.project.errors import NoSuchDocument, ProjectDamaged
from deg.project.groups import group_review
from deg.project.overlay import Overlay
from deg.project.records import DocumentRecord
from deg.project.results import FillTask
from deg.project.review import Review
from deg.project.value_changes import Cause, ValueChanges
from deg.schema import FillPlan

Listener = Callable[[frozenset[int] | None], None]
"""Is given the documents that changed, or None when any may have."""

_CACHED = 64 + membership.MAX_GROUP


class ProjectStore:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.listeners: list[Listener] = []
        self.dirty: set[int] = set()
        """Documents that have changed since the list of documents was last loaded."""
        self.erased: set[int] = set()
        """Undo may not bring back a taught model that learned from one of these documents."""
        self.value_changes = ValueChanges(self)
        self._records = LRUCache[int, DocumentRecord](_CACHED)
        self._reviews = LRUCache[int, Review](_CACHED)
        self._originals = LRUCache[int, Document](8)
        self._overlay: Overlay | None = None
        self._changed: set[int] = set()
        self._unindexed: set[int] = set()
        """Groups whose documents have changed in this transaction."""
        self._unkeyed: set[int] = set()
        """Records that may have become duplicates in this transaction, or ceased to be."""
        self._depth = 0
        with self.reading() as connection, decoding(database.path):
            self.config: Config = load_config(connection)
            self.form = forms.load(connection)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        # Save As swaps the database, but hands the lock on.
        with self.database.lock, self.database.reading() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the outermost block is saved, or none of it. Listeners are called afterwards."""
        with self.database.lock:
            before, form = self.config, self.form
            if not self._depth:
                self._changed, self._unindexed, self._unkeyed = set(), set(), set()
            self._depth += 1
            try:
                with self.database.writing() as connection:
                    yield connection
                    if self._depth == 1:
                        self._index_groups()
                        self._index_duplicates(connection)
            except BaseException:
                if self._depth == 1 and (self._changed or self.config is not before):
                    self.config, self.form = before, form
                    self.dirty |= self._changed
                    self._records.clear()
                    self._reviews.clear()
                    self._originals.clear()
                raise
            finally:
                self._depth -= 1
            if self._depth:
                return
            changed = frozenset(self._changed) if self.config is before else None
        if changed is None or changed:
            for listener in list(self.listeners):
                listener(changed)

    def _index_groups(self) -> None:
        while self._unindexed:
            with suppress(NoSuchDocument):
                self.put(self.record(self._unindexed.pop()))

    def _index_duplicates(self, connection: sqlite3.Connection) -> None:
        if not (self.config.plan and any(rule.is_unique for _, rule in self.config.plan.rules)):
            return
        keys = {each: self._keys(each) for each in self._unkeyed}
        for each in twins.update(connection, keys, shown=set(self._reviews)):
            self._reviews.pop(each, None)  # It may be newer than its rows in the index.
            with suppress(NoSuchDocument, ProjectDamaged):
                self.put(self.record(each))
        self._index_groups()

    def _keys(self, document: int) -> set[bytes]:
        with suppress(NoSuchDocument, ProjectDamaged):
            if not ((record := self.record(document)).is_removed or record.group):
                return {check.key for check in self.review(document).checks if check.key}
        return set()

    def record(self, document: int) -> DocumentRecord:
        with self.reading() as connection:
            if document not in self._records:
                with decoding(self.database.path):
                    self._records[document] = records.load(connection, document)
            return self._records[document]

    def review(self, document: int) -> Review:
        with self.database.lock:
            found = self.record(document)
            if document in self._reviews:
                return self._reviews[document]
            find_twin = None if found.group else partial(self._find_twin, document)
            if found.members is None:
                self._overlay = Overlay(found, self.config, self._overlay)
                review = self._overlay.review(find_twin)
            else:
                review = group_review(
                    found, [*map(self.review, found.members)], self.config, find_twin
                )
            self._reviews[document] = review
            return review

    def own_review(self, document: int) -> Review:
        """A document's review with the model's own answers, without the layout memory's changes."""
        with self.database.lock:
            record = self.record(document)
            if record.result is None or record.result.own is None:
                return self.review(document)
            return Overlay(replace(record, result=record.result.own), self.config).review()

    def _find_twin(self, record: int, key: bytes) -> Twin | None:
        with self.reading() as connection:
            return twins.find(connection, record, key)

    def context(self, document: int) -> Document:
        """What the engine reads: today's text, with its typed cells and its structure."""
        with self.reading() as connection, decoding(self.database.path):
            record = self.record(document)
            if document not in self._originals:  # A long PDF's words are slow to load.
                original = records.load_original(connection, record, with_source=False)
                self._originals[document] = original.text_only()
            span_map = record.revisions.since(record.read_revision)
            edited = after_edits(self._originals[document], record.text, span_map)
            return replace(edited, name=record.name)

    def forget_original(self, document: int) -> None:
        self._originals.pop(document, None)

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
        """Its group changes with it, and is indexed again before the transaction ends."""
        with self.reading() as connection:
            group = membership.group_of(connection, document)
        for each in filter(None, (document, group)):
            self._changed.add(each)
            self._unkeyed.add(each)
            self.dirty.add(each)
            self._records.pop(each, None)
            self._reviews.pop(each, None)
        if group:
            self._unindexed.add(group)

    def announce(self, documents: Iterable[int]) -> None:
        """Tells the listeners of a change that leaves these documents' reviews as they are."""
        self._changed.update(documents)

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
            if (old.plan and old.plan.rules) != (self.config.plan and self.config.plan.rules):
                twins.clear(connection)
            for document in review_index.affected(connection, old, self.config):
                self.put(record := self.record(document))
                is_edited = (old.schema, old.lists) != (self.config.schema, self.config.lists)
                if is_edited and record.members is None:
                    before = Overlay(record, old).review()
                    self.value_changes.record(before, self.review(document), Cause.SCHEMA)
