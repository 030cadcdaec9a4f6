"""The list of a project's documents, with its queue and counts. A worker makes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from deg.project import (
    DocumentEntry,
    DocumentStatus,
    Project,
    ProjectError,
    QueueItem,
    SortOrder,
    Statistics,
)
from deg.project.operations import Orphan, orphans

from .document import title_of
from .notifier import Notifier
from .scratch import untouched

QUEUE_LENGTH = 500
DUE = (DocumentStatus.UNFILLED, DocumentStatus.STALE, DocumentStatus.FAILED)
"""The statuses of a document that has no current result."""


class Subset(Enum):
    NEW = "New"
    """From the latest import."""
    UNEXPORTED = "Not yet exported"
    """With the values that they have now."""
    CHANGED = "With changed values"


@dataclass(frozen=True)
class ListQuery:
    search: str = ""
    status: DocumentStatus | None = None
    subset: Subset | None = None
    order: SortOrder = SortOrder.ADDED
    is_queue: bool = False
    """Review goes worst first across the documents, and not one document after another."""
    threshold: float | None = None
    """The slider's value while it is being moved, before it is saved."""


@dataclass(frozen=True, eq=False)
class DocumentListing:
    entries: Sequence[DocumentEntry] = ()
    """Those that the query lets through, in its order."""
    total: int = 0
    due: int = 0
    """How many documents have no current result."""
    queue: Sequence[QueueItem] = ()
    statistics: Statistics | None = None
    orphans: Sequence[Orphan] = ()
    removed: Sequence[int] = ()
    rows: Mapping[int, int] = field(default_factory=dict)
    """By document, its row in the list."""
    reviewed: int = 0
    """How many documents have something checked."""
    new: Sequence[DocumentEntry] = ()
    changed: Counter[int] = field(default_factory=Counter)
    """By document, how many of its values a schema edit or learning has changed."""
    has_exported: bool = False

    def others_from(self, document: int, step: int = 1) -> list[DocumentEntry]:
        """The other documents, starting next to this one and wrapping round the list's end."""
        entries = list(self.entries)
        if (row := self.rows.get(document)) is not None:
            entries = entries[row + 1 :] + entries[:row]
        return entries[::step]


class DocumentList:
    """The project's documents as they were last listed, and the query to list them by."""

    def __init__(self, project: Project) -> None:
        self.listed: Notifier[[]] = Notifier()
        self.query_changed: Notifier[[]] = Notifier()
        self.changes_wanted: Notifier[[]] = Notifier()
        """The changed values are to be shown."""
        self.open(project)

    def open(self, project: Project) -> None:
        self.project, self.query, self.listing = project, ListQuery(), DocumentListing()
        self.passwords: dict[int, str] = {}
        """For drawing the pages of locked PDFs. They are never saved."""

    def has(self, document: int) -> bool:
        with suppress(ProjectError):
            return not self.project.store.record(document).is_removed
        return False

    def title(self, document: int, name: str) -> str:
        with suppress(ProjectError):
            return name or title_of("", self.project.store.record(document).text)
        return "Untitled"

    def set_query(self, **changes: Any) -> None:
        if (query := replace(self.query, **changes)) != self.query:
            self.query = query
            self.query_changed()


def make_listing(project: Project, query: ListQuery) -> DocumentListing:
    queries = project.queries
    entries = everything = queries.records(order=query.order)
    if query.search.strip() or query.status:
        statuses = [query.status] if query.status else None
        entries = queries.records(query.search, statuses, query.order)
    new, changed = project.arrivals.new_records(), project.value_changes.counts()
    if query.subset:
        if query.subset is Subset.UNEXPORTED:
            kept = set(project.exports.unexported(entry.id for entry in entries))
        else:
            kept = new if query.subset is Subset.NEW else set(changed)
        entries = [each for each in entries if not kept.isdisjoint((each.id, *each.members))]
    return DocumentListing(
        entries,
        len(everything),
        sum(entry.status in DUE for entry in everything),
        queries.queue(QUEUE_LENGTH) if query.is_queue else (),
        queries.statistics(query.threshold),
        orphans(project),
        sorted(queries.removed().keys() - set(untouched(project))),
        {entry.id: row for row, entry in enumerate(entries)},
        sum(entry.checked > 0 for entry in everything),
        [entry for entry in everything if entry.id in new],
        changed,
        project.exports.has_any,
    )
