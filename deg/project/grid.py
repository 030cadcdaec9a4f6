"""The project as a table: a row for each document, and a column for each field."""

from dataclasses import dataclass
from typing import Any

from deg.project.config import Config
from deg.project.review import Review, ReviewedField, State


@dataclass(frozen=True, slots=True)
class GridCell:
    value: Any
    """For an array, its number of rows."""
    state: State
    confidence: float
    needs_review: bool
    is_array: bool


def grid_columns(config: Config) -> list[str]:
    return [path for path, _ in config.nodes if not config.arrays_over(path)]


def grid_row(review: Review, config: Config) -> dict[str, GridCell]:
    cells = {}
    for pointer in grid_columns(config):
        entry = review.entries[pointer]
        if entry.suggestion is None and entry.annotation is None:
            continue
        if isinstance(entry, ReviewedField):
            value, confidence, is_array = entry.answer.value, entry.answer.confidence, False
        else:
            value, confidence, is_array = len(entry.rows), entry.confidence, True
        cells[pointer] = GridCell(value, entry.state, confidence, entry.needs_review, is_array)
    return cells
