"""Finding the empty cells that a label asks to have filled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from deg.forms.excel.cell_types import CellType
from deg.forms.excel.grid import Area, Grid, Position
from deg.forms.excel.lists import ANSWERS, header_runs, labels_rows
from deg.forms.office.fields import SIGNATURE, Field
from deg.layout.words import split_name

_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]{1,80}?)\s*\}\}")
_LONGEST_LABEL = 120
_WORDS_OF_A_PLAIN_LABEL = 6
_CELLS_SEARCHED = 3
"""To the right of a label."""
_TITLE_SIZE = 14


@dataclass(eq=False, kw_only=True)
class LabelledCell(Field):
    grid: Grid
    position: Position
    type: CellType
    is_marked: bool
    """Whether a colon, a border, a rule or the like shows that it is meant for a value."""


def labelled_cells(grid: Grid, outside: Area | None) -> list[LabelledCell]:
    """Plain labels count only on a sheet with no header row, and few marked cells."""
    found: dict[Position, LabelledCell] = {}
    headers = _column_headers(grid)
    section, signing_row = "", None
    for position in grid.values:
        text = grid.text(position)
        if (outside and position in outside) or not any(map(str.isalpha, text)):
            continue
        if SIGNATURE.search(text) or (position[0] == signing_row and text.strip(": ") == "Date"):
            signing_row = position[0]
            continue
        places = list(_places(grid, position, headers)) if len(text) <= _LONGEST_LABEL else []
        for place, label, is_marked in places:
            is_unlocked = not (grid.is_protected and grid.style(place).protection.locked)
            if is_unlocked and not (outside and place in outside):
                kind = CellType(grid.style(place).number_format, grid.validation(place))
                cell = LabelledCell(
                    label,
                    kind.keywords(label.rstrip(": ")),
                    section,
                    grid=grid,
                    position=place,
                    type=kind,
                    is_marked=is_marked,
                )
                if place not in found or place == position:
                    found[place] = cell
        if not any(is_marked for *_, is_marked in places) and grid.style(position).font.b:
            section = text
    marked = [cell for cell in found.values() if cell.is_marked]
    plain = [cell for cell in found.values() if not cell.is_marked]
    is_designed = any(c.label.endswith(":") or _has_outline(grid, c.position) for c in marked)
    if outside or len(found) < 2 or (is_designed and len(marked) >= len(plain)):
        return marked
    return list(found.values())


def _column_headers(grid: Grid) -> dict[Position, list[tuple[int, str]]]:
    """For each label that starts a row under headers: the columns of its values, with theirs."""
    headers: dict[Position, list[tuple[int, str]]] = {}
    for header_row, columns in header_runs(grid):
        if labels_rows(grid, header_row, columns):
            titles = [(column, grid.text((header_row, column))) for column in columns[1:]]
            headers |= {(header_row, column): [] for column in columns}
            row = header_row + 1
            while grid.text((row, columns[0])):
                headers[row, columns[0]] = titles
                row += 1
    return headers


def _places(
    grid: Grid, position: Position, headers: dict[Position, list[tuple[int, str]]]
) -> Iterator[tuple[Position, str, bool]]:
    """The cells that the text there labels, each with its label and whether it is marked."""
    text, area, row = grid.text(position), grid.area_at(position), position[0]
    if placeholder := _PLACEHOLDER.fullmatch(text):
        yield position, split_name(placeholder[1]) or placeholder[1], True
        return
    if (titles := headers.get(position)) is not None:
        has_one_answer = len(titles) == 1 or bool(titles and ANSWERS.fullmatch(titles[0][1]))
        for column, title in titles[:1] if has_one_answer else titles:
            if grid.is_empty((row, column)):
                yield (row, column), text if has_one_answer else f"{text} {title.lower()}", True
        return
    beside = list(_empty_beside(grid, row, area.columns.stop))
    below = (area.rows.stop, position[1])
    near = [*beside, *[below] * grid.is_empty(below)]
    font = grid.style(position).font
    if marked := [place for place in near if _is_marked(grid, place, position)]:
        # A cell under a label is not its own if it has a label beside it.
        if marked[0] != below or not grid.text((below[0], below[1] - 1)):
            yield marked[0], text, True
    elif beside and (font.sz or 0) < _TITLE_SIZE:
        if text.endswith((":", "：", "?")):
            yield beside[0], text, True
        elif _is_plain_label(grid, position):
            yield beside[0], text, False


def _empty_beside(grid: Grid, row: int, column: int) -> Iterator[Position]:
    """Nothing if a value follows them, since that is then the label's."""
    empty: list[Position] = []
    while len(empty) < _CELLS_SEARCHED and grid.is_empty((row, column)):
        if not grid.is_gap(column):
            empty.append((row, column))
        column = grid.area_at((row, column)).columns.stop
    ends_in_value = (row, column) in grid.values and not grid.text((row, column))
    if not (ends_in_value or (row, column) in grid.formulas) or any(
        grid.style(place).number_format != "General" for place in empty
    ):
        yield from empty


def _is_plain_label(grid: Grid, position: Position) -> bool:
    """A title is merged, or stands apart at the top; a heading is bold above plain labels."""
    (row, column), text = position, grid.text(position)
    is_bold, below = grid.style(position).font.b, (row + 1, column)
    if len(text.split()) > _WORDS_OF_A_PLAIN_LABEL or len(grid.area_at(position).columns) > 2:
        return False
    is_first = position == next(iter(grid.values))
    if is_first and not grid.text(below) and grid.text((row + 3, column)):
        return False
    is_heading = is_bold and grid.text(below) and not grid.style(below).font.b
    is_value = bool(grid.text((row, column - 1)))
    return not (is_heading or is_value or re.search(r"\w{5}[.!]$", text))


def _is_marked(grid: Grid, place: Position, label: Position) -> bool:
    style, own = grid.style(place), grid.style(label)
    is_shaded = getattr(style.fill, "patternType", None) is not None
    if is_shaded and style.fill == own.fill:  # a heading's band, or the sheet's background
        is_shaded = False
        if style.border == own.border:
            return False
    return (
        is_shaded
        or _has_outline(grid, place)
        or not style.protection.locked
        or grid.validation(place) is not None
        or (place[0] == label[0] and style.number_format not in ("General", own.number_format))
    )


def _has_outline(grid: Grid, place: Position) -> bool:
    bottom = grid.style(place).border.bottom
    return bottom is not None and bottom.style is not None
