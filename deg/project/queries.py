"""Queries across all of a project's documents."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from deg.project.database import decoding
from deg.project.encoding import digest, pack, unpack
from deg.project.errors import NoSuchDocument
from deg.project.results import PROVENANCE, Provenance
from deg.project.review import DocumentStatus, status_of
from deg.project.review_index import IndexState, dated, field_number
from deg.project.store import ProjectStore
from deg.wording import natural_key

_BATCH, _MOST_DIRTY = 300, 1_000
_CHECKED = f"standing IN ({IndexState.RIGHT}, {IndexState.WRONG}, {IndexState.SUPPLIED})"
_UNGROUPED = "+document NOT IN (SELECT id FROM documents WHERE in_group > 0)"
_STATUS_ORDER = {status: index for index, status in enumerate(DocumentStatus)}


class SortOrder(StrEnum):
    ADDED = "added"
    NAME = "name"
    DOUBT = "doubt"
    STATUS = "status"


@dataclass(frozen=True, slots=True)
class DocumentEntry:
    """A document or a group in the list. The counts are of fields and arrays."""

    id: int
    name: str
    status: DocumentStatus
    total: int
    to_review: int
    checked: int
    doubt: float
    """The chance that its worst unchecked answer is wrong; 1 if one is flagged."""
    failure: str | None
    members: tuple[int, ...] = ()
    """A group's documents."""
    group: int | None = None
    """The group that a document is in."""


@dataclass(frozen=True, slots=True)
class QueueItem:
    """A field or array in the queue."""

    document: int
    name: str
    pointer: str
    confidence: float
    is_flagged: bool
    """It needs review whatever its confidence."""


@dataclass(frozen=True)
class Statistics:
    threshold: float
    total: int
    to_review: int
    checked: int
    judged: int
    """Checked answers of the model's, of which `wrong` were corrected."""
    wrong: int
    judged_above: int
    """Those of them that this threshold would have accepted, of which `wrong_above` were wrong."""
    wrong_above: int

    @property
    def accepted(self) -> int:
        return self.total - self.to_review - self.checked

    @property
    def error_rate(self) -> float | None:
        """Among the checked answers that this threshold would have let through."""
        return self.wrong_above / self.judged_above if self.judged_above else None


class Queries:
    def __init__(self, store: ProjectStore) -> None:
        self._store = store
        self._entries: dict[int, DocumentEntry] = {}
        self._loaded_for: object = None
        self._reloading: object = None

    def documents(
        self,
        search: str = "",
        statuses: Collection[DocumentStatus] | None = None,
        order: SortOrder = SortOrder.ADDED,
    ) -> list[DocumentEntry]:
        """Those in groups too. Each word of `search` must be in the name or text, in any case."""
        self._reload()
        with self._store.reading():
            entries = [entry for entry in self._current().values() if not entry.members]
        return self._selected(entries, search, statuses, order)

    def records(
        self,
        search: str = "",
        statuses: Collection[DocumentStatus] | None = None,
        order: SortOrder = SortOrder.ADDED,
    ) -> list[DocumentEntry]:
        """The groups, and the documents that are in none."""
        self._reload()
        with self._store.reading():
            known = self._current()
            entries = [_completed(entry, known) for entry in known.values() if not entry.group]
        return self._selected(entries, search, statuses, order)

    def _selected(
        self,
        entries: list[DocumentEntry],
        search: str,
        statuses: Collection[DocumentStatus] | None,
        order: SortOrder,
    ) -> list[DocumentEntry]:
        if statuses is not None:
            entries = [entry for entry in entries if entry.status in statuses]
        if words := search.casefold().split():
            found = self._search(words)
            entries = [
                entry for entry in entries if not found.isdisjoint((entry.id, *entry.members))
            ]
        entries.sort(key=lambda entry: min(entry.members, default=entry.id))
        if order is SortOrder.NAME:
            entries.sort(key=lambda entry: natural_key(entry.name))
        elif order is SortOrder.DOUBT:
            entries.sort(key=lambda entry: (-entry.doubt, -entry.to_review))
        elif order is SortOrder.STATUS:
            entries.sort(key=lambda entry: _STATUS_ORDER[entry.status])
        return entries

    def entry(self, document: int) -> DocumentEntry:
        """Raises `NoSuchDocument`, also for one that has been removed."""
        with self._store.reading():
            if (found := self._current().get(document)) is None:
                raise NoSuchDocument("That document is no longer in the project.")
            return _completed(found, self._entries)

    def first(self) -> int | None:
        """The record that was added first, found without listing the rest."""
        with self._store.reading() as connection:
            query = """SELECT coalesce(in_group, id) FROM documents
                WHERE NOT removed AND NOT is_group ORDER BY id LIMIT 1"""
            return next((int(number) for (number,) in connection.execute(query)), None)

    def with_text(self, text: str) -> list[int]:
        with self._store.reading() as connection:
            query = "SELECT id FROM documents WHERE digest = ? AND NOT removed ORDER BY id"
            return [document for (document,) in connection.execute(query, (digest(pack(text)),))]

    def removed(self) -> dict[int, str]:
        """The names of the documents that were removed, but not erased."""
        with self._store.reading() as connection:
            found = connection.execute("SELECT id, name FROM documents WHERE removed")
            return {document: unpack(name) for document, name in found}

    def queue(self, limit: int = 200) -> list[QueueItem]:
        """What needs review across the documents, worst first."""
        with self._store.reading() as connection:
            flagged, _ = self._conditions()
            found = connection.execute(
                f"""SELECT document, pointer, confidence, {flagged} AS flagged FROM standings
                WHERE {self._pending()} ORDER BY flagged DESC, confidence, document, pointer
                LIMIT :limit""",
                {"threshold": self._threshold, "limit": limit},
            )
            return [
                QueueItem(d, self.entry(d).name, unpack(at), p, bool(flag))
                for d, at, p, flag in found.fetchall()
            ]

    def statistics(self, threshold: float | None = None) -> Statistics:
        """For the project's threshold, or for one that is being tried."""
        with self._store.reading() as connection:
            entries = [entry for entry in self._current().values() if not entry.group]
            given = {"threshold": self._threshold if threshold is None else threshold}
            if given["threshold"] == self._threshold:
                left = sum(entry.to_review for entry in entries)
            else:
                query = f"SELECT count(*) FROM standings WHERE {self._pending()}"
                (left,) = connection.execute(query, given).fetchone()
            wrong, above = f"standing = {IndexState.WRONG}", "confidence >= :threshold"
            judged = connection.execute(
                f"""SELECT count(*), total({wrong}), total({above}), total({wrong} AND {above})
                FROM standings
                WHERE standing IN ({IndexState.RIGHT}, {IndexState.WRONG}) AND {self._live()}
                AND {_UNGROUPED}""",
                given,
            ).fetchone()
            total, checked = sum(e.total for e in entries), sum(e.checked for e in entries)
            return Statistics(given["threshold"], total, left, checked, *map(int, judged))

    @property
    def _threshold(self) -> float:
        return self._store.config.settings.threshold

    def _conditions(self) -> tuple[str, str]:
        """SQL for the answers that are flagged, and for those that the threshold decides.

        With `confidence < :threshold` they are `deg.api.review.needs_review` over the index.
        """
        order = self._store.config.settings.options.date_order
        flagged = [IndexState.FLAGGED, *dated(order, is_flagged=True)]
        open_ = [IndexState.OPEN, *dated(order, is_flagged=False)]
        return f"standing IN ({_listed(flagged)})", f"standing IN ({_listed(open_)})"

    def _live(self) -> str:
        return f"+field IN ({_listed(field_number(*name) for name in self._store.config.nodes)})"

    def _pending(self) -> str:
        flagged, open_ = self._conditions()
        is_pending = f"({flagged} OR ({open_} AND confidence < :threshold))"
        return f"{is_pending} AND {self._live()} AND {_UNGROUPED}"

    def _reload(self) -> None:
        """Loads all entries if they are out of date, in batches so that other threads can run."""
        store = self._store
        with store.reading() as connection:
            config, key = store.config, self._cache_key()
            if key == self._loaded_for and len(store.dirty) <= _MOST_DIRTY:
                return
            self._loaded_for, self._reloading = None, (claim := object())
            store.dirty.clear()
            ids = [
                number for (number,) in connection.execute("SELECT id FROM documents ORDER BY id")
            ]
        entries: dict[int, DocumentEntry] = {}
        for start in range(0, len(ids), _BATCH):
            entries |= self._load(
                f"d.id BETWEEN {ids[start]} AND {ids[start : start + _BATCH][-1]}"
            )
        with store.reading():
            if self._reloading is claim and store.config is config:
                self._entries, self._loaded_for = entries, key

    def _cache_key(self) -> object:
        config = self._store.config
        return config.schema, config.settings, config.binding, config.covering

    def _current(self) -> dict[int, DocumentEntry]:
        store, key = self._store, self._cache_key()
        if key != self._loaded_for or len(store.dirty) > _MOST_DIRTY:
            self._entries, self._reloading = self._load("1"), None
        elif store.dirty:
            loaded = self._load(f"d.id IN ({_listed(store.dirty)})")
            for document in store.dirty:
                self._entries.pop(document, None)
            self._entries |= loaded
        self._loaded_for = key
        store.dirty.clear()
        return self._entries

    def _load(self, which: str) -> dict[int, DocumentEntry]:
        flagged, open_ = self._conditions()
        with self._store.reading() as connection:
            found = connection.execute(
                f"""SELECT d.id, name, failure, count(standing),
                    total({flagged} OR ({open_} AND confidence < :threshold)), total({_CHECKED}),
                    min(CASE WHEN {open_} THEN confidence WHEN {flagged} THEN 0 END),
                    in_group, (
                        SELECT group_concat(m.id) FROM documents m
                        WHERE d.is_group AND m.in_group = d.id AND NOT m.removed
                    ) AS members, d.digest, {PROVENANCE}
                FROM documents d LEFT JOIN results r ON r.id = d.result
                LEFT JOIN standings s ON s.document = d.id AND {self._live()}
                WHERE NOT removed AND {which} GROUP BY d.id
                HAVING NOT is_group OR members IS NOT NULL""",
                {"threshold": self._threshold},
            ).fetchall()
        with decoding(self._store.database.path):
            return {row[0]: self._entry(row) for row in found}

    def _entry(self, row: Any) -> DocumentEntry:
        document, name, failure, total, left, checked, surest, group, members, text, *source = row
        result = None if source[0] is None else Provenance.from_row(*source)
        stale = result and result.stale_reason(self._store.config, text, 0 < total == checked)
        status = status_of(failure is not None, bool(result), bool(stale), left, checked, total)
        doubt = 0.0 if surest is None else round(1 - surest, 4)
        failure = unpack(failure) if status is DocumentStatus.FAILED else None
        ids = tuple(sorted(map(int, members.split(",")))) if members else ()
        return DocumentEntry(
            document,
            unpack(name),
            status,
            total,
            int(left),
            int(checked),
            doubt,
            failure,
            ids,
            group,
        )

    def _search(self, words: list[str]) -> set[int]:
        found, last = set[int](), 0
        while True:  # a batch at a time, so that a search on one thread never holds up another
            with self._store.reading() as connection, decoding(self._store.database.path):
                batch = connection.execute(
                    """SELECT id, name, text FROM documents JOIN texts ON document = id
                    WHERE id > ? ORDER BY id LIMIT 250""",
                    (last,),
                ).fetchall()
                texts = [(row[0], unpack(row[1] + b"\n" + row[2])) for row in batch]
            if not texts:
                return found
            for last, text in texts:
                folded = text.casefold()
                if all(word in folded for word in words):
                    found.add(last)


def _completed(entry: DocumentEntry, known: Mapping[int, DocumentEntry]) -> DocumentEntry:
    """A group's entry with what its documents decide: its status, and its name if it has none."""
    if not entry.members:
        return entry
    members = [known[each] for each in entry.members]
    statuses = {each.status for each in members}
    failure = next((f"{each.name}: {each.failure}" for each in members if each.failure), None)
    unfilled = {DocumentStatus.UNFILLED, DocumentStatus.FAILED}
    is_stale = bool(statuses & {*unfilled, DocumentStatus.STALE})
    counts = entry.to_review, entry.checked, entry.total
    status = status_of(
        DocumentStatus.FAILED in statuses, not statuses <= unfilled, is_stale, *counts
    )
    return replace(entry, name=entry.name or members[0].name, status=status, failure=failure)


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(str(int(number)) for number in numbers)
