"""The text as the models see it, with the way back to the original.

Gaps shrink to one mark, each table cell is preceded by its header so that a row makes sense far
from the top of its table, JSON loses its quotes, foreign labels are followed by their English, and
SHOUTED words, which tokenize badly, are recased.
"""

import re
from dataclasses import dataclass

from deg.layout.glossary import glosses
from deg.layout.lines import Cut
from deg.layout.text_layout import TextLayout

INSERTED = -1

_UNREADABLE = re.compile("[\ud800-\udfff]")
_BLANK = re.compile(r"[\s\x00-\x1f\ufeff]")
_SHOUTED = re.compile(r"(?<![\w@/-])[A-Z]{4,}(?![\w@/])")
_RUN = re.compile(r"([^\w]|_)\1{3,}")
_JSON_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|[,:{}\[\]]|[^\s",:{}\[\]]+')
_LONGEST_HEADER = 30


def readable(text: str) -> str:
    """A text of the same length that tokenizers accept."""
    return _BLANK.sub(" ", _UNREADABLE.sub("\ufffd", text))


@dataclass(frozen=True)
class View:
    text: str
    origin: list[int]
    """For each character, its offset in the document, or `INSERTED`."""


def view_of(layout: TextLayout) -> View:
    source = _SHOUTED.sub(lambda match: match[0].capitalize(), readable(layout.text))
    pieces: list[str] = []
    origin: list[int] = []

    def insert(mark: str) -> None:
        pieces.append(mark)
        origin.extend([INSERTED] * len(mark))

    def copy(start: int, end: int) -> None:
        for run in _RUN.finditer(source, start, end):
            pieces.append(source[start : run.start() + 2])
            origin.extend(range(start, run.start() + 2))
            start = run.end()
        pieces.append(source[start:end])
        origin.extend(range(start, end))

    def copy_with_glosses(start: int, end: int) -> None:
        for stop, meaning in glosses(source, start, end):
            copy(start, stop)
            insert(f" ({meaning})")
            start = stop
        copy(start, end)

    last_line = None
    for number, line in enumerate(layout.lines):
        if not line.cells and line.cut is not Cut.JSON:
            continue
        if last_line is not None:
            insert("\n" * min(number - last_line, 2))
        last_line = number
        if line.cut is Cut.JSON:
            for word in _JSON_WORD.finditer(source, *line.span):
                insert({",": " |", ":": ":"}.get(word[0], " "))
                if word[0] not in (",", ":"):
                    copy(*word.span(word.lastindex or 0))
            continue
        for place, cell in enumerate(line.cells):
            insert(" | " if place else " ")
            if cell.header:
                header = source[slice(*cell.header.span)][:_LONGEST_HEADER].rstrip(": ")
                meant = " ".join(meaning for _, meaning in glosses(header, 0, len(header)))
                insert(f"{header} ({meant}) = " if meant else f"{header} = ")
                copy(*cell.span)
            else:
                copy_with_glosses(*cell.span)
    if not origin:
        copy(0, len(source))
    return View("".join(pieces), origin)
