"""Headings such as "in thousands" or £'000, and the figures that each one governs."""

from bisect import bisect_right
from dataclasses import dataclass

import regex

from deg.parsers.numerals import CURRENCY
from deg.parsers.source import LETTER, Source
from deg.spans import Span

_POWERS = {
    word: power
    for power, words in {
        3: "thousand thousands tausend tsd milliers miles migliaia duizenden k t 000 000s 千",
        5: "lakh lakhs lacs",
        6: "million millions millionen mio mln mn mm m millones milioni miljoenen 百万",
        7: "crore crores",
        9: "billion billions bn milliarden mrd milliards",
    }.items()
    for word in words.split()
}
_LONG = "|".join(word for word in _POWERS if len(word) > 2 and word.isalpha())
_MONEY = rf"(?:{CURRENCY}|(?:u\.?s\.? )?(?:dollars?|euros?|pounds?|francs?|rupees))"
_HEADING = regex.compile(
    rf"""(?<![\w.,]|[0-9]\ )(?:
      (?:in|en)\ (?:{_MONEY}\ ?)?(?P<word>{_LONG})\b\.?
        (?=\ (?:of\ |de\ |di\ |d')?(?:[a-z]+\ )?{_MONEY}|\ (?:except|unless)
          |\ *(?:[),;:.|\t\r\n]|\ \ |$))
    | (?:{_MONEY}\ ?(?:in\ )?'?|\('?|')(?P<word>000)(?:'?s)?(?![0-9]|[.,][0-9])
    | {_MONEY}\ ?(?P<word>{_LONG}|[mk]|m[mn]|bn)\b(?!\.?\ ?[0-9]{{1,3}}[.,][0-9]+\ \w|-)
    | (?P<word>[tkm]|mio|mrd|tsd)\.?\ ?(?:€|eur\b|usd\b|sek\b|nok\b|dkk\b|chf\b)(?!\ ?[0-9]+[.,])
    | \((?P<word>thousands|millions|billions)(?=\)|\ of\ )
    ) | (?<![0-9])(?P<word>千|百万)[円元]""",
    regex.X,
)
_FIGURE = regex.compile(r"(?<![\w.,'])(?!(?:19|20)[0-9]{2}\b|000)[0-9]")
_DATED = regex.compile(r"\b(?:19|20)[0-9]{2}\b|\bfy ?[0-9]|\bended\b")
_UNSCALED = regex.compile(
    r"per (?:[a-z]+ )?(?:share|unit|employee)|\b(?:eps|je aktie|employees|headcount|staff|margin"
    r"|ratio|number of|page|notes? [0-9]|tel|phone|pence|cents)\b|%\)"
)
_HAS_UNIT = regex.compile(r" ?(?:%|x\b|percent|years?\b|months?\b|days?\b|bps\b)")
_EVERYTHING = regex.compile(r"\b(?:all|amounts|figures|values|alle)\b")
_CELL_GAP = regex.compile(r" *[\t|] *| {2,}")
_WORDS = regex.compile(rf"{LETTER}{{2,}}")
_LINE_REACH = 400
_SURE_REACH = 6_000  # characters, about two pages


@dataclass(frozen=True)
class Scale:
    span: Span
    factor: int
    is_sure: bool = True
    """False where the figure may be outside the table that the heading is for."""


class Scales:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._headings = [
            Scale(match.span(), 10 ** _POWERS[match["word"]])
            for match in _HEADING.finditer(source.plain)
        ]
        self._starts = [heading.span[0] for heading in self._headings]
        self._shared = [each for each in self._headings if not self._labels_a_row(each)]

    def of(self, span: Span) -> Scale | None:
        """The heading in the figure's own label, else over its column, else over its table."""
        plain = self._source.plain
        if not self._headings or self._source.after(_HAS_UNIT, span[1]):
            return None
        start, end = self._line(span[0])
        last = bisect_right(self._starts, span[0]) - 1
        if last >= 0 and self._starts[last] >= start:
            return None if self._headings[last].span[1] > span[0] else self._headings[last]
        if not _FIGURE.search(plain, *span) or _UNSCALED.search(plain, start, end):
            return None
        at = bisect_right(self._shared, span, key=lambda heading: heading.span)
        heading = self._over(at - 1, span) if at else self._footnote()
        if heading is None:
            return None
        cell = (
            _CELL_GAP.split(plain[start : span[0]])[-1] + _CELL_GAP.split(plain[span[1] : end])[0]
        )
        is_sure = len(_WORDS.findall(cell)) < 6 and abs(span[0] - heading.span[0]) < _SURE_REACH
        return Scale(heading.span, heading.factor, heading.is_sure and is_sure)

    def _line(self, at: int) -> Span:
        plain, first = self._source.plain, max(at - _LINE_REACH, 0)
        end = plain.find("\n", at, at + _LINE_REACH)
        return plain.rfind("\n", first, at) + 1 or first, at + _LINE_REACH if end < 0 else end

    def _labels_a_row(self, heading: Scale) -> bool:
        plain, end = self._source.plain, self._line(heading.span[0])[1]
        rest = plain[heading.span[1] : end]
        return bool(_FIGURE.search(rest)) and not _DATED.search(rest)

    def _footnote(self) -> Scale | None:
        first = self._shared[0] if self._shared else None
        line = first and self._source.plain[slice(*self._line(first.span[0]))]
        return first if line and _EVERYTHING.search(line) else None

    def _place(self, at: int) -> tuple[int, int]:
        """How many cells of its line come before the offset's, and how many after."""
        plain, (start, end) = self._source.plain, self._line(at)
        before, after = plain[start:at].lstrip(" |"), plain[at:end].rstrip(" |\r")
        return len(_CELL_GAP.findall(before)), len(_CELL_GAP.findall(after))

    def _over(self, last: int, span: Span) -> Scale | None:
        """Of the headings on one line, which may each belong to a column."""
        start, end = self._line(self._shared[last].span[0])
        row = [each for each in self._shared[max(last - 30, 0) : last + 1] if each.span[0] >= start]
        before, after = self._place(span[0])
        places = {self._place(each.span[0]): each for each in row}
        for (left, right), heading in places.items():
            if right == after and (left or right):
                return heading
        left, right = next(iter(places))
        line = self._source.plain[start:end]
        is_corner = not left and (
            not right or _DATED.search(line) or line.strip(" |(")[:3] == "in "
        )
        if len(row) == 1 and (is_corner or not line[: row[0].span[0] - start].strip(" \t|(")):
            return row[0]
        return None if left + right == before + after else Scale(row[0].span, row[0].factor, False)
