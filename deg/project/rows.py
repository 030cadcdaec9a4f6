"""Matches the model's rows to the rows that have annotations.

The engine names a row after its anchor, so an edit or another model renames it. A row that the
user has touched keeps its first id, and is recognised by its place.
"""

from collections.abc import Callable, Sequence

from deg.api.pins import Row
from deg.project.annotations import ADDED_ROW
from deg.spans import overlap

_BESIDE = 80
"""Code points between two anchors on one line that may still start the same row."""


def match_rows(known: Sequence[Row], found: Sequence[Row], text: str | None) -> dict[str, Row]:
    """For each known row's id, the model's row. With `text`, one on the same line will do."""

    def on_it(mine: Row, theirs: Row) -> bool:
        return bool(mine.anchor and theirs.anchor and overlap(mine.anchor, theirs.anchor))

    def beside(mine: Row, theirs: Row) -> bool:
        if text is None or not (mine.anchor and theirs.anchor):
            return False
        start, end = sorted((mine.anchor[0], theirs.anchor[0]))
        return end - start <= _BESIDE and not {"\n", "\r"} & set(text[start:end])

    free = {row.id: row for row in found}
    pairs = {}
    for row in known:
        same = free.get(row.id)
        # A row that the model gave no place takes one from its first annotation.
        if same and (same.anchor in (None, row.anchor) or not _is_placed(row)):
            pairs[row.id] = free.pop(row.id)
    tests: tuple[Callable[[Row, Row], bool], ...] = (on_it, beside)
    for test in tests:
        for row in known:
            if row.id not in pairs and not _is_choice(row):
                fits = [other for other in free.values() if test(row, other)]
                if fits and (test is on_it or len(fits) == 1):
                    pairs[row.id] = free.pop(fits[0].id)
    return pairs


def _is_choice(row: Row) -> bool:
    """A multi-select's rows are named after their values, and may share a passage."""
    return row.id.startswith("c:")


def _is_placed(row: Row) -> bool:
    return not (_is_choice(row) or row.id.startswith(ADDED_ROW))
