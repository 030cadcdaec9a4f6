"""An Excel workbook as one document: each visible sheet as a table."""

import io
import re
import warnings
from contextlib import closing
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from openpyxl import load_workbook

from deg import limits
from deg.documents.document import Document
from deg.documents.flowed.tables import Cell, joined, squeezed, table_lines
from deg.documents.kinds import FileKind
from deg.documents.reading import Reading

# It warns of features that it would lose on saving, and nothing is saved.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([$£€¥₹])')
_DIGITS = re.compile(r"[#0?][#0?,]*(?:\.([0#?]*))?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def read_workbook(data: bytes, reading: Reading) -> Document:
    sheets: dict[str, str] = {}
    notes: list[str] = []
    blanks: set[tuple[str, str]] = set()
    length = cell_count = 0
    with closing(_load(data, values=True)) as book:
        for index, sheet in enumerate(book.worksheets):
            reading.report(f"Reading sheet {index + 1}", index / len(book.worksheets))
            if sheet.sheet_state != "visible":
                notes.append(f"{reading.name} was read without its hidden sheet “{sheet.title}”.")
                continue
            sheet.reset_dimensions()  # many programs state them wrongly
            rows: list[list[Cell]] = []
            for cells in sheet.iter_rows():
                cell_count += len(cells) + 1
                if cell_count > limits.MAX_CELLS:
                    raise reading.refusal(f"has more cells than the limit of {limits.MAX_CELLS:,}")
                row = [[] if cell.value is None else _shown(cell) for cell in cells]
                blanks |= {(sheet.title, cell.coordinate) for cell in cells if _is_blank(cell)}
                length += sum(len(line) + 1 for cell in row for line in cell)
                reading.check_length(length)
                if any(row):
                    rows.append(row)
            if text := joined(table_lines(rows)):
                sheets[sheet.title] = text
    if blanks and _has_formula(data, blanks, reading):
        why = "has formulas that were never calculated, which read as empty"
        notes.append(f"{reading.name} {why}; save it from a spreadsheet program first.")
    texts = (f"{title}\n{text}" if len(sheets) > 1 else text for title, text in sheets.items())
    return Document(reading.name, "\n".join(texts), tuple(notes), FileKind.XLSX)


def _load(data: bytes, values: bool) -> Any:
    return load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)


def _is_blank(cell: Any) -> bool:
    """Written in the file, but with no value. A formula that gives "" has another type."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _has_formula(data: bytes, places: set[tuple[str, str]], reading: Reading) -> bool:
    titles = {title for title, _ in places}
    with closing(_load(data, values=False)) as book:
        for sheet in (book[title] for title in titles):
            sheet.reset_dimensions()
            for cells in sheet.iter_rows():
                reading.check()
                if any(c.data_type == "f" and (sheet.title, c.coordinate) in places for c in cells):
                    return True
    return False


def _shown(cell: Any) -> Cell:
    """Much as Excel shows it, but with dates and decimal points that read one way only."""
    value = cell.value
    if isinstance(value, bool):
        return [str(value).upper()]
    if isinstance(value, int | float):
        return [_number(value, cell.number_format or "")]
    if isinstance(value, datetime):
        has_time = value.time() != time() and "h" in (cell.number_format or "").lower()
        return [value.isoformat(" ", "seconds") if has_time else value.date().isoformat()]
    if isinstance(value, time):
        return [value.isoformat("seconds" if value.second else "minutes")]
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return [f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"]
    return [line for line in map(squeezed, str(value).replace("_x000D_", "").splitlines()) if line]


def _number(value: float, form: str) -> str:
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    form = form.split(";")[0]
    bare = _LITERAL.sub(lambda literal: " " * len(literal[0]), form)
    digits = _DIGITS.search(bare)
    if digits is None or not number.is_finite() or re.search(r"[eE][+-]|/", bare):
        return f"{number:f}"
    if "%" in bare:
        number = (number * 100).normalize()
    places = len(digits[1] or "")
    if _DIGITS.search(bare, digits.end()):  # a telephone number or the like, in groups
        return f"{abs(number):f}".zfill(bare.count("0"))
    text = f"{abs(number).quantize(Decimal(1).scaleb(-min(places, 15)), context=_EXACT):f}"
    if not places:  # 00000 keeps a postcode's leading zero
        text = text.zfill(digits[0].count("0"))

    def literals(part: str) -> str:
        return "".join("".join(groups) for groups in _LITERAL.findall(part))

    after = "%" * ("%" in bare) + literals(form[digits.end() :])
    return squeezed("-" * (number < 0) + literals(form[: digits.start()]) + text + after)
