"""Walks a plan over a document, gathering and ranking the evidence for every slot."""

import math
from collections import defaultdict
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from deg import pointers
from deg.api import FillOptions
from deg.api.pins import Pin, Row
from deg.api.response import ArrayAnswer, Status
from deg.engine.answers import blank, pinned
from deg.engine.assembly import is_found
from deg.engine.ballot import Ballot, Contest
from deg.engine.choices import is_open
from deg.engine.items import Item, choice_row_id, select_items
from deg.engine.mail import newest_first, prefer_header, sender_readings
from deg.engine.places import RowPlace, row_places
from deg.engine.poll import Poll
from deg.engine.ranker import Ranker
from deg.engine.slots import Branch, Group, Listing, Slot, slots_of
from deg.engine.timing import timed
from deg.layout.mail import quoted_history
from deg.schema.plan import Array, Kind, Leaf, Node, Positions, Problem, Record, walk
from deg.spans import Span

_QUOTED = "Some of its items are from an earlier message, which the new one may overrule."

_T = TypeVar("_T")
Working = Generator[Node, None, _T]
"""Yields the node in hand before each slow step, and returns what it made."""


@dataclass(frozen=True)
class _Scope:
    """Where in the result, and in the document, a node is being filled."""

    pointer: str = ""
    block: str = ""
    rows: tuple[Row, ...] = ()
    place: RowPlace | None = None
    prior: float = 1.0

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(row.id for row in self.rows)

    @property
    def is_nowhere(self) -> bool:
        """In a row that the user added, which no words stand for."""
        return bool(self.rows) and self.place is None


class Survey:
    def __init__(
        self,
        poll: Poll,
        ranker: Ranker,
        options: FillOptions,
        pins: Sequence[Pin],
        newest: Poll | None = None,
    ) -> None:
        """`newest` is over a mail's own text, without its quoted history."""
        self._newest, self._history = newest, quoted_history(poll.page.text)
        self._poll, self._ranker, self._options = poll, ranker, options
        self._pins = {(pin.field, tuple(row.id for row in pin.rows)): pin for pin in pins}
        self._pins_by_field: dict[str, list[Pin]] = defaultdict(list)
        for pin in pins:
            self._pins_by_field[pin.field].append(pin)
        self.slots: list[Slot] = []
        """Those surveyed so far."""
        self.arrays: dict[str, ArrayAnswer] = {}
        self.warnings: list[Problem] = []

    def run(self, root: Node) -> Working[Branch]:
        return self._visit(root, _Scope())

    def _visit(self, node: Node, scope: _Scope) -> Working[Branch]:
        yield node
        is_copied = isinstance(node, Leaf) and node.kind is Kind.EXTRACT
        if scope.place and not is_copied and not isinstance(node, Record):
            scope = replace(scope, place=scope.place.about(self._poll.page, node.name))
        if isinstance(node, Leaf):
            return (yield from self._leaf(node, scope))
        if isinstance(node, Array):
            return (yield from self._array(node, scope, self._region(scope)))
        parts = []
        for index, below in enumerate(node.properties if isinstance(node, Record) else node.items):
            key = below.name if isinstance(node, Record) else index
            inner = replace(scope, pointer=pointers.child(scope.pointer, key), block=scope.pointer)
            parts.append((yield from self._visit(below, inner)))
        group = Group(node, parts, pointer=scope.pointer)
        if isinstance(node, Positions) and node.rest:
            start, end = self._region(scope)
            taken = [slot.span[1] for slot in slots_of(group) if slot.span]
            region = min(max([start, *taken]), end), end
            group.rest = yield from self._array(node.rest, scope, region, len(parts))
        return group

    def _region(self, scope: _Scope) -> Span:
        return scope.place.own if scope.place else (0, len(self._poll.page.text))

    def _leaf(self, leaf: Leaf, scope: _Scope, ballot: Ballot | None = None) -> Working[Slot]:
        margin = (self._options.null_margin or 0.0) if leaf.kind is Kind.EXTRACT else 0.0
        slot = Slot(leaf, scope.pointer, scope.block, scope.rows, scope.prior, margin, scope.place)
        slot.doubt = self._poll.doubt
        if pin := self._pins.get((leaf.path, scope.ids)):
            slot.fixed = pinned(slot, pin, self._poll.page.text)
        elif ballot:
            # An item that was chosen is never null.
            slot.ballot, slot.margin = ballot, -math.inf
        elif leaf.kind is Kind.DECIDE and not is_open(leaf):
            value = leaf.choices[0] if leaf.choices else None
            status = Status.FILLED if leaf.choices else Status.ABSENT
            slot.fixed = replace(blank(slot, status, scope.prior), value=value)
        elif leaf.kind is Kind.GENERATE:
            writing = self._poll.write(slot, self._options, scope.place)
            slot.fixed = yield from timed("Language model", writing, {})
        elif not scope.is_nowhere:
            slot.ballot = self._ballot(leaf, scope.place)
        self.slots.append(slot)
        return slot

    def _ballot(self, leaf: Leaf, place: RowPlace | None) -> Ballot:
        sender = [] if place or leaf.kind is Kind.DECIDE else sender_readings(self._poll, leaf)
        ballot = self._ranker.rank(self._poll.leaf(leaf, place, sender))
        if sender:
            prefer_header(ballot, sender)
        elif self._newest and not place:
            newest = self._ranker.rank(self._newest.leaf(leaf, None))
            ballot = newest_first(newest, ballot, self._history)
            wanted = ballot.logits
            ballot.offsets = wanted - self._ranker.rank(ballot).logits
            ballot.logits = wanted
        return ballot

    def _array(self, array: Array, scope: _Scope, region: Span, first: int = 0) -> Working[Listing]:
        page, item = self._poll.page, array.item
        pinned_rows, struck = self._pinned_rows(array, scope)
        is_empty = scope.is_nowhere or region[0] >= region[1]
        ballots = [] if is_empty else self._poll.items(array, region, scope.place)
        ballots = [self._ranker.rank(b) for b in ballots if b.candidates[0].value not in struck]
        selection = select_items(array, ballots, pinned_rows, self._options, page)
        chosen = selection.items
        if isinstance(item, Leaf) and item.kind is Kind.GENERATE and not chosen:
            chosen = [Item(Row("written", None), 1.0)]
        self.warnings += filter(None, [selection.warning])
        anchors = [each.row.anchor for each in chosen if each.row.anchor]
        places = iter(row_places(page, array, anchors, region))
        is_quoted = any(a <= at < b for at, _ in anchors for a, b in self._history)
        doubt = _QUOTED if is_quoted else self._poll.doubt
        items: list[Branch] = []
        rows: list[Row] = []
        for each in chosen:
            pointer = pointers.child(scope.pointer, first + len(items))
            place = next(places) if each.row.anchor else None
            inner = _Scope(
                pointer, pointer, (*scope.rows, each.row), place, scope.prior * each.chance
            )
            before = len(self.slots)
            branch: Branch
            if isinstance(item, Leaf):
                branch = yield from self._leaf(item, inner, each.ballot)
            else:
                branch = yield from self._visit(item, inner)
            if _is_wanted(branch, each, needed=len(items) < array.min_items):
                items.append(branch)
                rows.append(each.row)
                self.arrays[scope.pointer] = ArrayAnswer(tuple(rows), selection.confidence, doubt)
            else:
                del self.slots[before:]
                self.arrays = {k: v for k, v in self.arrays.items() if not k.startswith(pointer)}
        self.arrays[scope.pointer] = answer = ArrayAnswer(tuple(rows), selection.confidence, doubt)
        return Listing(array, scope.pointer, items, answer, ballots)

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
    is_anchored = item.ballot is not None and item.ballot.contest is Contest.ANCHOR
    return needed or not is_anchored or any(map(is_found, slots_of(branch)))
