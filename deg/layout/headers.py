"""Finds the header above each cell of a table."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from operator import ne

from deg.layout.lines import Cell, Cut, Line
from deg.layout.table_rows import is_figure, is_period
from deg.parsers.booleans import BOX
from deg.spans import overlap

_FIGURE = re.compile(r"\d{2}|^\W*\d")
_LONGEST_HEADER = 40
_WRAPPED_LINES = 5
_MOST_RETRIED = 40
_JUDGED = 40
"""A table is told from a form by so many of its first rows."""
_ABBREVIATION = 4  # letters


def mark_headers(text: str, lines: list[Line]) -> None:
    """Set `Line.is_header` and `Cell.header` wherever the lines form a table."""
    number = 0
    while number < len(lines):
        rows = _rows_below(text, lines, number)
        if rows and _is_doubtful(text, lines, number, rows):
            for row in rows:
                for cell, top in _columns(lines[number], row):
                    cell.top = cell.top or top
            # Trying each of a long list's lines as a header would take quadratic time.
            number = rows[-_MOST_RETRIED].cells[0].line if len(rows) > 2 * _MOST_RETRIED else number
            rows = []
        if rows:
            lines[number].is_header = True
            for row in rows:
                for cell, header in _columns(lines[number], row):
                    cell.header = header
            number = rows[-1].cells[0].line
        elif number + 1 < len(lines):
            _mark_labels_above(text, lines[number], lines[number + 1])
        number += 1


def cell_above(cell: Cell, above: Line) -> Cell | None:
    """The cell of the line above that stands over this one."""
    if above.cut is not Cut.GAP:
        return next((other for other in above.cells if other.column == cell.column), None)
    best = max(above.cells, key=lambda other: _closeness(cell, other), default=None)
    return best if best is not None and _closeness(cell, best) > -3 else None


def _closeness(a: Cell, b: Cell) -> int:
    shared = overlap((a.left, a.right), (b.left, b.right))
    return shared or -max(a.left - b.right, b.left - a.right)


def _text(text: str, cell: Cell) -> str:
    return text[cell.span[0] : cell.span[1]]


def _could_be_header(text: str, line: Line) -> bool:
    names = [_text(text, cell) for cell in line.cells]
    if len(names) < 2 or line.cut is Cut.JSON:
        return False
    if any(len(name) > _LONGEST_HEADER or ": " in name or "=" in name for name in names):
        return False
    if names[0].endswith(":") and not names[1].endswith(":"):
        return False
    figures = sum(_FIGURE.search(name) is not None for name in names)
    return figures == 0 or (len(names) >= 4 and figures * 4 <= len(names))


def _rows_below(text: str, lines: list[Line], number: int) -> list[Line]:
    header = lines[number]
    if not _could_be_header(text, header):
        return []
    fitting = _fitting_lines(text, lines, number)
    first = list(islice(fitting, _JUDGED))
    rows = first if header.cut is not Cut.GAP else _before_labels(text, header, first)
    if header.cut is Cut.GAP and not _is_table(text, header, rows):
        rows = _answers(text, header, rows)
    rows = [*rows, *fitting] if len(rows) == _JUDGED else rows
    return max(rows, _double_spaced(lines, number), key=len)


def _fitting_lines(text: str, lines: list[Line], number: int) -> Iterator[Line]:
    header, has_rows, misses = lines[number], False, 0
    for below in range(number + 1, len(lines)):
        line = lines[below]
        if line.is_rule:
            continue
        if line.cut is header.cut and _fits(header, line):
            yield line
            has_rows, misses = True, 0
        elif has_rows and not line.cells and _resumes(text, header, lines[below + 1 : below + 4]):
            misses = 0
        else:
            # A cell that wraps leaves lines of one cell between the rows.
            misses += 1 if has_rows and len(line.cells) == 1 else _WRAPPED_LINES
            if misses > _WRAPPED_LINES or (has_rows and not line.cells):
                return


def _before_labels(text: str, header: Line, rows: list[Line]) -> list[Line]:
    """Up to the next header, as where a form's lines are labels and values by turns."""
    are_words = [
        _could_be_header(text, row) and _are_labels(text, row) and not any(_digits(text, row))
        for row in rows
    ]
    if _is_one_width(header, rows) and sum(are_words) > 1 and not all(are_words[1::2]):
        return rows
    for count, (above, row) in enumerate(pairwise(rows[:-1]), 1):
        is_apart = count == 1 or not _is_aligned(header, row)
        if are_words[count] and is_apart and any(_digits(text, above)):
            return rows[:count]
    return rows


def _is_one_width(header: Line, rows: list[Line]) -> bool:
    return sum(len(row.cells) == len(header.cells) for row in rows) >= max(6, 0.8 * len(rows))


def _is_table(text: str, header: Line, rows: list[Line]) -> bool:
    """Gaps also part a form's boxes. A table has a column of figures, or many rows of one width."""
    figures = Counter(
        top
        for row in rows
        for cell, top in _columns(header, row)
        if is_figure(_text(text, cell))
        and (len(row.cells) == len(header.cells) or (top.column and _lines_up(cell, top)))
    )
    if max(figures.values(), default=0) >= max(3, 0.6 * len(rows)):
        return True
    return _is_one_width(header, rows) and _are_labels(text, header)


def _answers(text: str, header: Line, rows: list[Line]) -> list[Line]:
    """The line of values under a line of labels, and those after it that are like it."""
    if not rows or not (len(rows[0].cells) == len(header.cells) or _is_aligned(header, rows[0])):
        return []
    first = _digits(text, rows[0])
    if 3 * sum(first) < 2 * len(first) and not _are_labels(text, header):
        return []

    def is_alike(above: Line, row: Line) -> bool:
        if any(_text(text, cell).endswith(":") for cell in row.cells):
            return False
        digits, is_next = _digits(text, row), row.cells[0].line == above.cells[0].line + 1
        if row is rows[0] or (_is_aligned(header, row) and (is_next or len(digits) == len(first))):
            return True
        if len(digits) == len(first):
            return is_next and 3 * sum(map(ne, first, digits)) <= len(digits)
        return is_next and len(digits) == len(first) - 1 > 2 and first[-1] and digits[-1]

    return [row for _, row in takewhile(lambda pair: is_alike(*pair), pairwise([header, *rows]))]


def _are_labels(text: str, line: Line) -> bool:
    """Whether its cells are written alike, as they are not where some are the others' values."""
    names = [_text(text, cell) for cell in line.cells]
    bare = (name.partition("(")[0] for name in names)
    worded = [name for name in bare if sum(map(str.isalpha, name)) > _ABBREVIATION]
    cases = {(name.isupper(), name[0].islower()) for name in worded}
    has_value = any(
        BOX.match(name) or (is_figure(name) and not name[0].isalpha() and not is_period(name))
        for name in names
    )
    return len(cases) <= 1 and len({name.endswith(":") for name in names}) == 1 and not has_value


def _digits(text: str, line: Line) -> list[bool]:
    return [any(map(str.isdigit, _text(text, cell))) for cell in line.cells]


def _is_aligned(header: Line, row: Line) -> bool:
    pairs = _columns(header, row)
    aligned = sum(_lines_up(*pair) for pair in pairs)
    return len({top for _, top in pairs}) == len(row.cells) and aligned * 3 >= len(pairs) * 2


def _lines_up(a: Cell, b: Cell) -> bool:
    return min(abs(a.left - b.left), abs(a.right - b.right)) <= 1


def _resumes(text: str, header: Line, lines: list[Line]) -> bool:
    """Whether the table goes on after a blank line, as it may under a subheading."""
    row = next((line for line in lines if len(line.cells) > 1), None)
    if row is None or row.cut is not header.cut or not 2 < len(row.cells) == len(header.cells):
        return False
    is_aligned = [cell_above(cell, header) for cell in row.cells] == header.cells
    return is_aligned and not _could_be_header(text, row)


def _double_spaced(lines: list[Line], number: int) -> list[Line]:
    """Rows with a blank line before each, as a web page's table is pasted."""
    header, rows = lines[number], []
    for below in range(number + 2, len(lines), 2):
        line = lines[below]
        if lines[below - 1].cells or line.cut is not header.cut or not _fits(header, line):
            break
        rows.append(line)
    return rows if any(len(row.cells) == len(header.cells) for row in rows) else []


def _is_doubtful(text: str, lines: list[Line], number: int, rows: list[Line]) -> bool:
    """Two columns are more often labels beside values, whose second column is of mixed sorts."""
    if len(lines[number].cells) > 2 or lines[number + 1].is_rule:
        return False
    lasts = [_text(text, row.cells[-1]) for row in rows]
    are_figures = len(rows) > 2 and all(is_figure(words) or words[0].isdigit() for words in lasts)
    return not (all(_digits(text, rows[0])) or are_figures)


def _fits(header: Line, line: Line) -> bool:
    if header.cut is not Cut.GAP:
        return len(line.cells) >= 2
    filled = len(_columns(header, line))
    return filled >= 2 and (filled * 2 > len(header.cells) or line.cells[0].left <= 4)


def _columns(header: Line, row: Line) -> list[tuple[Cell, Cell]]:
    if header.cut is Cut.GAP and len(row.cells) == len(header.cells):
        return list(zip(row.cells, header.cells, strict=True))
    pairs = ((cell, cell_above(cell, header)) for cell in row.cells)
    return [(cell, above) for cell, above in pairs if above is not None]


def _mark_labels_above(text: str, line: Line, below: Line) -> None:
    """In side-by-side blocks, a lone "Bill to:" names the cell under it."""
    if len(line.cells) < 2 or line.cut is not Cut.GAP:
        return
    pairs = [pair for each in (line, below) for pair in pairwise(each.cells)]
    paired = {
        cell
        for label, value in pairs
        if _text(text, label).endswith(":") and ":" not in _text(text, value)
        for cell in (label, value)
    }
    for cell in below.cells:
        above = cell_above(cell, line)
        is_label = above and _text(text, above).endswith(":") and not paired & {above, cell}
        if is_label and ":" not in _text(text, cell):
            cell.header = above
