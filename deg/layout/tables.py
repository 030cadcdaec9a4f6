"""Finds the header above each cell of a table."""

import re

from deg.layout.lines import Cell, Cut, Line
from deg.spans import overlap

_FIGURE = re.compile(r"\d{2}|^\W*\d")
_LONGEST_HEADER = 40
_WRAPPED_LINES = 5


def mark_headers(text: str, lines: list[Line]) -> None:
    """Set `Line.is_header` and `Cell.header` wherever the lines form a table."""
    number = 0
    while number < len(lines):
        rows = _rows_below(text, lines, number)
        if rows:
            lines[number].is_header = True
            for row in rows:
                for cell, header in _columns(lines[number], row):
                    cell.header = header
            number = rows[-1].cells[0].line
        elif number + 1 < len(lines):
            _mark_labels_above(text, lines[number], lines[number + 1])
        number += 1


def cell_above(cell: Cell, above: Line) -> Cell | None:
    """The cell of the line above that stands over this one."""
    if above.cut is not Cut.GAP:
        return next((other for other in above.cells if other.column == cell.column), None)
    best = max(above.cells, key=lambda other: _closeness(cell, other), default=None)
    return best if best is not None and _closeness(cell, best) > -3 else None


def _closeness(a: Cell, b: Cell) -> int:
    shared = overlap((a.left, a.right), (b.left, b.right))
    return shared or -max(a.left - b.right, b.left - a.right)


def _text(text: str, cell: Cell) -> str:
    return text[cell.span[0] : cell.span[1]]


def _could_be_header(text: str, line: Line) -> bool:
    names = [_text(text, cell) for cell in line.cells]
    if len(names) < 2 or line.cut is Cut.JSON:
        return False
    if any(len(name) > _LONGEST_HEADER or ": " in name or "=" in name for name in names):
        return False
    if names[0].endswith(":") and not names[1].endswith(":"):
        return False
    figures = sum(_FIGURE.search(name) is not None for name in names)
    return figures == 0 or (len(names) >= 4 and figures * 4 <= len(names))


def _rows_below(text: str, lines: list[Line], number: int) -> list[Line]:
    header = lines[number]
    if not _could_be_header(text, header):
        return []
    rows: list[Line] = []
    ruled, misses = False, 0
    for below in range(number + 1, len(lines)):
        line = lines[below]
        if line.is_rule:
            ruled = ruled or not rows
        elif line.cut is header.cut and _fits(header, line):
            rows.append(line)
            misses = 0
        else:
            # A cell that wraps leaves lines of one cell between the rows.
            misses += 1 if rows and len(line.cells) == 1 else _WRAPPED_LINES
            if misses > _WRAPPED_LINES or (rows and not line.cells):
                break
    if len(header.cells) == 2 and not ruled and not _two_columns_are_a_table(text, rows):
        return []
    return rows


def _fits(header: Line, line: Line) -> bool:
    if header.cut is not Cut.GAP:
        return len(line.cells) >= 2
    filled = len(_columns(header, line))
    return filled >= 2 and (filled * 2 > len(header.cells) or line.cells[0].left <= 4)


def _two_columns_are_a_table(text: str, rows: list[Line]) -> bool:
    """Two columns are more often labels beside values, whose second column is of mixed sorts."""
    figures = [[bool(re.search(r"\d", _text(text, cell))) for cell in row.cells] for row in rows]
    if not figures:
        return False
    return all(figures[0]) or (len(rows) >= 3 and all(row[-1] for row in figures))


def _columns(header: Line, row: Line) -> list[tuple[Cell, Cell]]:
    if header.cut is Cut.GAP and len(row.cells) == len(header.cells):
        return list(zip(row.cells, header.cells, strict=True))
    pairs = ((cell, cell_above(cell, header)) for cell in row.cells)
    return [(cell, above) for cell, above in pairs if above is not None]


def _mark_labels_above(text: str, line: Line, below: Line) -> None:
    """In side-by-side blocks, a lone "Bill to:" names the cell under it."""
    if len(line.cells) < 2 or line.cut is not Cut.GAP:
        return
    for cell in below.cells:
        above = cell_above(cell, line)
        if above and _text(text, above).endswith(":") and ":" not in _text(text, cell):
            cell.header = above
