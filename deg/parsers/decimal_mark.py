"""Whether the mark in 1.250 or 1,250 sets off decimals or thousands, as the document shows it."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

import regex

from deg.parsers.hints import Hint, says, words_before
from deg.parsers.language import DECIMAL_COMMA
from deg.parsers.numerals import CURRENCY, RUN, is_listed, meanings
from deg.parsers.source import LETTER, Source
from deg.spans import Span

_OTHER = {".": ",", ",": "."}
_NOT_AN_AMOUNT = regex.compile(
    rf"(?r)(?:^|\n)[ \t]*(?P<heading>)|(?:{LETTER}|[0-9][:/]|§ ?|[-_]"
    r"|\b(?:v|ver|version|release|section|sec|clause|article|art|item|figure|fig|table|rev|no)"
    r"[.:]? ?)"
)
_SIGNED = regex.compile(r"(?r)(?<!\w)-")
_AFTER_A_WORD = regex.compile(rf"(?r){LETTER} ")
_MONEY_BEFORE = regex.compile(rf"(?r)(?<!{LETTER})(?P<currency>{CURRENCY}) ?-?")
_MONEY_AFTER = regex.compile(rf" ?(?P<currency>{CURRENCY}|euros?)(?!{LETTER}| ?[0-9])")
_MEASURE = regex.compile(rf" ?(?:%|°|(?:[mkc]?[gml]|t|lbs?|oz|gal|ltr|kwh|ha|m[²³23])(?!{LETTER}))")
_ALWAYS_FINE = regex.compile(
    rf" ?(?:%|°|percent\b|per cent\b|(?:{CURRENCY}|p|ct)? ?(?:/ ?|per |pro )"
    r"(?:l|ltr|litre|liter|gal|gallon|kwh|therm)\b)"
)
_THREE_PLACES = regex.compile(r"\b(?:kwd|bhd|omr|jod|tnd|lyd|kd|dinars?)(?![a-z])")
_NO_PLACES = regex.compile(r"rp\.?|idr|jpy|krw|vnd|clp|cop|huf|isk|[¥₩₫]")
_ROUND_SUM = regex.compile(r"[1-9][0-9]{0,2}[.,][0-9]00")
_TITLE = regex.compile(rf"\.?[ \t]+{LETTER}")
_CLOCK = regex.compile(r" ?(?:[ap]\.?m\b|uhr\b)|[:/][0-9]")


@dataclass(frozen=True)
class MarkMeaning:
    is_decimal: bool
    reason: str | None
    """What settles it, as the end of a sentence; None for a guess."""


class DecimalMarks:
    """`dated` holds the offsets that dates and times cover."""

    def __init__(self, source: Source, dated: Container[int]) -> None:
        self._source = source
        self._amounts: Counter[str] = Counter()
        """The decimal marks of sums of money and of grouped numbers."""
        self._numbers: Counter[str] = Counter()
        self._round_sums: Counter[str] = Counter()
        self._plain = 0
        """How many numbers with three digits after their mark have no unit."""
        for match in RUN.finditer(source.plain):
            if not match[0].isdigit() and match.start() not in dated:
                self._count(match[0], match.span())

    def of(self, span: Span, written: str) -> MarkMeaning:
        """For a number whose one mark, `written`, has three digits after it."""
        if _NO_PLACES.fullmatch(self._currency(span)) and self._amounts[written] < 2:
            return MarkMeaning(False, "its currency")
        language = self._mark_of_language
        if self._is_fine(span):
            if written in (".", language, self._prevailing(self._numbers)) or self._is_euros(span):
                return MarkMeaning(True, "its unit")
            if self._prevailing(self._amounts) != ".":
                return MarkMeaning(False, None)
        if mark := self._prevailing(self._amounts):
            return MarkMeaning(mark == written, "the document's other amounts")
        if self._has_three_places and written == (language or "."):
            return MarkMeaning(True, "its currency")
        mark = self._prevailing(self._numbers)
        if not mark and not self._source.after(_MEASURE, span[1]):
            # A till may group with both marks, or OCR may confuse them. Rupiah have no fractions.
            is_round = self._round_sums[written] and self._round_sums.total() > 1
            if self._source.language == "id" or (is_round and (language, written) != (",", ",")):
                return MarkMeaning(False, "the document's other amounts")
            if written == "." and language != "," and self._plain > 2:
                return MarkMeaning(False, None)
        if mark and language in (None, mark):
            return MarkMeaning(mark == written, "the document's other numbers")
        return self._by_language(span, written, is_disputed=mark is not None)

    def _by_language(self, span: Span, written: str, is_disputed: bool) -> MarkMeaning:
        mark, is_money = self._mark_of_language, bool(self._currency(span))
        reason = "the document's language"
        if mark == ",":
            # Money seldom has three decimals.
            is_clear = (written == ".") if is_money else not is_disputed
            is_decimal = written == "," and not is_money
            return MarkMeaning(
                is_decimal, reason if is_clear and is_decimal == (written == ",") else None
            )
        if written == ",":
            return MarkMeaning(False, None if self._source.language == "es" else reason)
        # Those who group with points also write English, and their sums tend to be round.
        is_round = self._source.plain[span[1] - 1] == "0"
        if mark and not is_round and not is_money:
            return MarkMeaning(True, reason)
        is_measured = bool(self._source.after(_MEASURE, span[1]))
        is_grouped = is_round or self._is_euros(span) or self._source.language == "es"
        return MarkMeaning(is_measured or not is_grouped, None)

    @cached_property
    def _mark_of_language(self) -> str | None:
        language, plain = self._source.language, self._source.plain
        if language == "es" and "€" not in plain:
            return None  # much of Latin America uses the point
        if language in DECIMAL_COMMA:
            return None if "chf" in plain else ","
        return language and "."

    @cached_property
    def _has_three_places(self) -> bool:
        return _THREE_PLACES.search(self._source.plain) is not None

    def _prevailing(self, votes: Counter[str]) -> str | None:
        """One stray 10.00% does not make decimals of a receipt full of 35.000 and 7.500."""
        leads = {mark: votes[mark] - votes[other] for mark, other in _OTHER.items()}
        return next((mark for mark in leads if leads[mark] > self._round_sums[mark] // 2), None)

    def _currency(self, span: Span) -> str:
        source = self._source
        match = source.before(_MONEY_BEFORE, span[0]) or source.after(_MONEY_AFTER, span[1])
        return match["currency"] if match else ""

    def _is_euros(self, span: Span) -> bool:
        return self._currency(span).startswith(("€", "eur"))

    def _is_fine(self, span: Span) -> bool:
        """Whether it is a quantity that is given to three places, and is never in thousands."""
        label = words_before(self._source, span[0])
        return bool(self._source.after(_ALWAYS_FINE, span[1])) or says(Hint.FRACTION, label)

    def _count(self, run: str, span: Span) -> None:
        source, (start, end) = self._source, span
        marks = list(meanings(run))
        is_money, is_measured = bool(self._currency(span)), source.after(_MEASURE, end)
        if len(marks) == 2 and "'" not in run:
            if (run[-4] == "." or self._is_euros(span)) and self._is_fine(span):
                self._numbers[run[-4]] += 1
            elif not (is_measured or self._has_three_places):
                self._plain += 1
                self._round_sums[run[-4]] += bool(_ROUND_SUM.fullmatch(run))
        if len(marks) != 1 or (source.after(_CLOCK, end) and len(run) <= 5):
            return
        if "," in run and is_listed(source, start, end):
            return
        if not (is_money or source.before(_SIGNED, start)):
            lead = source.before(_NOT_AN_AMOUNT, start)
            if lead and (lead["heading"] is None or ("," not in run and source.after(_TITLE, end))):
                return
            if run[-2] == "." and not is_measured and source.before(_AFTER_A_WORD, start):
                return  # the version in a name, such as USB 3.0
        self._numbers.update(marks)
        if is_money or sum(not char.isdigit() for char in run) > 1:
            self._amounts.update(marks)
