"""Tables as they read downwards, should each column be a record and each line one of its facts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from deg.layout.headers import cell_above
from deg.layout.lines import Cell, Cut, Line
from deg.layout.structure import Pair
from deg.spans import Span

_MOST_LINES = 120
_LABEL = re.compile(r"(?=.*[^\W\d])[^:=]{1,80}:?")


Column = tuple[Pair, ...]
"""From the top down, each cell with the label that starts its line."""


@dataclass(frozen=True)
class Grid:
    span: Span
    labels: list[Span]
    """Of the lines below the top one."""
    columns: list[Column]


def find_grids(text: str, lines: list[Line]) -> Iterator[Grid]:
    """Those with a label on every line, and at least two columns beside the labels."""
    unruled = (line for line in lines if not line.is_rule)
    for cut, run in groupby(unruled, lambda line: line.cut if line.cells else None):
        block = list(run)
        wide = [number for number, line in enumerate(block) if len(line.cells) > 1]
        if cut is not Cut.JSON and 1 < len(wide) <= _MOST_LINES:
            yield from filter(None, [_grid(text, [block[number] for number in wide])])


def _grid(text: str, lines: list[Line]) -> Grid | None:
    top, *below = lines
    widest = max(lines, key=lambda line: len(line.cells))
    is_full = [2 * len(line.cells) > len(widest.cells) for line in below]
    labels = [line.cells[0].span for line in below]
    if len(widest.cells) < 3 or 2 * sum(is_full) < len(below):
        return None
    if not all(_LABEL.fullmatch(text, *label) for label in labels):
        return None
    columns: dict[Cell | None, list[Pair]] = {}
    for line in lines:
        has_label = line is not top or _place(line.cells[0], line, widest) is widest.cells[0]
        label = line.cells[0].span if has_label else (line.span[0], line.span[0])
        for cell in line.cells[has_label:]:
            place = _place(cell, line, widest)
            if line is top or place in columns:
                columns.setdefault(place, []).append(Pair(label, cell.span))
    found = [tuple(pairs) for place, pairs in columns.items() if place and len(pairs) > 1]
    return Grid((top.span[0], lines[-1].span[1]), labels, found) if len(found) > 1 else None


def _place(cell: Cell, line: Line, widest: Line) -> Cell | None:
    """The cell of the widest line that is in the same column."""
    if line.cut is Cut.GAP and len(line.cells) == len(widest.cells):
        return widest.cells[cell.column]
    return cell_above(cell, widest)
