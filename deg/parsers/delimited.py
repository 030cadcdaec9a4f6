"""Tables pasted as CSV, whose commas part fields even where they stand between digits."""

import re
from collections.abc import Iterator

_LINE = re.compile(r"[^\r\n]+")
_QUOTED = re.compile(r'"[^"]*"')
_NAME = r"(?=[^,]{0,40}[^\W\d])[^\s,{][^,\t|}]{0,40}"
_HEADER = re.compile(rf"(?:{_NAME})?(?:,(?!\d){_NAME})+")
_AMOUNT_AFTER_WORDS = re.compile(r" [^\w\s,]?\d{1,3},\d")


def field_commas(text: str) -> Iterator[int]:
    """The offsets of the commas in each line of names, and in the lines like it below."""
    lines = [_QUOTED.sub(lambda m: "x" * len(m[0]), line) for line in _LINE.findall(text)]
    starts = [match.start() for match in _LINE.finditer(text)]
    first = 0
    while first < len(lines):
        count, stop = lines[first].count(","), first + 1
        if count and _HEADER.fullmatch(lines[first]):
            while stop < len(lines) and lines[stop].count(",") == count:
                stop += 1
        if _are_rows(lines[first + 1 : stop], count):
            for start, line in zip(starts[first:stop], lines[first:stop], strict=True):
                yield from (start + comma.start() for comma in re.finditer(",", line))
        first = stop


def _are_rows(lines: list[str], commas: int) -> bool:
    """One comma a line is also what a list of prices has."""
    if commas == 1:
        return len(lines) > 1 and not any(map(_AMOUNT_AFTER_WORDS.search, lines))
    return bool(lines) and any(", " not in line for line in lines)
