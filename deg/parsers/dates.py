"""Mentions of dates, settled into ISO 8601 values or left unparsed with the reason."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from deg.parsers.date_mentions import Mention
from deg.parsers.date_order import DocumentOrder, order_of
from deg.parsers.hints import Chooser, Hint
from deg.parsers.parsed_value import DateOrder, ParsedValue
from deg.parsers.years import Years

_MONTH_AND_SHORT_YEAR = regex.compile(r"(?<![\w/.,\-])(?:0?[1-9]|1[0-2]) ?/ ?[2-5][0-9](?![\w/])")


def _settle(chooser: Chooser, mention: Mention, years: Years, order: DocumentOrder) -> ParsedValue:
    written = f"“{chooser.source.string(mention.span)}”"
    bare = ParsedValue(mention.span, None, mention.rule, (), mention.support, (), mention.fragment)
    if mention.day is None:
        return replace(bare, notes=(f"{written} names no day.",))
    if (year := years.of(mention)) is None:
        return replace(bare, notes=(f"{written} names no year, and no other date gives it.",))
    bare = replace(bare, support=(*mention.support, *year.support))
    both, days = (mention.days(year.values[0], each) for each in (None, order.order))
    if not days:
        return replace(bare, notes=(f"{written} is not a date in the calendar.",))
    if len(days) > 1:
        return bare.guess(
            f"{written} is {days[0]} month first and {days[1]} day first; "
            "set date_order to MDY or DMY.",
            *map(str, days),
        )
    reading = replace(bare, value=str(days[0]))
    if order.note and len(both) > 1:
        noted = replace(reading, notes=(order.note,))
        reading = reading.guess(order.note, *map(str, both)) if order.is_guess else noted
    others = [str(day) for each in year.values[1:] for day in mention.days(each, order.order)]
    if year.note and others:
        return reading.guess(year.note, *others)
    return replace(reading, notes=(*reading.notes, *filter(None, [year.note])))


def _expiries(chooser: Chooser) -> Iterator[ParsedValue]:
    """12/28 on a card or a packet is a month and a year."""
    for match in _MONTH_AND_SHORT_YEAR.finditer(chooser.source.plain):
        if chooser.meant(match.span(), {Hint.EXPIRY: True}, title=False):
            note = f"“{match[0]}” is a month and a year, and names no day."
            yield ParsedValue(match.span(), None, "month and year", (note,))


def scan_dates(
    chooser: Chooser, mentions: Sequence[Mention], asked: DateOrder | None
) -> Iterator[ParsedValue]:
    order = order_of(chooser.source, mentions, asked)
    years = Years(chooser, mentions, order.order)
    expiries = {reading.span: reading for reading in _expiries(chooser)}
    for mention in mentions:
        reading = _settle(chooser, mention, years, order)
        if expiry := expiries.pop(mention.span, None):
            yield expiry.guess(expiry.notes[0], reading.value) if reading.value else expiry
        # A weak mention that also fails to parse is a fraction, a score or a version.
        elif reading.value or not mention.fragment or (reading.others and mention.year):
            yield reading
    yield from expiries.values()
