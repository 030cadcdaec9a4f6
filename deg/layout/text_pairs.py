"""Finds labels with their values in a text, as in `Name: Ada`, JSON, XML or `key=value`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from deg.layout.lines import Line, after_bullet, trim
from deg.layout.structure import Pair

_LABEL = re.compile(
    r"""(?:^|(?<=[,;|{\t])|(?<=\ \ ))\ ?"?(?P<words>[^\W\d](?:[\w.#/()'-]|\ (?!\ )){0,32}?)"?
        (?:\ ?:(?=[\s"]|$)|(?<="):|\ =)
    | (?<![^\s,;])(?P<key>[^\W\d][\w.-]{0,32})=
    | <(?P<tag>[^\W\d][\w.-]{0,32})>(?=[^<]+</)""",
    re.VERBOSE,
)
_PADDING = ' \t",;|{}[]'


def find_pairs(text: str, line: Line) -> Iterator[Pair]:
    """A line of two cells with no label is read as one too."""
    if not line.cells:
        return
    start, end = after_bullet(text, line.cells[0]), line.span[1]
    found = [*_LABEL.finditer(text[start:end])]
    if not found and len(line.cells) == 2:
        yield Pair((start, line.cells[0].span[1]), line.cells[1].span, is_certain=False)
    for match, following in pairwise([*found, None]):
        assert match
        stop = start + following.start() if following else end
        if match["tag"]:
            stop = text.index("</", start + match.end())
        first, last = match.span(match.lastindex or 0)
        value = trim(text, (start + match.end(), stop), _PADDING)
        yield Pair((start + first, start + last), value, is_certain=False)
