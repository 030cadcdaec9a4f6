"""Joins the parts of a table that goes on over pages."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from deg.documents.layout.furniture import NAMED_PAGE, TextLine, recurrence_keys
from deg.layout.structure import Table, TableCell
from deg.layout.table_rows import is_figure

_CONTINUED = re.compile(
    r"\bcont(?:inued|'?d\b|inuaci|inua\b)|(?:carried|brought) (?:forward|over)|fortsetzung|übertrag"
    rf"|\bsuite\b(?! \d)|\bvervolg|{NAMED_PAGE}",
    re.IGNORECASE,
)


class TablePart(NamedTuple):
    table: Table
    may_continue: bool
    """Whether it is its page's first, and has the columns of the last on the page before."""
    repeated_rows: int
    """Those of that one's header."""


def whole_tables(
    parts: Sequence[TablePart], lines: Sequence[TextLine], furniture: Sequence[TextLine], text: str
) -> Iterator[Table]:
    """Text between two parts makes them two tables, unless it belongs to the pages."""
    pages: dict[tuple[str, int], set[int]] = defaultdict(set)
    for line in lines if any(part.may_continue for part in parts) else ():
        for key in recurrence_keys(line):
            pages[key].add(line.page)
    fixed = set(furniture)
    others = [
        line.span[0]
        for line in (lines if pages else ())
        if line not in fixed and not _CONTINUED.search(line.text)
        if all(len(pages[key]) < 2 for key in recurrence_keys(line))
    ]
    cells: list[TableCell] = []
    header_rows = None
    for table, may_continue, repeated in parts:
        if cells and may_continue:
            count = bisect_left(others, table.span[0]) - bisect_left(others, cells[-1].span[1])
            rest = _rest_of_row(cells, table, repeated, text)
            # Rows without a header can hardly be a table of their own.
            if count <= (0 if repeated else 4 if table.header_rows == 0 or rest else 1):
                for index, cell in rest.items():
                    cells[index] = replace(cells[index], wrapped=(*cells[index].wrapped, cell.span))
                first = repeated + bool(rest)
                shift = cells[-1].row + 1 - first
                cells += (replace(c, row=c.row + shift) for c in table.cells if c.row >= first)
                continue
        if cells:
            yield Table(tuple(cells), header_rows)
        cells, header_rows = list(table.cells), table.header_rows or None
    if cells:
        yield Table(tuple(cells), header_rows)


def _rest_of_row(cells: list[TableCell], part: Table, row: int, text: str) -> dict[int, TableCell]:
    """The words that a page's end cut from the last row, by the index of the cell that they end."""
    top = [cell for cell in part.cells if cell.row == row]
    near = range(max(len(cells) - len(part.grid[0]), 0), len(cells))
    above = {cells[index].column: index for index in near if cells[index].row == cells[-1].row}
    is_rest = 2 * len(top) <= len(above) and all(
        cell.column in above
        and not is_figure(words := cell.words(text))
        and (cell.column > 0 or words[:1].islower())
        for cell in top
    )
    return {above[cell.column]: cell for cell in top} if is_rest else {}
