"""Ranges such as "3:30 - 5 pm" or "from 10 to 12", and which end of one a field asks for."""

import re

from deg.engine.core.candidate_set import Features
from deg.layout.text_layout import TextLayout
from deg.layout.words import stems
from deg.model.query import Query
from deg.spans import Span

_UNIT = r"(?: ?[^\W\d][\w.]{0,8})?"
_JOINT = r"(?: ?(?:-{1,2}|[–—~]) ?| (?:to|until|till|through|bis) )"
_FOLLOWED = re.compile(rf"{_UNIT}{_JOINT}\W?\d", re.IGNORECASE)
_PRECEDED = re.compile(rf"\d{_UNIT}{_JOINT}\W?$", re.IGNORECASE)
_WHOLE = re.compile(
    rf"(?<![\w-])(?P<low>\d[\d:.,]*{_UNIT}){_JOINT}(?P<high>\d(?:[\d:.,]*\d)?{_UNIT})",
    re.IGNORECASE,
)
_LOW = stems("start begin first open low lower lowest minimum earliest departure") | {"from"}
_HIGH = stems("end finish last close high upper highest maximum latest arrival until")


def _wanted_end(query: Query) -> int:
    """-1 for the low end, 1 for the high end, else 0."""
    name = stems(query.name) | set(query.name.split())
    return bool(name & _HIGH or name == {"to"}) - bool(name & _LOW)


def range_ends(layout: TextLayout, query: Query, region: Span) -> list[Span]:
    """The end that the field asks for, of each range in the region."""
    wanted = _wanted_end(query)
    matches = _WHOLE.finditer(layout.text, *region) if wanted else ()
    return [match.span("high" if wanted > 0 else "low") for match in matches]


def range_features(layout: TextLayout, query: Query, span: Span) -> Features:
    wanted = _wanted_end(query)
    if not any(map(str.isdigit, layout[span])):
        return {}
    is_high = _PRECEDED.search(layout.text[max(span[0] - 20, 0) : span[0]]) is not None
    end = is_high - (_FOLLOWED.match(layout.text, span[1]) is not None)
    return {
        "ends a range": abs(end),
        "the range's wanted end": wanted * end,
        "a whole range, not one end": bool(wanted and _WHOLE.search(layout[span])),
    }
