"""Walks the plan, and has each leaf's and array's candidates scored and ranked."""

import math
from collections import defaultdict
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from deg import pointers
from deg.api import FillOptions
from deg.api.pins import Pin, Row
from deg.api.response import ArrayAnswer, Status
from deg.api.review import UNSURE_ROWS
from deg.engine.core.answers import blank, pinned
from deg.engine.core.candidate_set import CandidateSet, Task
from deg.engine.core.row_regions import RowRegion, row_regions
from deg.engine.core.scorer import Scorer
from deg.engine.core.slots import (
    ArraySlots,
    Branch,
    Group,
    Slot,
    is_open,
    link_neighbours,
    slots_of,
)
from deg.engine.core.timing import timed
from deg.engine.decoding.arrays import Item, choice_row_id, select_items
from deg.engine.decoding.captions import captioned_place
from deg.engine.decoding.compounds import align_parts
from deg.engine.decoding.conditions import filter_items
from deg.engine.decoding.mail import (
    discount_sending_time,
    newest_first,
    prefer_header,
    sender_readings,
)
from deg.engine.decoding.options import is_unmarked, is_unticked
from deg.engine.decoding.table_items import TableItems
from deg.engine.ranking.ranker import Ranker
from deg.schema.plan import Array, Kind, Leaf, Node, Positions, Problem, Record, walk
from deg.spans import Span

_QUOTED = "Some of its items are from an earlier message, which the new one may overrule."
_UNMARKED = 0.4
"""The most probability of any answer where no option is marked."""

_T = TypeVar("_T")
Steps = Generator[Node, None, _T]
"""Yields the node in hand before each slow step, and returns what it made."""


@dataclass(frozen=True)
class _Scope:
    """Where in the result, and in the document, a node is being filled."""

    pointer: str = ""
    block: str = ""
    rows: tuple[Row, ...] = ()
    place: RowRegion | None = None
    prior: float = 1.0
    tables: TableItems | None = None
    doubt: str | None = None

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(row.id for row in self.rows)

    @property
    def is_nowhere(self) -> bool:
        """In a row that the user added, which no words stand for."""
        return bool(self.rows) and self.place is None


class PlanWalker:
    def __init__(
        self,
        scorer: Scorer,
        ranker: Ranker,
        options: FillOptions,
        pins: Sequence[Pin],
        newest: Scorer | None = None,
    ) -> None:
        """`newest` is over a mail's own text, without its quoted history."""
        self._newest, self._history = newest, scorer.layout.structure.superseded
        self._scorer, self._ranker, self._options = scorer, ranker, options
        self._pins = {(pin.field, tuple(row.id for row in pin.rows)): pin for pin in pins}
        self._pins_by_field: dict[str, list[Pin]] = defaultdict(list)
        for pin in pins:
            self._pins_by_field[pin.field].append(pin)
        self.slots: list[Slot] = []
        """Those visited so far."""
        self.arrays: dict[str, ArrayAnswer] = {}
        self.warnings: list[Problem] = []

    def run(self, root: Node) -> Steps[Branch]:
        return self._visit(root, _Scope())

    def _visit(self, node: Node, scope: _Scope) -> Steps[Branch]:
        yield node
        is_copied = isinstance(node, Leaf) and node.kind is Kind.EXTRACT
        if scope.place and not is_copied and not isinstance(node, Record):
            scope = replace(scope, place=scope.place.about(self._scorer.layout, node.name))
        if isinstance(node, Leaf):
            return (yield from self._leaf(node, scope))
        if isinstance(node, Array):
            return (yield from self._array(node, scope, self._region(scope)))
        parts = []
        for index, below in enumerate(node.properties if isinstance(node, Record) else node.items):
            key = below.name if isinstance(node, Record) else index
            inner = replace(scope, pointer=pointers.child(scope.pointer, key), block=scope.pointer)
            parts.append((yield from self._visit(below, inner)))
        if not self._history:  # it would undo the preference for a mail's newest text
            align_parts([x for x in parts if isinstance(x, Slot)], self._scorer, self._ranker)
        group = Group(node, parts, pointer=scope.pointer)
        if isinstance(node, Positions) and node.rest:
            start, end = self._region(scope)
            taken = [slot.span[1] for slot in slots_of(group) if slot.span]
            region = min(max([start, *taken]), end), end
            group.rest = yield from self._array(node.rest, scope, region, len(parts))
        return group

    def _region(self, scope: _Scope) -> Span:
        return scope.place.own if scope.place else (0, len(self._scorer.layout.text))

    def _leaf(
        self, leaf: Leaf, scope: _Scope, candidate_set: CandidateSet | None = None
    ) -> Steps[Slot]:
        margin = (self._options.null_margin or 0.0) if leaf.kind is Kind.EXTRACT else 0.0
        slot = Slot(leaf, scope.pointer, scope.block, scope.rows, scope.prior, margin, scope.place)
        slot.doubt = scope.doubt or self._scorer.doubt
        if pin := self._pins.get((leaf.path, scope.ids)):
            slot.fixed = pinned(slot, pin, self._scorer.layout.text)
        elif candidate_set:
            # An item that was chosen is never null.
            slot.candidate_set, slot.margin = candidate_set, -math.inf
        elif leaf.kind is Kind.DECIDE and not is_open(leaf):
            value = leaf.choices[0] if leaf.choices else None
            status = Status.FILLED if leaf.choices else Status.ABSENT
            slot.fixed = replace(blank(slot, status, scope.prior), value=value)
        elif leaf.kind is Kind.LOOKUP:  # The checks fill it.
            slot.fixed = blank(slot, Status.ABSENT, scope.prior)
        elif leaf.kind is Kind.GENERATE:
            writing = self._scorer.write(slot, self._options, scope.place)
            slot.fixed = yield from timed("Language model", writing, {})
        elif not scope.is_nowhere:
            slot.candidate_set = ranked = self._candidate_set(leaf, scope)
            layout = self._scorer.layout
            if leaf.kind is Kind.EXTRACT and not scope.rows:
                slot.captioned = captioned_place(leaf, layout)
            if leaf.kind is Kind.DECIDE and (
                is_unmarked(leaf, ranked, layout)
                or is_unticked(leaf, ranked, layout, self._region(scope))
            ):
                slot.candidate_set = self._ranker.capped(ranked, _UNMARKED)
        self.slots.append(slot)
        return slot

    def _candidate_set(self, leaf: Leaf, scope: _Scope) -> CandidateSet:
        scorer, rank = self._scorer, self._ranker.rank
        if scope.place:
            in_table = scope.tables and scope.tables.value(leaf, scope.place)
            return in_table or rank(scorer.leaf(leaf, scope.place))
        if sender := leaf.kind is Kind.EXTRACT and sender_readings(scorer, leaf):
            return prefer_header(self._ranker, rank(scorer.leaf(leaf, None, sender)), sender)
        candidate_set = rank(scorer.leaf(leaf, None))
        if self._newest is not None:
            newest = rank(self._newest.leaf(leaf, None))
            candidate_set = newest_first(self._ranker, newest, candidate_set, self._history)
        return discount_sending_time(self._ranker, candidate_set, leaf, scorer.layout.text)

    def _array(
        self, array: Array, scope: _Scope, region: Span, first: int = 0
    ) -> Steps[ArraySlots]:
        layout, item = self._scorer.layout, array.item
        pinned_rows, struck = self._pinned_rows(array, scope)
        is_empty = scope.is_nowhere or region[0] >= region[1]
        candidate_sets = [] if is_empty else self._scorer.items(array, region, scope.place)
        candidate_sets = [
            self._ranker.rank(replace(each, offsets=0.0))
            for each in candidate_sets
            if each.candidates[0].value not in struck
        ]
        tables = TableItems(self._scorer, self._ranker, array, region)
        candidate_sets = tables.anchors(candidate_sets)
        filtered = yield from filter_items(
            array, candidate_sets, region, self._scorer, self._ranker
        )
        candidate_sets = filtered.candidate_sets
        selection = select_items(array, candidate_sets, pinned_rows, self._options, layout)
        chosen = selection.items
        if isinstance(item, Leaf) and item.kind is Kind.GENERATE and not chosen:
            chosen = [Item(Row("written", None), 1.0)]
        self.warnings += filter(None, [selection.warning])
        anchors = [each.row.anchor for each in chosen if each.row.anchor]
        places = iter(row_regions(layout, array, anchors, region))
        is_quoted = any(a <= at < b for at, _ in anchors for a, b in self._history)
        doubt = _QUOTED if is_quoted else filtered.doubt or self._scorer.doubt
        items: list[Branch] = []
        rows: list[Row] = []
        for each in chosen:
            pointer = pointers.child(scope.pointer, first + len(items))
            place = next(places) if each.row.anchor else None
            inner = _Scope(
                pointer,
                pointer,
                (*scope.rows, each.row),
                place,
                scope.prior * each.probability,
                tables,
                scope.doubt or (UNSURE_ROWS if each.candidate_set in filtered.unsure else None),
            )
            before = len(self.slots)
            branch: Branch
            if isinstance(item, Leaf):
                branch = yield from self._leaf(item, inner, each.candidate_set)
            else:
                branch = yield from self._visit(item, inner)
            if _is_wanted(branch, each, needed=len(items) < array.min_items):
                items.append(branch)
                rows.append(each.row)
                self.arrays[scope.pointer] = ArrayAnswer(tuple(rows), selection.confidence, doubt)
            else:
                del self.slots[before:]
                self.arrays = {k: v for k, v in self.arrays.items() if not k.startswith(pointer)}
        link_neighbours(items, len(scope.rows) + 1)
        self.arrays[scope.pointer] = answer = ArrayAnswer(tuple(rows), selection.confidence, doubt)
        return ArraySlots(array, scope.pointer, items, answer, candidate_sets)

    def _pinned_rows(self, array: Array, scope: _Scope) -> tuple[list[Row], list[object]]:
        """The rows that pins name, and the values that a multi-select is not to choose again."""
        depth = len(scope.rows)
        pins = [
            pin
            for node in walk(array.item)
            if isinstance(node, Leaf)
            for pin in self._pins_by_field[node.path]
            if tuple(row.id for row in pin.rows[:depth]) == scope.ids
        ]
        rows = list({pin.rows[depth].id: pin.rows[depth] for pin in pins}.values())
        if not (array.is_multi_select and isinstance(array.item, Leaf)):
            return rows, []
        ids = {row.id for row in rows}
        named = [value for value in array.item.choices if choice_row_id(value) in ids]
        return rows, named + [pin.value for pin in pins]


def _is_wanted(branch: Branch, item: Item, needed: bool) -> bool:
    """An object in which nothing was found is no item, nor is a value pinned as absent."""
    if isinstance(branch, Slot):
        return branch.fixed is None or branch.fixed.value is not None
    is_anchored = item.candidate_set is not None and item.candidate_set.task is Task.ANCHOR
    return needed or not is_anchored or any(map(_is_found, slots_of(branch)))


def _is_found(slot: Slot) -> bool:
    """Whether the document or the user, and not merely the schema, gives the slot a value."""
    if slot.fixed:
        is_constant = slot.leaf.kind is Kind.DECIDE and not slot.fixed.pinned
        return slot.fixed.value is not None and not is_constant
    return not slot.prediction.prefers_null
