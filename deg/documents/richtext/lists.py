"""The numbers that a DOC or ODT file puts before the items of a list."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from deg.documents.office.numbering import list_number

BULLET = "-"


class ListLevel(NamedTuple):
    template: str = BULLET
    """With the character of code N where the number of level N goes, from 0 to 8."""
    form: str = "decimal"
    """As DOCX names it."""
    start: int = 1


class ListCounter:
    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def marker(self, levels: Mapping[int, ListLevel], depth: int, start: int | None = None) -> str:
        """Of the next item. `start` is its number, where the file gives one."""
        own = levels.get(depth, ListLevel())
        counts = self._counts = {at: n for at, n in self._counts.items() if at <= depth}
        counts[depth] = counts.get(depth, own.start - 1) + 1 if start is None else start

        def number(place: re.Match[str]) -> str:
            level = levels.get(at := ord(place[0]), own)
            return list_number(min(counts.get(at, level.start), 99_999), level.form)

        return re.sub("[\0-\x08]", number, own.template[:100]).strip()
