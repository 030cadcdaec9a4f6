"""What a printed number means to a field: its scale, its sign, and whether it is only a bound."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import regex

from deg.parsers.amounts import is_amount, may_mean
from deg.parsers.hints import Chooser, Hint, Hints
from deg.parsers.numerals import CURRENCY, to_number
from deg.parsers.parsed_value import ParsedValue
from deg.parsers.scales import Scales
from deg.parsers.source import Source
from deg.spans import Span

_FIELD_SCALES = {Hint.IN_THOUSANDS: 10**3, Hint.IN_MILLIONS: 10**6, Hint.IN_BILLIONS: 10**9}
# Not the > of an arrow, a tag or a quoted line.
_BOUND = regex.compile(
    rf"(?r)(?:<=?|[≤≥⩽⩾]|(?<![\w\-=>/\"']|(?:^|\n)[ >]*)>=?) ?(?:{CURRENCY} ?)?|>=?(?<=(?:^|\n)>=?)"
)
_WORDED_BOUND = regex.compile(
    r"(?r)(?<!\bnot? )(?:\b(?:more|less|greater|fewer) than|\bin excess of"
    rf"|: +(?:over|under|above|below)) (?:{CURRENCY} ?)?"
)
_LEDGER_SIDE = regex.compile(
    rf" ?(?:{CURRENCY} )?\(?(?:(?P<credit>CR|Cr(?=\.?(?:$|[\t\r\n|)]|  )))|DR|OD"
    r"|Dr(?=\.?(?:$|[\t\r\n|)]|  ))|(?P<credit>(?i:in credit))|(?i:overdrawn|in debit))\b"
)
_CREDIT_NOTE = regex.compile(
    r"(?m)^[^\w\n]*(?:tax )?(?:credit (?:note|memo(?:randum)?)|gutschrift|(?:facture d')?avoir"
    r"|nota d[ei] cr[eé]dito|creditnota|creditfactuur|stornorechnung)\b"
)
_MULTIPLIED = ("magnitude", "exponent", "raised cents")
_OPENING = 600  # characters in which a document says what it is


def _times(reading: ParsedValue, factor: int | Fraction) -> ParsedValue:
    def scaled(value: object) -> int | float:
        return to_number(Fraction(str(value)) * factor)

    return replace(reading, value=scaled(reading.value), others=tuple(map(scaled, reading.others)))


class Quantities:
    def __init__(self, source: Source) -> None:
        self._source, self._scales = source, Scales(source)

    def for_field(
        self, printed: Sequence[ParsedValue], field: Hints, whole: bool
    ) -> Iterator[ParsedValue]:
        """`printed` is sorted by span. A field of `whole` numbers gets none that cannot be one."""
        longest = {each.span[0]: each for each in printed if each.rule in _MULTIPLIED}
        for each in printed:
            reading, full = each, longest.get(each.span[0], each)
            # The 4.8 of "4.8 million" stands for all of it.
            if each.fragment and each.span < full.span and Hint.AS_PRINTED not in field:
                rest = self._source.trim((each.span[1], full.span[1])) or full.span
                reading = replace(full, span=each.span, support=(*full.support, rest))
            if meant := self._meant(reading, field, whole):
                yield meant if meant is each else replace(meant, literal=each)

    def _meant(self, printed: ParsedValue, field: Hints, whole: bool) -> ParsedValue | None:
        reading = printed
        if printed.doubt and len(printed.others) == 1 and Hint.FRACTION in field and not whole:
            finer = min(printed.value or 0, printed.others[0], key=lambda v: abs(float(v)))
            if printed.rule.startswith(("thousands", "decimal")):
                reading = reading.settled(finer, "The field calls for decimals.")
        for step in (self._unit, self._scale, self._sign):
            reading = step(reading, field)
        if whole:
            wholes = [each for each in (reading.value, *reading.others) if isinstance(each, int)]
            if not wholes:
                return None
            if len(wholes) == 1 and reading.others:
                reading = self._whole(reading, wholes[0])
        return self._bound(reading, field)

    @staticmethod
    def _whole(reading: ParsedValue, value: int) -> ParsedValue:
        """The mark in 1.250 groups thousands for a count, unless the document says otherwise."""
        note = "The field takes whole numbers only."
        if reading.value == value and not reading.doubt:
            return reading
        is_mark = "decimal_mark" in (reading.doubt or "")
        settled = reading.settled(value, note)
        return settled if is_mark else settled.guess(reading.doubt or note)

    def _unit(self, reading: ParsedValue, field: Hints) -> ParsedValue:
        """5m may be metres or millions, and 85p may be wanted in pence or in pounds."""
        found = may_mean(self._source, reading)
        if found is None or not reading.value or reading.rule in _MULTIPLIED:
            return reading
        span, bare, factor = found
        converted = _times(replace(reading, value=bare), factor).value
        assert converted is not None
        if factor < 1:
            wanted = {Hint.CENTS: bare, Hint.WHOLE_UNITS: converted}
            value = next((wanted[hint] for hint in wanted if hint in field), None)
        else:
            senses = {Hint.METRES: bare, Hint.MILLIONS: converted, Hint.WHOLE_UNITS: converted}
            value = Chooser(self._source, field).meant(span, senses, title=False)
            if field & _FIELD_SCALES.keys():
                return replace(reading, value=converted, rule="magnitude", notes=())
        if value is not None:
            return replace(reading, value=value, notes=())
        doubt = f"“{self._source.string(span)}” may mean {bare} or {converted}."
        return replace(reading, notes=()).guess(doubt, converted if reading.value == bare else bare)

    def _scale(self, reading: ParsedValue, field: Hints) -> ParsedValue:
        wanted = next((factor for hint, factor in _FIELD_SCALES.items() if hint in field), None)
        if reading.rule.startswith("magnitude"):
            return _times(reading, Fraction(1, wanted)) if wanted and not reading.doubt else reading
        scale = None if reading.fragment else self._scales.of(reading.span)
        if scale is None or Hint.AS_PRINTED in field or wanted == scale.factor:
            if scale or not wanted or reading.fragment or abs(float(reading.value or 0)) < wanted:
                return reading
            doubt = "The field asks for a scale that the document does not state."
            return reading.guess(doubt, _times(reading, Fraction(1, wanted)).value)
        heading = f"“{self._source.string(scale.span)}”"
        printed = replace(reading, support=(*reading.support, scale.span))
        scaled = _times(printed, Fraction(scale.factor, wanted or 1))
        if not wanted and Hint.WHOLE_UNITS not in field:
            doubt = f"The figure is under {heading}; say in the field which units it wants."
            return printed.guess(doubt, scaled.value)
        if not scale.is_sure:
            return scaled.guess(f"{heading} may not apply to this figure.", reading.value)
        return replace(scaled, notes=(*scaled.notes, f"It was scaled by the heading {heading}."))

    def _sign(self, reading: ParsedValue, field: Hints) -> ParsedValue:
        source, (start, end) = self._source, reading.span
        if reading.rule == "credit or debit mark":
            reading, end = replace(_times(reading, -1), notes=()), end - 2
            end -= source.plain[end - 1] == " "
        if not reading.value or float(reading.value) < 0:
            return reading
        # By the hint that the field gives, whether the figure is negative.
        negative: Mapping[Hint, bool]
        if mark := _LEDGER_SIDE.match(source.text, end):
            span, is_credit = source.trim(mark.span()) or mark.span(), bool(mark["credit"])
            negative = {
                Hint.NEGATIVE_CREDIT: is_credit,
                Hint.NEGATIVE_DEBIT: not is_credit,
                Hint.OWED: is_credit,
                Hint.ONE_SIDED: False,
            }
        elif self._credit_note and field & {Hint.NEGATIVE_CREDIT, Hint.OWED, Hint.TOTAL}:
            if reading.fragment or not is_amount(source, (start, end)):
                return reading
            span, negative = self._credit_note, {Hint.NEGATIVE_CREDIT: True, Hint.ONE_SIDED: False}
        else:
            return reading
        reading = replace(reading, support=(*reading.support, span))
        minus, words = _times(reading, -1), f"“{source.string(span)}”"
        verdicts = [is_negative for hint, is_negative in negative.items() if hint in field]
        if not verdicts or field >= {Hint.NEGATIVE_CREDIT, Hint.NEGATIVE_DEBIT}:
            doubt = f"{words} may make it negative; say in the field which sign it wants."
            return reading.guess(doubt, minus.value)
        note = f"{words} makes it negative."
        return replace(minus, notes=(*minus.notes, note)) if verdicts[0] else reading

    @cached_property
    def _credit_note(self) -> Span | None:
        match = _CREDIT_NOTE.search(self._source.plain, 0, _OPENING)
        return self._source.trim(match.span()) if match else None

    def _bound(self, reading: ParsedValue, field: Hints) -> ParsedValue:
        source, (start, end) = self._source, reading.span
        if Hint.LIMIT in field or reading.value is None:
            return reading
        sign = source.before(_BOUND, start)
        if sign and source.plain[end : end + 1] != ">":
            why = f"“{source.string((sign.start(), end))}” is a bound, and not the value itself."
            return replace(reading, span=(sign.start(), end)).unsettled(why)
        if words := source.before(_WORDED_BOUND, start):
            written = source.string((words.start(), end)).lstrip(": ")
            return reading.guess(f"“{written}” is a bound, and not the value itself.")
        return reading
