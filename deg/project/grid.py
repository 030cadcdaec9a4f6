"""The project as a table: a row for each document, and a column for each field."""

from dataclasses import dataclass
from typing import Any

from deg.project.review import Review, ReviewedField, State
from deg.project.setup import Config


@dataclass(frozen=True, slots=True)
class Cell:
    value: Any
    """For an array, its number of rows."""
    state: State
    confidence: float
    needs_review: bool
    is_array: bool


def grid_columns(setup: Config) -> list[str]:
    return [path for path, _ in setup.nodes if not setup.arrays_over(path)]


def grid_row(review: Review, setup: Config) -> dict[str, Cell]:
    cells = {}
    for pointer in grid_columns(setup):
        entry = review.entries[pointer]
        if entry.suggestion is None and entry.annotation is None:
            continue
        if isinstance(entry, ReviewedField):
            value, confidence, is_array = entry.answer.value, entry.answer.confidence, False
        else:
            value, confidence, is_array = len(entry.rows), entry.confidence, True
        cells[pointer] = Cell(value, entry.state, confidence, entry.needs_review, is_array)
    return cells
