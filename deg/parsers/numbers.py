"""Every number in a text that is written in digits."""

import unicodedata
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import regex

from deg.parsers.amounts import is_amount, with_magnitude, with_sign
from deg.parsers.decimal_mark import DecimalMarks
from deg.parsers.numerals import CURRENCY, RUN, is_listed, meanings, to_number
from deg.parsers.parsed_value import ParsedValue
from deg.parsers.source import LETTER, Source
from deg.spans import Span

_UNIT = (
    r"(?:st|nd|rd|th|er|ème|[ºª]|[mkcµμn]?(?:g|m|l|s)|mcg|kgs|lbs?|oz|t|ft|in|yds?|mi|nm|ha|sq\w*"
    r"|h|hrs?|mins?|secs?|d|days?|wks?|mos?|y|yrs?|yo|[kmgt]i?b|[kmg]bps|[kmg]?hz|[kmg]?wh?|k?v|kva"
    r"|m?ah?|hp|cc|rpm|bpm|mph|kph|kmh|kts?|psi|bar|[hkm]?pa|mmhg|mmol|iu|db|px|pts?|pcs?|ea|k?cal"
    r"|kj|tsp|tbsp|cups?|[cf]|k|bn|mn|p|zł|kč|円|pax|ppm|bps)[23]?"
)
_GLUED_AFTER = regex.compile(
    rf"(?!(?:{_UNIT}|{CURRENCY})(?!{LETTER}|[0-9]))(?:{LETTER}|_+[^\W_])|[-/:][0-9]"
)
_GLUED_BEFORE = regex.compile(
    rf"(?r)(?:{LETTER}|[^\W_]_+|(?:{LETTER}|[0-9])[-/=]|[0-9]:)(?<!(?<!{LETTER}){CURRENCY}-?)"
)
_END = r"[0-9]{1,9}(?:[.,][0-9]{1,3}){0,3}"
_RANGE = regex.compile(
    rf"(?<![\w.,:/\-])(?P<low>{_END})-(?P<high>{_END})(?![.,:/\-]?[0-9])", regex.ASCII
)
_SPACED = regex.compile(
    r"(?<![0-9][.,:/\-]?)[1-9][0-9]{0,2}(?: [0-9]{3}){1,5}(?:[.,][0-9]{1,9})?(?![0-9])"
)
_FRACTION = regex.compile(
    r"""(?<![0-9][.,/]?)(?:
      (?:(?P<whole>[0-9]{1,6})(?:[ \-]|\ and\ |\ &\ ))?
      (?P<top>[0-9]{1,3})/(?P<bottom>[1-9][0-9]{0,2})(?![.,/]?[0-9])
    | (?:(?P<whole>[0-9]{1,6})\ ?)?(?P<top>[¹²³⁴-⁹][⁰¹²³⁴-⁹]?)/(?P<bottom>[₁-₉][₀-₉]?)
    | (?:(?P<whole>[0-9]{1,6})\ ?)?(?P<sign>[¼-¾⅐-⅞])
    | (?P<whole>[0-9]{1,6})\ and\ a\ half\b)""",
    regex.X,
)
_COMMON_BOTTOMS = {2, 3, 4, 5, 6, 8, 16, 32, 64}
_RAISED = "[⁰¹²³⁴-⁹]"
_EXPONENT = regex.compile(
    r"(?:e(?P<power>[-+]?[0-9]{1,2})"
    r"|\ ?[x×*·⋅]\ ?10(?:(?:\^|\*\*?|e)\(?(?P<power>[-+]?[0-9]{1,2})\)?"
    rf"|(?P<power>[⁻⁺]?{_RAISED}{{1,2}})))(?!\w)"
)
_POWER = regex.compile(rf"\^(?P<power>-?[0-9]{{1,2}})(?![0-9])|(?P<power>⁻?{_RAISED}{{1,2}})")
_RAISED_CENTS = regex.compile(rf"[.,]?(?P<cents>{_RAISED}{{2}})(?!{_RAISED})")
_PER_VOLUME = regex.compile(r" ?/ ?(?:[µμu]?l|mm[3³])\b")
_TIMES = regex.compile(r"(?r)[x×*·⋅] ?")
_PIECES = {",": regex.compile(r"[^,]+"), "": regex.compile(r"[0-9]+")}
_TWO_COLUMNS = regex.compile(r" [0-9]+(?:\.|,[0-9]{3})")
_MARK_NAMES = {".": "point", ",": "comma"}


def _lowered(digits: str) -> int:
    return int(unicodedata.normalize("NFKC", digits).replace("−", "-"))


@dataclass(frozen=True)
class Numbers:
    source: Source
    asked: str | None
    """The request's decimal mark."""
    marks: DecimalMarks
    typed: Mapping[int, tuple[Span, float]]
    """By each offset that they cover, the numbers that a JSON text or a typed cell holds."""
    dated: Container[int]
    """The offsets that dates and times cover."""

    def scan(self) -> Iterator[ParsedValue]:
        wholes = [*self._spaced(), *self._fractions()]
        covered = {at for r in wholes if self._hides_pieces(r) for at in range(*r.span)}
        range_ends = set(self._range_ends())
        pieces = (
            replace(
                piece,
                fragment=piece.fragment
                or piece.span[0] in covered
                or (piece.span not in range_ends and self._is_glued(piece.span)),
            )
            for match in RUN.finditer(self.source.plain)
            for piece in self._run(match.span())
        )
        for bare in (*wholes, *pieces):
            if bare.span[0] in self.dated:
                yield replace(bare, fragment=True)
                continue
            for reading in with_magnitude(self.source, bare):
                yield from map(self._as_typed, with_sign(self.source, reading))

    def _as_typed(self, reading: ParsedValue) -> ParsedValue:
        """A cell may show 1,234,567 as 1,235K, or -5 in brackets."""
        span, value = self.typed.get(reading.span[1] - 1, (None, 0))
        if span is None or reading.fragment:
            return reading
        if any(map(str.isdigit, self.source.plain[span[0] : reading.span[0]])):
            return replace(reading, fragment=True)
        exact = to_number(Fraction(str(value)))
        shown = max(abs(float(each or 1)) for each in (reading.value, *reading.others))
        rule = "magnitude" if reading.rule == "magnitude" or abs(exact) > 500 * shown else "typed"
        return ParsedValue(reading.span, exact, rule)

    def _numeral(self, span: Span, rule: str = "digits") -> ParsedValue | None:
        run = self.source.plain[span[0] : span[1]]
        values = meanings(run)
        if len(set(values.values())) < 2:
            return ParsedValue(span, to_number(values.popitem()[1]), rule) if values else None
        written = "." if "." in run else ","
        decimal, grouped = to_number(values.pop(written)), to_number(values.popitem()[1])
        readings = (
            ParsedValue(span, grouped, "thousands separator"),
            ParsedValue(span, decimal, f"decimal {_MARK_NAMES[written]}"),
        )
        if self.asked:
            return readings[self.asked == written]
        meaning = self.marks.of(span, written)
        reading, other = readings[meaning.is_decimal], readings[not meaning.is_decimal].value
        if meaning.reason is None:
            doubt = f"“{run}” may be {reading.value} or {other}; set decimal_mark to say which."
            return reading.guess(doubt, other)
        if written == "," and not meaning.is_decimal:
            return reading
        note = f"“{run}” was read as {reading.value}, going by {meaning.reason}."
        return replace(reading, notes=(note,), others=(other or 0,))

    def _run(self, span: Span) -> Iterator[ParsedValue]:
        plain = self.source.plain
        whole = self._numeral(span)
        has_comma = plain.find(",", *span) >= 0
        listed = has_comma and is_listed(self.source, *span)
        if whole and (raised := self._raised(span)):
            yield raised
            whole = replace(whole, fragment=True)
        if whole:
            yield replace(whole, fragment=True) if listed else whole
        if whole and not listed:
            return
        for piece in _PIECES["," if has_comma else ""].finditer(plain, *span):
            if not has_comma:
                if reading := self._numeral(piece.span()):
                    yield replace(reading, fragment=True)
            else:
                yield from self._run(piece.span())

    def _raised(self, span: Span) -> ParsedValue | None:
        """With the exponent or the raised cents after it. Other raised digits are footnotes."""
        source, run = self.source, self.source.plain[span[0] : span[1]]
        base = meanings(run).get(".", meanings(run).get(",", Fraction()))
        cents = source.after(_RAISED_CENTS, span[1])
        if cents and base.denominator == 1 and is_amount(source, span):
            value = base + Fraction(_lowered(cents["cents"]), 100)
            return ParsedValue((span[0], cents.end()), to_number(value), "raised cents")
        power = source.after(_EXPONENT, span[1])
        if bare := not power and run == "10" and source.after(_POWER, span[1]):
            power, base = bare, Fraction(1)
        if not power:
            return None
        value = base * Fraction(10) ** _lowered(power["power"])
        reading = ParsedValue((span[0], power.end()), to_number(value), "exponent")
        if bare:
            reading = replace(reading, fragment=bool(source.before(_TIMES, span[0])))
            return reading if "^" in bare[0] else reading.guess("It may be 10 with a footnote.", 10)
        if source.after(_PER_VOLUME, power.end()):
            return reading.guess("The power of ten may belong to the unit.", to_number(base))
        return reading

    def _spaced(self) -> Iterator[ParsedValue]:
        for match in _SPACED.finditer(self.source.plain, overlapped=True):
            if reading := self._numeral(match.span(), "space-grouped digits"):
                is_tail = _SPACED.search(self.source.plain, max(0, match.start() - 4), match.end())
                longer = is_tail is not None and is_tail.start() < match.start()
                yield replace(reading, fragment=longer or self._is_glued(match.span()))

    def _hides_pieces(self, whole: ParsedValue) -> bool:
        """False for `2 450.00`, which is as likely a quantity beside a price."""
        written = self.source.text[whole.span[0] : whole.span[1]]
        return not whole.fragment and not _TWO_COLUMNS.search(written)

    def _fractions(self) -> Iterator[ParsedValue]:
        for match in _FRACTION.finditer(self.source.plain):
            whole, usual = int(match["whole"] or 0), True
            if match["top"]:
                part = Fraction(_lowered(match["top"]), _lowered(match["bottom"]))
                usual = part < 1 and _lowered(match["bottom"]) in _COMMON_BOTTOMS
                usual = usual and not match["top"].startswith("0")
            else:
                part = Fraction(unicodedata.numeric(match["sign"] or "½")).limit_denominator(10)
            if match["whole"] and part < 1:
                yield ParsedValue(
                    match.span(), to_number(whole + part), "fraction", fragment=not usual
                )
            if alone := "top" if match["top"] else "sign" if match["sign"] else None:
                is_piece = not usual or bool(match["whole"])
                span = (match.start(alone), match.end())
                yield ParsedValue(span, to_number(part), "fraction", fragment=is_piece)

    def _range_ends(self) -> Iterator[Span]:
        for match in _RANGE.finditer(self.source.plain):
            low, high = self._numeral(match.span("low")), self._numeral(match.span("high"))
            if low and high and float(low.value or 0) < float(high.value or 0):
                yield from (low.span, high.span)

    def _is_glued(self, span: Span) -> bool:
        source = self.source
        return bool(source.before(_GLUED_BEFORE, span[0]) or source.after(_GLUED_AFTER, span[1]))
