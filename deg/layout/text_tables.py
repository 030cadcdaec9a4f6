"""Finds the tables in plain text: delimited, aligned by spaces, or pasted one cell a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from deg.layout.headers import cell_above
from deg.layout.lines import Cell, Cut, Line
from deg.layout.structure import Table, TableCell
from deg.layout.table_rows import is_figure, with_header
from deg.spans import overlap

_Row = dict[int, Cell]
"""By column."""

_PAGE_BREAK = re.compile(
    r"(?im)\f|\bpage \d|\bcontinued\b|(?:^\W*|  )\d{1,3}(?: ?(?:/|of) ?\d+)?\W*$"
)
_BETWEEN_PAGES = 10  # lines
_BETWEEN_ROWS = 4
_NUMBER = re.compile(r"\W{0,3}\d[\d.,:/'’-]*(?:\W{1,2}| ?[a-zA-Z]{1,3})?")
_NAME = re.compile(r"(?:[^\W\d]|[#%])[^\d:@,]{0,28}")
_MOST_COLUMNS = 12


def find_tables(text: str, lines: Sequence[Line]) -> Iterator[Table]:
    """In the order of the text. The lines' headers must have been marked."""
    lines, at = [line for line in lines if not line.is_rule], 0
    taken: set[Line] = set()
    found = []
    while at < len(lines):
        rows, end = _rows_from(text, lines, at)
        if len(rows) > 1:
            taken.update(lines[at:end])
            found.append(table_of(text, rows, lines[at].is_header))
        at = max(end, at + 1)
    for is_single, run in groupby(lines, lambda line: len(line.cells) < 2 and line not in taken):
        if is_single:
            found += _one_cell_a_line(text, [cell for line in run for cell in line.cells])
    yield from sorted(found, key=lambda table: table.span)


def _words(text: str, cell: Cell) -> str:
    return text[cell.span[0] : cell.span[1]]


def _kinds(text: str, cells: Sequence[Cell]) -> list[bool]:
    return [is_figure(_words(text, cell)) for cell in cells]


def row_under(top: Line, line: Line) -> _Row | None:
    """None where the line's cells do not fit the columns of `top`."""
    if top.cut is not Cut.GAP:
        return {cell.column: cell for cell in line.cells}
    if len(line.cells) == len(top.cells):
        return dict(enumerate(line.cells))
    row: _Row = {}
    for cell in line.cells:
        over = [c for c in top.cells if overlap((c.left, c.right), (cell.left, cell.right))]
        above = over[0] if over and over[0].left == cell.left else cell_above(cell, top)
        if above is None or above.column in row or (len(over) > 1 and len(line.cells) > 1):
            return None
        row[above.column] = cell
    return row


def _rows_from(text: str, lines: Sequence[Line], first: int) -> tuple[list[_Row], int]:
    """Of the table that starts at that line, and the number of the line after it."""
    top = lines[first]
    if len(top.cells) < 2 or top.cut is Cut.JSON:
        return [], first
    if top.cut is Cut.GAP and first + 1 < len(lines):
        # A header may have no cell over the labels, or only some over groups of columns.
        wider = lines[first + 1]
        if len(wider.cells) > len(top.cells) and not top.is_header and row_under(wider, top):
            top = wider
    rows: list[_Row] = []
    at = end = first
    while at < len(lines):
        line = lines[at]
        row = row_under(top, line) if line.cut is top.cut or len(line.cells) == 1 else None
        if row and at > first + 1 and line.is_header and not any(_kinds(text, line.cells)):
            row = None
        if row and (len(row) > 1 or _is_inside(text, lines, at, top, rows)):
            rows.append(row)
            at = end = at + 1
        elif (resumed := _resumes(text, lines, at, lines[first], rows)) is not None:
            is_new_page = len(lines[resumed].cells) == len(top.cells) and resumed > at + 1
            at, top = resumed, lines[resumed] if is_new_page else top
        else:
            break
    return rows, end


def _is_inside(text: str, lines: Sequence[Line], at: int, top: Line, rows: list[_Row]) -> bool:
    """Whether a line of one cell is a heading between rows, or the rest of a wrapped cell."""
    cell = lines[at].cells[0]
    for line in lines[at + 1 : at + _BETWEEN_ROWS]:
        if len(line.cells) != 1:
            if line.cells and line.cut is top.cut and not line.is_header and row_under(top, line):
                return True
            break
    is_aligned = bool(rows) and any(cell.left == other.left for other in rows[-1].values())
    is_continued = _words(text, cell)[0].islower() or cell.left > top.cells[0].left
    return lines[at].cut is top.cut and is_aligned and is_continued and len(rows) > 1


def _resumes(text: str, lines: Sequence[Line], at: int, head: Line, rows: list[_Row]) -> int | None:
    """The line at which the table goes on, after a blank line or on the next page."""
    widest = max(rows[max(len(rows) - 20, 1) :], key=len, default={})
    names = [_words(text, cell) for cell in head.cells]
    for number, line in enumerate(lines[at : at + _BETWEEN_PAGES], at):
        if number == at or len(line.cells) < 2 or line.cut is not head.cut:
            continue
        if any(cell.header in head.cells for cell in line.cells):
            return number if row_under(head, line) else None
        is_new_page = _PAGE_BREAK.search(text, lines[at - 1].span[1], line.span[0])
        if is_new_page and [_words(text, cell) for cell in line.cells] == names:
            return number + 1 if number + 1 < len(lines) else None
        kinds = _kinds(text, line.cells)
        if is_new_page and len(kinds) > 2 and any(kinds):
            return number if kinds == _kinds(text, [*widest.values()]) else None
        if len(line.cells) > 2:
            break
    return None


def table_of(text: str, rows: Sequence[_Row], has_header: bool) -> Table:
    """With wrapped lines joined to the cells that they carry on."""
    columns = {column: n for n, column in enumerate(sorted({c for row in rows for c in row}))}
    numeric = {c for row in rows[1:] for c, cell in row.items() if is_figure(_words(text, cell))}
    made: list[dict[int, TableCell]] = []
    for row in rows:
        if len(made) > 1 and _is_wrapped(text, row, made[-1], numeric, min(columns)):
            for column, cell in row.items():
                above = made[-1][column]
                made[-1][column] = replace(above, wrapped=(*above.wrapped, cell.span))
        else:
            made.append({c: TableCell(cell.span, len(made), columns[c]) for c, cell in row.items()})
    return with_header(Table(tuple(c for row in made for c in row.values())), text, has_header)


def _is_wrapped(
    text: str, row: _Row, above: dict[int, TableCell], numeric: set[int], first: int
) -> bool:
    if not row.keys() < above.keys() or any(_kinds(text, [*row.values()])):
        return False
    is_lower = any(_words(text, cell)[0].islower() for cell in row.values())
    return is_lower if first in row or not numeric else not numeric & row.keys()


def _one_cell_a_line(text: str, cells: list[Cell]) -> Iterator[Table]:
    """Some words, and then groups of as many lines whose figures recur in the same places."""
    written, at = [_words(text, cell) for cell in cells], 0
    kinds = [bool(_NUMBER.fullmatch(words)) for words in written]
    is_name = [bool(_NAME.fullmatch(words)) for words in written]
    while at < len(cells):
        best: list[range] = []
        for width in range(2, _MOST_COLUMNS + 1):
            header, pattern = range(at, at + width), kinds[at + width : at + 2 * width]
            if len(pattern) < width or not all(is_name[n] for n in header):
                break
            start, groups = at + width, [header]
            while any(pattern) and kinds[start : start + width] == pattern:
                groups.append(range(start, start + width))
                start += width
            is_enough = len(groups) > (2 if width > 2 else 3)
            if is_enough and len(groups) * width > len(best) * len(best[0] if best else ()):
                best = groups
        # The lines above a table fit too, as a wider first row, but then a row is cut short.
        if best and not (best[-1].stop < len(cells) and kinds[best[-1].stop]):
            yield table_of(text, [dict(enumerate(cells[n] for n in g)) for g in best], True)
            at = best[-1].stop
        else:
            at += 1
