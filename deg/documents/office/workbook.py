"""The cells of an Excel workbook, as it shows them."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.layout.scripts import Script, TextRun, join_runs
from deg.documents.library_warnings import ignoring_warnings
from deg.documents.office.number_formats import format_number, hides_text
from deg.documents.office.package import damage_reported, open_package
from deg.documents.omissions import Omission
from deg.documents.symbol_fonts import symbol_text

# Built-in formats that depend on the language of Excel, so that a file gives only their number.
_EAST_ASIAN_AND_THAI_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
_SCRIPTS = {"superscript": Script.SUPER, "subscript": Script.SUB}
_LAST_COLUMN = 16_384
_WHITE = "FFFFFF"


class SheetCell(NamedTuple):
    text: str
    typed: float | str | None = None
    """The number, or the date or time in ISO 8601."""
    is_invisible: bool = False
    """Whether it is written in the colour of its background."""


@dataclass
class Sheet:
    """Rows and columns count from 1. Empty cells are left out."""

    rows: dict[int, dict[int, SheetCell]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[range, range]] = field(default_factory=list)
    """The rows and the columns of each merged cell."""
    header_rows: int | None = None
    """Down to the row that has the filter's buttons, or else the last that is frozen."""
    has_other_colours: bool = False
    """Whether conditional formats or table styles may overrule the cells' own colours."""
    has_uncalculated: bool = False
    omissions: set[Omission] = field(default_factory=set)


@dataclass(frozen=True)
class CellStyle:
    form: str
    is_date: bool
    font: Any
    is_invisible: bool


@contextmanager
def open_workbook(data: bytes, context: ReadContext) -> Iterator[Any]:
    # openpyxl warns of features that it would lose on saving, and nothing is saved.
    with damage_reported(context), ignoring_warnings("openpyxl"):
        package = open_package(data, context)
        book = load_workbook(package, read_only=True, keep_links=False, rich_text=True)
        with closing(book):
            yield book


def read_cells(worksheet: Any, context: ReadContext, is_document: bool = False) -> Sheet:
    """A sheet that `is_document` is refused as soon as it shows more text than one may have.

    openpyxl's parser is used directly, since its read-only sheets do not tell what is hidden.
    """
    sheet, count, length = Sheet(), 0, 0
    style_of = cache(lambda number: _style(ReadOnlyCell(worksheet, 1, 1, None, "n", number)))
    with worksheet._get_source() as source:
        parser = _Parser(source, worksheet._shared_strings, data_only=True, rich_text=True)
        for number, cells in parser.parse():
            count += 1 + (cells[-1]["column"] if cells else 0)
            if count > limits.MAX_CELLS:
                raise context.refusal(f"has more cells than the limit of {limits.MAX_CELLS:,}")
            row: dict[int, SheetCell] = {}
            for cell in (cell for cell in cells if cell["value"] is not None):
                style = style_of(cell["style_id"] or 0)
                text, typed = shown_value(
                    cell["value"], style, worksheet.parent.epoch, sheet.omissions
                )
                if text:
                    row[cell["column"]] = SheetCell(text, typed, style.is_invisible)
            if row:
                sheet.rows[number] = row
            if _is_hidden(parser.row_dimensions.pop(str(number), {}), "ht"):
                sheet.hidden_rows.add(number)
            elif is_document:
                length += sum(len(cell.text) for cell in row.values())
            context.check_length(length)
    for column in parser.column_dimensions.values():
        if _is_hidden(column, "width"):
            last = min(int(column.get("max", column["min"])), _LAST_COLUMN)
            sheet.hidden_columns.update(range(int(column["min"]), last + 1))
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        rows, columns = range(area.min_row, area.max_row + 1), range(area.min_col, area.max_col + 1)
        sheet.merged.append((rows, columns))
    sheet.header_rows = _header_rows(parser)
    sheet.has_other_colours = bool(parser.formatting or parser.tables.tablePart)
    sheet.has_uncalculated = parser.has_uncalculated
    return sheet


def _header_rows(parser: Any) -> int | None:
    filtered = getattr(getattr(parser, "auto_filter", None), "ref", None)
    if top := re.search(r"\d+", filtered or ""):
        return int(top[0])
    panes = (view.pane for view in getattr(getattr(parser, "views", None), "sheetView", ()))
    frozen = (pane.ySplit for pane in panes if pane and pane.state in ("frozen", "frozenSplit"))
    return int(next(frozen, None) or 0) or None


class _Parser(WorkSheetParser):
    has_uncalculated = False

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        # A formula that gives "" has another type.
        if cell["value"] is None and cell["data_type"] == "n":
            self.has_uncalculated |= element.find(FORMULA_TAG) is not None
        return cell


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


def _style(cell: Any) -> CellStyle:
    form, fill = cell.number_format or "", cell.fill
    is_date = is_date_format(form)
    if cell.style_array.numFmtId in _EAST_ASIAN_AND_THAI_DATES:
        form, is_date = "h", True
    pattern = getattr(fill, "patternType", "gradient")
    background = (
        _WHITE if pattern is None else _colour(fill.fgColor) if pattern == "solid" else None
    )
    has_own_colour = re.search(r"\[[a-z]{3}", form, re.IGNORECASE)  # such as [Red]
    is_invisible = (
        background is not None and background == _colour(cell.font.color) and not has_own_colour
    )
    return CellStyle(form, is_date, cell.font, is_invisible)


def _colour(colour: Any) -> str | None:
    """A name that is equal for equal colours; None for the automatic one."""
    if colour is None or colour.type == "auto":
        return None
    name = colour.value[-6:].upper() if colour.type == "rgb" else f"{colour.type} {colour.value}"
    name = _WHITE if name in ("theme 0", "indexed 1", "indexed 9") else name
    return f"{name} {colour.tint}" if colour.tint else name


def shown_value(
    value: object, style: CellStyle, epoch: datetime, omissions: set[Omission]
) -> tuple[str, float | str | None]:
    if isinstance(value, str | CellRichText):
        if ";" in style.form and hides_text(style.form):
            omissions.add(Omission.HIDDEN)
            return "", None
        return _text(value, style.font, omissions), None
    if style.font.strike:
        omissions.add(Omission.STRUCK)
        return "", None
    if isinstance(value, bool):
        return str(value).upper(), None
    if isinstance(value, int | float) and style.is_date:
        with suppress(OverflowError, ValueError):  # no date, whatever its format says
            return _moment(from_excel(value, epoch, is_timedelta_format(style.form)), style.form)
        return format_number(value, "General")
    if isinstance(value, int | float):
        text, amount = format_number(value, style.form)
        if value and not text:
            omissions.add(Omission.HIDDEN)
        return text, amount
    return _moment(value, style.form)


def _moment(value: object, form: str) -> tuple[str, str | None]:
    """Written so that it reads one way only, whatever order the format has."""
    if isinstance(value, datetime):
        if value.time() != time() and "h" in re.sub(r'"[^"]*"|\[.*?\]', "", form).lower():
            return value.isoformat(" ", "seconds"), value.isoformat("T", "seconds")
        value = value.date()
    if isinstance(value, date):
        return value.isoformat(), value.isoformat()
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes"), value.isoformat("seconds")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign, (hours, minutes) = "-" * (value.days < 0), divmod(minutes, 60)
        return f"{sign}{hours}:{minutes:02}:{seconds:02}", f"{sign}PT{hours}H{minutes}M{seconds}S"
    return str(value), None


def _text(value: str | CellRichText, cell_font: Any, omissions: set[Omission]) -> str:
    runs: list[TextRun] = []
    for part in [value] if isinstance(value, str) else value:
        if isinstance(part, TextBlock):
            text, font, name = part.text, part.font, part.font.rFont
        else:
            text, font, name = str(part), cell_font, cell_font.name
        if not font.strike:
            script = _SCRIPTS.get(font.vertAlign or "", Script.BASELINE)
            runs.append((symbol_text(unescape(text), name or ""), script))
        elif text.strip():
            omissions.add(Omission.STRUCK)
    return re.sub(r"\r*\n|\r", "\n", join_runs(runs))
