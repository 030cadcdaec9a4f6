"""An Excel 97-2003 workbook as one document: each visible sheet as a table."""

import io
import re
from collections.abc import Iterator
from functools import cache
from struct import unpack_from
from typing import Any

import xlrd
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.errors import LOCKED
from deg.documents.formats import FileKind
from deg.documents.formats.xlsx import workbook_document
from deg.documents.office.package import damage_reported
from deg.documents.office.workbook import CellStyle, Sheet, SheetCell, shown_value

_SCRIPTS: dict[int, Any] = {1: "superscript", 2: "subscript"}
_WHITE = (255, 255, 255)
_CONDITIONAL_FORMAT, _TABLE = 0x01B0, 0x0872


def read(data: bytes, context: ReadContext) -> Document:
    return workbook_document(sheets(data, context), context, FileKind.XLS)


def sheets(data: bytes, context: ReadContext) -> Iterator[tuple[str, Sheet | None]]:
    """Each sheet's title and cells. None is a hidden sheet."""
    with damage_reported(context), _open(data, context) as book:
        has_other_colours = not {_CONDITIONAL_FORMAT, _TABLE}.isdisjoint(_record_types(book))
        for index, title in enumerate(book.sheet_names()):
            context.report(f"Reading sheet {index + 1}", index / book.nsheets)
            worksheet = book.sheet_by_index(index)
            sheet = None if worksheet.visibility else _sheet(worksheet, has_other_colours, context)
            book.unload_sheet(index)
            yield title, sheet


def _open(data: bytes, context: ReadContext) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),  # or it prints its remarks among the results
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise context.refusal(LOCKED) from None
        raise


def _record_types(book: Any) -> Iterator[int]:
    """xlrd passes over the records that may overrule a cell's colours."""
    at = book.base
    while at + 4 <= book.base + book.stream_len:
        kind, size = unpack_from("<HH", book.mem, at)
        yield kind
        at += 4 + size


def _sheet(worksheet: Any, has_other_colours: bool, context: ReadContext) -> Sheet:
    book, rows, columns = worksheet.book, worksheet.rowinfo_map, worksheet.colinfo_map
    sheet = Sheet(
        hidden_rows={at + 1 for at, row in rows.items() if row.hidden},
        hidden_columns={at + 1 for at, each in columns.items() if each.hidden or not each.width},
        merged=[
            (range(top + 1, bottom + 1), range(left + 1, right + 1))
            for top, bottom, left, right in worksheet.merged_cells
        ],
        header_rows=(worksheet.panes_are_frozen and worksheet.horz_split_pos) or None,
        has_other_colours=has_other_colours,
    )
    epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
    style_of = cache(lambda index: _style(book, book.xf_list[index]))
    for row, cells in enumerate(worksheet.get_rows()):
        context.check()
        for column, cell in enumerate(cells):
            if cell.value != "":
                style = style_of(cell.xf_index)
                value = _value(cell, worksheet.rich_text_runlist_map.get((row, column)), book)
                text, typed = shown_value(value, style, epoch, sheet.omissions)
                if text:
                    shown = SheetCell(text, typed, style.is_invisible)
                    sheet.rows.setdefault(row + 1, {})[column + 1] = shown
    return sheet


def _style(book: Any, record: Any) -> CellStyle:
    font, fill = book.font_list[record.font_index], record.background
    number_format = book.format_map.get(record.format_key)
    is_date = number_format is not None and number_format.type == xlrd.formatting.FDT
    # A built-in date format of another language's Excel has no text in the file.
    form = (number_format and number_format.format_str) or ("h" if is_date else "General")
    backgrounds = {0: _WHITE, 1: book.colour_map.get(fill.pattern_colour_index)}
    background = backgrounds.get(fill.fill_pattern)
    is_invisible = (
        background is not None
        and background == book.colour_map.get(font.colour_index)
        and not re.search(r"\[[a-z]{3}", form, re.IGNORECASE)  # such as [Red]
    )
    shown = Font(font.name, strike=font.struck_out, vertAlign=_SCRIPTS.get(font.escapement))
    return CellStyle(form, is_date, shown, is_invisible)


def _value(cell: Any, runs: list[tuple[int, int]] | None, book: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    if not runs:
        return cell.value
    units = cell.value.encode("utf-16-le", "surrogatepass")  # which the runs' starts count

    def part(start: int, end: int) -> str:
        return str(units[2 * start : 2 * end].decode("utf-16-le", "replace"))

    parts: list[str | TextBlock] = [part(0, runs[0][0])]
    for (start, index), (end, _) in zip(runs, [*runs[1:], (len(units), 0)], strict=True):
        font = book.font_list[index]
        script = _SCRIPTS.get(font.escapement)
        inline = InlineFont(font.name, strike=font.struck_out, vertAlign=script)
        parts.append(TextBlock(inline, part(start, end)))
    return CellRichText(parts)
