"""Choosing the sheet of a workbook to import as a table."""

from collections.abc import Callable, Sequence

from deg.documents import DocumentError, FileKind
from deg.documents.context import ReadContext
from deg.documents.formats import ods, xls
from deg.documents.kinds import format_of
from deg.documents.office.workbook import Sheet, open_workbook, read_cells
from deg.exchange.errors import ExchangeError

_READERS = {FileKind.XLS: xls.sheets, FileKind.ODS: ods.sheets}


def read_sheet(name: str, data: bytes, sheet: str | None) -> tuple[list[list[str]], str, list[str]]:
    """The rows, their sheet and all the visible sheets. By default, the first that is a table."""
    context = ReadContext(name)

    def chosen(
        titles: list[str], known: Sequence[str], read: Callable[[str], Sheet]
    ) -> tuple[list[list[str]], str, list[str]]:
        if sheet is not None and sheet not in known:
            raise context.refusal(f"has no sheet “{sheet}”, only {', '.join(titles)}")
        best: tuple[list[list[str]], str] | None = None
        for title in titles if sheet is None else [sheet]:
            rows = _grid(read(title))
            if sum(sum(map(bool, row)) > 1 for row in rows) > 1:
                return rows, title, titles
            if best is None or sum(map(any, rows)) > sum(map(any, best[0])):
                best = rows, title
        return *(best or ([], "")), titles

    try:
        if (kind := format_of(data, context)) in _READERS:
            shown = {title: cells for title, cells in _READERS[kind](data, context) if cells}
            return chosen(list(shown), list(shown), shown.__getitem__)
        if kind is not FileKind.XLSX:
            raise context.refusal(f"is {kind} or has a password; save it as XLSX or CSV")
        with open_workbook(data, context) as book:
            titles = [each.title for each in book.worksheets if each.sheet_state == "visible"]
            return chosen(titles, book.sheetnames, lambda title: read_cells(book[title], context))
    except DocumentError as error:
        raise ExchangeError(str(error)) from None


def _grid(sheet: Sheet) -> list[list[str]]:
    """Hidden rows are imported too: a filter that was left on must not lose documents."""
    rows = (sheet.rows.get(number, {}) for number in range(1, max(sheet.rows, default=0) + 1))
    return [
        [row[at].text if at in row else "" for at in range(1, max(row, default=0) + 1)]
        for row in rows
    ]
