"""Values that a JSON text or a spreadsheet's cell holds exactly, and which need no guess."""

from collections.abc import Iterator, Sequence

import regex

from deg.parsers.parsed_value import Form, ParsedValue
from deg.parsers.source import Source
from deg.spans import Span

TypedValues = Sequence[tuple[Span, float | str]]

_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})\.[0-9]{3}(?![\w.])"
_IN_JSON = regex.compile(rf'"(?:[^"\\]|\\.)*+"|(?<![\w.])(?P<number>{_NUMBER})')
_AFTER_A_KEY = regex.compile(rf'"\s?:\s?(?P<number>{_NUMBER})(?=\s*[,}}])')
_DAY = regex.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_CLOCK = regex.compile(r"[0-9]{2}:[0-9]{2}:[0-9]{2}")


def typed_numbers(source: Source, cells: TypedValues) -> dict[int, tuple[Span, float]]:
    """By each offset that they cover. Of JSON's numbers, only those like 1.250 could be misread."""
    matches = (_IN_JSON if source.is_json else _AFTER_A_KEY).finditer(source.text)
    found = [(match.span("number"), float(match["number"])) for match in matches if match["number"]]
    found += [(span, value) for span, value in cells if not isinstance(value, str)]
    return {at: (span, value) for span, value in found for at in range(*span)}


def as_typed(
    readings: Sequence[ParsedValue], form: Form, cells: TypedValues
) -> Iterator[ParsedValue]:
    """The readings, with the date or time of its cell in place of each one that shows a cell's."""
    is_moment = form in (Form.DATE, Form.TIME, Form.DATE_TIME, Form.DURATION)
    held = {span[0]: value for span, value in cells if is_moment and isinstance(value, str)}
    for reading in readings:
        value = _held(reading, form, held[reading.span[0]]) if reading.span[0] in held else None
        yield ParsedValue(reading.span, value, "typed") if value else reading


def _held(reading: ParsedValue, form: Form, iso: str) -> str | None:
    """A time keeps the zone that the document gives it."""
    if form is Form.DURATION:
        return iso if reading.doubt and iso.startswith("P") else None
    day, clock = (match[0] if (match := part.search(iso)) else "" for part in (_DAY, _CLOCK))
    if form is Form.DATE:
        return day
    shown = _CLOCK.split(str(reading.value or next(iter(reading.others), "")), maxsplit=1)
    if not (reading.doubt and clock and shown[1:]):
        return None
    return (f"{day}T" if day and form is Form.DATE_TIME else shown[0]) + clock + shown[1]
