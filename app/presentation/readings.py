"""The other ways to read an answer's own text, in words that cannot be misread in turn."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, time
from typing import Any

from deg.api.response import Alternative, Answer
from deg.parsers.parsed_value import Form
from deg.schema.plan import Kind
from deg.wording import counted

from .wording import day_words, value_words

_DATE_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_TIME_UNITS = {"H": "hour", "M": "minute", "S": "second"}
_DURATION = re.compile(r"P((?:\d+[YMWD])*)(?:T((?:\d+[HMS])+))?")


def is_reading(other: Alternative, answer: Answer) -> bool:
    """A decided field's alternatives may share its passage, but they are other choices."""
    is_same_text = answer.span is not None and other.span == answer.span
    is_same_text = is_same_text and other.source == answer.source
    return is_same_text and answer.kind is Kind.EXTRACT and other.value is not None


def has_readings(answer: Answer) -> bool:
    return any(is_reading(other, answer) for other in answer.alternatives)


def reading_words(value: Any, forms: Sequence[Form]) -> str:
    """A month by name, a time with am or pm, and a duration in its units."""
    with suppress(TypeError, ValueError):  # A field may allow several types.
        if Form.DATE_TIME in forms:
            return f"{day_words(value)}, {_time_words(datetime.fromisoformat(value).timetz())}"
        if Form.DATE in forms:
            return day_words(value)
        if Form.TIME in forms and isinstance(value, str):
            return _time_words(time.fromisoformat(value))
        if Form.DURATION in forms and (found := _DURATION.fullmatch(value)):
            return " ".join(_amounts(found[1], _DATE_UNITS) + _amounts(found[2], _TIME_UNITS))
    return value_words(value)


def _time_words(clock: time) -> str:
    seconds = f":{clock:%S}" if clock.second else ""
    words = f"{clock.hour % 12 or 12}:{clock:%M}{seconds} {'pm' if clock.hour >= 12 else 'am'}"
    return f"{words} {clock.tzname()}" if clock.utcoffset() else words


def _amounts(part: str | None, units: dict[str, str]) -> list[str]:
    return [counted(int(n), units[unit]) for n, unit in re.findall(r"(\d+)(\w)", part or "")]
