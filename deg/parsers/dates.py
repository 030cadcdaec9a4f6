"""Mentions of dates, settled into ISO 8601 values or left unparsed with the reason."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

import regex

from deg.parsers.calendar_names import weekday_named
from deg.parsers.date_mentions import Mention, named_mentions, numeric_mentions
from deg.parsers.reading import DateOrder, Reading
from deg.parsers.source import LETTER, Source
from deg.spans import Span

CENTURY_PIVOT = 50
"""A two-digit year below this is 20xx, and from this up 19xx."""

_BIRTH = regex.compile(r"(?r)\b(?:born|birth|birthdate|dob|d\.o\.b|geb|geboren)\b[^\n0-9]{0,24}")
_BARE_YEAR = regex.compile(r"(?<![\w.,/#\-\p{Sc}])(?:19[5-9]|20[0-4])[0-9](?![\w%]|[.,:][0-9])")
_WEEKDAY = regex.compile(rf"(?r)(?P<word>{LETTER}{{3,12}})\.?,? {{1,2}}(?:the |den |le )?")


@dataclass(frozen=True)
class _Lender:
    """A place that states a year."""

    span: Span
    year: int
    month: int | None


def _full_year(written: str) -> int:
    year = int(written)
    return year if len(written) > 2 else year + (2000 if year < CENTURY_PIVOT else 1900)


def _days(mention: Mention, year: int, order: DateOrder | None) -> list[date]:
    """The real dates that the mention can be; one at most where the order is known."""
    pairs = [(mention.month, mention.day or 0)]
    if mention.swappable and mention.month != mention.day:
        pairs.insert(0 if order is DateOrder.DMY else 1, pairs[0][::-1])
    days = []
    for month, day in pairs:
        try:
            days.append(date(year, month, day))
        except ValueError:
            continue
    return days[:1] if order else days


def _lenders(source: Source, mentions: list[Mention], order: DateOrder | None) -> list[_Lender]:
    lenders, births = [], set[int]()
    for mention in mentions:
        if not mention.year or mention.fragment:
            continue
        if source.before(_BIRTH, mention.span[0]):
            births.update(range(*mention.span))
            continue
        year = _full_year(mention.year)
        days = _days(mention, year, order)
        month = days[0].month if len(days) == 1 else None if mention.day else mention.month
        lenders.append(_Lender(mention.span, year, month))
    years = (m for m in _BARE_YEAR.finditer(source.plain) if m.start() not in births)
    return lenders or [_Lender(match.span(), int(match[0]), None) for match in years]


def _nearest(lenders: list[_Lender], span: Span) -> _Lender | None:
    index = bisect_left(lenders, span, key=lambda lender: lender.span)
    return min(
        lenders[max(0, index - 1) : index + 1],
        key=lambda lender: max(lender.span[0] - span[1], span[0] - lender.span[1]),
        default=None,
    )


def _borrowed_year(
    source: Source, mention: Mention, lender: _Lender, order: DateOrder | None
) -> int:
    """The lender's year, or the one beside it where a weekday or the turn of the year says so."""
    word = source.before(_WEEKDAY, mention.span[0])
    weekday = weekday_named(word["word"]) if word else None
    days = _days(mention, lender.year, order)
    year = lender.year
    if len(days) == 1 and lender.month and abs(days[0].month - lender.month) >= 10:
        year += 1 if days[0].month < lender.month else -1
    for nearby in (year, lender.year, lender.year + 1, lender.year - 1):
        if [day.weekday() for day in _days(mention, nearby, order)] == [weekday]:
            return nearby
    return year


def _settle(
    source: Source, mention: Mention, lenders: list[_Lender], order: DateOrder | None
) -> Reading:
    written = source.string(mention.span)
    unparsed = Reading(mention.span, None, mention.rule, (), mention.support, (), mention.fragment)
    if mention.day is None:
        return replace(unparsed, notes=(f"“{written}” names no day.",))
    notes: list[str] = []
    if mention.year:
        year = _full_year(mention.year)
        if len(mention.year) == 2:
            notes.append(f"The year {mention.year} was read as {year}.")
    elif lender := _nearest(lenders, mention.span):
        year = _borrowed_year(source, mention, lender, order)
        notes.append(f"No year is given; {year} follows from “{source.string(lender.span)}”.")
        unparsed = replace(unparsed, support=(*mention.support, lender.span))
    else:
        return replace(unparsed, notes=(f"“{written}” names no year, nor does the document.",))
    days = _days(mention, year, order)
    if not days:
        return replace(unparsed, notes=(f"“{written}” is not a date in the calendar.",))
    if len(days) > 1:
        note = (
            f"“{written}” is {days[0]} month first and {days[1]} day first; "
            "set date_order to MDY or DMY."
        )
        return replace(unparsed, notes=(note, *notes), others=tuple(map(str, days)))
    if mention.swappable and order:
        asked = mention.day if order is DateOrder.DMY else mention.month
        if days[0].month != asked:
            notes.append(f"“{written}” is no date in {order} order, so it was read the other way.")
    return replace(unparsed, value=str(days[0]), notes=tuple(notes))


def scan_dates(source: Source, order: DateOrder | None) -> Iterator[Reading]:
    mentions = sorted([*named_mentions(source), *numeric_mentions(source)], key=lambda m: m.span)
    lenders = _lenders(source, mentions, order)
    for mention in mentions:
        reading = _settle(source, mention, lenders, order)
        # A weak mention that also fails to parse is a fraction, a score or a version.
        if reading.value or not mention.fragment or (reading.others and mention.year):
            yield reading
