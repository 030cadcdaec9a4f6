"""Writing dates, times, numbers and ticks as a form wants them."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from babel import Locale, UnknownLocaleError, dates, numbers

from deg.forms.keywords import FORMAT, LOCALE
from deg.schema.keywords import Keywords


def as_text(value: Any, schema: Keywords, printed: str | None = None) -> str:
    """`printed` is how the source wrote the value. Raises `ValueError` for a faulty format."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return ", ".join(filter(None, (as_text(part, schema) for part in parts)))
    pattern = schema.get(FORMAT)
    try:
        locale = Locale.parse(str(schema.get(LOCALE, "en")).replace("-", "_"))
        if isinstance(value, int | float):
            return _number(value, pattern, locale, printed)
        moment = as_moment(value, schema)
        if moment is None:
            return str(value)
        if not pattern:
            return _plain_moment(moment)
        return dates.parse_pattern(pattern).apply(moment, locale)
    except (ValueError, KeyError, TypeError, AttributeError, UnknownLocaleError):
        settings = " with ".join(f"“{schema[key]}”" for key in (FORMAT, LOCALE) if key in schema)
        raise ValueError(f"It cannot be written in the format {settings}.") from None


def as_moment(value: Any, schema: Keywords) -> date | datetime | time | None:
    """The value of a date or time field, as the source gave it: the offset is dropped."""
    try:
        match schema.get("format"):
            case "date":
                return date.fromisoformat(value)
            case "time":
                return time.fromisoformat(value).replace(tzinfo=None)
            case "date-time" | "datetime":
                return datetime.fromisoformat(value).replace(tzinfo=None)
    except (ValueError, TypeError):  # a constant may be any text, such as “on receipt”
        pass
    return None


def _plain_moment(moment: date | datetime | time) -> str:
    if isinstance(moment, datetime | time) and not (moment.second or moment.microsecond):
        return moment.isoformat(timespec="minutes").replace("T", " ")
    return str(moment)


def _number(value: float, pattern: str | None, locale: Locale, printed: str | None) -> str:
    """No digit is rounded away. Without a pattern, an amount keeps the source's two decimals."""
    number = Decimal(str(value))
    if not pattern:
        pattern = "0.00" if re.search(r"\d[.,]\d\d(?![.,]?\d)", printed or "") else "0"
    if "%" in pattern:  # the value is a number of hundredths already, as the source writes it
        number /= 100
    return str(numbers.format_decimal(number, pattern, locale, decimal_quantization=False))
