"""The tables as an Excel workbook, with real dates, numbers and amounts of money."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from babel.numbers import get_currency_precision, get_currency_symbol
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from deg.exchange.batch import ExportBatch
from deg.exchange.errors import ExchangeError
from deg.exchange.money import is_money
from deg.exchange.output import OutputFiles
from deg.exchange.overwriting import EXPORT_MARK
from deg.exchange.rows import CellValue
from deg.exchange.sheets import Column, ResultSheet, tabulate
from deg.exchange.wording import as_text, distinct, encodable, some_of
from deg.parsers.parsed_value import Form
from deg.schema.plan import Leaf

# Excel's own limits.
_MOST_ROWS = 1_048_575
_MOST_LINKS = 65_530
_LONGEST_CELL = 32_767
_EXACT_BELOW = 10**15
_FIRST_DAY = date(1900, 3, 1)

_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(?:\.\d+)?)([Zz]|[+-]\d\d:\d\d)")
_BOLD = Font(bold=True)
_LINK = Font(name="Calibri", size=11, color="0563C1", underline="single")
_TO_REVIEW = PatternFill("solid", fgColor="FFF2CC")


def write_xlsx(batch: ExportBatch, output: OutputFiles) -> None:
    sheets = tabulate(batch)
    for sheet in sheets:
        if len(sheet.rows) > _MOST_ROWS:
            raise ExchangeError(f"“{sheet.name}” has more rows than Excel holds; export as CSV.")
        _add_offsets(sheet)
        batch.summary.notes += _spread_long_texts(sheet)
    if any(_count_links(sheet) > _MOST_LINKS for sheet in sheets):
        batch.summary.notes.append(f"Only a sheet's first {_MOST_LINKS:,} links can be clicked.")
    with output.binary() as out:
        book = Workbook(write_only=True)
        book.properties.creator = "DEG Desk"
        for sheet in sheets:
            _write_sheet(book.create_sheet(sheet.name), sheet)
        if batch.layout.bookkeeping or batch.summary.notes or not batch.summary.is_complete:
            about = book.create_sheet("review")
            about.column_dimensions["A"].width = 70
            for sentence in (*batch.summary.sentences(), "Shaded cells still need review."):
                about.append([_cell(about, CellValue(sentence), None)])
        archive = zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED)
        archive.comment = EXPORT_MARK
        ExcelWriter(book, archive).save()
    batch.check()


def _count_links(sheet: ResultSheet) -> int:
    return sum(cell.link is not None for row in sheet.rows for cell in row)


def _add_offsets(sheet: ResultSheet) -> None:
    """Excel has no time zones, so a date-time's offset gets a column beside it."""
    for index, column in reversed(list(enumerate(sheet.columns))):
        if column.leaf and Form.DATE_TIME in column.leaf.forms:
            (name,) = distinct([f"{column.name} offset"], sheet.header)
            sheet.columns.insert(index + 1, Column(name, column.cell))
            for row in sheet.rows:
                moment = _MOMENT.fullmatch(as_text(row[index].value))
                row.insert(index + 1, CellValue(moment and moment[2]))


def _spread_long_texts(sheet: ResultSheet) -> Iterator[str]:
    """A text that is too long for a cell goes on in further columns. Yields a note on each."""
    for index, column in reversed(list(enumerate(sheet.columns))):
        values = (row[index].value for row in sheet.rows)
        pieces = [_pieces(value) if isinstance(value, str) else [] for value in values]
        if (count := max(map(len, pieces), default=0)) < 2:
            continue
        names = distinct([column.name] * (count - 1), sheet.header)
        sheet.columns[index + 1 : index + 1] = (Column(name, column.cell) for name in names)
        for row, own in zip(sheet.rows, pieces, strict=True):
            cells = [replace(row[index], value=piece) for piece in own] or [row[index]]
            row[index : index + 1] = cells + [CellValue()] * (count - len(cells))
        yield f"“{column.name}” is too long for one cell, and goes on in {some_of(names)}."


def _pieces(text: str) -> list[str]:
    """Excel counts UTF-16 units, and openpyxl counts the characters of escapes too."""
    pieces = []
    while text:
        size = _LONGEST_CELL
        while (over := len(_escaped(text[:size]).encode("utf-16-le")) // 2 - _LONGEST_CELL) > 0:
            size -= over // len("_x0000_") + 1
        pieces.append(text[:size])
        text = text[size:]
    return pieces


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", encodable(text))


def _write_sheet(page: Any, sheet: ResultSheet) -> None:
    for index, name in enumerate(sheet.header):
        widest = max([len(name) + 2, *(_width(row[index]) for row in sheet.rows[:200])])
        page.column_dimensions[get_column_letter(index + 1)].width = min(widest + 2, 50)
    first = [name.lstrip("_") for name in sheet.header[:2]]
    frozen = first.index("file") + 1 if "file" in first else 0
    page.freeze_panes = f"{get_column_letter(frozen + 1)}2"
    page.auto_filter.ref = f"A1:{get_column_letter(len(sheet.header))}{len(sheet.rows) + 1}"
    header = [_cell(page, CellValue(name), None) for name in sheet.header]
    for cell in header:
        cell.font = _BOLD
    page.append(header)
    links = 0
    for row in sheet.rows:
        cells = [
            _cell(page, *pair) for pair in zip(row, (c.leaf for c in sheet.columns), strict=True)
        ]
        for cell, given in zip(cells, row, strict=True):
            if given.link and (links := links + 1) <= _MOST_LINKS:
                cell.hyperlink, cell.font = _address(given.link), _LINK
        page.append(cells)


def _width(cell: CellValue) -> int:
    """A number that is wider than its column shows as ####."""
    if isinstance(cell.value, int | float) and abs(cell.value) < _EXACT_BELOW:
        return max(len(f"{cell.value:,.2f}"), len(str(cell.value))) + 4 * bool(cell.currency)
    return len(as_text(cell.value))


def _address(file: Path) -> str:
    return file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="replace")


def _money_format(amount: float, currency: str | None) -> str:
    """With the currency's usual decimals, or more, so that none of the amount is hidden."""
    symbol, usual = _currency_style(currency)
    places = min(max(usual, -int(Decimal(str(amount)).normalize().as_tuple().exponent)), 10)
    return symbol + "#,##0" + ("." + "0" * places if places else "")


@cache
def _currency_style(currency: str | None) -> tuple[str, int]:
    if currency is None:
        return "", 2
    symbol = get_currency_symbol(currency, "en_001")  # which writes US$, not $
    return f'"{symbol}{" " * symbol.isalpha()}"', get_currency_precision(currency)


def _cell(page: Any, given: CellValue, leaf: Leaf | None) -> Any:
    value, cell = _typed(given.value, leaf), WriteOnlyCell(page)
    if isinstance(value, str):
        cell.value = _escaped(value)
        cell.data_type = "s"  # never a formula or an error code, whatever it starts with
        if len(value) <= 255:  # stays text when edited; Excel shows longer such cells as ####
            cell.number_format = "@"
    else:
        cell.value = value
        if isinstance(value, date):
            cell.number_format = "yyyy-mm-dd" + " hh:mm:ss" * isinstance(value, datetime)
        elif type(value) in (int, float) and (given.currency or (leaf and is_money(leaf))):
            cell.number_format = _money_format(value, given.currency)
        elif type(value) is int and abs(value) >= 10**11:  # else shown as 1.23E+11
            cell.number_format = "0"
    if given.needs_review:
        cell.fill = _TO_REVIEW
    return cell


def _typed(value: Any, leaf: Leaf | None) -> Any:
    if isinstance(value, dict | list) or (isinstance(value, int) and abs(value) >= _EXACT_BELOW):
        return as_text(value)
    if isinstance(value, str) and leaf:
        with suppress(ValueError):
            if Form.DATE in leaf.forms and _DAY.fullmatch(value):
                return day if (day := date.fromisoformat(value)) >= _FIRST_DAY else value
            if Form.DATE_TIME in leaf.forms and (parts := _MOMENT.fullmatch(value)):
                moment = datetime.fromisoformat(parts[1])
                return moment if moment.date() >= _FIRST_DAY else value
    return value
