"""Every number in a text that is written in digits."""

import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import regex

from deg.parsers.amounts import with_magnitude, with_sign
from deg.parsers.numerals import CURRENCY, RUN, is_listed, meanings, to_number
from deg.parsers.reading import Reading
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
    | (?:(?P<whole>[0-9]{1,6})\ ?)?(?P<sign>[¼-¾⅐-⅞])
    | (?P<whole>[0-9]{1,6})\ and\ a\ half\b)""",
    regex.X,
)
_COMMON_BOTTOMS = {2, 3, 4, 5, 6, 8, 16, 32, 64}
_EXPONENT = regex.compile(
    r"(?:e(?P<power>[-+]?[0-9]{1,2})|\ ?[x×*]\ ?10\^(?P<power>-?[0-9]{1,2}))(?!\w)"
)
_PIECES = {",": regex.compile(r"[^,]+"), "": regex.compile(r"[0-9]+")}
_TWO_COLUMNS = regex.compile(r" [0-9]+(?:\.|,[0-9]{3})")
_MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Numbers:
    source: Source
    asked: str | None
    """The request's decimal mark."""
    habit: str | None
    """The document's."""
    dated: Container[int]
    """The offsets that dates and times cover."""

    def scan(self) -> Iterator[Reading]:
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
                yield from with_sign(self.source, reading)

    def _numeral(self, span: Span, rule: str = "digits") -> Reading | None:
        run = self.source.plain[span[0] : span[1]]
        values = meanings(run)
        if len(set(values.values())) < 2:
            return Reading(span, to_number(values.popitem()[1]), rule) if values else None
        written = "." if "." in run else ","
        decimal, grouped = to_number(values.pop(written)), to_number(values.popitem()[1])
        mark = self.asked or self.habit
        if self.asked or (mark, written) == (".", ","):
            note = None
        elif mark:
            note = (
                f"“{run}” follows the decimal {_MARK_NAMES[mark]} of the document's other numbers."
            )
        else:
            note = f"“{run}” was read as thousands; set decimal_mark to “{written}” for {decimal}."
        notes = (note,) if note else ()
        if mark == written:
            others = () if self.asked else (grouped,)
            return Reading(span, decimal, f"decimal {_MARK_NAMES[written]}", notes, others=others)
        return Reading(
            span, grouped, "thousands separator", notes, others=() if mark else (decimal,)
        )

    def _run(self, span: Span) -> Iterator[Reading]:
        plain = self.source.plain
        whole = self._numeral(span)
        has_comma = plain.find(",", *span) >= 0
        listed = has_comma and is_listed(self.source, *span)
        if whole and (exponent := self.source.after(_EXPONENT, span[1])):
            base = meanings(plain[span[0] : span[1]])
            value = base.get(".", base.get(",", 0)) * Fraction(10) ** int(exponent["power"])
            yield Reading((span[0], exponent.end()), to_number(value), "exponent")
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

    def _spaced(self) -> Iterator[Reading]:
        for match in _SPACED.finditer(self.source.plain, overlapped=True):
            if reading := self._numeral(match.span(), "space-grouped digits"):
                is_tail = _SPACED.search(self.source.plain, max(0, match.start() - 4), match.end())
                longer = is_tail is not None and is_tail.start() < match.start()
                yield replace(reading, fragment=longer or self._is_glued(match.span()))

    def _hides_pieces(self, whole: Reading) -> bool:
        """False for `2 450.00`, which is as likely a quantity beside a price."""
        written = self.source.text[whole.span[0] : whole.span[1]]
        return not whole.fragment and not _TWO_COLUMNS.search(written)

    def _fractions(self) -> Iterator[Reading]:
        for match in _FRACTION.finditer(self.source.plain):
            whole, usual = int(match["whole"] or 0), True
            if match["top"]:
                part = Fraction(int(match["top"]), int(match["bottom"]))
                usual = part < 1 and int(match["bottom"]) in _COMMON_BOTTOMS
                usual = usual and not match["top"].startswith("0")
            else:
                part = Fraction(unicodedata.numeric(match["sign"] or "½")).limit_denominator(10)
            if match["whole"] and part < 1:
                yield Reading(match.span(), to_number(whole + part), "fraction", fragment=not usual)
            if alone := "top" if match["top"] else "sign" if match["sign"] else None:
                is_piece = not usual or bool(match["whole"])
                span = (match.start(alone), match.end())
                yield Reading(span, to_number(part), "fraction", fragment=is_piece)

    def _range_ends(self) -> Iterator[Span]:
        for match in _RANGE.finditer(self.source.plain):
            low, high = self._numeral(match.span("low")), self._numeral(match.span("high"))
            if low and high and float(low.value or 0) < float(high.value or 0):
                yield from (low.span, high.span)

    def _is_glued(self, span: Span) -> bool:
        source = self.source
        return bool(source.before(_GLUED_BEFORE, span[0]) or source.after(_GLUED_AFTER, span[1]))
