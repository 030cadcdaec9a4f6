"""A cell's value, close to how Excel shows it."""

import re
from datetime import date, datetime, time

from deg.documents.office.number_formats import format_number

_DATE_PART = re.compile(r'(?i)"[^"]*"|\[[^\]]*\]|\\.|am/pm|y+|m+|d+|h+|s+|;.*')
_DIRECTIVES = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A"}


def shown_text(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        text = format_number(value, number_format)[0]
        if ",#" not in number_format:
            return text
        return re.sub(r"\d+", lambda digits: f"{int(digits[0]):,}", text, count=1)
    if isinstance(value, time) or (isinstance(value, datetime) and "h" in number_format.lower()):
        return value.isoformat(timespec="minutes").replace("T", " ")
    if isinstance(value, date):
        # Excel shows its first date format in the user's own order, with the whole year.
        pattern = "yyyy-mm-dd" if number_format == "mm-dd-yy" else number_format
        return _DATE_PART.sub(lambda part: _date_part(part[0], value), pattern)
    return "" if value is None else str(value)


def _date_part(code: str, day: date) -> str:
    if code.lower() in _DIRECTIVES:
        return day.strftime(_DIRECTIVES[code.lower()])
    if code[0] in "dDmM":
        return str(day.day if code[0] in "dD" else day.month).zfill(min(len(code), 2))
    return code.strip('"\\') if code[0] in '"\\' else ""
