"""Finding a sheet's header row, the rows that are used under it, and the room for more."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from deg.forms.excel.cell_types import CellType
from deg.forms.excel.grid import Area, Grid
from deg.forms.office.fields import ROW_NUMBER, SIGNATURE, TOTAL, Field

_ROWS_SEARCHED = 100
_ROWS_SAMPLED = 20
_LONGEST_HEADER = 80
ANSWERS = re.compile(r"(?i)(?:your )?(?:value|answer|entry|response|input|details?)s?")
_COLUMN_RANGE = re.compile(r"(?<![!\w$])\$?[A-Z]{1,3}\$?(\d+):\$?[A-Z]{1,3}\$?(\d+)")


@dataclass(eq=False)
class Column(Field):
    number: int = 0
    type: CellType = field(default_factory=lambda: CellType("General", None))


@dataclass
class SheetList:
    """A header row and the rows under it."""

    grid: Grid
    header_row: int
    span: range
    """Its columns, with those that are calculated."""
    last_used: int
    """The header's row if there is nothing under it."""
    limit: int | None
    """The first row that cannot take a record, such as the totals."""
    columns: list[Column] = field(default_factory=list)
    formulas: dict[int, tuple[int, str]] = field(default_factory=dict)
    """By column, a row and its formula, which new rows copy."""
    counter: int | None = None
    """The column that numbers the rows."""

    @property
    def has_rows(self) -> bool:
        return self.last_used > self.header_row

    @property
    def model_row(self) -> int:
        """The row whose formats new rows take."""
        return max(self.last_used, self.header_row + 1)

    @property
    def area(self) -> Area:
        return Area(range(self.header_row, self.limit or self.grid.last_row + 2), self.span)


def find_list(grid: Grid) -> SheetList | None:
    """The sheet's widest Excel table, or else its widest row of headers."""
    tables = [table for table in grid.worksheet.tables.values() if table.headerRowCount != 0]
    table = max(tables, key=lambda each: len(each.tableColumns), default=None)
    if table is not None:
        area = Area.of(table.ref)
        header_row, numbers = area.rows[0], list(area.columns)
    elif rows := list(header_runs(grid)):
        header_row, numbers = max(rows, key=lambda run: len(run[1]))
    else:
        return None
    if labels_rows(grid, header_row, numbers):
        return None
    span = range(numbers[0], grid.area_at((header_row, numbers[-1])).columns.stop)
    counter = numbers[0] if _counts_rows(grid, header_row, numbers[0]) else None
    inputs = [number for number in numbers if number != counter]
    totals_row = area.rows[-1] if table is not None and table.totalsRowCount else None
    last_used, limit = _extent(grid, header_row, inputs, totals_row)
    found = SheetList(grid, header_row, span, last_used, limit, counter=counter)
    for number in numbers:
        calculated = table and table.tableColumns[number - span[0]].calculatedColumnFormula
        _add_column(found, number, f"={calculated.attr_text}" if calculated else None)
    return found if found.columns else None


def header_runs(grid: Grid) -> Iterator[tuple[int, list[int]]]:
    """Each row and its columns, where two or more different short texts stand side by side."""
    for row in sorted({row for row, _ in grid.values})[:_ROWS_SEARCHED]:
        run: list[int] = []
        column, last = 1, grid.worksheet.max_column + 1
        while column <= last:
            text, area = grid.text((row, column)), grid.area_at((row, column))
            is_header = 0 < len(text) <= _LONGEST_HEADER and not text.endswith(":")
            if is_header and "{{" not in text and row == area.rows[-1]:
                run.append(column)
            elif not grid.is_gap(column):
                if len(run) > 1:
                    yield row, run
                run = []
            column = area.columns.stop


def labels_rows(grid: Grid, header_row: int, columns: Sequence[int]) -> bool:
    """Whether the rows under a header are questions, each with empty cells for its answers."""
    rows = range(header_row + 1, min(grid.last_row, header_row + _ROWS_SEARCHED) + 1)
    asked = [
        row for row in rows if (text := grid.text((row, columns[0]))) and not TOTAL.match(text)
    ]
    if len(columns) < 2 or len(asked) < 2 or asked[0] > header_row + 1:
        return False
    answered = [row for row in asked if (row, columns[1]) in grid.values]
    if ANSWERS.fullmatch(grid.text((header_row, columns[1]))) or len(columns) == 2:
        return 2 * len(answered) < len(asked)
    return not any((row, column) in grid.values for row in asked for column in columns[1:])


def _counts_rows(grid: Grid, header_row: int, column: int) -> bool:
    below = (grid.values.get((header_row + n, column)) for n in range(1, _ROWS_SAMPLED))
    numbers = [value for value in below if isinstance(value, int)]
    is_counting = numbers[:1] in ([], [1]) and all(b == a + 1 for a, b in pairwise(numbers))
    is_named = ROW_NUMBER.fullmatch(grid.text((header_row, column)))
    return bool(is_named) and is_counting and not grid.text((header_row + 1, column))


def _extent(
    grid: Grid, header_row: int, columns: Sequence[int], totals_row: int | None
) -> tuple[int, int | None]:
    """The last row that is used, and the first that cannot be."""
    filled: defaultdict[int, int] = defaultdict(int)
    for row, column in grid.values:
        filled[row] += column in columns
    last_used = header_row
    for row in range(header_row + 1, max(grid.last_row, totals_row or 0) + 1):
        texts = [grid.text((row, column)) for column in range(1, columns[-1] + 1)]
        if row == totals_row or _is_totals(grid, row, header_row, columns):
            return last_used, row
        if filled[row] <= 1 and any(map(TOTAL.match, texts)):
            return last_used, row
        is_after_gap = row > last_used + 1
        is_note = any(text.endswith(":") or SIGNATURE.search(text) for text in texts)
        is_sparse = any(texts) and 2 * filled[row] < max(len(columns), 3)
        may_end = totals_row is None and is_after_gap and (is_note or is_sparse)
        if may_end and not _has_records_below(filled, row, len(columns)):
            return last_used, max(last_used + 1, row - 1)
        if filled[row]:
            last_used = row
    return last_used, None


def _has_records_below(filled: dict[int, int], row: int, width: int) -> bool:
    """A lone text in a gap may be a month's heading, with more rows under it."""
    return any(at > row and count >= max(3, width * 0.6) for at, count in filled.items())


def _is_totals(grid: Grid, row: int, header_row: int, columns: Sequence[int]) -> bool:
    """Whether it adds up the rows above, from the first. A running total includes its own row."""
    formulas = (grid.formulas.get((row, column), "") for column in columns)
    ranges = (found for formula in formulas for found in _COLUMN_RANGE.finditer(formula))
    adds_up = any(header_row <= int(r[1]) <= header_row + 1 and int(r[2]) < row for r in ranges)
    if not adds_up or sum((row, column) in grid.values for column in columns) > 1:
        return False
    # An empty row that is ready for a record has the same formulas as the next, or the last.
    calculated = [column for column in columns if (row, column) in grid.formulas]
    return (
        any((row - 1, column) not in grid.formulas for column in calculated)
        or not any((row + 1, column) in grid.formulas for column in calculated)
        or any(TOTAL.match(grid.text((row, column))) for column in columns)
    )


def _add_column(found: SheetList, number: int, calculated: str | None) -> None:
    grid, model = found.grid, found.model_row
    is_free = model != found.limit
    rows = range(max(found.header_row + 1, model - _ROWS_SAMPLED), model + is_free)
    formulas = [(row, grid.formulas[row, number]) for row in rows if (row, number) in grid.formulas]
    samples = [grid.values[row, number] for row in rows if (row, number) in grid.values]
    label = grid.text((found.header_row, number))
    if len(formulas) > len(samples) or calculated:
        found.formulas[number] = formulas[-1] if formulas else (model, calculated or "")
    elif number != found.counter and label and not SIGNATURE.search(label):
        places = [(found.last_used + 1, number)] * (found.last_used + 1 != found.limit)
        places += [(model, number)] * is_free
        formats = (grid.style(place).number_format for place in places)
        number_format = next((each for each in formats if each != "General"), "General")
        rule = next(filter(None, map(grid.validation, places)), None)
        kind = CellType(number_format, rule, samples)
        above = (found.header_row - 1, number)
        group = grid.text(above) if len(grid.area_at(above).columns) < len(found.span) else ""
        found.columns.append(Column(label, kind.keywords(label), group, number, kind))
