"""Which column of a table is which field, and the reading of another document's rows that way.

A table that has a header is known by its headers. Other rows are known by their pattern of words
and numbers, and by the lines above and below them.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from deg.layout.structure import Structure, Table, TableRow
from deg.layout.table_rows import data_rows, is_figure
from deg.memory.outline import Keys, Outline, count_words
from deg.spans import Span, overlap

if TYPE_CHECKING:
    from deg.memory.alignment import LineAlignment

Cells = Mapping[str, Span]
"""A row's values, by their fields' paths."""
Part = tuple[str, str]
"""Of a row: a field's path or nothing, and the kinds of its words, as `_Words.kinds` has them."""

ANCHOR = ""
"""Stands for a field in a row of which only the start is known."""
_ANY_WORDS = "*"
_FIRST_LABEL = 0x100
_MOST_PATTERNS = 8
_WORD = re.compile(r"[^\s|│]+")


@dataclass(frozen=True)
class Column:
    field: str
    header: Keys
    repeat: int
    """How many columns to its left have the same header."""


@dataclass(frozen=True)
class TableMemory:
    headers: tuple[Keys, ...]
    columns: tuple[Column, ...]
    patterns: tuple[tuple[Part, ...], ...]
    bounds: tuple[int, int]
    """The exemplar's lines above and below the rows. They may lie outside it."""
    skipped: tuple[Keys, ...]
    """The openings of the rows or lines among them that were no items."""
    is_whole: bool
    """The list was checked, and had no other rows."""
    corrected: tuple[str, ...]
    """The paths of the fields, and of the list, that the model had wrong."""
    optional: tuple[str, ...] = ()
    """The paths of the fields that were checked as absent in some row."""


class FoundRow(NamedTuple):
    extent: Span
    cells: Mapping[str, Sequence[Span]]
    """Several spans are the lines of a wrapped cell, and none is an empty one."""


class FoundRows(NamedTuple):
    rows: list[FoundRow]
    is_whole: bool
    """Nothing in the layout is left that could be another row."""


def remember_table(
    outline: Outline,
    structure: Structure,
    rows: Sequence[Cells],
    texts: frozenset[str],
    is_whole: bool,
    corrected: tuple[str, ...],
) -> TableMemory | None:
    """`texts` are the fields that hold text and not a typed value."""
    rows = [row for row in rows if row and all(map(outline.tokens_in, row.values()))]
    if not rows:
        return None
    spans = [span for row in rows for span in row.values()]
    headed = (
        t for t in structure.tables if t.header_rows and any(overlap(t.span, s) for s in spans)
    )
    if tables := list(headed):
        columns = _columns(outline, tables, rows, texts)
        found = [_extent(row) for table in tables for row in data_rows(table, outline.text)]
        if {column.field for column in columns} >= {field for row in rows for field in row}:
            others = [each for each in found if not any(overlap(each, span) for span in spans)]
            is_whole &= len(found) - len(others) == len(rows)
            skipped = tuple(_opening(outline, each) for each in others) if is_whole else ()
            headers = _headers(outline, tables[0])
            return TableMemory(headers, columns, (), (0, 0), skipped, is_whole, corrected)
    lines = [_lines_of(outline, row) for row in rows]
    taken = {line for each in lines for line in each}
    if len(taken) < sum(map(len, lines)):  # Rows that share a line, as in a sentence.
        return None
    if len(rows) == 1 and is_whole and len(rows[0]) == 1:  # Nothing shows how items are parted.
        return None
    patterns = dict.fromkeys(
        _pattern(_Words(outline, each), row, texts) for row, each in zip(rows, lines, strict=True)
    )
    between = (line for line in range(min(taken), max(taken)) if line not in taken)
    skipped = tuple(_opening(outline, outline.span_of(outline.lines[line])) for line in between)
    kept = tuple(filter(None, patterns))[:_MOST_PATTERNS]
    bounds = min(taken) - 1, max(taken) + 1
    if not is_whole:
        bounds = _widened(outline, bounds, kept)
    return TableMemory((), (), kept, bounds, skipped if is_whole else (), is_whole, corrected)


def find_rows(
    memory: TableMemory, outline: Outline, structure: Structure, alignment: LineAlignment
) -> FoundRows | None:
    """None if the table is not there as it was."""
    found = (
        _by_headers(memory, outline, structure)
        if memory.columns
        else _by_patterns(memory, outline, alignment)
    )
    return found if found and found.rows else None


def _headers(outline: Outline, table: Table) -> tuple[Keys, ...]:
    def header(column: int) -> Keys:
        cells = dict.fromkeys(row[column] for row in table.grid[: table.header_rows])
        return tuple(k for c in cells if c for k in outline.keys_of(outline.tokens_in(c.span)))

    return tuple(map(header, range(len(table.grid[0]))))


def _columns(
    outline: Outline, tables: Sequence[Table], rows: Sequence[Cells], texts: frozenset[str]
) -> tuple[Column, ...]:
    found: dict[Column, None] = {}
    for table in tables:
        headers = _headers(outline, table)
        cells = {at: cell for cell in table.cells for at in outline.tokens_in(cell.span)}
        for field, span in (each for row in rows for each in row.items()):
            tokens = outline.tokens_in(span)
            if (cell := cells.get(tokens.start)) is None:
                continue
            own = outline.tokens_in(cell.span)
            if field not in texts or (tokens.start == own.start and tokens.stop >= own.stop):
                header = headers[cell.column]
                found[Column(field, header, headers[: cell.column].count(header))] = None
    return tuple(found)


def _by_headers(memory: TableMemory, outline: Outline, structure: Structure) -> FoundRows:
    rows, seen, is_same = [], set[Keys](), True
    for table in (each for each in structure.tables if each.header_rows):
        headers, numbers = _headers(outline, table), defaultdict[str, list[int]](list)
        for column in memory.columns:
            same = [number for number, each in enumerate(headers) if each == column.header]
            numbers[column.field] += same[column.repeat : column.repeat + 1]
        if not all(numbers.values()) or 2 * len({*headers} & {*memory.headers}) <= len(headers):
            continue
        is_same &= {*headers} == {*memory.headers}
        for row in data_rows(table, outline.text):
            if (opening := _opening(outline, _extent(row))) in memory.skipped:
                seen.add(opening)
                continue
            filled = {
                field: {*filter(None, (row[n] for n in own))} for field, own in numbers.items()
            }
            cells = {
                field: [span for cell in found for span in (cell.span, *cell.wrapped)]
                for field, found in filled.items()
                if len(found) < 2
            }
            rows.append(FoundRow(_extent(row), cells))
    # Rows that were left out for what they said, and not for their place, cannot be told here.
    return FoundRows(rows, memory.is_whole and is_same and seen == {*memory.skipped})


def _extent(row: TableRow) -> Span:
    cells = [cell for cell in row if cell]
    spans = [cell.span for cell in cells if cell.row == max(each.row for each in cells)]
    return min(spans)[0], max(spans)[1]


def _opening(outline: Outline, span: Span) -> Keys:
    keys = outline.keys_of(outline.tokens_in(span))
    return tuple(key for key in keys if count_words([key]))[:2]


def _lines_of(outline: Outline, row: Cells) -> range:
    tokens = [at for span in row.values() for at in outline.tokens_in(span)]
    return range(outline.line_of(min(tokens)), outline.line_of(max(tokens)) + 1)


class _Words:
    """Some lines' words between spaces, with the line breaks as words too."""

    def __init__(self, outline: Outline, lines: range) -> None:
        self.spans: list[Span] = []
        self.kinds = ""
        """A letter for each: `w` for a word, `n` for a figure, `/` for a line break, and one that
        depends on the word for a label, so that a record's lines are not taken for each other."""
        for line in lines:
            tokens = outline.lines[line]
            start, end = outline.span_of(tokens)
            start -= len(re.split(r"\s", outline.before(tokens.start))[-1])
            end += len(re.split(r"\s", outline.before(tokens.stop))[0])
            for word in _WORD.finditer(outline.text, start, end):
                if any(map(str.isalnum, word[0])):
                    self.spans.append(word.span())
                    if word[0].endswith(":") and (own := outline.tokens_in(word.span())):
                        self.kinds += chr(_FIRST_LABEL + outline.keys[own[-1]])
                    else:
                        self.kinds += "n" if is_figure(word[0]) else "w"
            if line != lines[-1]:
                self.spans.append((end, end))
                self.kinds += "/"


def _pattern(words: _Words, row: Cells, texts: frozenset[str]) -> tuple[Part, ...]:
    """Empty if two fields share a word. On each line, the longest text may be of any length."""

    def owner(span: Span) -> str:
        return next((f for f, at in row.items() if at[0] < span[1] and span[0] < at[1]), "")

    def group(at: int) -> tuple[str, str]:
        field = owner(words.spans[at])
        return field, "" if field else words.kinds[at]

    runs = groupby(range(len(words.spans)), group)
    parts = [(field, "".join(words.kinds[at] for at in run)) for (field, _), run in runs]
    if sorted(field for field, _ in parts if field) != sorted(filter(None, row)):
        return ()
    for _, line in groupby(range(len(parts)), lambda at: parts[at][1] == "/"):
        wordy = [at for at in line if "w" in parts[at][1] and "/" not in parts[at][1]]
        wordy = [at for at in wordy if parts[at][0] in texts] or [
            at for at in wordy if not parts[at][0]
        ]
        if wordy:
            longest = max(wordy, key=lambda at: parts[at][1].count("w"))
            parts[longest] = parts[longest][0], _ANY_WORDS
    return tuple(parts)


def _match(outline: Outline, line: int, pattern: Sequence[Part]) -> tuple[FoundRow, int] | None:
    """The row that starts on that line, and how many lines it has."""
    count = _height(pattern)
    if not pattern or line + count > len(outline.lines):
        return None
    words = _Words(outline, range(line, line + count))
    groups = (
        "(n*[^n/][^/]*)" if kinds == _ANY_WORDS else f"({re.escape(kinds)})" for _, kinds in pattern
    )
    if len(words.kinds) > 200 or not (match := re.fullmatch("".join(groups), words.kinds)):
        return None
    cells = {
        field: [(words.spans[match.start(group)][0], words.spans[match.end(group) - 1][1])]
        for group, (field, _) in enumerate(pattern, 1)
        if field
    }
    return FoundRow((words.spans[0][0], words.spans[-1][1]), cells), count


def _widened(
    outline: Outline, bounds: tuple[int, int], patterns: Sequence[Sequence[Part]]
) -> tuple[int, int]:
    """Over the rows that were not checked, each of which may have a line that no pattern has."""
    rows = [
        range(line, line + _height(pattern))
        for line in range(len(outline.lines))
        for pattern in patterns
        if _match(outline, line, pattern)
    ]
    above, below = bounds
    for row in rows:
        below = max(below, row.stop) if row.start <= below + 1 else below
    for row in reversed(rows):
        above = min(above, row.start - 1) if row.stop >= above else above
    return above, below


def _height(pattern: Sequence[Part]) -> int:
    return 1 + sum(kinds.count("/") for _, kinds in pattern)


def _by_patterns(
    memory: TableMemory, outline: Outline, alignment: LineAlignment
) -> FoundRows | None:
    above, below = (_bound(line, outline, alignment) for line in memory.bounds)
    if above is None or below is None:
        return None
    rows, line, is_whole = list[FoundRow](), above + 1, memory.is_whole
    texts = {field for each in memory.patterns for field, kinds in each if kinds == _ANY_WORDS}
    while line < below:
        opening = _opening(outline, outline.span_of(outline.lines[line]))
        found = [] if opening in memory.skipped else [*_matches(memory, outline, line, below)]
        rows += [row for row, _ in found[:1]]
        if not (found or opening in memory.skipped):
            is_whole = False
            if rows:  # The line may be the rest of that row's text.
                cells = {name: each for name, each in rows[-1].cells.items() if name not in texts}
                rows[-1] = rows[-1]._replace(cells=cells)
        line += found[0][1] if found else 1
    return FoundRows(rows, is_whole)


def _matches(
    memory: TableMemory, outline: Outline, line: int, end: int
) -> Iterator[tuple[FoundRow, int]]:
    """The patterns with the most parts come first, since a text would swallow their figures."""
    for pattern in sorted(memory.patterns, key=len, reverse=True):
        if (found := _match(outline, line, pattern)) and line + found[1] <= end:
            yield found


def _bound(line: int, outline: Outline, alignment: LineAlignment) -> int | None:
    if not 0 <= line < len(alignment.cost):
        return -1 if line < 0 else len(outline.lines)
    [found] = alignment.best(line, 1)
    return found if alignment.likeness[line, found] > 0.5 else None
