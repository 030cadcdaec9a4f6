"""Finds check boxes in a text, each with its question and its own words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from deg.layout.lines import Line, between, trim
from deg.layout.structure import Choice, Table
from deg.parsers.booleans import BOX
from deg.spans import Span

_GAP = re.compile(r"[:?]\s|\s{2,}|[\t|]")
_PADDING = " \t|:?,;/*-•\"'"
_MARKS = ("x", "X")


def find_choices(text: str, lines: Sequence[Line]) -> Iterator[Choice]:
    """Boxes among words. One that is all of a table's cell is left to its column."""
    heading = (0, 0)
    for line in lines:
        cells = {cell.span for cell in line.cells if cell.header}
        boxes = [box for box in BOX.finditer(text, *line.span) if box.span() not in cells]
        if boxes:
            yield from _offered(text, line, boxes, heading)
        elif line.cells:
            heading = trim(text, line.span, _PADDING + "#")


def _offered(text: str, line: Line, boxes: list[re.Match[str]], question: Span) -> Iterator[Choice]:
    """Boxes stand before their words, unless one ends the line."""
    edges = [line.span[0], *(at for box in boxes for at in box.span()), line.span[1]]
    parts = [_parts(text, span) for span in zip(edges[::2], edges[1::2], strict=True)]
    for box, (before, after) in zip(boxes, pairwise(parts), strict=True):
        if parts[-1]:
            asking, words = before[box is not boxes[0] :], after[:1]
        else:
            asking, words = before[:-1], before[-1:]
        question = asking[-1] if asking else question
        yield from (Choice(question, span, bool(box["tick"])) for span in words)


def _parts(text: str, span: Span) -> list[Span]:
    parts = (trim(text, part, _PADDING) for part in between(_GAP, text, *span))
    return [(start, end) for start, end in parts if start < end]


def choices_in(table: Table, text: str) -> Iterator[Choice]:
    """In a grid of boxes, each row asks a question and each column's header is an answer to it."""
    if not table.header_rows:
        return
    header = table.grid[table.header_rows - 1]
    boxed = [
        column
        for column, top in enumerate(header)
        if top and (cells := [cell.words(text) for row in table.body if (cell := row[column])])
        if all(BOX.fullmatch(words) or words in _MARKS for words in cells)
    ]
    for row in table.body if len(boxed) > 1 else ():
        labels = [cell for column, cell in enumerate(row[: boxed[0]]) if cell]
        question = max(labels, key=lambda cell: cell.span[1] - cell.span[0], default=None)
        for top, cell in ((header[column], row[column]) for column in boxed):
            if question and top:
                box = cell and BOX.fullmatch(cell.words(text))
                yield Choice(question.span, top.span, bool(box["tick"]) if box else bool(cell))
