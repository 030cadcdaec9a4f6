"""Telling whether a record is in a list already."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time

from deg.forms.excel.lists import SheetList

_OWN_NUMBER = re.compile(
    r"(?i)(?:(?:invoice|receipt|claim|case|ticket|document|credit note|bill) ?)"
    r"(?:#|id|no|nr|number|ref|reference)?\.?"
)
"""The header of a number that one document has, unlike an account's or a customer's."""


def comparable(value: object) -> str:
    """Equal for a number and its digits, a date and its ISO text, and texts in any case."""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    text = " ".join(str(value).casefold().split())
    return f"{float(text):.15g}" if re.fullmatch(r"-?\d{1,14}\.\d+", text) else text


@dataclass(frozen=True)
class Row:
    """A record's values by column, made comparable."""

    sure: Mapping[int, str]
    withheld: Mapping[int, str]
    """Those that need review. They stay out of the sheet, but can tell two records apart."""


class KnownRows:
    def __init__(self, rows: SheetList) -> None:
        columns = {column.number for column in rows.columns}
        self._identifiers = {c.number for c in rows.columns if _OWN_NUMBER.fullmatch(c.label)}
        self._rows: dict[int, dict[int, str]] = {}
        for (row, column), value in rows.grid.values.items():
            if rows.header_row < row <= rows.last_used and column in columns:
                self._rows.setdefault(row, {})[column] = comparable(value)

    def add(self, number: int, row: Row) -> None:
        self._rows[number] = {**row.withheld, **row.sure}

    def find(self, row: Row) -> int | None:
        return next((at for at, known in self._rows.items() if self._is_same(row, known)), None)

    def _is_same(self, row: Row, known: Mapping[int, str]) -> bool:
        """With the document's own number equal, a value may since have been corrected or added."""
        if any(known.get(column, value) != value for column, value in row.sure.items()):
            return False
        values = {**row.withheld, **row.sure}
        if any(
            column in known and known[column] == values.get(column) for column in self._identifiers
        ):
            return True
        agrees = all(known.get(column, value) == value for column, value in row.withheld.items())
        return agrees and row.sure.keys() <= known.keys()
