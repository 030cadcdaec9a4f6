"""The ranker's training examples: candidate sets, each labelled with its right answers."""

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
from deg.spans import Span, overlap
from deg.training.alignment import Aligner, TrueRow, Truth


@dataclass(frozen=True)
class Example:
    candidate_set: CandidateSet
    right: list[int]
    """Indexes into the logits: of candidates, of null, or of the unlisted answer."""
    slot: Slot | None = None


@dataclass
class Examples:
    """The examples of one case."""

    layout: TextLayout
    group: str
    all: list[Example] = field(default_factory=list)
    source: str = ""
    is_real: bool = False


def _is_right(candidate: Candidate, truth: Truth) -> bool:
    if candidate.value is None:
        others = candidate.reading.others if candidate.reading else ()
        return any(canonical(value) in truth.accepted for value in others)
    return canonical(candidate.value) in truth.accepted


def _labelled(
    candidate_set: CandidateSet, truth: Truth | None, slot: Slot | None = None
) -> Example:
    null = len(candidate_set.candidates)
    right = [n for n, c in enumerate(candidate_set.candidates) if truth and _is_right(c, truth)]
    if truth is None or None in truth.accepted:
        right.append(null)
    return Example(candidate_set, right or [null + 1], slot)


def _labelled_choices(sets: list[CandidateSet], chosen: list[Truth]) -> Iterator[Example]:
    for each in sets:
        yield _labelled(each, next((c for c in chosen if _is_right(each.candidates[0], c)), None))


def _labelled_items(sets: list[CandidateSet], truths: list[Truth]) -> Iterator[Example]:
    """Each gold item goes to the set that the reader scores highest among those that hold it."""
    sets = sorted(sets, key=lambda each: -each.candidates[0].features["reader"])
    owners: dict[CandidateSet, Truth] = {}
    for truth in truths:
        free = [each for each in sets if each not in owners]
        holding = [each for each in free if any(_is_right(c, truth) for c in each.candidates)]
        near = [each for each in free if overlap(_span(each), truth.chosen or (0, 0))]
        owners |= dict.fromkeys((holding or near)[:1], truth)
    return (_labelled(each, owners.get(each)) for each in sets)


def _span(candidate_set: CandidateSet) -> Span:
    return candidate_set.candidates[0].span or (0, 0)


class _Labeller:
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
        """The examples of an array of single values."""
        if self._found.unchecked & {array, array.item} or not all(row.cells for row in rows):
            return
        sets = self._scorer.items(array, place.own if place else self._whole, place)
        label = _labelled_choices if array.is_multi_select else _labelled_items
        yield from label(sets, [row.cells[0] for row in rows])

    def _leaf(self, truth: Truth, block: str, place: RowRegion | None = None) -> Iterator[Example]:
        leaf = truth.leaf
        if not is_open(leaf) and leaf.kind is not Kind.EXTRACT:
            return
        if place and leaf.kind is not Kind.EXTRACT:
            place = place.about(self._scorer.layout, leaf.name)
        candidate_set = self._scorer.leaf(leaf, place)
        rows = (Row(block, place.anchor),) if place else ()
        slot = Slot(leaf, leaf.path, block, rows, candidate_set=candidate_set)
        yield _labelled(candidate_set, truth, slot)

    def _rows(self, array: Array, rows: list[TrueRow]) -> Iterator[Example]:
        """Each gold row goes to the strongest anchor near its start, and is read from there."""
        if not all(row.anchor for row in rows):
            return
        layout, sets = self._scorer.layout, self._scorer.items(array, self._whole, None)
        owners: dict[CandidateSet, TrueRow] = {}
        cursor = 0
        for row in sorted(rows, key=lambda row: row.anchor or (0, 0)):
            start = (row.anchor or (0, 0))[0]
            opening, closing = layout.sentence_at(start)
            ends = (c.chosen[1] for c in row.cells if c.chosen and c.chosen[0] < start + 400)
            end = max([start + 1, *ends])
            reach = min(max(opening, cursor), start), min(end, closing)
            reach = row.anchor if row.anchor and row.is_column else reach
            near = [each for each in sets if each not in owners and overlap(_span(each), reach)]
            near.sort(key=lambda each: -each.candidates[0].features.get("reader", 0.0))
            owners |= dict.fromkeys(near[:1], row)
            cursor = end
        if array not in self._found.unchecked:
            yield from (Example(each, [int(each not in owners)]) for each in sets)
        chosen = [each for each in sets if each in owners]
        places = row_regions(layout, array, list(map(_span, chosen)), self._whole)
        for number, (candidate_set, place) in enumerate(zip(chosen, places, strict=True)):
            for cell in owners[candidate_set].cells:
                yield from self._leaf(cell, f"{array.path}/{number}", place)
            for inner, items in owners[candidate_set].lists.items():
                if isinstance(inner, Array) and isinstance(inner.item, Leaf):
                    yield from self._values(inner, items, place.about(layout, inner.name))


def examples_of(case: Case, scorer: Scorer) -> Examples:
    return Examples(scorer.layout, case.group or case.id, list(_Labeller(case, scorer).examples()))
