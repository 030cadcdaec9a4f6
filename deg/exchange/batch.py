"""The records that an export goes through, with its progress and summary."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import Any

from deg import pointers
from deg.exchange.errors import ExchangeError, ExportCancelled
from deg.exchange.layout import SheetLayout
from deg.exchange.money import currency_of, is_money
from deg.exchange.summary import Summary
from deg.project import NoSuchDocument, Project, Review, origins
from deg.project.export_log import values_digest


class ExportBatch:
    """Iterate it once. The summary is whole when that ends."""

    def __init__(
        self,
        project: Project,
        documents: Sequence[int],
        layout: SheetLayout,
        folder: Path,
        on_progress: Callable[[int, int], None] | None,
        cancelled: Event | None,
    ) -> None:
        if project.plan is None:
            raise ExchangeError("The project has no schema yet, so there is nothing to export.")
        self.project, self.plan, self.summary = project, project.plan, Summary()
        self.layout, self._folder = layout, folder
        self.digests: dict[int, bytes] = {}
        """Of the values that were written, by record."""
        self._documents, self._on_progress, self._cancelled = documents, on_progress, cancelled

    def __iter__(self) -> Iterator[Review]:
        for done, document in enumerate(self._documents, 1):
            self.check()
            try:
                review = self.project.review(document)
            except NoSuchDocument:
                continue
            if review.plan is not self.plan:
                raise ExchangeError("The schema was changed during the export; export again.")
            self.summary.count(review)
            if has_answers(review):
                self.digests[document] = values_digest(review)
            yield review
            if self._on_progress:
                self._on_progress(done, len(self._documents))

    @cached_property
    def has_groups(self) -> bool:
        groups = {entry.id for entry in self.project.queries.records() if entry.members}
        return not groups.isdisjoint(self._documents)

    def source_files(self, review: Review) -> dict[int, Path]:
        """By document, if the layout has links. Pasted text has none.

        One in the export's folder is relative, so that the two can be handed on together.
        """
        if not self.layout.links:
            return {}
        with self.project.store.reading() as connection:
            found = [origins.find(connection, "id", each.document) for each in review.documents]
        paths = {known.id: Path(known.origin.file) for each in found for known in each}
        return {
            document: path.relative_to(self._folder) if path.is_relative_to(self._folder) else path
            for document, path in paths.items()
        }

    def group_keys(self, review: Review) -> dict[str, str]:
        """For the formats that give a group's documents one by one."""
        record = self.project.record_of(review.document)
        return (
            {} if record == review.document else {"group": self.project.queries.entry(record).name}
        )

    def check(self) -> None:
        if self._cancelled and self._cancelled.is_set():
            raise ExportCancelled


def has_answers(review: Review) -> bool:
    return review.is_filled or any(each.annotation for each in review.entries.values())


def document_keys(review: Review) -> dict[str, Any]:
    """The keys that every exported record has."""
    said = {"file": review.name, "status": review.status.value, "unreviewed": list(review.pending)}
    return said | ({"failure": review.failure} if review.failure else {})


def value_keys(review: Review) -> dict[str, Any]:
    """What a result cannot hold, by JSON Pointer: currencies, and a group's sources."""
    kept = review.assembly.fields if review.assembly else {}
    filled = [pointer for pointer, answer in kept.items() if answer.value is not None]
    keys: dict[str, Any] = {}
    if amounts := [at for at in filled if is_money(review.fields[at].leaf)]:
        keys["currencies"] = {at: currency_of(review, at) for at in amounts}
    if review.sources:
        keys["documents"] = list(review.sources)
        keys["sources"] = {at: review.answers[at].source for at in filled}
    return keys


def readable_pointer(review: Review, pointer: str) -> str:
    """A pointer for people to read, with rows from 1: `/items/0/price` is `items[1].price`."""
    steps = zip(*map(pointers.split, (review.entries[pointer].key.field, pointer)), strict=True)
    words = "".join(f".{step}" if step == own else f"[{int(own) + 1}]" for step, own in steps)
    return words.removeprefix(".") or "result"
