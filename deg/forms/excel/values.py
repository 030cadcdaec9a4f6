"""What a cell stores for an entry: a real number or date where it can, and else text."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from deg.forms.entries import Entry
from deg.forms.excel.cell_types import CellType
from deg.forms.formatting import as_moment
from deg.forms.keywords import FORMAT
from deg.forms.office.fields import chosen

# Excel's own limits.
_LONGEST_TEXT = 32_767
_EXACT_DIGITS = 15
_FIRST_YEAR = 1905

_MOMENT_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm", time: "hh:mm"}


class Misfit(Exception):
    """Why the cell cannot take the value."""


@dataclass(frozen=True)
class CellValue:
    value: Any = None
    number_format: str | None = None
    """For a cell that has no fitting format of its own."""


def cell_value(entry: Entry, kind: CellType) -> CellValue:
    if not entry.text:
        return CellValue()
    stored = _stored(entry, kind)
    if len(entry.text.encode("utf-16-le", "replace")) > 2 * _LONGEST_TEXT:
        raise Misfit(f"A cell holds only {_LONGEST_TEXT:,} characters, so it was left out.")
    if limits := kind.broken_rule(stored.value):
        raise Misfit(f"The cell takes {limits}, so it was left out.")
    return stored


def _stored(entry: Entry, kind: CellType) -> CellValue:
    if kind.options:
        if (index := chosen(entry, [str(option) for option in kind.options])) is None:
            raise Misfit("It is not in the cell's list, so it was left out.")
        return CellValue(kind.options[index])
    value, moment = entry.value, as_moment(entry.value, entry.schema)
    if kind.number_format == "@" or isinstance(value, bool):
        return CellValue(entry.text)
    if moment is not None and getattr(moment, "year", _FIRST_YEAR) >= _FIRST_YEAR:
        pattern = entry.schema.get(FORMAT, "")
        is_plain = re.fullmatch(r"[dMy/. -]+", pattern)
        own = pattern.lower() if is_plain else _MOMENT_FORMATS[type(moment)]
        return CellValue(moment, None if kind.is_date else own)
    if isinstance(value, int | float) and abs(value) < 10**_EXACT_DIGITS:
        if kind.is_percent:
            return CellValue(float(Decimal(str(value)) / 100))
        is_long = kind.number_format == "General" and abs(value) >= 10**11  # else 1.23E+11
        return CellValue(value, "0" if is_long and value == int(value) else None)
    # A code joins a column of numbers as a number, or lookups would miss it.
    if kind.holds_numbers and re.fullmatch(r"[1-9][0-9]{0,10}", entry.text):
        return CellValue(int(entry.text))
    return CellValue(entry.text)
