"""Tables pasted as CSV, whose commas part fields even where they stand between digits."""

import re
from collections.abc import Iterator

_LINE = re.compile(r"[^\r\n]+")
_QUOTED = re.compile(r'"[^"]*"')
_NAME = re.compile(r"(?=.*[^\W\d])[^\s\d{][^\t|}]{0,40}")
_AMOUNT_AFTER_WORDS = re.compile(r" [^\w\s,]?\d{1,3},\d")


def unquoted(line: str) -> str:
    """A line of the same length, with letters in place of what is in quotes."""
    return _QUOTED.sub(lambda match: "x" * len(match[0]), line)


def separators(text: str, mark: str) -> Iterator[int]:
    """The offsets of the mark in each line of names, and in the lines like it below."""
    found = [*_LINE.finditer(text)]
    lines, first = [unquoted(match[0]) for match in found], 0
    while first < len(lines):
        count, stop = lines[first].count(mark), first + 1
        if count and _are_names(lines[first].split(mark)):
            while stop < len(lines) and lines[stop].count(mark) == count:
                stop += 1
        if _are_rows(lines[first + 1 : stop], mark, count):
            for match, line in zip(found[first:stop], lines[first:stop], strict=True):
                yield from (match.start() + at for at, char in enumerate(line) if char == mark)
        first = stop


def _are_names(fields: list[str]) -> bool:
    """A column of row numbers may have none."""
    return all(map(_NAME.fullmatch, fields if fields[0] else fields[1:]))


def _are_rows(lines: list[str], mark: str, count: int) -> bool:
    """One comma a line is also what a list of prices has."""
    if all(f"{mark} " in line for line in lines):
        return False
    is_prices = mark == "," and any(map(_AMOUNT_AFTER_WORDS.search, lines))
    return count > 1 or (len(lines) > 1 and not is_prices)
