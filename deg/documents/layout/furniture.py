"""Finds the headers, footers and numbers of pages."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from deg.spans import Span

_MARGIN = 0.13
"""Of the page's height."""
NAMED_PAGE = r"\b(?:page|p\.|pag\.?|seite|p[aá]gina|blatt|sida|side|strona):? ?(\d+)"
_PAGE_NUMBER = re.compile(
    rf"{NAMED_PAGE}"
    r"(?: ?(?:/|[^\W\d]{1,3}) ?\d+)?"
    r"|(\d+) ?(?:/|of) ?\d+|[-–—] ?(\d+) ?[-–—]|(\d+)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\d.,/-])\d{1,4}(?![\d.,-])")
_MOST_FRONT_PAGES = 30


class TextLine(NamedTuple):
    """A line that is not part of a table."""

    span: Span
    text: str
    """With single spaces."""
    page: int
    height: float
    """From 0 at the top of the page to 1 at its bottom."""


def furniture(lines: Sequence[TextLine]) -> list[TextLine]:
    """Lines in a margin that are the page's number, or recur at that height on another page."""
    found: set[TextLine] = set()
    alike: dict[tuple[str, int], list[TextLine]] = defaultdict(list)
    for line in (line for line in lines if not _MARGIN < line.height < 1 - _MARGIN):
        number = _PAGE_NUMBER.fullmatch(line.text)
        if number and (not line.text[0].isdigit() or str(line.page) in number.groups()):
            found.add(line)
        for key in recurrence_keys(line):
            alike[key].append(line)
    for group in alike.values():
        group.sort(key=lambda line: line.height)
        for a, b in pairwise(group):
            if a.page != b.page and b.height - a.height < 0.01:
                found.update((a, b))
    return sorted(found)


def recurrence_keys(line: TextLine) -> Iterator[tuple[str, int]]:
    """Its text, and that without each number that may count along with the pages."""
    yield line.text, 0
    for number in _NUMBER.finditer(line.text):
        if abs(offset := int(number[0]) - line.page) <= _MOST_FRONT_PAGES:
            yield f"{line.text[: number.start()]}\0{line.text[number.end() :]}", offset
