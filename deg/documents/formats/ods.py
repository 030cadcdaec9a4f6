"""An OpenDocument spreadsheet as one document: each visible sheet as a table."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache

from openpyxl.styles import Font
from openpyxl.utils.datetime import WINDOWS_EPOCH

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.formats.xlsx import workbook_document
from deg.documents.office.package import damage_reported
from deg.documents.office.workbook import CellStyle, Sheet, SheetCell, shown_value
from deg.documents.richtext.markup import Element, attributes, count_of, local_name
from deg.documents.richtext.opendocument import OpenDocument, Styles, background_of
from deg.documents.richtext.opendocument_text import TextReader, table_rows
from deg.documents.richtext.story import WHITE, Stories, TextStyle

_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_OWN_CURRENCY = "¤"
"""Stands for a symbol that the format leaves to the locale, and only the cell's text has."""
_LAST_COLUMN = 16_384


def read(data: bytes, context: ReadContext) -> Document:
    return workbook_document(sheets(data, context), context, FileKind.ODS)


def sheets(data: bytes, context: ReadContext) -> Iterator[tuple[str, Sheet | None]]:
    """Each sheet's title and cells. None is a hidden sheet."""
    with damage_reported(context):
        file = OpenDocument(data, context)
        styles = Styles(file, file.content)
        for table in file.content.iterfind("{*}body/{*}spreadsheet/{*}table"):
            own = attributes(table)
            is_shown = (
                styles.properties("table", own.get("style-name", "")).get("display") != "false"
            )
            reader = _SheetReader(table, styles, context)
            yield own.get("name", ""), reader.read() if is_shown else None


class _SheetReader:
    def __init__(self, table: Element, styles: Styles, context: ReadContext) -> None:
        self._table, self._styles, self._context = table, styles, context
        self._sheet = Sheet(has_other_colours=table.find("{*}conditional-formats") is not None)
        self._stories = Stories(context, self._sheet.omissions)
        self._text = TextReader(self._stories, styles, table)
        self._column_styles: list[str] = []
        self._style = cache(self._cell_style)

    def read(self) -> Sheet:
        sheet, number, count = self._sheet, 1, 0
        for column in map(attributes, self._table.iter("{*}table-column")):
            first = len(self._column_styles) + 1
            repeats = min(count_of(column, "number-columns-repeated"), _LAST_COLUMN + 1 - first)
            self._column_styles += [column.get("default-cell-style-name", "")] * repeats
            if column.get("visibility", "visible") != "visible":
                sheet.hidden_columns.update(range(first, first + repeats))
        for row in table_rows(self._table):
            self._context.check()
            own = attributes(row)
            numbers = range(number, number + count_of(own, "number-rows-repeated"))
            cells = dict(self._cells(row, number, own.get("default-cell-style-name")))
            count += max(cells, default=0) * len(numbers)
            if count > limits.MAX_CELLS:
                most = limits.MAX_CELLS
                raise self._context.refusal(f"has more cells than the limit of {most:,}")
            if cells:  # empty rows repeat down to the sheet's last
                self._context.check_length(len(numbers) * len(cells))
                sheet.rows |= {at: dict(cells) for at in numbers}
                if own.get("visibility", "visible") != "visible":
                    sheet.hidden_rows.update(numbers)
            number = numbers.stop
        return sheet

    def _cells(
        self, row: Element, number: int, row_style: str | None
    ) -> Iterator[tuple[int, SheetCell]]:
        column = 1
        for element in row.iterchildren("{*}*"):
            own = attributes(element)
            end = min(column + count_of(own, "number-columns-repeated"), _LAST_COLUMN + 1)
            if local_name(element) == "table-cell" and (len(element) or "value-type" in own):
                for at in range(column, end):
                    inherited = row_style or "".join(self._column_styles[at - 1 : at])
                    if (cell := self._cell(element, own, own.get("style-name", inherited))).text:
                        yield at, cell
                height = count_of(own, "number-rows-spanned")
                width = count_of(own, "number-columns-spanned")
                if height * width > 1:
                    area = range(number, number + height), range(column, column + width)
                    self._sheet.merged.append(area)
            elif "formula" in own:
                self._sheet.has_uncalculated = True
            column = end

    def _cell(self, element: Element, own: dict[str, str], style_name: str) -> SheetCell:
        style, text_style, is_clock = self._style(style_name)
        shown = element.findtext("{*}p") or ""
        is_flag = shown in ("TRUE", "FALSE")  # a formula's is saved as a number
        if not is_flag and (value := _value(own, is_clock)) is not None:
            if own["value-type"] == "percentage" and style.form == "General":
                style = CellStyle("General%", False, style.font, style.is_invisible)
            text, typed = shown_value(value, style, WINDOWS_EPOCH, self._sheet.omissions)
            text = text.replace(_OWN_CURRENCY, re.sub(r"[\d\s.,'()−-]", "", shown))
            return SheetCell(text, typed, style.is_invisible)
        self._stories.length = 0  # the limit is on what the whole workbook shows
        blocks = self._text.blocks(element, None, text_style._replace(colour=None))
        text = "\n".join(line for line in blocks if isinstance(line, str)).strip()
        return SheetCell(text, None, style.is_invisible)

    def _cell_style(self, name: str) -> tuple[CellStyle, TextStyle, bool]:
        """The last is whether a time in it is a time of day, and not a length of time."""
        found = self._styles.properties("table-cell", name)
        text = self._styles.text_style("table-cell", name, TextStyle())
        data = self._styles.element("data", found.get("data-style-name", ""))
        form = "General" if data is None else self._number_format(data)
        is_clock = data is None or attributes(data).get("truncate-on-overflow") != "false"
        is_invisible = text.colour == (background_of(found) or WHITE)
        return CellStyle(form, False, Font(strike=text.is_struck), is_invisible), text, is_clock

    def _number_format(self, data: Element) -> str:
        """As Excel writes it, so that a cell reads the same in either kind of file."""
        sections = []
        for rule in map(attributes, data.iterchildren("{*}map")):
            other = self._styles.element("data", rule.get("apply-style-name", ""))
            if other is not None:
                condition = rule.get("condition", "").removeprefix("value()").replace("!=", "<>")
                sections.append(f"[{condition}]{_section(other)}")
        return ";".join([*sections, _section(data)])


def _section(data: Element) -> str:
    parts = []
    for child in data:
        own, text = attributes(child), (child.text or "").replace('"', "")
        match local_name(child):
            case "number" if "decimal-places" in own:
                places = min(count_of(own, "decimal-places"), 15)
                digits = _whole_digits(child, min(count_of(own, "min-integer-digits"), 30))
                scale = "," * own.get("display-factor", "").count("000")
                parts.append(digits + ("." + "0" * places if places else "") + scale)
            case "number" | "fraction" | "scientific-number":
                parts.append("General")
            case "boolean":
                parts.append('"TRUE";"TRUE";"FALSE"')
            case "text-content":
                parts.append("@")
            case "hours":
                parts.append("h")
            case "text" if local_name(data) == "percentage-style" and "%" in text:
                parts.append('"' + text.replace("%", '"%"') + '"')
            case "text":
                parts.append(f'"{text}"')
            case "currency-symbol":
                parts.append(f'"{text or _OWN_CURRENCY}"')
    return "".join(parts)


def _whole_digits(number: Element, least: int) -> str:
    """With any text between them, as in a telephone number. Its place counts from the point."""
    between = {count_of(attributes(each), "position"): each.text or "" for each in number}
    parts = []
    for place in range(min(max(least, 1, *(at + 1 for at in between)), 30)):
        text = between.get(place, "").replace('"', "")
        parts.append(("0" if place < least else "#") + (f'"{text}"' if text else ""))
    return "".join(reversed(parts))


def _value(own: dict[str, str], is_clock: bool) -> object:
    """None for text, which an error counts as."""
    match own.get("value-type"):
        case "float" | "percentage" | "currency":
            return float(own["value"])
        case "boolean":
            return own["boolean-value"] == "true"
        case "date" if re.match(r"\d{4}-", own["date-value"]):
            return datetime.fromisoformat(own["date-value"])
        case "time" if parts := _DURATION.fullmatch(own["time-value"]):
            days, hours, minutes, seconds = (float(part or 0) for part in parts.groups()[1:])
            length = timedelta(days, round(seconds), minutes=minutes, hours=hours)
            if parts[1] or not is_clock or length.days:
                return -length if parts[1] else length
            return (datetime.min + length).time()
    return None
