"""Which items an array has: the likely anchors, the user's pinned rows, and the caps."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from deg.api import FillOptions
from deg.api.pins import Row
from deg.engine.core.candidate_set import CandidateSet, Task
from deg.engine.core.values import canonical
from deg.engine.decoding.counts import choose_anchors, count_distribution
from deg.layout.runs import Runs
from deg.layout.text_layout import TextLayout
from deg.parsers.parsed_value import Form
from deg.schema.plan import Array, Leaf, Problem
from deg.spans import Span, contains, overlap


@dataclass(frozen=True)
class Item:
    row: Row
    probability: float
    candidate_set: CandidateSet | None = None
    """None for a row that the user pinned."""


@dataclass(frozen=True)
class Selection:
    items: list[Item]
    confidence: float
    warning: Problem | None


def select_items(
    array: Array,
    candidate_sets: Sequence[CandidateSet],
    pinned: Sequence[Row],
    options: FillOptions,
    layout: TextLayout,
) -> Selection:
    """From ranked candidate sets, one for each possible item."""
    candidate_sets = _without_pinned(candidate_sets, pinned, layout)
    if array.unique:
        candidate_sets = _without_repeats(candidate_sets)
    elif isinstance(array.item, Leaf) and array.item.forms == (Form.STRING,):
        candidate_sets = _without_further_mentions(candidate_sets, layout)
    probabilities = [candidate_set.presence for candidate_set in candidate_sets]
    chosen = choose_anchors(probabilities, options.array_decode, array.min_items - len(pinned))
    ids = {row.id for row in pinned}
    found = [
        Item(_row(array, candidate_sets[n], ids), probabilities[n], candidate_sets[n])
        for n in chosen
    ]
    found.sort(key=_place)
    counts = count_distribution(probabilities)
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


def _row(array: Array, candidate_set: CandidateSet, taken: set[str]) -> Row:
    """A found row is named after its anchor, so that it has the same id in every fill."""
    anchor = candidate_set.leader.span
    if isinstance(array.item, Leaf) and array.is_multi_select:
        name = choice_row_id(candidate_set.leader.value)
    else:
        name = f"r{anchor[0] if anchor else 0}"
    while name in taken:
        name += "+"
    taken.add(name)
    return Row(name, anchor)


def _without_repeats(candidate_sets: Sequence[CandidateSet]) -> list[CandidateSet]:
    best = {
        candidate_set
        if candidate_set.task is Task.ANCHOR
        else canonical(candidate_set.leader.value): candidate_set
        for candidate_set in sorted(
            candidate_sets, key=lambda candidate_set: candidate_set.presence
        )
    }
    kept = set(best.values())
    return [candidate_set for candidate_set in candidate_sets if candidate_set in kept]


def _without_further_mentions(
    candidate_sets: Sequence[CandidateSet], layout: TextLayout
) -> list[CandidateSet]:
    """A name that comes up again is no new item, unless it has the same run, table or label."""
    runs, dropped = Runs(layout), set()
    likeliest: dict[Hashable, set[Hashable]] = {}
    for each in sorted(candidate_sets, key=lambda each: -each.presence):
        if each.task is Task.SPAN and (span := each.leader.span):
            tables = (t.span for t in layout.structure.tables if contains(t.span, span))
            setting: set[Hashable] = {*runs.at(span[0]), *tables, layout.label(span[0])} - {""}
            first = likeliest.setdefault(canonical(each.leader.value), setting)
            if first is not setting and first.isdisjoint(setting):
                dropped.add(each)
    return [each for each in candidate_sets if each not in dropped]


def _without_pinned(
    candidate_sets: Sequence[CandidateSet], pinned: Sequence[Row], layout: TextLayout
) -> list[CandidateSet]:
    """A pinned row takes the place of the anchor that it is on, or of the nearest on its line."""
    spans = {
        b: b.leader.span for b in candidate_sets if b.leader.span and b.task is not Task.CHOICE
    }
    replaced: set[CandidateSet] = set()
    for anchor in (row.anchor for row in pinned if row.anchor):
        on_it = [b for b, span in spans.items() if overlap(span, anchor) or span[0] == anchor[0]]
        start, end = layout.sentence_at(anchor[0])
        beside = [
            candidate_set
            for candidate_set, span in spans.items()
            if candidate_set.task is Task.ANCHOR
            and start <= span[0] < end
            and candidate_set.presence > 0.5
        ]
        replaced.update(on_it or (beside if len(beside) == 1 else ()))
    return [candidate_set for candidate_set in candidate_sets if candidate_set not in replaced]
