"""Single fields that a block answers: a table's cell, a labelled value or a ticked box."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from deg.engine.context.candidates import cell_reading
from deg.engine.core.candidate_set import CandidateSet
from deg.engine.core.scorer import Scorer
from deg.engine.ranking.ranker import Ranker
from deg.layout.structure import Table, TableCell
from deg.layout.table_rows import is_figure
from deg.layout.words import agreement, share, stems
from deg.model.query import Query
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.plan import Kind, Leaf
from deg.spans import Span, contains

_FISCAL_YEAR = re.compile(r"(?i)(?<![a-z])fy ?'?(\d\d)(?!\d)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_ROWS = 2_000
_WRONG_COLUMN, _WRONG_ROW = -5.0, -3.0  # nats
_NAMED = 0.6

_Fits = dict[int, float]
"""By the number of a row or a column, how well a field names it."""


def _words(text: str) -> frozenset[str]:
    return stems(_FISCAL_YEAR.sub(r"20\1", text))


def _years(words: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(_YEAR.fullmatch, words))


@dataclass(frozen=True)
class _Matrix:
    """A table with a label on each row and a header over each column."""

    table: Table
    columns: dict[int, frozenset[str]]
    """The words that tell each column from the others."""
    labels: dict[int, tuple[frozenset[str], frozenset[str]]]
    """By row, the words of its label and of the heading above it."""

    def named(self, query: Query) -> tuple[_Fits, _Fits]:
        """How well the field names each row and each column. It may name no column."""
        name, text = _words(query.subject), _words(query.text)
        years, columns = _years(text), {}
        for column, words in self.columns.items():
            own = _years(words)
            if words & (name | years) and not (years and own and not own & years):
                columns[column] = len(words & text) + share(words, text)
        rest = name - years - {word for column in columns for word in self.columns[column]}
        rows = {
            number: share(label, text) * share(rest, label | heading) ** 0.5
            for number, (label, heading) in self.labels.items()
        }
        return rows, columns

    def cells(self, rows: _Fits, columns: _Fits) -> Iterator[tuple[float, TableCell]]:
        """Those whose row and column the field names, each with how surely it does, up to 1."""
        best = [column for column, fit in columns.items() if fit == max(columns.values())]
        for number, fit in rows.items():
            for column in best if fit >= _NAMED else ():
                if cell := self.table.grid[number][column]:
                    yield fit, cell

    def unwanted(self, rows: _Fits, columns: _Fits) -> Iterator[tuple[Span, float]]:
        """For a field that names a year: the cells of other years, and those of other rows."""
        if not any(map(_years, self.columns.values())):
            return
        for cell in self.table.cells:
            if cell.row in rows and cell.column:
                nats = _WRONG_ROW * (rows[cell.row] < _NAMED) * (1 - rows[cell.row])
                yield cell.span, nats + _WRONG_COLUMN * (cell.column not in columns)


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


class Blocks:
    def __init__(self, scorer: Scorer, ranker: Ranker) -> None:
        self._scorer, self._ranker, self._layout = scorer, ranker, scorer.layout

    @cached_property
    def _matrices(self) -> list[_Matrix]:
        found = (_matrix(table, self._layout.text) for table in self._layout.structure.tables)
        return [matrix for matrix in found if matrix]

    def value(self, leaf: Leaf) -> CandidateSet | None:
        """None where the blocks say nothing about the field."""
        query = self._scorer.queries[leaf]
        if leaf.kind is Kind.DECIDE:
            return self._ticked(leaf, query)
        cells: list[tuple[float, TableCell]] = []
        unwanted: list[tuple[Span, float]] = []
        for matrix in self._matrices:
            rows, columns = matrix.named(query)
            cells += matrix.cells(rows, columns)
            if _years(_words(query.text)):
                unwanted += matrix.unwanted(rows, columns)
        cells = sorted([*cells, *self._pairs(query)], key=lambda pair: -pair[0])[:4]
        readings = [
            (fit, r) for fit, cell in cells if (r := cell_reading(self._scorer, leaf, cell))
        ]
        if not (readings or unwanted):
            return None
        found = self._scorer.leaf(leaf, None, [reading for _, reading in readings])
        ranked = self._ranker.rank(replace(found, offsets=0.0))
        model = ranked.probabilities
        for index, each in enumerate(ranked.candidates):
            nats = (n for span, n in unwanted if each.span and contains(span, each.span))
            model[index] *= np.exp(min(nats, default=0.0))
        return self._ranker.overrule(ranked, _mixed(ranked, model / model.sum(), readings))

    def _pairs(self, query: Query) -> Iterator[tuple[float, TableCell]]:
        for pair in self._layout.structure.pairs:
            label = self._layout[pair.label]
            fit = max(agreement(name, label) for name in (query.subject, query.description))
            if fit == 1 and pair.value[0] < pair.value[1]:
                yield 0.9, TableCell(pair.value, 0, 0)

    def _ticked(self, leaf: Leaf, query: Query) -> CandidateSet | None:
        """For a field that is named word for word by a question whose boxes are its choices."""
        layout, names = self._layout, (query.subject, query.description)
        asked = [
            choice
            for choice in layout.structure.choices
            if any(agreement(name, layout[choice.question]) == 1 for name in names if name)
        ]
        if not asked or len({choice.question for choice in asked}) > 1:
            return None
        ticked = [choice.option for choice in asked if choice.is_ticked]
        values = [self._choice(leaf, query, span) for span in ticked]
        if len(ticked) > 1 or not all(values):
            return None
        ranked = self._ranker.rank(replace(self._scorer.leaf(leaf, None), offsets=0.0))
        said = [
            any(v and repr(v.value) == repr(c.value) for v in values) for c in ranked.candidates
        ]
        if ticked and not any(said):
            return None
        ranked.candidates = [
            replace(each, span=asked[0].question) if is_said else each
            for each, is_said in zip(ranked.candidates, said, strict=True)
        ]
        mixed = 0.95 * np.array([*said, not ticked, 0]) + 0.05 * ranked.probabilities
        return self._ranker.overrule(ranked, mixed.tolist())

    def _choice(self, leaf: Leaf, query: Query, option: Span) -> ParsedValue | None:
        if query.form is Form.BOOLEAN:
            return self._scorer.scanner.parse(option, Form.BOOLEAN)
        pairs = zip(leaf.choices, query.options, strict=True)
        same = (value for value, words in pairs if agreement(words, self._layout[option]) == 1)
        return next((ParsedValue(option, value, "choice") for value in same), None)


def _mixed(
    ranked: CandidateSet, model: np.ndarray, readings: list[tuple[float, ParsedValue]]
) -> list[float]:
    """The named cells share the probability that the best of them is the answer."""
    named = np.zeros_like(model)
    for fit, reading in readings:
        index = next(n for n, each in enumerate(ranked.candidates) if each.span == reading.span)
        named[index] = np.exp(12 * fit) * (model[index] + 0.1)
    trust = 0.95 * readings[0][0] ** 2 if readings else 0.0
    mixed: list[float] = (trust * named / (named.sum() or 1) + (1 - trust) * model).tolist()
    return mixed
