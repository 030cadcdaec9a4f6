"""The project as a table: a row for each document, and a column for each field."""

from dataclasses import dataclass
from typing import Any

from deg.api.review import always_needs_review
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
    text: str | None = None
    """The document's words, where they could not be read as a value."""
    is_doubted: bool = False
    """It needs review whatever its confidence."""


def grid_columns(config: Config) -> list[str]:
    return [path for path, _ in config.nodes if not config.arrays_over(path)]


def grid_row(review: Review, config: Config) -> dict[str, GridCell]:
    cells = {}
    for pointer in grid_columns(config):
        entry = review.entries[pointer]
        if entry.suggestion is None and entry.annotation is None:
            continue
        found = review.answers.get(pointer) or review.array_answers[pointer]
        if isinstance(entry, ReviewedField):
            value, is_array = entry.answer.value, False
            text = entry.answer.text if value is None else None
        else:
            value, is_array, text = len(entry.rows), True, None
        is_doubted = bool(entry.flag) or always_needs_review(found)
        cells[pointer] = GridCell(
            value, entry.state, found.confidence, entry.needs_review, is_array, text, is_doubted
        )
    return cells
