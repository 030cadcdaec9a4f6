"""Finding a sheet's header row, the rows that are used under it, and the room for more."""

import re
from collections import Counter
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
    table_end = area.rows[-1] if table is not None else None
    last_used, limit = _extent(grid, header_row, inputs, table_end, totals_row)
    found = SheetList(grid, header_row, span, last_used, limit, counter=counter)
    for number in numbers:
        calculated = table and table.tableColumns[number - span[0]].calculatedColumnFormula
        _add_column(found, number, f"={calculated.attr_text}" if calculated else None)
    return found if found.columns else None


def header_runs(grid: Grid) -> Iterator[tuple[int, list[int]]]:
    """Each row and its columns, where two or more different short texts stand side by side."""
    last = max((column for _, column in grid.values), default=0) + 1
    for row in sorted({row for row, _ in grid.values})[:_ROWS_SEARCHED]:
        run: list[int] = []
        column = 1
        while column <= last:
            text, area = grid.text((row, column)), grid.area_at((row, column))
            is_header = 0 < len(text) <= _LONGEST_HEADER and not text.endswith(":")
            if is_header and "{{" not in text and row == area.rows[-1]:
                run.append(column)
            elif column == last or not grid.is_gap(column):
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
    grid: Grid, header_row: int, columns: Sequence[int], table_end: int | None, totals: int | None
) -> tuple[int, int | None]:
    """The last row that is used, and the first that cannot be."""
    filled = Counter(row for row, column in grid.values if column in columns)
    # A lone text in a gap may be a month's heading, with more records under it.
    last_full = max(
        (row for row, n in filled.items() if n >= max(3, len(columns) * 0.6)), default=0
    )
    last_used = header_row
    for row in range(header_row + 1, max(grid.last_row, totals or 0) + 1):
        if row == totals or _is_totals(grid, row, header_row, columns, filled[row]):
            return last_used, row
        if row > last_used + 1 and row > (table_end or 0):
            is_outside_table = table_end is not None and filled[row] > 0
            is_note = row >= last_full and _is_note(grid, row, columns, filled[row])
            if is_outside_table or is_note or _is_another_header(grid, row, columns):
                return last_used, max(row - 1, (table_end or 0) + 1)
        if filled[row]:
            last_used = row
    return last_used, None


def _is_note(grid: Grid, row: int, columns: Sequence[int], filled: int) -> bool:
    texts = [grid.text((row, column)) for column in columns]
    is_label = any(text.endswith(":") or SIGNATURE.search(text) for text in texts)
    return is_label or (any(texts) and 2 * filled < max(len(columns), 3))


def _is_another_header(grid: Grid, row: int, columns: Sequence[int]) -> bool:
    cells = [(row, column) for column in columns if (row, column) in grid.values]
    return len(cells) > 1 and all(grid.text(at) and grid.style(at).font.b for at in cells)


def _is_totals(grid: Grid, row: int, header_row: int, columns: Sequence[int], filled: int) -> bool:
    """Whether it says so, or adds up the rows above. A running total includes its own row."""
    texts = [grid.text((row, column)) for column in range(1, columns[-1] + 1)]
    # Among other values, “Total Gas” is a name.
    says_so = any(
        map(TOTAL.match if filled <= 1 else TOTAL.fullmatch, (t.strip(":") for t in texts))
    )
    if says_so and sum(map(bool, texts)) == 1:
        return True
    for column in columns if filled <= 1 else ():
        ranges = _COLUMN_RANGE.finditer(grid.formulas.get((row, column), ""))
        adds_up = any(int(r[1]) - header_row in (0, 1) and int(r[2]) < row for r in ranges)
        # An empty row that is ready for a record has its formula between two like it.
        is_ready = all((row + step, column) in grid.formulas for step in (-1, 1))
        if adds_up and (says_so or not is_ready):
            return True
    return False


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
