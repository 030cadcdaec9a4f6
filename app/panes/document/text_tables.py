"""Telling the tables in a plain text from its prose."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, zip_longest

_LONGEST_ROW = 600
# Two spaces after a full stop do not make a column.
_GAP = re.compile(r"(?<=\S)(?:(?<![.!?:]) {2,}| {3,}| *\t[ \t]*| ?[|│] ?)(?=\S)")
_RULE = re.compile(r"\s*[-=_*+|:─━═┌┐└┘├┤┬┴┼ ]{12,}")


def is_row(line: str) -> bool:
    """Whether wrapping the line would break up a table."""
    if len(line) > _LONGEST_ROW:
        return False
    gaps = len(_GAP.findall(line))
    return gaps > 1 or (gaps == 1 and len(line) <= 100) or bool(_RULE.fullmatch(line))


def is_aligned_by_spaces(lines: Sequence[str]) -> bool:
    """Whether the text needs a fixed-width font to look as it was meant to."""
    spaced = (line for line in lines[:2000] if "  " in line or "|" in line or "│" in line)
    return sum(1 for line in spaced if is_row(line) and re.search(r"\S {2,}\S|[|│]", line)) > 1


def tabbed_run(lines: Sequence[str], number: int) -> range:
    """The neighbouring lines that have tabs, which share their tab stops."""
    first, last = number, number + 1
    while first > 0 and "\t" in lines[first - 1]:
        first -= 1
    while last < len(lines) and "\t" in lines[last]:
        last += 1
    return range(first, last)


def tab_stops(lines: Sequence[str], measure: Callable[[str], float], gap: float) -> list[float]:
    """Stops that put every column past the widest cell of the one before it."""
    columns = zip_longest(*(line.split("\t")[:-1] for line in lines), fillvalue="")
    # The widest cell is among the longest, which spares measuring every cell of a long table.
    longest = (sorted(set(cells), key=_byte_length)[-24:] for cells in columns)
    return list(accumulate(max(map(measure, cells)) + gap for cells in longest))


def _byte_length(cell: str) -> int:
    return len(cell.encode())
