"""One text, and every typed value that can be read from it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from deg.parsers.addresses import scan_emails, scan_uris
from deg.parsers.booleans import scan_booleans
from deg.parsers.dates import scan_dates
from deg.parsers.durations import scan_durations
from deg.parsers.number_words import scan_number_words
from deg.parsers.numbers import Numbers
from deg.parsers.numerals import decimal_habit
from deg.parsers.patterns import places
from deg.parsers.reading import Conventions, Form, Reading
from deg.parsers.source import Source
from deg.parsers.times import Times
from deg.spans import Span, contains, overlap

MAX_TRIMMED_WORDS = 4
"""How many words of label, currency or unit `parse` drops from round a value."""


class Scanner:
    def __init__(self, text: str, conventions: Conventions | None = None) -> None:
        self.text = text
        self.conventions = conventions or Conventions()
        self._source = Source(text)
        self._readings: dict[Form, tuple[Reading, ...]] = {}
        self._places: dict[str, list[Span]] = {}

    def scan(self, form: Form) -> Sequence[Reading]:
        """Every reading of that form, sorted by span. Spans may overlap, but none repeats."""
        if form not in self._readings:
            by_span: dict[Span, Reading] = {}
            for reading in self._find(form):
                if reading.span not in by_span or by_span[reading.span].fragment > reading.fragment:
                    by_span[reading.span] = reading
            self._readings[form] = tuple(by_span[span] for span in sorted(by_span))
        return self._readings[form]

    def parse(self, span: Span, form: Form) -> Reading | None:
        """This very span as a value, or the one value that it holds beside padding and units."""
        trimmed = self._source.trim((max(0, span[0]), max(0, span[1])))
        if trimmed is None:
            return None
        if form is Form.STRING:
            return Reading(trimmed, self._source.string(trimmed), "text")
        if form is Form.INTEGER:
            number = self.parse(trimmed, Form.NUMBER)
            return number if number and isinstance(number.value, int) else None
        readings = self.scan(form)
        first, last = (bisect_left(readings, at, key=lambda r: r.span[0]) for at in trimmed)
        inside = [r for r in readings[first:last] if contains(trimmed, r.span)]
        if not inside:
            return None
        best = max(inside, key=lambda r: (r.span == trimmed, not r.fragment, r.span[1] - r.span[0]))
        if any(not overlap(r.span, best.span) and r.fragment <= best.fragment for r in inside):
            return None
        rest = f"{self.text[trimmed[0] : best.span[0]]} {self.text[best.span[1] : trimmed[1]]}"
        words = [word for word in rest.split() if any(map(str.isalnum, word))]
        return best if len(words) <= MAX_TRIMMED_WORDS else None

    def matches(self, pattern: str) -> list[Span]:
        """Places that would satisfy a schema's `pattern` and cut no word in two."""
        if pattern not in self._places:
            self._places[pattern] = places(pattern, self.text)
        return list(self._places[pattern])

    @cached_property
    def _times(self) -> Times:
        return Times(self._source, self.scan(Form.DATE), self.conventions.default_offset)

    def _numbers(self) -> Iterable[Reading]:
        moments = (*self.scan(Form.DATE), *self.scan(Form.TIME))
        dated = {at for r in moments if not r.fragment for at in range(*r.span)}
        habit = decimal_habit(self._source, dated)
        words = list(scan_number_words(self._source))
        for reading in words:
            yield replace(reading, fragment=True) if reading.span[0] in dated else reading
        restated = {at for reading in words for at in range(*reading.span)}
        for reading in Numbers(self._source, self.conventions.decimal_mark, habit, dated).scan():
            if reading.span[0] not in restated:
                yield reading
            elif self._source.plain[reading.span[0]] != "(":  # "thirty (30)" is not negative
                yield replace(reading, fragment=True)

    def _find(self, form: Form) -> Iterable[Reading]:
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
                return scan_dates(self._source, self.conventions.date_order)
            case Form.TIME:
                return self._times.times()
            case Form.DATE_TIME:
                return self._times.date_times()
            case Form.DURATION:
                return scan_durations(self._source, self.scan(Form.NUMBER))
            case Form.EMAIL:
                return scan_emails(self._source)
            case Form.URI:
                return scan_uris(self._source)
