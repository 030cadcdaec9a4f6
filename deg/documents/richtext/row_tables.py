"""The tables of DOC and RTF files, which have no columns: each row places its own cells' edges."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from itertools import takewhile

from deg.documents.layout.blocks import Block, Cell, Grid

_SAME_EDGE = 60
"""Twentieths of a point, about a millimetre."""


@dataclass
class RowFormat:
    edges: list[int] = field(default_factory=list)
    """Each cell's right edge, in twentieths of a point."""
    continued: set[int] = field(default_factory=set)
    """The cells that are merged with the one above."""
    is_header: bool = False


class RowTable:
    def __init__(self) -> None:
        self.open_cell: list[Block] = []
        self._open_row: list[list[Block]] = []
        self._rows: list[tuple[list[list[Block]], RowFormat]] = []

    def end_cell(self) -> None:
        self._open_row.append(self.open_cell)
        self.open_cell = []

    def end_row(self, row: RowFormat) -> None:
        if any(self.open_cell):
            self.end_cell()
        self._rows.append((self._open_row, row))
        self._open_row, self.open_cell = [], []

    def grid(self) -> Grid:
        if self._open_row or any(self.open_cell):
            self.end_row(RowFormat())
        edges = self._column_edges()
        cells: list[Cell] = []
        above: dict[int, int] = {}  # by column, the last cell that starts in it
        for number, (contents, row) in enumerate(self._rows):
            column = 0
            for index, blocks in enumerate(contents):
                end = column + 1
                if edges and index < len(row.edges):
                    end = max(end, bisect_left(edges, row.edges[index] - _SAME_EDGE) + 1)
                if index in row.continued and (at := above.get(column)) is not None:
                    cells[at] = replace(cells[at], rows=number - cells[at].row + 1)
                else:
                    above[column] = len(cells)
                    cells.append(Cell(blocks, number, column, columns=end - column))
                column = end
        headers = takewhile(lambda row: row[1].is_header, self._rows)
        return Grid(cells, len(list(headers)) or None)

    def _column_edges(self) -> list[int]:
        """None are needed where all rows have as many cells, however their edges wander."""
        edges: list[int] = []
        if len({len(contents) for contents, _ in self._rows}) > 1:
            for edge in sorted({edge for _, row in self._rows for edge in row.edges}):
                if not edges or edge > edges[-1] + _SAME_EDGE:
                    edges.append(edge)
        return edges
