"""Finds where in a case's text each of its gold values stands."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from deg import pointers
from deg.engine.context.queries import option_words
from deg.engine.core.comparisons import comparisons
from deg.engine.core.values import canonical
from deg.evaluation.cases import Case
from deg.layout.grids import Column
from deg.layout.text_layout import TextLayout
from deg.layout.words import agreement, share, stems
from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner
from deg.schema.plan import Array, Kind, Leaf, Node, Record
from deg.spans import Span, overlap
from deg.training.corpus import find_words

_WORD = re.compile(r"[^\W_]")


@dataclass
class Truth:
    """A leaf's gold value. A value with no `places` could not be found in the text."""

    leaf: Leaf
    value: Any
    accepted: list[Any]
    """The value and its allowed alternatives, in canonical form."""
    places: list[Span]
    chosen: Span | None = None
    """In an array, the one place that belongs to this item."""


@dataclass
class TrueRow:
    cells: list[Truth]
    anchor: Span | None = None
    is_column: bool = False
    lists: "dict[Node, list[TrueRow]]" = field(default_factory=dict)
    """The arrays inside it."""

    @property
    def found_cells(self) -> list[Truth]:
        return [cell for cell in self.cells if cell.places and cell.leaf.kind is Kind.EXTRACT]


@dataclass
class Alignment:
    leaves: dict[Node, Truth] = field(default_factory=dict)
    arrays: dict[Node, list[TrueRow]] = field(default_factory=dict)
    unchecked: set[Node] = field(default_factory=set)
    """The arrays that may have other rows than these, and the leaves whose value is unknown."""


def _is_whole(text: str, start: int, end: int) -> bool:
    return not _WORD.search(text[start - 1 : start] + text[end : end + 1])


class Aligner:
    def __init__(self, case: Case, layout: TextLayout, scanner: Scanner) -> None:
        self._case, self._layout, self._scanner = case, layout, scanner

    def align(self) -> Alignment:
        found = Alignment()
        self._visit(self._case.request.plan.root, self._case.gold, "", found)
        return found

    def _visit(self, node: Node, gold: Any, pointer: str, found: Alignment) -> None:
        match node:
            case Leaf() if not self._case.knows(pointer):
                found.unchecked.add(node)
            case Leaf(kind=Kind.EXTRACT | Kind.DECIDE):
                found.leaves[node] = self._truth(node, gold, pointer)
            case Record():
                for below in node.properties:
                    value = gold.get(below.name) if isinstance(gold, dict) else None
                    self._visit(below, value, pointers.child(pointer, below.name), found)
            case Array():
                rows = []
                for index, value in enumerate(gold if isinstance(gold, list) else ()):
                    item = Alignment()
                    self._visit(node.item, value, pointers.child(pointer, index), item)
                    rows.append(TrueRow(list(item.leaves.values()), lists=item.arrays))
                    found.unchecked |= item.unchecked
                self._place_columns(node, rows)
                self._place([row for row in rows if not row.is_column])
                for index, row in enumerate(rows):
                    if given := self._case.anchors.get(pointers.child(pointer, index)):
                        row.anchor = given[0], given[1]
                    start = self._layout.sentence_at(row.anchor[0])[0] if row.anchor else 0
                    for inner in row.lists.values():
                        self._place(inner, start)
                found.arrays[node] = rows
                found.unchecked |= set() if self._case.knows(pointer) else {node}

    def _truth(self, leaf: Leaf, value: Any, pointer: str) -> Truth:
        values = [value, *self._case.accept.get(pointer, ())]
        given = self._case.spans.get(pointer)
        if value is None:
            places = []
        elif given and 0 <= given[0] < given[1] <= len(self._layout.text):
            places = [(given[0], given[1])]
        else:
            places = sorted({span for v in values if v is not None for span in self._find(leaf, v)})
        return Truth(leaf, value, [canonical(v) for v in values], places)

    def _find(self, leaf: Leaf, value: Any) -> list[Span]:
        text = self._layout.text
        if leaf.kind is Kind.DECIDE:
            if not isinstance(value, str) or value not in leaf.choices:
                return []
            words = option_words(leaf)[leaf.choices.index(value)]
            pattern = rf"(?<!\w){re.escape(words)}(?!\w)"
            return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]
        if leaf.forms[0] is Form.STRING:
            places = find_words(text, str(value))
            if not places and len(text.lower()) == len(text):
                places = find_words(text.lower(), str(value).lower())
            return [span for span in places if _is_whole(text, *span)] or places
        wanted = canonical(value)
        readings = [
            reading
            for reading in self._scanner.scan(leaf.forms[0])
            if wanted in map(canonical, (reading.value, *reading.others))
        ]
        return [r.span for r in readings if not r.fragment] or [r.span for r in readings]

    def _place_columns(self, array: Array, rows: list[TrueRow]) -> None:
        """Give each row the first unused column of a comparison that holds all its values."""
        layout = self._layout
        free = [c for g in comparisons(layout, array, (0, len(layout.text))) for c in g.columns]
        for row in rows:
            cells = row.found_cells
            for column in free if cells else ():
                chosen = [self._in_column(cell, column) for cell in cells]
                if all(chosen):
                    for cell, span in zip(cells, chosen, strict=True):
                        cell.chosen = span
                    row.anchor, row.is_column = column[0].value, True
                    free.remove(column)
                    break

    def _in_column(self, cell: Truth, column: Column) -> Span | None:
        pairs = sorted(column, key=lambda p: -agreement(cell.leaf.name, self._layout[p.label]))
        return next((at for pair in pairs for at in cell.places if overlap(at, pair.value)), None)

    def _place(self, rows: list[TrueRow], cursor: int = 0) -> None:
        """Give each row the unused places that lie closest together, after the previous row."""
        used: dict[Node, list[Span]] = defaultdict(list)
        for row in rows:
            cells = row.found_cells
            if not cells:
                continue
            pivot = min(cells, key=lambda c: (len(c.places), c.leaf.forms[0] is not Form.STRING))
            free = [span for span in pivot.places if span not in used[pivot.leaf]] or pivot.places
            starts = [span for span in free if span[0] >= cursor] or free
            tries = [self._gather(cells, pivot, start, cursor) for start in starts[:4]]
            _, chosen = min(tries, key=lambda pair: pair[0])
            for cell, span in zip(cells, chosen, strict=True):
                cell.chosen = span
                used[cell.leaf].append(span)
            centre = chosen[cells.index(pivot)][0]
            near = [span for span in chosen if abs(span[0] - centre) < 400]
            own = [span for span in near if span[0] >= cursor or centre < cursor]
            row.anchor, cursor = min(own), max(end for _, end in own)

    def _gather(
        self, cells: list[Truth], pivot: Truth, at: Span, cursor: int
    ) -> tuple[int, list[Span]]:
        """The cells' places around the pivot's, and how many are not on its line or sentence."""
        layout = self._layout
        taken = {id(pivot): at}

        def is_elsewhere(span: Span) -> bool:
            return layout.sentence_number(span[0]) != layout.sentence_number(at[0])

        for cell in cells:
            if cell is pivot:
                continue
            name = stems(cell.leaf.name)
            taken[id(cell)] = min(
                cell.places,
                key=lambda span: (
                    any(overlap(span, other) for other in taken.values()),
                    span[0] < cursor,
                    is_elsewhere(span),
                    -share(name, stems(layout.above(span[0])))
                    if layout.cell_at(span[0]).header
                    else 0,
                    max(span[0] - at[1], at[0] - span[1]),
                ),
            )
        chosen = [taken[id(cell)] for cell in cells]
        return sum(map(is_elsewhere, chosen)), chosen
