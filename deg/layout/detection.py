"""A text's blocks: those that its file gave, and those that are found in the text itself."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from deg.layout.headers import mark_headers
from deg.layout.lines import Line, split_lines
from deg.layout.mail import quoted_history
from deg.layout.structure import Structure, Table
from deg.layout.table_rows import data_rows as data_rows
from deg.layout.table_rows import with_header
from deg.layout.text_choices import choices_in, find_choices
from deg.layout.text_pairs import find_pairs
from deg.layout.text_tables import find_tables, row_under, table_of
from deg.spans import Span, overlap


def structure_of(text: str, known: Structure | None = None) -> Structure:
    """Every table in it has its `header_rows`."""
    lines = split_lines(text)
    mark_headers(text, lines)
    return complete(text, lines, known or Structure())


def complete(text: str, lines: Sequence[Line], known: Structure) -> Structure:
    """The known blocks, and those in the rest of the lines, whose headers have been marked."""
    starts = [line.span[0] for line in lines]
    tables, covered = [], set[int]()
    for table in (table for table in known.tables if table.cells):
        first, last = (bisect_left(starts, at + 1) - 1 for at in table.span)
        covered.update(range(first, last + 1))
        is_told = table.header_rows is not None
        tables.append(table if is_told else with_header(table, text, lines[first].is_header))
    rest = [replace(line, cells=[]) if n in covered else line for n, line in enumerate(lines)]
    tables = sorted([*tables, *find_tables(text, rest)], key=lambda table: table.span)
    options = {choice.option for choice in known.choices}
    choices = (choice for choice in find_choices(text, lines) if choice.option not in options)
    in_grids = (choice for table in tables for choice in choices_in(table, text))
    told = {bisect_left(starts, at + 1) - 1 for p in known.pairs for at in (p.label[0], p.value[0])}
    pairs = (p for n, line in enumerate(lines) if n not in told for p in find_pairs(text, line))
    return replace(
        known,
        tables=tuple(tables),
        pairs=tuple(sorted((*known.pairs, *pairs), key=lambda pair: pair.label)),
        choices=tuple(dict.fromkeys((*known.choices, *choices, *in_grids))),
        superseded=known.superseded or tuple(quoted_history(text)),
    )


def table_in(text: str, span: Span) -> Table | None:
    """The lines that the span touches, as a table whose columns are those of its widest line."""
    lines = split_lines(text)
    mark_headers(text, lines)
    chosen = [line for line in lines if line.cells and overlap(line.span, span)]
    found = list(find_tables(text, chosen))
    if len(found) == 1 and all(overlap(line.span, found[0].span) for line in chosen):
        return found[0]
    widest = max(chosen, key=lambda line: len(line.cells), default=None)
    if widest is None or len(widest.cells) < 2:
        return None
    rows = [row_under(widest, line) or dict(enumerate(line.cells)) for line in chosen]
    return table_of(text, rows, chosen[0].is_header)
