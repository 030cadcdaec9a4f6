"""One text, and every typed value that can be read from it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from deg.parsers.addresses import scan_emails, scan_uris
from deg.parsers.booleans import scan_booleans
from deg.parsers.date_mentions import Mention, find_mentions
from deg.parsers.dates import scan_dates
from deg.parsers.decimal_mark import DecimalMarks
from deg.parsers.durations import scan_durations
from deg.parsers.hints import Chooser, Hint, Hints
from deg.parsers.number_words import scan_number_words
from deg.parsers.numbers import Numbers
from deg.parsers.parsed_value import Conventions, Form, ParsedValue
from deg.parsers.patterns import places
from deg.parsers.quantities import Quantities
from deg.parsers.source import Source
from deg.parsers.times import Times
from deg.parsers.typed import as_typed, typed_numbers
from deg.spans import Span, overlap

MAX_TRIMMED_WORDS = 4
"""How many words of label, currency or unit `parse` drops from round a value."""

_ESCAPED = "It touches an escaped character, which may be a part of it."

_OF_DATES = frozenset({Hint.BIRTH, Hint.PAST, Hint.FUTURE, Hint.EXPIRY})
_OF_TIMES = frozenset({Hint.MORNING, Hint.AFTERNOON, Hint.EVENING, Hint.NIGHT, Hint.WORKING_HOURS})
_HEEDED = {
    Form.DATE: _OF_DATES,
    Form.TIME: _OF_TIMES,
    Form.DATE_TIME: _OF_DATES | _OF_TIMES,
    Form.DURATION: frozenset(
        {Hint.MONTHS, Hint.MINUTES, Hint.MINUTES_AND_SECONDS, Hint.RACE, Hint.HOURS_AND_MINUTES}
    ),
}
"""The hints that bear on each form. Fields that agree in these share one scan."""


class Scanner:
    def __init__(self, text: str, conventions: Conventions | None = None) -> None:
        self.text = text
        self.conventions = conventions or Conventions()
        self._source = Source(text)
        self._readings: dict[tuple[Form, Hints], tuple[ParsedValue, ...]] = {}
        self._places: dict[str, list[Span]] = {}

    @property
    def language(self) -> str | None:
        return self._source.language

    def scan(self, form: Form, field: Hints = frozenset()) -> Sequence[ParsedValue]:
        """Every reading of that form, sorted by span. Spans may overlap, but none repeats.

        Numbers are as printed; `within` gives what they mean to a field.
        """
        key = form, field & _HEEDED.get(form, frozenset())
        if key not in self._readings:
            by_span: dict[Span, ParsedValue] = {}
            for reading in self._find(form, Chooser(self._source, key[1])):
                if reading.span not in by_span or by_span[reading.span].fragment > reading.fragment:
                    by_span[reading.span] = reading
            readings = [
                each.guess(_ESCAPED) if self._source.escapes & {*span} else each
                for span, each in sorted(by_span.items())
            ]
            self._readings[key] = tuple(as_typed(readings, form, self.conventions.typed_values))
        return self._readings[key]

    def within(self, region: Span, form: Form, field: Hints) -> list[ParsedValue]:
        """The readings that start in the region, as they are meant for a field with those hints."""
        is_number = form in (Form.NUMBER, Form.INTEGER)
        readings = self.scan(Form.NUMBER if is_number else form, field)
        first, last = (bisect_left(readings, at, key=lambda r: r.span[0]) for at in region)
        if not is_number:
            return list(readings[first:last])
        return list(self._quantities.for_field(readings[first:last], field, form is Form.INTEGER))

    def parse(self, span: Span, form: Form, field: Hints = frozenset()) -> ParsedValue | None:
        """This very span as a value, or the one value that it holds beside padding and units."""
        trimmed = self._source.trim((max(0, span[0]), max(0, span[1])))
        if trimmed is None:
            return None
        if form is Form.STRING:
            return ParsedValue(trimmed, self._source.string(trimmed), "text")
        wider = Form.NUMBER if form is Form.INTEGER else form
        inside = [r for r in self.within(trimmed, wider, field) if r.span[1] <= trimmed[1]]
        if not inside:
            return None
        best = max(inside, key=lambda r: (r.span == trimmed, not r.fragment, r.span[1] - r.span[0]))
        if any(not overlap(r.span, best.span) and r.fragment <= best.fragment for r in inside):
            return None
        rest = f"{self.text[trimmed[0] : best.span[0]]} {self.text[best.span[1] : trimmed[1]]}"
        words = [word for word in rest.split() if any(map(str.isalnum, word))]
        if len(words) > MAX_TRIMMED_WORDS:
            return None
        return next((r for r in self.within(best.span, form, field) if r.span == best.span), None)

    def matches(self, pattern: str) -> list[Span]:
        """Places that would satisfy a schema's `pattern` and cut no word in two."""
        if pattern not in self._places:
            self._places[pattern] = places(pattern, self.text)
        return list(self._places[pattern])

    @cached_property
    def _mentions(self) -> list[Mention]:
        return find_mentions(self._source)

    @cached_property
    def _quantities(self) -> Quantities:
        return Quantities(self._source)

    def _times(self, chooser: Chooser) -> Times:
        return Times(chooser, self.scan(Form.DATE, chooser.field), self.conventions.default_offset)

    def _numbers(self) -> Iterable[ParsedValue]:
        moments = (*self.scan(Form.DATE), *self.scan(Form.TIME))
        dated = {at for r in moments if not r.fragment for at in range(*r.span)}
        source, marks = self._source, DecimalMarks(self._source, dated)
        typed = typed_numbers(source, self.conventions.typed_values)
        words = list(scan_number_words(self._source))
        for reading in words:
            yield replace(reading, fragment=True) if reading.span[0] in dated else reading
        restated = {at for reading in words for at in range(*reading.span)}
        for reading in Numbers(source, self.conventions.decimal_mark, marks, typed, dated).scan():
            if reading.span[0] not in restated:
                yield reading
            elif self._source.plain[reading.span[0]] != "(":  # "thirty (30)" is not negative
                yield replace(reading, fragment=True)

    def _find(self, form: Form, chooser: Chooser) -> Iterable[ParsedValue]:
        match form:
            case Form.STRING:
                return ()
            case Form.NUMBER:
                return self._numbers()
            case Form.INTEGER:
                return (r for r in self.scan(Form.NUMBER) if isinstance(r.value, int))
            case Form.BOOLEAN:
                return scan_booleans(self._source)
            case Form.DATE:
                return scan_dates(chooser, self._mentions, self.conventions.date_order)
            case Form.TIME:
                return self._times(chooser).times()
            case Form.DATE_TIME:
                return self._times(chooser).date_times()
            case Form.DURATION:
                return scan_durations(chooser, self.scan(Form.NUMBER))
            case Form.EMAIL:
                return scan_emails(self._source)
            case Form.URI:
                return scan_uris(self._source)
