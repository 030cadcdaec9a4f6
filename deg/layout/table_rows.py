"""What each row of a table is: a header, a heading, a total or data."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deg.layout.structure import Table, TableCell, TableRow
from deg.spans import Span

_PERIOD = re.compile(
    r"(?i)(?<![\d.,])(?:19|20)\d\d(?![\d]|[.,]\d)|\b(?:fy|[qh]) ?\d|(?<![\d.,])000"
)
_FIGURE = re.compile(
    r"(?i)(?:[^\w\s]|[a-z]{1,3}\b|\s){0,6}\d[\d\s.,:/'’-]*(?:\W|[a-z]{1,4}\b){0,6}"
)
_NUMERIC_DATE = re.compile(r"\d[-/.]\d{1,2}[-/.]\d")
_TOTAL = re.compile(
    r"(?i)\W*(?:(?:sub|grand|net|page|order|invoice)[ -]?)?(?:totals?|totaal|totale|sum|summe"
    r"|gesamt\w*|zwischensumme|average|mean|(?:balance )?(?:carried|brought) (?:forward|over))\b"
)
_BELOW_THE_ROWS = re.compile(
    r"(?i).*\b(?:total|tax|vat|gst|mwst|tva|btw|iva|balance|due|discount|shipping|net|gross|paid)\b"
)
_MOST_HEADER_ROWS = 4


def is_figure(words: str) -> bool:
    """A number, an amount, a date or a time, with at most a short unit."""
    return _FIGURE.fullmatch(words) is not None


def _has_figures(cells: Sequence[TableCell], text: str) -> bool:
    """A year or a quarter does not count, since it may head a column."""
    written = [cell.words(text) for cell in cells]
    return any(is_figure(words) and not is_period(words) for words in written)


def is_period(words: str) -> bool:
    return bool(_PERIOD.search(words)) and not _NUMERIC_DATE.search(words)


def _own(row: TableRow, number: int) -> list[TableCell]:
    """Its cells, without those that reach into it from above."""
    return [cell for cell in dict.fromkeys(row) if cell and cell.row == number]


def row_span(row: TableRow) -> Span:
    """Without the cells that reach into it from above."""
    own = _own(row, max(cell.row for cell in row if cell))
    spans = [span for cell in own for span in (cell.span, *cell.wrapped)]
    return min(spans)[0], max(spans)[1]


def with_header(table: Table, text: str, is_marked: bool) -> Table:
    """With its `header_rows` told from the cells. `is_marked` says that its first line is one."""
    rows = [_own(row, number) for number, row in enumerate(table.grid)]
    over_columns = [[is_period(c.words(text)) for c in row if c.column] for row in rows]
    periods = [2 * sum(row) > len(row) for row in over_columns]
    figures = next((n for n, row in enumerate(rows) if _has_figures(row, text)), None)
    is_wide = len(table.grid[0]) > 2
    if (
        figures == 0
        or len(rows) < 2
        or not (is_marked or (is_wide and figures) or (periods[0] and figures))
    ):
        return replace(table, header_rows=int(is_marked and len(rows) > 1))
    count = 1
    for number in range(1, min(figures or 1, _MOST_HEADER_ROWS, len(rows) - 1)):
        has_gaps = len(rows[number - 1]) < len(table.grid[0]) - 1 or any(
            cell.columns > 1 for cell in rows[number - 1]
        )
        is_indented = bool(rows[number]) and rows[number][0].column > 0
        if not (rows[number][1:] or is_indented):
            break
        if not (has_gaps or is_indented or (periods[number] and not any(periods[:number]))):
            break
        count += 1
    return Table(_spread(table, count), count)


def _spread(table: Table, header_rows: int) -> tuple[TableCell, ...]:
    """An upper header also covers the empty cells to its right, where the file has no merges."""

    def widened(cell: TableCell) -> TableCell:
        if cell.row >= header_rows - 1 or cell.columns > 1 or not cell.column:
            return cell
        rest = table.grid[cell.row][cell.column + 1 :]
        return replace(cell, columns=1 + next((n for n, c in enumerate(rest) if c), len(rest)))

    return tuple(map(widened, table.cells))


def data_rows(table: Table, text: str) -> list[TableRow]:
    """The body, without the rows that are headings or totals."""
    rows = [(row, _own(row, n)) for n, row in enumerate(table.body, table.header_rows or 0)]
    counts = sorted(len(own) for _, own in rows)
    usual = counts[len(counts) * 2 // 3] if counts else 0
    found = []
    for row, own in rows:
        words = [cell.words(text) for cell in own]
        label = next((w for w in words if not is_figure(w) or _BELOW_THE_ROWS.match(w)), "")
        is_heading = len(own) == 1 and (usual > 2 or own[0].columns > 1) and label
        total = _TOTAL.match(label)
        is_total = total and (len(own) < usual or len(label[total.end() :].split()) < 1)
        is_summary = len(own) <= 2 < usual and _BELOW_THE_ROWS.match(label)
        is_sum = row is rows[-1][0] and not label and len(own) < usual and row[0] is None
        if own and not (is_sum or is_heading or is_total or is_summary):
            found.append(row)
    return found
