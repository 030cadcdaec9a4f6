"""A scorer that answers from a finished fill, so that it can be decided again with no model."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.core.candidate_set import CandidateSet
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.scorer import Scorer
from deg.engine.core.slots import ArraySlots, Branch, Group, Slot, slots_of
from deg.engine.pipeline import FillState
from deg.model.query import Query
from deg.parsers.parsed_value import ParsedValue
from deg.schema.plan import Array, Kind, Leaf
from deg.spans import Span


class Replay:
    """What the fill did not need, such as the cells of a row that it did not take, is asked of the
    fill's own scorer, once."""

    def __init__(self, state: FillState) -> None:
        self._scorer = scorer = state.scorer
        self.layout, self.scanner, self.queries = scorer.layout, scorer.scanner, scorer.queries
        self.context_tokens, self.device = scorer.context_tokens, scorer.device
        self.doubt, self.warnings = scorer.doubt, scorer.warnings
        self._leaves: dict[tuple[Leaf, RowRegion | None], CandidateSet] = {}
        self._items: dict[tuple[Array, Span], list[CandidateSet]] = {}
        self._written: dict[tuple[Leaf, RowRegion | None], Answer] = {}
        self._remember(state.root, (0, len(scorer.layout.text)))

    def closeness(self, query: Query, labels: Sequence[str]) -> list[float]:
        return self._scorer.closeness(query, labels)

    def wanted(self, array: Array, rows: Sequence[Span]) -> Iterable[float]:
        return self._scorer.wanted(array, rows)

    def read(self) -> Iterator[float]:
        return iter(())

    def leaf(
        self, leaf: Leaf, place: RowRegion | None, also: Sequence[ParsedValue] = ()
    ) -> CandidateSet:
        if also:
            return self._ready().leaf(leaf, place, also)
        if (leaf, place) not in self._leaves:
            self._leaves[leaf, place] = self._ready().leaf(leaf, place)
        return self._leaves[leaf, place]

    def items(self, array: Array, region: Span, place: RowRegion | None) -> list[CandidateSet]:
        if (array, region) not in self._items:
            self._items[array, region] = self._ready().items(array, region, place)
        return self._items[array, region]

    def write(
        self, slot: Slot, options: FillOptions, place: RowRegion | None
    ) -> Generator[Leaf, None, Answer]:
        if (slot.leaf, place) not in self._written:
            self._written[slot.leaf, place] = yield from self._ready().write(slot, options, place)
        return replace(self._written[slot.leaf, place], rows=slot.rows)

    def _ready(self) -> Scorer:
        """Reading costs nothing, unless a later fill has evicted this document from the cache."""
        for _ in self._scorer.read():
            pass
        return self._scorer

    def _remember(self, branch: Branch, region: Span | None) -> None:
        """`region` is where an array here was looked for, if that can be told."""
        match branch:
            case Slot(fixed=None):
                # An item's candidate set is its array's.
                if math.isfinite(branch.margin):
                    self._leaves[branch.leaf, branch.place] = branch.candidate_set
            case Slot(fixed=Answer(pinned=False, kind=Kind.GENERATE) as answer):
                self._written[branch.leaf, branch.place] = answer
            case Group():
                for part in branch.parts:
                    self._remember(part, region)
                if branch.rest:
                    self._remember(branch.rest, None)
            case ArraySlots():
                if region:
                    self._items[branch.node, region] = branch.candidate_sets
                for row, item in zip(branch.answer.rows, branch.items, strict=True):
                    places = (s.place for s in slots_of(item) if s.place and s.rows[-1] is row)
                    self._remember(item, next((place.own for place in places), None))
