"""Carries a structure over to a text in which its spans have moved."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from deg.layout.structure import Choice, Pair, Structure, Table, TableCell
from deg.spans import Span

Move = Callable[[Span], Span | None]
"""Where a span is now, or None if it is gone."""


def moved(structure: Structure, move: Move) -> Structure:
    """A block that has lost a span is dropped whole, so that the engine finds it in the text."""

    def spans(old: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(filter(None, map(move, old)))

    def cells(table: Table) -> Iterator[TableCell]:
        for cell in table.cells:
            if (span := move(cell.span)) is not None:
                yield replace(cell, span=span, wrapped=spans(cell.wrapped))

    return Structure(
        tuple(
            Table(kept, table.header_rows)
            for table in structure.tables
            if len(kept := tuple(cells(table))) == len(table.cells)
        ),
        tuple(
            Pair(label, value)
            for pair in structure.pairs
            if (label := move(pair.label)) and (value := move(pair.value))
        ),
        tuple(
            Choice(question, option, choice.is_ticked)
            for choice in structure.choices
            if (question := move(choice.question)) and (option := move(choice.option))
        ),
        spans(structure.headings),
        spans(structure.furniture),
        spans(structure.superseded),
    )
