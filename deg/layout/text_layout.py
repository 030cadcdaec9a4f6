"""A text's layout, and what is printed around any span of it."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from deg.layout.captions import find_captions
from deg.layout.detection import complete
from deg.layout.grids import Grid, find_grids
from deg.layout.headers import cell_above, mark_headers
from deg.layout.lines import BULLET, Cell, Line, after_bullet, split_lines, trim
from deg.layout.records import Records
from deg.layout.structure import Pair, Structure, Table
from deg.layout.table_rows import is_period
from deg.spans import Span

_SENTENCE_END = re.compile(
    r"(?<=[^\W\dA-Z]{3}[.!?])\s+(?=\W?[A-Z])|(?<=\d[.!?])\s+(?=[A-Z])|(?<=。)"
    r"""|(?<=\},)\s*(?=[{"])|(?<=\[)\s*(?=\{)|(?<=\],)\s*(?=")"""
)
_SEPARATOR = re.compile(r""":(?=[\s"]|$)|(?<=[^\W\d]):(?!//)|：|=|\.{3,}|_{3,}|(?<=\w)>""")
_LABEL_START = re.compile(r".*(?:[,;(<{\[·•]|[.!?]\s|[:=]\s*\S+\s)", re.DOTALL)
_WORD = re.compile(r"\w(?:\S*\w)?")
_CAPITALISED = r"[A-ZÀ-ÞĀ-ſ](?:\.|[\w'’-]*\w)?"
_JOINER = r"(?:&|of|de|del|da|van|von|der|la|bin|al)"
_NAME = re.compile(
    rf"\b(?!(?:Mrs?|Ms|Dr|Prof|The|Dear|Hi)\b){_CAPITALISED}(?: (?:{_JOINER} )*{_CAPITALISED})*"
)
_CODE = re.compile(r"(?<![\w/.-])(?=[\w/.-]{0,40}\d)\w[\w/.-]{1,60}\w")
_CLAUSE_WORD = r"(?!(?:and|or)\b)[^\s,;:()|\"“”·•–—]*[^\s,;:()|\"“”·•–—.!?]"
_CLAUSE = re.compile(rf"(?<![\w'’]){_CLAUSE_WORD}(?: {_CLAUSE_WORD})*")
_SPEAKER = re.compile(r"[\d\W]{0,24}([^\W\d][^:]{0,24}):\s")
_PADDING = " \t\"'*_"
_BLOCK_LINES = 5
_LABEL_REACH = 60
_LONGEST_VALUE = 200
_LONGEST_SENTENCE = 600


class TextLayout:
    """Lines, cells and sentences of one text. All lookups take a code point offset."""

    def __init__(self, text: str, known: Structure | None = None) -> None:
        self.text = text
        self.lines = split_lines(text)
        mark_headers(text, self.lines)
        self.cells = [cell for line in self.lines for cell in line.cells]
        self._line_starts = [line.span[0] for line in self.lines]
        self._cell_starts = [cell.span[0] for cell in self.cells]
        self.structure = complete(text, self.lines, known or Structure())
        given = {table.span for table in known.tables if table.cells} if known else set()
        for table in self.structure.tables:
            self._mark_headers(table, is_known=table.span in given)

    def _mark_headers(self, table: Table, is_known: bool) -> None:
        """Of the rows that the lines alone did not show to be under the table's header."""
        if not table.header_rows:
            return
        tops = [self.cell_at(c.span[0]) if c else None for c in table.grid[table.header_rows - 1]]
        line = self.lines[next((top.line for top in tops if top), 0)]
        is_dated = 2 * sum(is_period(self[top.span]) for top in tops if top) >= len(tops) > 2
        if not (is_known or is_dated or line.is_header or len(line.cells) == 1):
            return
        line.is_header = True
        for row in table.body:
            for top, cell in zip(tops, row, strict=True):
                if cell and top and len({*row}) > 2 - all(row):
                    own = self.cell_at(cell.span[0])
                    own.header, self.lines[own.line].is_header = top, False

    def __getitem__(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def line_number(self, offset: int) -> int:
        return max(bisect_right(self._line_starts, offset) - 1, 0)

    def line_at(self, offset: int) -> Line:
        return self.lines[self.line_number(offset)]

    def cell_at(self, offset: int) -> Cell:
        """The cell that holds the offset, or else the last one before it."""
        if not self.cells:
            return Cell((0, len(self.text)), 0, 0, 0)
        return self.cells[max(bisect_right(self._cell_starts, offset) - 1, 0)]

    @cached_property
    def sentences(self) -> list[Span]:
        """Sentences and laid-out lines; a sentence runs on across a wrapped line's end."""
        spans: list[Span] = []
        for start, end in self._paragraphs():
            for gap in _SENTENCE_END.finditer(self.text, start, end):
                spans.append((start, gap.start()))
                start = gap.end()
            spans.append((start, end))
        pieces = [
            trim(self.text, (at, min(at + _LONGEST_SENTENCE, end)))
            for start, end in spans
            for at in range(start, end, _LONGEST_SENTENCE)
        ]
        return [span for span in pieces if span[0] < span[1]] or [(0, len(self.text))]

    @cached_property
    def captions(self) -> list[Pair]:
        return list(find_captions(self.text, self.lines))

    @cached_property
    def records(self) -> Records:
        return Records(self)

    @cached_property
    def is_conversation(self) -> bool:
        """Whether most lines open with one of a few speakers' names."""
        turns = [_SPEAKER.match(self[line.span]) for line in self.lines if line.cells]
        speakers = Counter(turn[1] for turn in turns if turn)
        return sum(n for _, n in speakers.most_common(3) if n > 1) * 2 > len(turns)

    def sentence_number(self, offset: int) -> int:
        return max(bisect_right(self.sentences, offset, key=lambda span: span[0]) - 1, 0)

    def sentence_at(self, offset: int) -> Span:
        return self.sentences[self.sentence_number(offset)]

    def _paragraphs(self) -> Iterator[Span]:
        start = None
        for line, below in zip(self.lines, [*self.lines[1:], None], strict=True):
            if not line.cells:
                continue
            start = line.span[0] if start is None else start
            if below is None or not self._wraps(line, below):
                yield start, line.span[1]
                start = None

    def _wraps(self, line: Line, below: Line) -> bool:
        if len(line.cells) != 1 or len(below.cells) != 1:
            return False
        this, following = self[line.cells[0].span], self[below.cells[0].span]
        if len(this) < 55 or this[-1] in ".:!?" or BULLET.match(following):
            return False
        return following[0].islower() or (this[-1].isalpha() and ":" not in following[:25])

    def after_bullet(self, cell: Cell) -> int:
        return after_bullet(self.text, cell)

    def label(self, offset: int) -> str:
        """The words that lead up to a value on its line, as "Due date" does in "Due date: …"."""
        if pair := self._certain_pair_at(offset):
            return self[pair.label][-_LABEL_REACH:].strip(_PADDING + ":")
        cell = self.cell_at(offset)
        before = self.text[max(cell.span[0], offset - _LABEL_REACH) : offset]
        if not any(map(str.isalpha, before)):
            cells = self.lines[cell.line].cells
            place = bisect_right(cells, cell.left - 1, key=lambda other: other.left)
            before = self[cells[place - 1].span][-_LABEL_REACH:] if place else ""
        before = before.rstrip(" \t:=\"'>.#_*-–([{$£€")
        start = _LABEL_START.match(before)
        return before[start.end() if start else 0 :].strip(_PADDING)

    @cached_property
    def _certain_pairs(self) -> list[Pair]:
        return sorted((p for p in self.structure.pairs if p.is_certain), key=lambda p: p.value)

    def _certain_pair_at(self, offset: int) -> Pair | None:
        at = bisect_right(self._certain_pairs, offset, key=lambda pair: pair.value[0])
        return next((p for p in self._certain_pairs[at - 1 : at] if offset < p.value[1]), None)

    def above(self, offset: int) -> str:
        """The column's header, or failing that the cell over the value."""
        cell = self.cell_at(offset)
        over = cell.header or (cell_above(cell, self.lines[cell.line - 1]) if cell.line else None)
        return self[over.span][-_LABEL_REACH:] if over else ""

    def heading(self, offset: int) -> str:
        return self[self.heading_span(offset) or (0, 0)]

    def heading_span(self, offset: int) -> Span | None:
        """The nearest short line above that seems to open the value's block."""
        number = self.line_number(offset)
        for above in range(number - 1, max(number - 12, -1), -1):
            cells = self.lines[above].cells
            words = self[cells[0].span] if cells else ""
            opens = above == 0 or not self.lines[above - 1].cells or words.isupper()
            if 0 < len(words) <= 45 and (words.endswith(":") or (opens and len(cells) == 1)):
                return cells[0].span
        return None

    def follows_separator(self, offset: int) -> bool:
        """Whether a label's colon, or the like, comes just before the offset."""
        before = self.text[max(offset - 12, 0) : offset].rstrip(" \t\"'*$£€")
        return before.endswith((":", "：", "=", "..", "__", ">"))

    def cells_in(self, region: Span) -> list[Cell]:
        """The cells that reach into the region."""
        first = max(bisect_right(self._cell_starts, region[0]) - 1, 0)
        cells = self.cells[first : bisect_right(self._cell_starts, region[1] - 1)]
        return [cell for cell in cells if cell.span[1] > region[0]]

    @cached_property
    def columns(self) -> dict[Cell, list[Cell]]:
        """By header, the cells under it."""
        found = defaultdict(list)
        for cell in self.cells:
            if cell.header:
                found[cell.header].append(cell)
        return found

    @cached_property
    def grids(self) -> list[Grid]:
        return list(find_grids(self.text, self.lines))

    def phrases(self, region: Span) -> Iterator[Span]:
        """Names, codes and the clauses between punctuation: what a value is apt to be."""
        for pattern in (_NAME, _CODE, _CLAUSE):
            yield from (match.span() for match in pattern.finditer(self.text, *region))

    def blocks(self, offset: int) -> list[Span]:
        """The runs of short lines that take in the offset's line, as an address might."""
        own = self.cell_at(offset)
        reach: dict[int, list[Cell]] = {}
        for step in (-1, 1):
            reach[step] = [own]
            for number in range(own.line + step, own.line + step * _BLOCK_LINES, step):
                cells = self.lines[number].cells if 0 <= number < len(self.lines) else []
                if len(cells) != 1 or cells[0].span[1] - cells[0].span[0] > _LABEL_REACH:
                    break
                reach[step].append(cells[0])
        starts = [[start for start, _ in self.values(cell)][-1:] for cell in reach[-1]]
        return [
            (start, last.span[1])
            for up, first in enumerate(starts)
            for start in first
            for down, last in enumerate(reach[1])
            if 0 < up + down < _BLOCK_LINES
        ]

    def words(self, region: Span) -> list[Span]:
        """The region's words, without the punctuation around them."""
        return [match.span() for match in _WORD.finditer(self.text, *region)]

    def values(self, cell: Cell) -> list[Span]:
        """The stretches of a cell that its punctuation sets off as possible values."""
        start, end = cell.span
        starts = [self.after_bullet(cell)]
        separators = _SEPARATOR.finditer(self.text, max(start, end - _LONGEST_VALUE), end)
        starts += [match.end() for match in separators][:8]
        spans = [
            trim(self.text, (at, end), _PADDING + ",")
            for at in starts
            if end - at <= _LONGEST_VALUE
        ]
        return [span for span in spans if span[0] < span[1]]
