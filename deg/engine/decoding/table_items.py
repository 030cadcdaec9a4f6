"""An array whose items are a table's rows: a row is one item, and a cell is one value."""

import math
import statistics
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from deg.engine.context.candidates import cell_reading, whole_words
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task, sigmoid
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.scorer import Scorer
from deg.engine.decoding.columns import (
    OF_HEADERS,
    WEIGHTS,
    assignment,
    cell_features,
    header_features,
    mass_in,
)
from deg.engine.ranking.ranker import Ranker
from deg.layout.structure import Table, TableCell
from deg.layout.table_rows import data_rows, row_span
from deg.parsers.parsed_value import Form
from deg.schema.plan import Array, Kind, Leaf, Node, Record
from deg.spans import Span, contains

_SAMPLES = 6
_UNREAD = -4.0  # nats against a column whose cells the model has not weighed
_UNNAMED = 0.85
"""The most certainty that a column gets where its header does not name the field."""
_WHOLE_CELL = 4.0  # nats by which a cell is likelier than a part of it
_IN_THE_TABLE, _NO_DATA = 1.5, -3.0  # nats, for a row's anchor


def _leaves(node: Node) -> Iterator[Leaf]:
    """The extracted ones, outside any inner list."""
    if isinstance(node, Leaf) and node.kind is Kind.EXTRACT:
        yield node
    for below in node.properties if isinstance(node, Record) else ():
        yield from _leaves(below)


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 0.005), 0.999)
    return math.log(probability / (1 - probability))


class _MappedTable:
    def __init__(self, scorer: Scorer, ranker: Ranker, table: Table, leaves: list[Leaf]) -> None:
        self._scorer, self._ranker, self._table, self._leaves = scorer, ranker, table, leaves
        self.rows = data_rows(table, scorer.layout.text)
        self._extents = [row_span(row) for row in self.rows]
        self._columns: dict[Leaf, tuple[int, float]] = {}
        self._shared: set[int] = set()
        """The columns whose cells hold more than one field's value."""

    @cached_property
    def _headers(self) -> NDArray[np.float64]:
        return header_features(self._scorer, self._table, self._leaves)

    @property
    def _is_named(self) -> bool:
        """Whether the headers alone name the fields, or at least two of them."""
        named = assignment(self._headers @ WEIGHTS[:OF_HEADERS] + _UNREAD).sum()
        return bool(named >= 0.6 * min(len(self._leaves), 2))

    @property
    def _has_spare_words(self) -> bool:
        """A column of words that no field takes, such as a status, may say which rows count."""
        taken, text = {column for column, _ in self._columns.values()}, self._scorer.layout.text
        spare = (cell for row in self.rows for n, cell in enumerate(row) if cell and n not in taken)
        return any(not any(map(str.isdigit, cell.words(text))) for cell in spare)

    def number_at(self, offset: int) -> int | None:
        number = bisect_right(self._extents, offset, key=lambda span: span[0]) - 1
        return number if number >= 0 and offset < self._extents[number][1] else None

    def anchors(self, found: list[CandidateSet]) -> list[CandidateSet]:
        """One for each data row, in place of those found in the table. Like rows go together."""
        best: dict[int, CandidateSet] = {}
        kept = []
        for each in found:
            start = (each.candidates[0].span or (0, 0))[0]
            if (number := self.number_at(start)) is not None:
                best[number] = max(best.get(number, each), each, key=lambda s: s.presence)
            elif self._table.span[0] <= start < self._table.span[1]:
                kept.append(self._with_odds(each, _log_odds(each.presence) + _NO_DATA))
            else:
                kept.append(each)
        own = [_log_odds(best[n].presence if n in best else 0) for n in range(len(self.rows))]
        usual = statistics.median_high(own)
        if usual < 0:
            return found
        self._map([number for number, odds in enumerate(own) if odds >= 0])
        are_alike = self._is_named and not self._has_spare_words
        for number, (start, _) in enumerate(self._extents):
            span = whole_words(self._scorer.layout, (start, start + 1))
            anchor = best.get(number) or CandidateSet(Task.ANCHOR, [Candidate(True, span)])
            odds = (2 * own[number] + usual) / 3 + _IN_THE_TABLE if are_alike else own[number]
            kept.append(self._with_odds(anchor, odds))
        return sorted(kept, key=lambda each: each.candidates[0].span or (0, 0))

    def _with_odds(self, anchor: CandidateSet, log_odds: float) -> CandidateSet:
        presence = float(sigmoid(log_odds))
        return self._ranker.overrule(anchor, [presence, 1 - presence, 0.0])

    def _map(self, numbers: list[int]) -> None:
        """From rows spread over the table, and for each column one in which it is not empty."""
        width = len(self.rows[0])
        chosen = set(numbers[:: math.ceil(len(numbers) / _SAMPLES)])
        chosen |= {next((n for n in numbers if self.rows[n][c]), numbers[0]) for c in range(width)}
        masses, cells = np.zeros(self._headers.shape[:2]), np.zeros((*self._headers.shape[:2], 3))
        for index, leaf in enumerate(self._leaves):
            samples = [(self.rows[n], self._ranked(leaf, n)) for n in sorted(chosen)]
            for column in range(width):
                cells[index, column] = cell_features(self._scorer, leaf, column, samples)
                parts = [_part_of(ranked, cell) for row, ranked in samples if (cell := row[column])]
                masses[index, column] = statistics.fmean(parts or [0])
        self._shared = set(np.flatnonzero((masses > 0.5).sum(0) > 1).tolist())
        features = np.concatenate([self._headers, cells], -1)
        rows = zip(self._leaves, assignment(features @ WEIGHTS), self._headers, strict=True)
        for leaf, row, headers in rows:
            column = int(row.argmax())
            is_named = headers[column] @ WEIGHTS[:OF_HEADERS] + _UNREAD > 0
            if row[column] > 0.5:
                self._columns[leaf] = column, min(float(row[column]), 1 if is_named else _UNNAMED)

    def _ranked(self, leaf: Leaf, number: int) -> CandidateSet:
        extent = self._extents[number]
        place = RowRegion((extent[0], extent[0] + 1), extent, extent, extent)
        return self._ranker.rank(replace(self._scorer.leaf(leaf, place), offsets=0.0))

    def value(self, leaf: Leaf, place: RowRegion) -> CandidateSet | None:
        """The model's answer, moved into the field's own cell as far as its column is certain."""
        number = self.number_at(place.anchor[0])
        if number is None or leaf not in self._columns:
            return None
        scorer, (column, certainty) = self._scorer, self._columns[leaf]
        cell = self.rows[number][column]
        if cell is None and not column:
            return None  # an empty first cell often repeats the one above
        whole = cell and cell_reading(scorer, leaf, cell)
        found = scorer.leaf(leaf, place, [whole] if whole else [])
        candidates = [
            replace(each, value=whole.value, reading=whole)
            if whole and each.span == whole.span
            else each
            for each in found.candidates
        ]
        ranked = self._ranker.rank(replace(found, candidates=candidates, offsets=0.0))
        model = ranked.probabilities
        in_cell = np.zeros_like(model)
        for index, each in enumerate(candidates):
            if cell and each.span and contains(cell.span, each.span):
                in_cell[index] = model[index] + 1e-9
            if whole and each.reading is whole and column not in self._shared:
                in_cell[index] = max(model[index], model[:-2].max() / 20) * math.exp(_WHOLE_CELL)
        if cell and not in_cell.any() and any(map(str.isdigit, scorer.layout[cell.span])):
            in_cell[-1] = 1.0  # there is a value, but not one that the field can take
        if not in_cell.any() or in_cell[-1]:
            in_cell[-2] = 1.0
        elif Form.STRING in leaf.forms and whole and _is_placeholder(candidates, whole.span):
            in_cell[-2] = in_cell.sum()
        # The model's belief in this cell is already in the certainty, and must not count twice.
        elsewhere = np.where(in_cell > 0, 0.0, model)
        elsewhere[-1] += 1 - elsewhere.sum()
        mixed = certainty * in_cell / in_cell.sum() + (1 - certainty) * elsewhere
        return self._ranker.overrule(ranked, mixed.tolist())


def _part_of(ranked: CandidateSet, cell: TableCell) -> float:
    """The model's belief in a part of the cell that is not all of it."""
    return mass_in(ranked, cell) if ranked.candidates and ranked.leader.span != cell.span else 0.0


def _is_placeholder(candidates: Sequence[Candidate], span: Span) -> bool:
    return any(each.span == span and each.features.get("placeholder") for each in candidates)


class TableItems:
    """The tables in which the model finds an array's rows."""

    def __init__(self, scorer: Scorer, ranker: Ranker, array: Array, region: Span) -> None:
        leaves = [] if isinstance(array.item, Leaf) else list(_leaves(array.item))
        tables = (
            _MappedTable(scorer, ranker, table, leaves)
            for table in scorer.layout.structure.tables
            if leaves and table.header_rows and contains(region, table.span)
        )
        self._tables = [table for table in tables if table.rows]

    def anchors(self, found: list[CandidateSet]) -> list[CandidateSet]:
        for table in self._tables:
            found = table.anchors(found)
        return found

    def value(self, leaf: Leaf, place: RowRegion) -> CandidateSet | None:
        return next(filter(None, (table.value(leaf, place) for table in self._tables)), None)
