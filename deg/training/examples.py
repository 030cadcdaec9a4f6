"""Ballots from cases that the reader never trained on, each marked with its right answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deg.api.pins import Row
from deg.engine.ballot import Ballot, Candidate
from deg.engine.choices import is_open
from deg.engine.places import RowPlace, row_places
from deg.engine.poll import Poll
from deg.engine.slots import Slot
from deg.engine.values import canonical
from deg.evaluation.cases import Case
from deg.layout.page import Page
from deg.schema.plan import Array, Kind, Leaf
from deg.spans import overlap
from deg.training.alignment import Aligner, TrueRow, Truth


@dataclass(frozen=True)
class Example:
    ballot: Ballot
    right: list[int]
    """Indexes into the ballot's logits: of candidates, of null, or of the unlisted answer."""
    slot: Slot | None = None


@dataclass
class Examples:
    """Those of one case."""

    page: Page
    group: str
    all: list[Example] = field(default_factory=list)


def _is_right(candidate: Candidate, truth: Truth) -> bool:
    if candidate.value is None:
        others = candidate.reading.others if candidate.reading else ()
        return any(canonical(value) in truth.accepted for value in others)
    return canonical(candidate.value) in truth.accepted


def _marked(ballot: Ballot, truth: Truth | None, slot: Slot | None = None) -> Example:
    null = len(ballot.candidates)
    right = [n for n, c in enumerate(ballot.candidates) if truth and _is_right(c, truth)]
    if truth is None or None in truth.accepted:
        right.append(null)
    return Example(ballot, right or [null + 1], slot)


class _Marker:
    def __init__(self, case: Case, poll: Poll) -> None:
        self._poll = poll
        self._found = Aligner(case, poll.page, poll.scanner).align()
        self._whole = 0, len(poll.page.text)

    def examples(self) -> Iterator[Example]:
        for _ in self._poll.read():
            pass
        for truth in self._found.leaves.values():
            yield from self._leaf(truth, truth.leaf.path.rpartition("/")[0])
        for array, rows in self._found.arrays.items():
            assert isinstance(array, Array)
            if not isinstance(array.item, Leaf):
                yield from self._rows(array, rows)
            else:
                yield from self._values(array, rows, None)

    def _values(
        self, array: Array, rows: list[TrueRow], place: RowPlace | None
    ) -> Iterator[Example]:
        """Those of an array of single values."""
        if self._found.unchecked & {array, array.item} or not all(row.cells for row in rows):
            return
        ballots = self._poll.items(array, place.own if place else self._whole, place)
        mark = self._selection if array.is_multi_select else self._list
        yield from mark(ballots, [row.cells[0] for row in rows])

    def _leaf(self, truth: Truth, block: str, place: RowPlace | None = None) -> Iterator[Example]:
        leaf = truth.leaf
        if not is_open(leaf) and leaf.kind is not Kind.EXTRACT:
            return
        if place and leaf.kind is not Kind.EXTRACT:
            place = place.about(self._poll.page, leaf.name)
        ballot = self._poll.leaf(leaf, place)
        rows = (Row(block, place.anchor),) if place else ()
        yield _marked(ballot, truth, Slot(leaf, leaf.path, block, rows, ballot=ballot))

    def _selection(self, ballots: list[Ballot], chosen: list[Truth]) -> Iterator[Example]:
        for ballot in ballots:
            yield _marked(
                ballot, next((t for t in chosen if _is_right(ballot.candidates[0], t)), None)
            )

    def _list(self, ballots: list[Ballot], truths: list[Truth]) -> Iterator[Example]:
        """Each gold item goes to the ballot that the reader likes best among those that hold it."""
        ballots = sorted(ballots, key=lambda ballot: -ballot.candidates[0].evidence["reader"])
        owners: dict[Ballot, Truth] = {}
        for truth in truths:
            free = [ballot for ballot in ballots if ballot not in owners]
            holding = [b for b in free if any(_is_right(c, truth) for c in b.candidates)]
            near = [
                b for b in free if overlap(b.candidates[0].span or (0, 0), truth.chosen or (0, 0))
            ]
            owners |= dict.fromkeys((holding or near)[:1], truth)
        yield from (_marked(ballot, owners.get(ballot)) for ballot in ballots)

    def _rows(self, array: Array, rows: list[TrueRow]) -> Iterator[Example]:
        """Each gold row goes to the strongest anchor near its start, and is read from there."""
        if not all(row.anchor for row in rows):
            return
        page, ballots = self._poll.page, self._poll.items(array, self._whole, None)
        spans = {ballot: ballot.candidates[0].span or (0, 0) for ballot in ballots}
        owners: dict[Ballot, TrueRow] = {}
        cursor = 0
        for row in sorted(rows, key=lambda row: row.anchor or (0, 0)):
            start = (row.anchor or (0, 0))[0]
            opening, closing = page.sentence_at(start)
            ends = (c.chosen[1] for c in row.cells if c.chosen and c.chosen[0] < start + 400)
            end = max([start + 1, *ends])
            reach = min(max(opening, cursor), start), min(end, closing)
            reach = row.anchor if row.anchor and row.is_column else reach
            near = [b for b in ballots if b not in owners and overlap(spans[b], reach)]
            near.sort(key=lambda ballot: -ballot.candidates[0].evidence.get("reader", 0.0))
            owners |= dict.fromkeys(near[:1], row)
            cursor = end
        if array not in self._found.unchecked:
            yield from (Example(ballot, [int(ballot not in owners)]) for ballot in ballots)
        chosen = [ballot for ballot in ballots if ballot in owners]
        places = row_places(page, array, [spans[ballot] for ballot in chosen], self._whole)
        for number, (ballot, place) in enumerate(zip(chosen, places, strict=True)):
            for cell in owners[ballot].cells:
                yield from self._leaf(cell, f"{array.path}/{number}", place)
            for inner, items in owners[ballot].lists.items():
                if isinstance(inner, Array) and isinstance(inner.item, Leaf):
                    yield from self._values(inner, items, place.about(page, inner.name))


def examples_of(case: Case, poll: Poll) -> Examples:
    return Examples(poll.page, case.group or case.id, list(_Marker(case, poll).examples()))
