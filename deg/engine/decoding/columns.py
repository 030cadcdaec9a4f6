"""Which column of a table holds each of an item's fields. It is decided once, for all rows."""

import math
import re
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from deg.engine.context.candidates import valid_readings
from deg.engine.core.candidate_set import CandidateSet
from deg.engine.core.scorer import Scorer
from deg.layout.structure import Table, TableCell, TableRow
from deg.layout.table_rows import is_figure
from deg.layout.words import agreement, share, stems
from deg.model.query import Query
from deg.parsers.parsed_value import Form
from deg.schema.plan import Leaf
from deg.spans import contains

WEIGHTS = np.array([0.5, 4.0, 0.7, 8.0, 1.1, 1.9, -1.7])
"""Of the features of a field and a column, which give the log odds that the field is in it.

They are rounded from a fit to 68 tables of the training corpus.
"""
OF_HEADERS = 4
"""How many of the features need only the header."""


def mass_in(candidate_set: CandidateSet, cell: TableCell) -> float:
    """The probability of the candidates that lie in the cell."""
    pairs = zip(candidate_set.candidates, candidate_set.probabilities.tolist(), strict=False)
    parts = (cell.span, *cell.wrapped)
    return sum(p for c, p in pairs if c.span and any(contains(part, c.span) for part in parts))


def _likeness(query: Query, header: str) -> float:
    """A header may be the field's words, or be shortened from them, as `qty` and `GD` are."""
    same = max(agreement(name, header) for name in (query.name, query.subject, query.description))
    letters, name = re.findall(r"[^\W\d_]", header.lower()), iter(query.name)
    is_short = letters[:1] == [query.name[:1]] and all(letter in name for letter in letters)
    return max(same, 0.5 * is_short)


def header_features(scorer: Scorer, table: Table, leaves: Sequence[Leaf]) -> NDArray[np.float64]:
    """[leaves, columns, features]: a constant, the same words, shared words, and like meaning."""
    headers = [table.header(column, scorer.layout.text) for column in range(len(table.grid[0]))]
    return np.array([
        [
            (
                1.0,
                _likeness(q, header),
                share(stems(header), stems(q.text)),
                closeness,
            )
            for header, closeness in zip(headers, scorer.closeness(q, headers), strict=True)
        ]
        for q in (scorer.queries[leaf] for leaf in leaves)
    ])  # fmt: skip


def cell_features(
    scorer: Scorer, leaf: Leaf, column: int, samples: Sequence[tuple[TableRow, CandidateSet]]
) -> tuple[float, float, float]:
    """From some rows: the model's belief in the cells, whether they parse, and figures as text."""
    cells = [(cell, ranked) for row, ranked in samples if (cell := row[column])]
    cells = [pair for pair in cells if any(map(str.isalnum, scorer.layout[pair[0].span]))]
    if not cells:
        return 0.0, 0.0, 0.0
    mass = min(max(fmean(mass_in(ranked, cell) for cell, ranked in cells), 0.01), 0.99)
    is_text = Form.STRING in leaf.forms
    fit = fmean(
        any(is_text or not each.fragment for each in valid_readings(scorer, leaf, c.span, [c.span]))
        for c, _ in cells
    )
    figures = fmean(is_figure(scorer.layout[cell.span]) for cell, _ in cells)
    return math.log(mass / (1 - mass)), math.log(fit + 0.02), is_text * figures


def assignment(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """The probability of each pairing, by Sinkhorn's scaling.

    A field has at most one column, and a column at most one field.
    """
    odds, columns = np.exp(log_odds), np.ones((1, log_odds.shape[1]))
    for _ in range(60):
        fields = 1 / (1 + (odds * columns).sum(1, keepdims=True))
        columns = 1 / (1 + (odds * fields).sum(0, keepdims=True))
    probabilities: NDArray[np.float64] = odds * fields * columns
    return probabilities
