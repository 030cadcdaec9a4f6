"""The grid's cells as words, and their order when a column is sorted."""

from collections.abc import Mapping
from typing import NamedTuple

from deg.exchange import currency_of
from deg.project import GridCell, Project, State
from deg.wording import counted, natural_key, percent

from .wording import one_line, value_words


class GridRow(NamedTuple):
    """By the column's pointer."""

    cells: Mapping[str, GridCell]
    currencies: Mapping[str, str]


def grid_row(project: Project, document: int) -> GridRow:
    cells, review = project.grid_row(document), project.review(document)
    return GridRow(cells, {at: found for at in cells if (found := currency_of(review, at))})


def cell_words(cell: GridCell, currency: str) -> str:
    if cell.is_array:
        return counted(cell.value, "row")
    if cell.value is not None:
        return f"{value_words(cell.value)} {currency}".rstrip()
    return f"“{one_line(cell.text)}”" if cell.text else "—"


def state_words(cell: GridCell) -> str:
    """A doubt takes the place of the confidence, which would mislead."""
    if cell.is_doubted:
        return "needs your check"
    if cell.state.is_checked:
        return cell.state.value
    state = "the model's" if cell.state is State.MODEL else cell.state.value
    return f"{state}, {percent(cell.confidence)}"


def sorted_by_value(values: Mapping[int, object], *, descending: bool) -> list[int]:
    """The documents in the order of their values. Those with none come last either way."""
    given = [document for document, value in values.items() if value is not None]
    given.sort(key=lambda document: _sort_key(values[document]), reverse=descending)
    return given + [document for document, value in values.items() if value is None]


def _sort_key(value: object) -> tuple[bool, float, str]:
    """Numbers come before texts, and "N-9" before "N-10"."""
    if isinstance(value, int | float):
        return False, value, ""
    return True, 0, natural_key(str(value))
