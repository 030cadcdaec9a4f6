"""The year of a date that gives only two digits of it, or none."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import regex

from deg.parsers.date_mentions import Mention, weekday_of
from deg.parsers.hints import Chooser, Hint, says, words_before
from deg.parsers.parsed_value import DateOrder
from deg.spans import Span

_BARE_YEAR = regex.compile(r"(?<![\w.,/#\-\p{Sc}])(?:19[5-9]|20[0-4])[0-9](?![\w%]|[.,:][0-9])")
_RANGE = regex.compile(r",? ?(?:[-—~]|to|and|until|till|through|thru|bis|au|al) ?(?:[a-z]+day,? )?")
_LONG_AGO = regex.compile(
    r"\b(?:established|estd?|founded|since|incorporated|built|copyright|died|married|hired|joined"
    r"|graduated|registered|act|gegründet|seit|depuis|matur[a-z]+|expir[a-z]+|warranty)\b|©"
)
_AGE = regex.compile(r"\baged?:? {1,8}([0-9]{1,3})\b|\b([0-9]{1,3})[ -]years?[ -]old\b")
_MOST_AHEAD, _MOST_BEHIND, _OLDEST = 50, 90, 105  # years
_NEW_YEAR = 62  # days within which a date is surely on the nearer side of it


@dataclass(frozen=True)
class Year:
    values: tuple[int, ...]
    """More than one for a guess, the likeliest first."""
    note: str | None = None
    support: tuple[Span, ...] = ()


@dataclass(frozen=True)
class _Lender:
    """A place that states a year."""

    span: Span
    year: int
    day: date | None
    is_unrelated: bool
    """It is a birth, a founding or the like, which does not date the document."""


def full_year(written: str, around: int | None = None) -> int:
    """Two digits give the nearest year to `around`, or to today, leaning towards the past."""
    latest = (around or date.today().year) + 29
    return int(written) if len(written) > 2 else latest - (latest - int(written)) % 100


class Years:
    def __init__(self, chooser: Chooser, mentions: Sequence[Mention], order: DateOrder | None):
        self._chooser, self._source, self._order = chooser, chooser.source, order
        dated = [m for m in mentions if m.year and not m.fragment]
        stated = [self._lender(m) for m in dated if len(m.year or "") > 2]
        years = [each.year for each in stated if not each.is_unrelated]
        self._now = max(years, default=date.today().year)
        """When the document was written, as near as can be told."""
        self._lenders = sorted(
            [*stated, *(self._lender(m) for m in dated if len(m.year or "") == 2)],
            key=lambda lender: lender.span,
        )
        self._related = [each for each in self._lenders if not each.is_unrelated]
        if not self._related:
            taken = {at for each in self._lenders for at in range(*each.span)}
            self._related = [
                _Lender(match.span(), int(match[0]), None, False)
                for match in _BARE_YEAR.finditer(self._source.plain)
                if match.start() not in taken and not self._is_unrelated(match.start())
            ]

    def of(self, mention: Mention) -> Year | None:
        if mention.year is None:
            return self._borrowed(mention)
        if len(mention.year) > 2:
            return Year((int(mention.year),))
        years = self._centuries(mention, mention.year)
        if len(years) > 1:
            return Year(years, f"The year {mention.year} may be {years[0]} or {years[1]}.")
        return Year(years, f"The year {mention.year} was read as {years[0]}.")

    def _is_unrelated(self, at: int) -> bool:
        label = words_before(self._source, at)
        return says(Hint.BIRTH, label) or _LONG_AGO.search(label) is not None

    def _lender(self, mention: Mention) -> _Lender:
        written = mention.year or ""
        year = int(written) if len(written) > 2 else self._centuries(mention, written)[0]
        days = mention.days(year, self._order)
        day = days[0] if len(days) == 1 else None
        return _Lender(mention.span, year, day, self._is_unrelated(mention.span[0]))

    def _centuries(self, mention: Mention, written: str) -> tuple[int, ...]:
        now = self._now
        past = now - (now - int(written)) % 100
        senses = {Hint.BIRTH: "birth", Hint.PAST: "past", Hint.FUTURE: "future"}
        sense = self._chooser.meant(mention.span, senses, title=False)
        if sense == "birth":
            if past + 100 <= date.today().year:
                past += 100  # the document's other dates are older than the person
            years = (past,) if now - past + 100 > _OLDEST else (past, past - 100)
            ages = [int(a or b) for a, b in _AGE.findall(self._source.plain)] if years[1:] else []
            return tuple(y for y in years if any(abs(now - y - a) <= 2 for a in ages)) or years
        if now - past > _MOST_BEHIND and (sense != "past" or past + 100 <= now + 5):
            return (past + 100,)
        if past + 100 - now > _MOST_AHEAD or sense == "past":
            return (past,)
        if sense == "future":
            return (past + 100,)
        likelier = full_year(written, now)
        return likelier, 2 * past + 100 - likelier

    def _borrowed(self, mention: Mention) -> Year | None:
        for lender in self._beside(self._lenders, mention.span):
            if year := self._of_range(mention, lender):
                return self._from(lender, (year,))
        near = self._beside(self._related, mention.span)
        if not near:
            return None
        lender, weekday = near[0], weekday_of(self._source, mention)
        days = {
            year: found[0]
            for year in (lender.year, lender.year + 1, lender.year - 1)
            if len(found := mention.days(year, self._order)) == 1
        }
        for year, day in days.items():
            if day.weekday() == weekday:
                return self._from(lender, (year,))
        years = self._nearest(days, lender)
        if len(near) > 1 and abs(near[1].year - lender.year) > 1:
            years += (near[1].year,)
        return self._from(lender, years)

    def _nearest(self, days: dict[int, date], lender: _Lender) -> tuple[int, ...]:
        """The lender's own year, unless the date lies closer to it across a New Year."""
        anchor = lender.day
        if anchor is None or lender.year not in days:
            return (lender.year,)
        at = bisect_left(self._related, lender.span, key=lambda each: each.span)
        around = (each.day for each in self._related[max(at - 1, 0) : at + 2])
        period = [day for day in around if day and abs((day - anchor).days) <= 366]
        inside = [year for year, day in days.items() if min(period) <= day <= max(period)]
        if len(inside) == 1:
            return (inside[0],)
        nearest = min(days, key=lambda year: abs(days[year] - anchor))
        if nearest == lender.year or abs((days[nearest] - anchor).days) <= _NEW_YEAR:
            return (nearest,)
        return (nearest, lender.year) if nearest > lender.year else (lender.year, nearest)

    def _of_range(self, mention: Mention, other: _Lender) -> int | None:
        """A range runs forwards, so its ends may lie on two sides of a New Year."""
        first, last = sorted((mention.span, other.span))
        days = mention.days(other.year, self._order)
        if not (days and other.day and _RANGE.fullmatch(self._source.plain, first[1], last[0])):
            return None
        if first == mention.span:
            return other.year - (days[0] > other.day)
        return other.year + (days[0] < other.day)

    def _from(self, lender: _Lender, years: tuple[int, ...]) -> Year:
        words = self._source.string(lender.span)
        note = f"No year is given; {years[0]} follows from “{words}”"
        return Year(
            years, note + (", but it may be another." if years[1:] else "."), (lender.span,)
        )

    @staticmethod
    def _beside(lenders: list[_Lender], span: Span) -> list[_Lender]:
        """The last before the span and the first after it, the nearer one first."""
        index = bisect_left(lenders, span, key=lambda lender: lender.span)
        return sorted(
            lenders[max(0, index - 1) : index + 1],
            key=lambda lender: max(lender.span[0] - span[1], span[0] - lender.span[1]),
        )
