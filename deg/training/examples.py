"""The ranker's training examples: candidate sets, each marked with its right answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deg.api.pins import Row
from deg.engine.core.candidate_set import Candidate, CandidateSet
from deg.engine.core.row_regions import RowRegion, row_regions
from deg.engine.core.scorer import Scorer
from deg.engine.core.slots import Slot, is_open
from deg.engine.core.values import canonical
from deg.evaluation.cases import Case
from deg.layout.text_layout import TextLayout
from deg.schema.plan import Array, Kind, Leaf
from deg.spans import overlap
from deg.training.alignment import Aligner, TrueRow, Truth


@dataclass(frozen=True)
class Example:
    candidate_set: CandidateSet
    right: list[int]
    """Indexes into the logits: of candidates, of null, or of the unlisted answer."""
    slot: Slot | None = None


@dataclass
class Examples:
    """Those of one case."""

    layout: TextLayout
    group: str
    all: list[Example] = field(default_factory=list)


def _is_right(candidate: Candidate, truth: Truth) -> bool:
    if candidate.value is None:
        others = candidate.reading.others if candidate.reading else ()
        return any(canonical(value) in truth.accepted for value in others)
    return canonical(candidate.value) in truth.accepted


def _marked(candidate_set: CandidateSet, truth: Truth | None, slot: Slot | None = None) -> Example:
    null = len(candidate_set.candidates)
    right = [n for n, c in enumerate(candidate_set.candidates) if truth and _is_right(c, truth)]
    if truth is None or None in truth.accepted:
        right.append(null)
    return Example(candidate_set, right or [null + 1], slot)


class _Marker:
    def __init__(self, case: Case, scorer: Scorer) -> None:
        self._scorer = scorer
        self._found = Aligner(case, scorer.layout, scorer.scanner).align()
        self._whole = 0, len(scorer.layout.text)

    def examples(self) -> Iterator[Example]:
        for _ in self._scorer.read():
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
        self, array: Array, rows: list[TrueRow], place: RowRegion | None
    ) -> Iterator[Example]:
        """Those of an array of single values."""
        if self._found.unchecked & {array, array.item} or not all(row.cells for row in rows):
            return
        candidate_sets = self._scorer.items(array, place.own if place else self._whole, place)
        mark = self._selection if array.is_multi_select else self._list
        yield from mark(candidate_sets, [row.cells[0] for row in rows])

    def _leaf(self, truth: Truth, block: str, place: RowRegion | None = None) -> Iterator[Example]:
        leaf = truth.leaf
        if not is_open(leaf) and leaf.kind is not Kind.EXTRACT:
            return
        if place and leaf.kind is not Kind.EXTRACT:
            place = place.about(self._scorer.layout, leaf.name)
        candidate_set = self._scorer.leaf(leaf, place)
        rows = (Row(block, place.anchor),) if place else ()
        yield _marked(
            candidate_set, truth, Slot(leaf, leaf.path, block, rows, candidate_set=candidate_set)
        )

    def _selection(
        self, candidate_sets: list[CandidateSet], chosen: list[Truth]
    ) -> Iterator[Example]:
        for candidate_set in candidate_sets:
            yield _marked(
                candidate_set,
                next((t for t in chosen if _is_right(candidate_set.candidates[0], t)), None),
            )

    def _list(self, candidate_sets: list[CandidateSet], truths: list[Truth]) -> Iterator[Example]:
        """Each gold item goes to the set that the reader likes best among those that hold it."""
        candidate_sets = sorted(
            candidate_sets,
            key=lambda candidate_set: -candidate_set.candidates[0].features["reader"],
        )
        owners: dict[CandidateSet, Truth] = {}
        for truth in truths:
            free = [
                candidate_set for candidate_set in candidate_sets if candidate_set not in owners
            ]
            holding = [b for b in free if any(_is_right(c, truth) for c in b.candidates)]
            near = [
                b for b in free if overlap(b.candidates[0].span or (0, 0), truth.chosen or (0, 0))
            ]
            owners |= dict.fromkeys((holding or near)[:1], truth)
        yield from (
            _marked(candidate_set, owners.get(candidate_set)) for candidate_set in candidate_sets
        )

    def _rows(self, array: Array, rows: list[TrueRow]) -> Iterator[Example]:
        """Each gold row goes to the strongest anchor near its start, and is read from there."""
        if not all(row.anchor for row in rows):
            return
        layout, candidate_sets = self._scorer.layout, self._scorer.items(array, self._whole, None)
        spans = {
            candidate_set: candidate_set.candidates[0].span or (0, 0)
            for candidate_set in candidate_sets
        }
        owners: dict[CandidateSet, TrueRow] = {}
        cursor = 0
        for row in sorted(rows, key=lambda row: row.anchor or (0, 0)):
            start = (row.anchor or (0, 0))[0]
            opening, closing = layout.sentence_at(start)
            ends = (c.chosen[1] for c in row.cells if c.chosen and c.chosen[0] < start + 400)
            end = max([start + 1, *ends])
            reach = min(max(opening, cursor), start), min(end, closing)
            reach = row.anchor if row.anchor and row.is_column else reach
            near = [b for b in candidate_sets if b not in owners and overlap(spans[b], reach)]
            near.sort(
                key=lambda candidate_set: -candidate_set.candidates[0].features.get("reader", 0.0)
            )
            owners |= dict.fromkeys(near[:1], row)
            cursor = end
        if array not in self._found.unchecked:
            yield from (
                Example(candidate_set, [int(candidate_set not in owners)])
                for candidate_set in candidate_sets
            )
        chosen = [candidate_set for candidate_set in candidate_sets if candidate_set in owners]
        places = row_regions(
            layout, array, [spans[candidate_set] for candidate_set in chosen], self._whole
        )
        for number, (candidate_set, place) in enumerate(zip(chosen, places, strict=True)):
            for cell in owners[candidate_set].cells:
                yield from self._leaf(cell, f"{array.path}/{number}", place)
            for inner, items in owners[candidate_set].lists.items():
                if isinstance(inner, Array) and isinstance(inner.item, Leaf):
                    yield from self._values(inner, items, place.about(layout, inner.name))


def examples_of(case: Case, scorer: Scorer) -> Examples:
    return Examples(scorer.layout, case.group or case.id, list(_Marker(case, scorer).examples()))
