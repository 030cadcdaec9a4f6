"""Finds the header above each cell of a table."""

import re

from deg.layout.lines import Cell, Cut, Line
from deg.spans import overlap

_FIGURE = re.compile(r"\d{2}|^\W*\d")
_LONGEST_HEADER = 40
_WRAPPED_LINES = 5
_MOST_RETRIED = 40
_REGULAR = 0.5
"""The share of a table's rows that must be regular."""


def mark_headers(text: str, lines: list[Line]) -> None:
    """Set `Line.is_header` and `Cell.header` wherever the lines form a table."""
    number = 0
    while number < len(lines):
        rows = _rows_below(text, lines, number)
        if rows and _is_doubtful(text, lines, number, rows):
            for row in rows:
                for cell, top in _columns(lines[number], row):
                    cell.top = cell.top or top
            # Trying each of a long list's lines as a header would take quadratic time.
            number = rows[-_MOST_RETRIED].cells[0].line if len(rows) > 2 * _MOST_RETRIED else number
            rows = []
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
    misses = 0
    for below in range(number + 1, len(lines)):
        line = lines[below]
        if line.is_rule:
            continue
        if line.cut is header.cut and _fits(header, line):
            rows.append(line)
            misses = 0
        elif rows and not line.cells and _resumes(text, header, lines[below + 1 : below + 4]):
            misses = 0
        else:
            # A cell that wraps leaves lines of one cell between the rows.
            misses += 1 if rows and len(line.cells) == 1 else _WRAPPED_LINES
            if misses > _WRAPPED_LINES or (rows and not line.cells):
                break
    regular = [_is_regular(header, row) for row in rows]
    if sum(regular) < _REGULAR * len(rows):
        rows = rows[: regular.index(False)]  # the boxes of a form, which are no table
    return max(rows, _double_spaced(lines, number), key=len)


def _is_regular(header: Line, row: Line) -> bool:
    """Whether it has a cell for each header, or else cells that line up with theirs."""
    if header.cut is not Cut.GAP or len(row.cells) == len(header.cells):
        return True
    pairs = _columns(header, row)
    aligned = sum(min(abs(a.left - b.left), abs(a.right - b.right)) <= 1 for a, b in pairs)
    return len({top for _, top in pairs}) == len(row.cells) and aligned * 3 >= len(pairs) * 2


def _resumes(text: str, header: Line, lines: list[Line]) -> bool:
    """Whether the table goes on after a blank line, as it may under a subheading."""
    row = next((line for line in lines if len(line.cells) > 1), None)
    if row is None or row.cut is not header.cut or not 2 < len(row.cells) == len(header.cells):
        return False
    is_aligned = [cell_above(cell, header) for cell in row.cells] == header.cells
    return is_aligned and not _could_be_header(text, row)


def _double_spaced(lines: list[Line], number: int) -> list[Line]:
    """Rows with a blank line before each, as a web page's table is pasted."""
    header, rows = lines[number], []
    for below in range(number + 2, len(lines), 2):
        line = lines[below]
        if lines[below - 1].cells or line.cut is not header.cut or not _fits(header, line):
            break
        rows.append(line)
    return rows if any(len(row.cells) == len(header.cells) for row in rows) else []


def _is_doubtful(text: str, lines: list[Line], number: int, rows: list[Line]) -> bool:
    """Two columns are more often labels beside values, whose second column is of mixed sorts."""
    if len(lines[number].cells) > 2 or lines[number + 1].is_rule:
        return False
    figures = [[bool(re.search(r"\d", _text(text, cell))) for cell in row.cells] for row in rows]
    return not all(figures[0]) and (len(rows) < 3 or not all(row[-1] for row in figures))


def _fits(header: Line, line: Line) -> bool:
    if header.cut is not Cut.GAP:
        return len(line.cells) >= 2
    filled = len(_columns(header, line))
    return filled >= 2 and (filled * 2 > len(header.cells) or line.cells[0].left <= 4)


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
