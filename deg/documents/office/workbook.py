"""The cells of an Excel workbook, as text."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.layout.tables import single_spaced
from deg.documents.library_warnings import ignoring_warnings
from deg.documents.office.package import damage_reported, open_package

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([$£€¥₹])')
_DIGITS = re.compile(r"[#0?][#0?,]*(?:\.([0#?]*))?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


@contextmanager
def open_workbook(data: bytes, context: ReadContext, formulas: bool = False) -> Iterator[Any]:
    # openpyxl warns of features that it would lose on saving, and nothing is saved.
    with damage_reported(context), ignoring_warnings("openpyxl"):
        package = open_package(data, context)
        book = load_workbook(package, read_only=True, data_only=not formulas, keep_links=False)
        with closing(book):
            yield book


def sheet_rows(sheet: Any, context: ReadContext) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs state them wrongly
    count = 0
    for cells in sheet.iter_rows():
        context.check()
        if (count := count + len(cells) + 1) > limits.MAX_CELLS:
            raise context.refusal(f"has more cells than the limit of {limits.MAX_CELLS:,}")
        yield ["" if cell.value is None else _shown(cell) for cell in cells]


def _shown(cell: Any) -> str:
    """Much as Excel shows it, but with dates and decimal points that read one way only."""
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    if isinstance(value, datetime):
        has_time = value.time() != time() and "h" in (cell.number_format or "").lower()
        return value.isoformat(" ", "seconds") if has_time else value.date().isoformat()
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return re.sub(r"\r*\n|\r", "\n", unescape(str(value)))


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
    return single_spaced("-" * (number < 0) + literals(form[: digits.start()]) + text + after)
