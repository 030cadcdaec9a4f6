"""Which items an array has: the likely anchors, the user's pinned rows, and the caps."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from deg.api import FillOptions
from deg.api.pins import Row
from deg.engine.ballot import Ballot, Contest
from deg.engine.counts import choose_anchors, count_distribution
from deg.engine.values import canonical
from deg.layout.page import Page
from deg.schema.plan import Array, Leaf, Problem
from deg.spans import Span, overlap


@dataclass(frozen=True)
class Item:
    row: Row
    chance: float
    ballot: Ballot | None = None
    """None for a row that the user pinned."""


@dataclass(frozen=True)
class Selection:
    items: list[Item]
    confidence: float
    warning: Problem | None


def select_items(
    array: Array, ballots: Sequence[Ballot], pinned: Sequence[Row], options: FillOptions, page: Page
) -> Selection:
    """From ranked ballots, one for each possible item."""
    ballots = _without_pinned(ballots, pinned, page)
    if array.unique:
        ballots = _without_repeats(ballots)
    chances = [ballot.presence for ballot in ballots]
    chosen = choose_anchors(chances, options.array_decode, array.min_items - len(pinned))
    ids = {row.id for row in pinned}
    found = [Item(_row(array, ballots[n], ids), chances[n], ballots[n]) for n in chosen]
    found.sort(key=_place)
    counts = count_distribution(chances)
    confidence, warning = float(counts[len(found)]), None
    cap = options.max_items if array.max_items is None else array.max_items
    if cap is not None and len(found) > (room := max(cap - len(pinned), 0)):
        keyword = "max_items" if array.max_items is None else "maxItems"
        total = len(found) + len(pinned)
        warning = Problem(array.loc, f"{keyword} keeps {cap} of {total} items found")
        found, confidence = found[:room], float(counts[room])
    items = sorted([*found, *(Item(row, 1.0) for row in pinned)], key=_place)
    return Selection(items, round(confidence, 4), warning)


def _place(item: Item) -> tuple[bool, Span]:
    """Document order; rows that stand nowhere in it come last."""
    return item.row.anchor is None, item.row.anchor or (0, 0)


def choice_row_id(value: object) -> str:
    """A multi-select's row is named after its choice, which may be reordered in the schema."""
    return f"c:{json.dumps(value)}"


def _row(array: Array, ballot: Ballot, taken: set[str]) -> Row:
    """A found row is named after its anchor, so that it has the same id in every fill."""
    anchor = ballot.leader.span
    if isinstance(array.item, Leaf) and array.is_multi_select:
        name = choice_row_id(ballot.leader.value)
    else:
        name = f"r{anchor[0] if anchor else 0}"
    while name in taken:
        name += "+"
    taken.add(name)
    return Row(name, anchor)


def _without_repeats(ballots: Sequence[Ballot]) -> list[Ballot]:
    best = {
        ballot if ballot.contest is Contest.ANCHOR else canonical(ballot.leader.value): ballot
        for ballot in sorted(ballots, key=lambda ballot: ballot.presence)
    }
    kept = set(best.values())
    return [ballot for ballot in ballots if ballot in kept]


def _without_pinned(ballots: Sequence[Ballot], pinned: Sequence[Row], page: Page) -> list[Ballot]:
    """A pinned row takes the place of the anchor that it is on, or of the nearest on its line."""
    spans = {b: b.leader.span for b in ballots if b.leader.span and b.contest is not Contest.CHOICE}
    replaced: set[Ballot] = set()
    for anchor in (row.anchor for row in pinned if row.anchor):
        on_it = [b for b, span in spans.items() if overlap(span, anchor) or span[0] == anchor[0]]
        start, end = page.sentence_at(anchor[0])
        beside = [
            ballot
            for ballot, span in spans.items()
            if ballot.contest is Contest.ANCHOR and start <= span[0] < end and ballot.presence > 0.5
        ]
        replaced.update(on_it or (beside if len(beside) == 1 else ()))
    return [ballot for ballot in ballots if ballot not in replaced]
