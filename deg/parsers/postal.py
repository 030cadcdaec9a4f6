"""Postal addresses and people's names, each with the spans of its parts."""

import regex

from deg.spans import Span

Parts = dict[str, Span]

_WORD = r"[\p{Lu}\d][\p{L}\d.'’-]*"
_PLACE = r"\p{Lu}[\p{L}.'’-]*(?: \p{Lu}[\p{L}.'’-]*){0,3}"
_BREAK = r"(?:,[ \t]*|,?[ \t]*\r?\n[ \t]*)"
_UNIT = r"(?:(?i:apt|apartment|suite|ste|unit|floor|flat|room)\.? #?|# ?)[\w-]{1,6}"
_STREET = (
    rf"(?P<street>\d{{1,6}}[A-Za-z]?(?:-\d+)?(?: {_WORD}){{1,6}}?|(?i:p\.? ?o\.? box) \d+"
    rf"|{_PLACE} \d{{1,4}}[a-z]?)(?:(?:{_BREAK}| )(?P<unit>{_UNIT}))?"
)
_LOCALITIES = (
    rf"(?P<city>{_PLACE})(?:,? (?P<state>[A-Z]{{2,3}})|, (?P<state>{_PLACE})),? {{1,2}}"
    r"(?P<zip>\d{5}(?:-\d{4})?|\d{4}|[A-Z]\d[A-Z] ?\d[A-Z]\d)",
    rf"(?P<city>{_PLACE})(?:{_BREAK}| )(?P<zip>[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}})",
    rf"(?P<zip>\d{{4,5}}) (?P<city>{_PLACE})(?<!\.)",
)
_ADDRESS = regex.compile(rf"(?<![\w.,/-]){_STREET}{_BREAK}(?:{'|'.join(_LOCALITIES)})(?![\w-])")
_NAME = r"\p{Lu}[\p{L}'’-]+"
_MIDDLE = rf"(?: (?P<middle>\p{{Lu}}\.?|{_NAME}))?"
_LAST = rf"(?P<last>(?:(?:van|von|de|da|del|der|di|la|le|bin|al) )*{_NAME})"
_PERSON = regex.compile(
    rf"(?:(?:Mrs?|Ms|Miss|Dr|Prof)\.? )?(?P<first>{_NAME}){_MIDDLE} {_LAST}"
    rf"|{_LAST}, (?P<first>{_NAME}){_MIDDLE}"
)


def address_at(text: str, span: Span) -> Parts | None:
    """The street, unit, city, state and zip of the address that the span is a part of."""
    nearby = _ADDRESS.finditer(text, max(span[0] - 200, 0), span[1] + 200)
    found = next((m for m in nearby if m.start() < span[1] and span[0] < m.end()), None)
    return None if found is None else _parts(found)


def addresses_in(text: str) -> list[Span]:
    return [found.span() for found in _ADDRESS.finditer(text)]


def person_at(text: str, span: Span) -> Parts | None:
    """The first, middle and last name, if the span is a whole name."""
    found = _PERSON.fullmatch(text, *span)
    return None if found is None else _parts(found)


def _parts(found: regex.Match[str]) -> Parts:
    return {name: found.span(name) for name, text in found.groupdict().items() if text}
