"""The currency of an amount, as the text around it tells."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache

import regex

from deg.parsers.numerals import CURRENCY
from deg.spans import Span

_CODES = {
    name: code
    for code, names in {
        **{"EUR": "€ euro euros", "GBP": "£ ￡ sterling", "USD": "us$", "CAD": "c$ ca$"},
        **{"AUD": "a$ au$", "NZD": "nz$", "HKD": "hk$", "SGD": "s$ sg$", "MXN": "mx$"},
        **{"BRL": "r$", "TWD": "nt$", "INR": "₹", "KRW": "₩", "RUB": "₽", "TRY": "₺", "ILS": "₪"},
        **{"UAH": "₴", "NGN": "₦", "PHP": "₱", "VND": "₫", "THB": "฿", "PLN": "zł", "CZK": "kč"},
        **{"CNY": "rmb yuan 元", "JPY": "yen 円", "MYR": "rm", "IDR": "rp", "KES": "ksh"},
        **{"CHF": "fr", "$": "dollar dollars ＄", "¥": "￥", "kr": "kr", "Rs": "rs rupees"},
    }.items()
    for name in names.split()
}
_SHARED = {
    "$": {"USD", "CAD", "AUD", "NZD", "HKD", "SGD", "MXN", "TWD", "CLP"},
    "¥": {"JPY", "CNY"},
    "kr": {"SEK", "NOK", "DKK", "ISK"},
    "Rs": {"INR", "PKR", "LKR", "NPR"},
}
"""Signs that several currencies use."""
_WORDS_TOO = {"ALL", "CUP", "MOP", "SOS", "TOP"}

_SIGN = r"(?i:(?:(?<!\p{L})(?:us|[acsr]|au|ca|nz|hk|mx|nt|sg))?\p{Sc})|[円元]"
_WORD = r"(?i:euros?|dollars?|rupees|sterling|yen|yuan|zł|kč)"
# Away from a number, only a code in capitals counts: "Ron" and "Fr." are other things too.
_MENTION = regex.compile(
    rf"{_SIGN}|(?<!\p{{L}})(?=[A-Z]{{3}}|{_WORD})(?:(?i:{CURRENCY})|{_WORD})(?!\p{{L}})"
)
_NAME = rf"(?P<name>{_SIGN}|(?<!\p{{L}})(?:(?i:{CURRENCY})|{_WORD}|[A-Z]{{3}})(?!\p{{L}}))"
_SPACE = r"[ \xa0\u202f]"
_SCALE = rf"(?:{_SPACE}?(?i:[km]|[mb]n|thousand|[mb]illion|mio\.?)\b|[.,][-–]+)"
_BEFORE = regex.compile(rf"(?r){_NAME}{_SPACE}*[(−–+-]?{_SPACE}?")
_AFTER = regex.compile(
    rf"{_SCALE}?[)-]?(?P<gap>{_SPACE}?){_NAME}(?:(?P<joined>\d)|(?P<more>{_SPACE}[(-]?\d))?"
)
_FIGURES = regex.compile(r"\d(?:[\d.,'’ \xa0\u202f]*\d)?")
_AMOUNT_BEFORE = regex.compile(rf"(?<=\d{_SPACE}?)")
_AMOUNT_AFTER = regex.compile(rf"{_SPACE}?[(-]?(?!000)\d")
_STATED = regex.compile(
    r"(?ir)\b(?:currency|währung|devise|moneda|valuta|(?:amounts|prices|figures)\b.{0,30}\bin)\W*"
)
_CELL = regex.compile(r"[^\s|]+(?: [^\s|]+)*")
_MOST_NAMES = 50
"""Of currencies, that are looked at in a line or at the top of a table."""


class Currencies:
    """Each is an ISO 4217 code, or a sign such as `$` where the text does not say whose."""

    def __init__(self, text: str) -> None:
        self._text = text

    def of(self, span: Span | None) -> str | None:
        """From beside the amount, its label, its column's header, its row, or the whole text."""
        found = span and (
            self.beside(span)
            or self._on_line(span, in_own_cell=False)
            or self._above(span)
            or self._on_line(span, in_own_cell=True)
        )
        return self._settled(found) if found else self._general

    def beside(self, span: Span) -> str | None:
        """In a row of amounts, a name between two of them belongs to the nearer."""
        figures = _FIGURES.search(self._text, *span)
        start, end = figures.span() if figures else span
        before = _BEFORE.match(self._text, max(start - 40, 0), start)
        after = _AFTER.match(self._text, end, end + 40)
        follows_one = before and before[0][-1].isspace() and self._follows_amount(before.start())
        first = before and not (follows_one and "  " in before[0]) and _code(before["name"])
        second = after and not (after["gap"] and after["joined"]) and _code(after["name"])
        if not (first and second):
            return first or second or None
        if first == second or second in _SHARED.get(first, ()):  # $5 USD
            return second
        if follows_one:
            return None if after and after["gap"] and after["more"] else second
        return first

    def _above(self, span: Span) -> str | None:
        text, start = self._text, self._text.rfind("\n", 0, span[0]) + 1
        before = text[start : span[0]]
        mark = "\t" if "\t" in before else "|" if "|" in before else None
        top = self._block_starts[bisect_right(self._block_starts, start) - 1]
        for mention in reversed(self._alone_in(top, start)):
            line_start = text.rfind("\n", 0, mention.start()) + 1
            if mark:
                if text.count(mark, line_start, mention.start()) == before.count(mark):
                    return _code(mention[0])
                continue
            left, right = (at - line_start for at in self._cell_of(mention))
            if left and left < span[1] - start and span[0] - start < right:
                return _code(mention[0])
        return None

    def _on_line(self, span: Span, in_own_cell: bool) -> str | None:
        """In its own cell in a column of currencies, and else in a label, as in "Total (EUR)"."""
        start, end = self._text.rfind("\n", 0, span[0]) + 1, self._text.find("\n", span[1])
        return self._only(
            _code(each[0])
            for each in self._alone_in(start, len(self._text) if end < 0 else end)
            if (self._cell_of(each) == each.span()) == in_own_cell
            and (in_own_cell or each.start() < span[0])
        )

    def _cell_of(self, mention: regex.Match[str]) -> Span:
        cells = _CELL.finditer(self._text, self._text.rfind("\n", 0, mention.start()) + 1)
        return next(cell.span() for cell in cells if cell.end() > mention.start())

    def _follows_amount(self, at: int) -> bool:
        return _AMOUNT_BEFORE.match(self._text, at) is not None

    def _alone_in(self, start: int, end: int) -> list[regex.Match[str]]:
        first, last = (bisect_left(self._alone, at, key=lambda m: m.start()) for at in (start, end))
        return self._alone[first : min(last, first + _MOST_NAMES)]

    @cached_property
    def _block_starts(self) -> list[int]:
        """A header is never beyond a blank line."""
        return [0, *(gap.end() for gap in regex.finditer(r"\n[ \t\r]*\n", self._text))]

    @cached_property
    def _mentions(self) -> list[regex.Match[str]]:
        return list(_MENTION.finditer(self._text))

    @cached_property
    def _alone(self) -> list[regex.Match[str]]:
        """Those that belong to no one amount."""
        return [
            each
            for each in self._mentions
            if not self._follows_amount(each.start())
            and not _AMOUNT_AFTER.match(self._text, each.end())
        ]

    @cached_property
    def _named(self) -> set[str | None]:
        return {_code(each[0]) for each in self._mentions}

    @cached_property
    def _general(self) -> str | None:
        """The text's only currency, or else the one that it says its amounts are in."""
        stated = (
            _code(each[0])
            for each in self._mentions
            if _STATED.match(self._text, max(each.start() - 60, 0), each.start())
        )
        return self._only(iter(self._named)) or self._only(stated)

    def _only(self, found: Iterator[str | None]) -> str | None:
        distinct = {self._settled(each) for each in found if each}
        return distinct.pop() if len(distinct) == 1 else None

    def _settled(self, name: str) -> str:
        """A shared sign stands for the one of its currencies that the text names by its code."""
        codes = _SHARED.get(name, set()) & self._written_codes
        return codes.pop() if len(codes) == 1 else name

    @cached_property
    def _written_codes(self) -> set[str]:
        """Not those of amounts such as US$5, whose prefix sets them apart from the plain sign."""
        return {each[0].upper() for each in self._alone}


@lru_cache(maxsize=16)
def currencies_in(text: str) -> Currencies:
    return Currencies(text)


def _code(name: str) -> str | None:
    """None for three capitals that are no currency, such as VAT."""
    from babel.numbers import is_currency  # It is slow to import.

    if known := _CODES.get(name.lower().rstrip(".")):
        return known
    if name.isalpha():
        return name.upper() if is_currency(name.upper()) and name not in _WORDS_TOO else None
    return name
