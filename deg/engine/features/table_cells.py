"""Features for a single field that names a table's cell by its row and its column."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from deg.engine.core.candidate_set import Features
from deg.layout.structure import Table, TableCell
from deg.layout.table_rows import is_figure
from deg.layout.text_layout import TextLayout
from deg.layout.words import share, stems
from deg.model.query import Query
from deg.spans import Span, overlap

_FISCAL_YEAR = re.compile(r"(?i)(?<![a-z])fy ?'?(\d\d)(?!\d)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_ROWS = 2_000
_NAMED = 0.4
_MOST_NAMED = 3


def _words(text: str) -> frozenset[str]:
    return stems(_FISCAL_YEAR.sub(r"20\1", text))


def _years(words: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(_YEAR.fullmatch, words))


@dataclass(frozen=True, eq=False)
class _Matrix:
    """A table with a label on each row and a header over each column."""

    table: Table
    columns: dict[int, frozenset[str]]
    """The words that tell each column from the others."""
    labels: dict[int, tuple[frozenset[str], frozenset[str]]]
    """By row, the words of its label and of the heading above it."""


def _matrix(table: Table, text: str) -> _Matrix | None:
    width = len(table.grid[0])
    if not table.header_rows or width < 3 or len(table.grid) > _MOST_ROWS:
        return None
    headers = {column: _words(table.header(column, text)) for column in range(1, width)}
    common = frozenset.intersection(*headers.values())
    labels, heading = {}, frozenset[str]()
    for number, row in enumerate(table.body, table.header_rows):
        if row[0] and not is_figure(row[0].words(text)):
            words = _words(row[0].words(text))
            if all(cell in (None, row[0]) for cell in row):
                heading = words
            else:
                labels[number] = words, heading
    columns = {column: words - common for column, words in headers.items()}
    return _Matrix(table, columns, labels) if labels else None


class _Naming:
    """How well one field names each row and column of a table, from 0 to 1."""

    def __init__(self, matrix: _Matrix, query: Query) -> None:
        name, text = _words(query.subject), _words(query.text)
        years, fits = _years(text), {}
        for column, words in matrix.columns.items():
            own = _years(words)
            if words & (name | years) and not (years and own and not own & years):
                fits[column] = len(words & text) + share(words, text)
        self.columns = [column for column, fit in fits.items() if fit == max(fits.values())]
        self.is_by_year = bool(years) and any(map(_years, matrix.columns.values()))
        rest = name - years - {word for column in fits for word in matrix.columns[column]}
        self.rows = {
            number: share(label, text) * share(rest, label | heading) ** 0.5
            for number, (label, heading) in matrix.labels.items()
        }
        self.best_row = max(self.rows.values())
        cells = (
            (fit, matrix.table.grid[n][c]) for n, fit in self.rows.items() for c in self.columns
        )
        self.cells = [(fit, cell) for fit, cell in cells if cell and fit >= _NAMED]


class TableCells:
    def __init__(self, layout: TextLayout) -> None:
        self._layout = layout
        self._namings: dict[Query, dict[_Matrix, _Naming]] = {}

    @cached_property
    def _matrices(self) -> list[_Matrix]:
        found = (_matrix(table, self._layout.text) for table in self._layout.structure.tables)
        return [matrix for matrix in found if matrix]

    @cached_property
    def _cells(self) -> list[tuple[Span, _Matrix, TableCell]]:
        found = ((c.span, m, c) for m in self._matrices for c in m.table.cells if c.row in m.labels)
        return sorted((each for each in found if each[2].column), key=lambda each: each[0])

    def _named(self, query: Query) -> dict[_Matrix, _Naming]:
        if query not in self._namings:
            self._namings[query] = {matrix: _Naming(matrix, query) for matrix in self._matrices}
        return self._namings[query]

    def named(self, query: Query) -> list[tuple[float, TableCell]]:
        """The cells whose row and column the field names best, each with how well it does."""
        cells = (pair for naming in self._named(query).values() for pair in naming.cells)
        return sorted(cells, key=lambda pair: -pair[0])[:_MOST_NAMED]

    def features(self, query: Query, span: Span) -> Features:
        at = bisect_right(self._cells, span[1] - 1, key=lambda each: each[0][0]) - 1
        if at < 0 or not overlap(self._cells[at][0], span):
            return {}
        _, matrix, cell = self._cells[at]
        naming = self._named(query)[matrix]
        row, is_under = naming.rows[cell.row], cell.column in naming.columns
        return {
            "cell: its row is named": row,
            "cell: a row is named better": naming.best_row - row,
            "cell: its column is named": is_under / (len(naming.columns) or 1),
            "cell: another column is named": bool(naming.columns) and not is_under,
            "cell: of another year": naming.is_by_year and not is_under,
            "cell: row and column are named": row**2 * is_under,
        }

    def null(self, query: Query) -> Features:
        if not self._matrices:
            return {}
        best = max((fit for fit, _ in self.named(query)), default=0.0)
        is_by_year = any(naming.is_by_year for naming in self._named(query).values())
        return {
            "null though a cell is named": best**2,
            "null where no cell is named": is_by_year * (1 - best),
        }
