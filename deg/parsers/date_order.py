"""The one order in which a document's numeric dates are read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from deg.parsers.date_mentions import Mention, weekday_of
from deg.parsers.language import DAY_FIRST
from deg.parsers.parsed_value import DateOrder
from deg.parsers.source import Source
from deg.parsers.years import full_year

_D, _M, _Y = "(?:dd?|tt|jj|gg|day)", "(?:mm?|month)", "(?:yy|yyyy|jj|jjjj|aa|aaaa|year)"
_STATED = {
    DateOrder.DMY: regex.compile(rf"\b{_D}( ?[-/.] ?){_M}\1{_Y}\b|\bday[ -]first\b|\bdmy\b"),
    DateOrder.MDY: regex.compile(rf"\b{_M}( ?[-/.] ?){_D}\1{_Y}\b|\bmonth[ -]first\b|\bmdy\b"),
}


@dataclass(frozen=True)
class DocumentOrder:
    order: DateOrder | None
    note: str | None = None
    """What settles it, unless that is the option."""
    is_guess: bool = False


def _shape(source: Source, mention: Mention) -> tuple[str, int]:
    return regex.sub("[0-9]", "", source.string(mention.span)), len(mention.year or "")


def _shown(source: Source, mentions: Sequence[Mention]) -> Iterator[tuple[DateOrder, str]]:
    """Each order that some date must be in, with that date's text."""
    named = {
        day
        for mention in mentions
        if not mention.swappable and mention.year and not mention.fragment
        for day in mention.days(full_year(mention.year))
    }
    numeric = [m for m in mentions if m.swappable and m.year and not m.fragment]
    shapes = Counter(_shape(source, mention) for mention in numeric)
    for mention in numeric:
        # 20-11-45 may be a sort code, unless the document writes other dates that way.
        is_lone = len(numeric) > 1 and shapes[_shape(source, mention)] == 1
        if mention.year is None or (len(mention.year) == 2 and is_lone):
            continue
        year, weekday = full_year(mention.year), weekday_of(source, mention)
        days = {order: day for order in DateOrder if (day := mention.on(year, order))}
        for fitting in (
            [*days],
            [order for order, day in days.items() if day.weekday() == weekday],
            [order for order, day in days.items() if day in named],
        ):
            if len(fitting) == 1:
                yield fitting[0], source.string(mention.span)
                break


def order_of(source: Source, mentions: Sequence[Mention], asked: DateOrder | None) -> DocumentOrder:
    if not any(mention.swappable for mention in mentions):
        return DocumentOrder(asked)
    stated = ((order, pattern.search(source.plain)) for order, pattern in _STATED.items())
    shown = dict(_shown(source, mentions))
    shown |= {order: source.string(match.span()) for order, match in stated if match}
    if len(shown) > 1:
        return DocumentOrder(asked, "The document has dates in both orders.", is_guess=True)
    for order, words in shown.items():
        if asked not in (None, order):
            note = f"date_order is {asked}, but “{words}” shows that this document is {order}."
            return DocumentOrder(order, note, is_guess=True)
        return DocumentOrder(
            order, None if asked else f"It was read as {order}, going by “{words}”."
        )
    if asked is None and source.language in DAY_FIRST:
        return DocumentOrder(
            DateOrder.DMY, "It was read day first, going by the document's language."
        )
    return DocumentOrder(asked)
