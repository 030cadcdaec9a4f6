"""Tables as lines with a tab between cells, which the engine reads by column."""

import re
from collections.abc import Iterable, Iterator

Cell = list[str]
"""Its lines."""

WIDEST_SPAN = 64
"""Columns that one merged cell is believed to cover."""

_SPACE = re.compile(r"[\s\x00-\x1f]+")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # left by a terminal
_UNSEEN = dict.fromkeys(map(ord, "\u200b\u034f\u00ad\ufeff"))


def single_spaced(text: str) -> str:
    """On one line with single spaces, since two would part it into cells."""
    text = _SPACE.sub(" ", _COLOUR.sub("", text).translate(_UNSEEN)).strip()
    return text if text.strip(" \u200c\u200d") else ""  # mailers pad their previews with these


def joined(lines: Iterable[str]) -> str:
    """With no blank line at either end, nor two together."""
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
    return text + "\n" if text else ""


def table_lines(rows: list[list[Cell]]) -> list[str]:
    """Rows and columns that are wholly empty are left out."""
    used = sorted({at for row in rows for at, cell in enumerate(row) if any(cell)})
    places = {at: place for place, at in enumerate(used)}
    lines: list[str] = []
    for row in rows:
        cells = {places[at]: cell for at, cell in enumerate(row) if any(cell)}
        if cells:
            lines += _row_lines(cells)
    return ["", *lines, ""]


def _row_lines(cells: dict[int, Cell]) -> Iterator[str]:
    filled = {at: [line for line in cell if line] for at, cell in cells.items()}
    holds_table = any("\t" in line for cell in filled.values() for line in cell)
    if holds_table or all(len(cell) > 1 for cell in filled.values()):
        # A table used only to place blocks side by side, such as two addresses.
        for cell in cells.values():
            yield from ("", *cell, "")
    elif len(filled) > 2:  # a record stays on one line
        yield _tabbed({at: " ".join(cell) for at, cell in filled.items()})
    else:
        for depth in range(max(map(len, filled.values()))):
            yield _tabbed({at: cell[depth] for at, cell in filled.items() if depth < len(cell)})


def _tabbed(cells: dict[int, str]) -> str:
    return "\t".join(cells.get(at, "") for at in range(max(cells) + 1))
