"""What a reader of a format without pages finds: lines, headings and grids of cells."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from deg.documents.layout.tables import single_spaced

WIDEST_SPAN = 64
"""Columns that one merged cell is believed to cover."""


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class LabelledValue:
    """Written as `label: text`."""

    label: str
    text: str
    typed: float | str | None = None


@dataclass(frozen=True, slots=True)
class Cell:
    blocks: Sequence[Block]
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    typed: float | str | None = None
    """The number that it holds, or the date or time in ISO 8601."""


@dataclass(frozen=True, slots=True)
class Grid:
    """Cells as the file has them, counted from 0. They may be several tables, or none."""

    cells: Sequence[Cell]
    """In any order. Empty ones may be left out."""
    header_rows: int | None = None
    """Where the file says."""
    may_be_layout: bool = True
    """Whether it may only place blocks side by side. A sheet does not, but may have blank rows."""


Block = str | Heading | LabelledValue | Grid
"""A string is one line."""


def grid_of(rows: Iterable[Iterable[str]], header_rows: int | None = None) -> Grid:
    cells = [
        Cell((line,), row, column)
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
        if text and (line := single_spaced(text))
    ]
    return Grid(cells, header_rows, may_be_layout=False)
