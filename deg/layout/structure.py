"""A document's structure: blocks over its text. Every span counts into that text."""

from dataclasses import dataclass
from functools import cached_property

from deg.spans import Span


@dataclass(frozen=True, slots=True)
class TableCell:
    span: Span
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    """More than 1 where it is merged."""
    wrapped: tuple[Span, ...] = ()
    """Its further lines, where other cells' text stands between them, as in pasted text."""

    def words(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in (self.span, *self.wrapped))


TableRow = tuple[TableCell | None, ...]
"""By column. None is an empty cell, and a merged cell is in every place that it covers."""


@dataclass(frozen=True)
class Table:
    """It may go on over pages, with other text between its rows. A repeated header is left out."""

    cells: tuple[TableCell, ...]
    """Those that are not empty, in the order of the text. Rows and columns count from 0."""
    header_rows: int | None = None
    """None where the file does not say, so that it is told from the cells."""

    @property
    def span(self) -> Span:
        return self.cells[0].span[0], max((self.cells[-1].span, *self.cells[-1].wrapped))[1]

    @cached_property
    def grid(self) -> tuple[TableRow, ...]:
        width = max(cell.column + cell.columns for cell in self.cells)
        height = max(cell.row + cell.rows for cell in self.cells)
        rows: list[list[TableCell | None]] = [[None] * width for _ in range(height)]
        for cell in self.cells:
            for row in rows[cell.row : cell.row + cell.rows]:
                row[cell.column : cell.column + cell.columns] = [cell] * cell.columns
        return tuple(map(tuple, rows))

    @property
    def body(self) -> tuple[TableRow, ...]:
        return self.grid[self.header_rows or 0 :]

    def header(self, column: int, text: str) -> str:
        """The column's headers from the top down, such as "2025 Revenue"."""
        cells = dict.fromkeys(row[column] for row in self.grid[: self.header_rows or 0])
        return " ".join(cell.words(text) for cell in cells if cell)


@dataclass(frozen=True, slots=True)
class Pair:
    label: Span
    value: Span
    """Empty where it was left blank."""
    is_certain: bool = True
    """False where it was told from the text, in which a value may go on over further lines."""


@dataclass(frozen=True, slots=True)
class Choice:
    """One check box or radio button."""

    question: Span
    """Empty where the box has only its own words."""
    option: Span
    is_ticked: bool


@dataclass(frozen=True)
class Structure:
    tables: tuple[Table, ...] = ()
    pairs: tuple[Pair, ...] = ()
    choices: tuple[Choice, ...] = ()
    headings: tuple[Span, ...] = ()
    furniture: tuple[Span, ...] = ()
    """Page headers, footers and numbers."""
    superseded: tuple[Span, ...] = ()
    """Quoted history and the like, which the rest of the text overrules."""
