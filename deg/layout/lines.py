"""Lines, cut into cells at tabs, bars, wide gaps and CSV separators."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from operator import itemgetter

from deg.parsers.delimited import separators, unquoted
from deg.spans import Span

BULLET = re.compile(r"(?:[-*•·▪◦–>]|\d{1,2}[.)/]|\(?[a-z]\))\s+")
_LINE = re.compile(r"([^\r\n\v\f\x85\u2028\u2029]*)(?:\r\n|[\r\n\v\f\x85\u2028\u2029]|\Z)")
_RULE = re.compile(r"[\s|+:]*[-=_*─━~#]{3}[-=_*─━~#\s|+:]*")
_DRAWN = str.maketrans(
    {chr(code): "+" for code in range(0x250C, 0x2571)} | dict(zip("│┃║═", "|||=", strict=True))
)
"""Box-drawing characters, as they would be typed."""
_WORDS = re.compile(r"\S+(?:[^\S\t]\S+)*")
_RECORD = re.compile(r"[^{}\[\]]+")
_JSON_KEY = re.compile(r'"\s*:\s*[\["{\dtfn-]')


class Cut(Enum):
    """What separates a line's cells."""

    GAP = " "
    TAB = "\t"
    BAR = "|"
    COMMA = ","
    SEMICOLON = ";"
    JSON = "json"


@dataclass(eq=False)
class Cell:
    span: Span
    line: int
    column: int
    """Its place in the line; blank cells between separators count."""
    left: int
    """Its distance from the start of the line."""
    header: "Cell | None" = None
    """The cell that names its column, in a table or a label-above-value form."""
    top: "Cell | None" = None
    """The top of its column, where two columns may be a table or else labels beside values."""

    @property
    def right(self) -> int:
        return self.left + self.span[1] - self.span[0]


@dataclass(eq=False)
class Line:
    span: Span
    cut: Cut
    cells: list[Cell]
    is_rule: bool
    is_header: bool = False


def trim(text: str, span: Span, padding: str | None = None) -> Span:
    piece = text[span[0] : span[1]]
    start = span[0] + len(piece) - len(piece.lstrip(padding))
    return start, start + len(piece.strip(padding))


def split_lines(text: str) -> list[Line]:
    spans = [match.span(1) for match in _LINE.finditer(text)]
    if len(spans) > 1 and spans[-1][0] == len(text):
        spans.pop()
    texts = [text[start:end].translate(_DRAWN) for start, end in spans]
    delimited = {
        bisect_right(spans, at, key=itemgetter(0)) - 1: cut
        for cut in (Cut.COMMA, Cut.SEMICOLON, Cut.BAR)
        for at in separators(text, cut.value)
    }
    lines = []
    for number, (span, piece) in enumerate(zip(spans, texts, strict=True)):
        cut = _cut_of(piece, texts[max(number - 1, 0) : number] + texts[number + 1 : number + 2])
        cut = delimited.get(number, cut) if cut is Cut.GAP else cut
        is_rule = _RULE.fullmatch(piece) is not None
        cells = [
            Cell((span[0] + start, span[0] + end), number, column, start)
            for column, (start, end) in enumerate(() if is_rule else _pieces(piece, cut))
            if start < end
        ]
        lines.append(Line(span, cut, cells, is_rule))
    return lines


def _cut_of(line: str, neighbours: list[str]) -> Cut:
    if _JSON_KEY.search(line):
        return Cut.JSON
    if "\t" in line.strip():
        return Cut.TAB
    if line.count("|") > 1 or " | " in line:
        return Cut.BAR
    bare = unquoted(line)
    for cut in (Cut.SEMICOLON, Cut.COMMA):
        count = bare.count(cut.value)
        tight = count >= 2 and bare.count(cut.value + " ") * 2 < count and "  " not in bare
        if tight and any(unquoted(other).count(cut.value) == count for other in neighbours):
            return cut
    return Cut.GAP


def _pieces(line: str, cut: Cut) -> Iterator[Span]:
    if cut is Cut.GAP:
        yield from (match.span() for match in _WORDS.finditer(line))
    elif cut is Cut.JSON:
        bare = unquoted(line)
        for record in _RECORD.finditer(bare):
            yield from (trim(line, span) for span in between(re.compile(","), bare, *record.span()))
    else:
        bare = line if cut in (Cut.TAB, Cut.BAR) else unquoted(line)
        for span in between(re.compile(re.escape(cut.value)), bare, 0, len(line)):
            yield trim(line, trim(line, span), '"' if bare is not line else " ")


def between(separator: re.Pattern[str], text: str, start: int, end: int) -> list[Span]:
    """The stretches that the separator's matches leave."""
    edges = [at for gap in separator.finditer(text, start, end) for at in gap.span()]
    return list(zip([start, *edges[1::2]], [*edges[::2], end], strict=True))


def after_bullet(text: str, cell: Cell) -> int:
    bullet = BULLET.match(text, *cell.span)
    return bullet.end() if bullet else cell.span[0]
