"""Joins the parts of a table that goes on over pages."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from deg.documents.layout.furniture import NAMED_PAGE, TextLine, recurrence_keys
from deg.layout.structure import Table, TableCell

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
    parts: Sequence[TablePart], lines: Sequence[TextLine], furniture: Sequence[TextLine]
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
            # Rows without a header can hardly be a table of their own.
            if count <= (0 if repeated else 4 if table.header_rows == 0 else 1):
                shift = cells[-1].row + 1 - repeated
                cells += (replace(c, row=c.row + shift) for c in table.cells if c.row >= repeated)
                continue
        if cells:
            yield Table(tuple(cells), header_rows)
        cells, header_rows = list(table.cells), table.header_rows or None
    if cells:
        yield Table(tuple(cells), header_rows)
