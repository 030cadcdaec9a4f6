"""Parts a grid into the tables that it holds, and the text that it only places on the page."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from deg.documents.layout.blocks import Block, Cell, Grid, Heading
from deg.documents.layout.tables import is_figure

_Row = list[Cell]
_LABELLED = re.compile(r"[^\W\d].{0,40}:(?:\s|$)|.*\t")
_MOST_LINES = 8
"""A longer cell in a grid that has no header is a column of text."""


@dataclass(frozen=True, slots=True)
class Region:
    """One table, without empty rows or columns. Each cell has one line."""

    rows: list[_Row]
    header_rows: int | None


def regions(grid: Grid) -> Iterator[Block | Region]:
    cells = (cell for cell in map(_flattened, grid.cells) if cell.blocks)
    ordered = sorted(cells, key=lambda cell: (cell.row, cell.column))
    rows = [list(row) for _, row in groupby(ordered, lambda cell: cell.row)]
    if grid.may_be_layout and _is_labelled_blocks(rows):
        for label, cell in zip(*rows, strict=True):
            yield from ("", *label.blocks, *cell.blocks, "")
        return
    rows = list(_unstacked(rows)) if grid.may_be_layout else rows
    has_records = bool(grid.header_rows) or not grid.may_be_layout or _has_records(rows)
    for is_layout, group in groupby(rows, lambda row: _is_layout(row, has_records, len(rows))):
        run = list(group)
        if is_layout:
            for cell in (cell for row in run for cell in row):
                yield from ("", *cell.blocks, "")
            continue
        parts = [run] if grid.may_be_layout else _between_blank_rows(run)
        for at, part in enumerate(parts):
            yield from [""] * (at > 0 or grid.may_be_layout)
            yield from _titled_table(part, grid.header_rows or 0)
        yield ""


def _flattened(cell: Cell) -> Cell:
    """Without blank lines at its ends, and without grids that only wrap their content."""
    if len(cell.blocks) == 1 and isinstance(cell.blocks[0], str) and cell.blocks[0]:
        return cell
    blocks: list[Block] = []
    for block in cell.blocks:
        if isinstance(block, Grid) and len({inner.column for inner in block.cells}) < 2:
            blocks += (each for inner in block.cells for each in _flattened(inner).blocks)
        elif block or blocks:
            blocks.append(block)
    while blocks and not blocks[-1]:
        blocks.pop()
    return replace(cell, blocks=blocks)


def _lines(cell: Cell) -> list[str]:
    lines = (block.text if isinstance(block, Heading) else block for block in cell.blocks)
    return [line for line in lines if line and isinstance(line, str)]


def _unstacked(rows: list[_Row]) -> Iterator[_Row]:
    """Some invoices have all their items in one row, each on a line of every cell."""
    added = 0
    for row in rows:
        is_plain = len(row[-1].blocks) > 1 and all(
            isinstance(block, str) for cell in row for block in cell.blocks
        )
        stacks = [_lines(cell) for cell in row] if is_plain else []
        counts = {len(lines) for lines in stacks if all(map(is_figure, lines))}
        is_stacked = len(row) > 2 and len(counts) == 1 and all(map(is_figure, stacks[-1]))
        parts = [_items(cell, row[-1]) for cell in row] if is_stacked and min(counts) > 1 else []
        if not parts or not all(all(items) for items in parts):
            yield [replace(cell, row=cell.row + added) for cell in row] if added else row
            continue
        for at, items in enumerate(zip(*parts, strict=True)):
            added += at > 0
            yield [replace(c, blocks=b, row=c.row + added) for c, b in zip(row, items, strict=True)]


def _items(cell: Cell, amounts: Cell) -> list[list[Block]]:
    """Its lines beside each amount. Blank lines keep the amounts level with longer items."""
    if len(_lines(cell)) == len(_lines(amounts)):
        return [[line] for line in _lines(cell)]
    starts = [at for at, line in enumerate(amounts.blocks) if line]
    return [list(filter(None, cell.blocks[a:b])) for a, b in pairwise([*starts, None])]


def _has_figure(row: _Row) -> bool:
    return any(cell.typed is not None or is_figure(" ".join(_lines(cell))) for cell in row)


def _has_records(rows: list[_Row]) -> bool:
    wide = [row for row in rows if len(row) > 1]
    return len(wide) > 2 and all(len(_lines(cell)) == 1 for cell in wide[0])


def _is_labelled_blocks(rows: list[_Row]) -> bool:
    """Such as two addresses, under "Bill to" and "Ship to"."""
    if len(rows) != 2 or [cell.column for cell in rows[0]] != [cell.column for cell in rows[1]]:
        return False
    return all(len(label.blocks) == 1 < len(cell.blocks) for label, cell in zip(*rows, strict=True))


def _is_layout(row: _Row, has_records: bool, row_count: int) -> bool:
    if any(isinstance(block, Grid) for cell in row for block in cell.blocks):
        return True
    if has_records or all(len(cell.blocks) == 1 for cell in row):
        return False
    cells = [_lines(cell) for cell in row]
    if len(row) > 2 and _has_figure(row):
        return False
    is_list = any(sum(bool(_LABELLED.match(line)) for line in lines) > 1 for lines in cells)
    longest = max(map(len, cells))
    is_blocks = 2 * sum(len(lines) > 1 for lines in cells) > len(cells)
    is_alone = row_count == 1 and longest > 1 and not cells[0][0].endswith(":")
    return is_blocks or longest > _MOST_LINES or is_list or (is_alone and not _has_figure(row))


def _between_blank_rows(rows: list[_Row]) -> Iterator[list[_Row]]:
    """A blank row ends a table, unless records go on below it in the same columns."""
    part: list[_Row] = []
    columns: set[int] = set()
    widest = bottom = 0
    for at, row in enumerate(rows):
        if part and row[0].row > bottom:
            # A section's heading may come first.
            record = rows[at + 1] if len(row) == 1 and at + 1 < len(rows) else row
            is_within = columns.issuperset(cell.column for cell in record)
            is_header = not _has_figure(record) and _has_figure(part[-1])
            if widest < 2 or not is_within or is_header or _is_years(record):
                yield part
                part, columns, widest = [], set(), 0
        part.append(row)
        columns.update(cell.column for cell in row)
        widest, bottom = max(widest, len(row)), max(bottom, *(c.row + c.rows for c in row))
    yield part


def _is_years(row: _Row) -> bool:
    texts = [" ".join(_lines(cell)) for cell in row[1:]]
    return len(texts) > 1 and all(re.fullmatch(r"(?:19|20)\d\d", text) for text in texts)


def _titled_table(rows: list[_Row], header_end: int) -> Iterator[Block | Region]:
    """Titles, and labels with their values, may stand above a table's header."""
    left = min(row[0].column for row in rows)
    start = next(
        (at for at, row in enumerate(rows) if len(row) > 1 or row[0].column > left), len(rows)
    )
    for row in rows[:start]:
        yield from row[0].blocks if row[0].typed is None else [_region([row], 0)]
    rows = rows[start:]
    wide = next((at for at, row in enumerate(rows) if len(row) > 2), 0)
    is_labels = all(row[0].column == left and row[-1].columns == 1 for row in rows[:wide])
    if wide and is_labels and not _has_figure(rows[wide]) and wide + 1 < len(rows):
        yield from (_region(rows[:wide], 0), "")
        rows = rows[wide:]
    if rows:
        yield _region(rows, header_end)


def _region(rows: Sequence[_Row], header_end: int) -> Region:
    row_at = [row[0].row for row in rows]
    column_at = sorted({cell.column for row in rows for cell in row})

    def placed(cell: Cell, row: int) -> Cell:
        column = bisect_left(column_at, cell.column)
        return Cell(
            (" ".join(_lines(cell)).replace("\t", " "),),
            row,
            column,
            bisect_left(row_at, cell.row + cell.rows) - row,
            bisect_left(column_at, cell.column + cell.columns) - column,
            cell.typed,
        )

    headers = bisect_left(row_at, header_end)
    placed_rows = [[placed(cell, at) for cell in row] for at, row in enumerate(rows)]
    return Region(placed_rows, headers if 0 < headers < len(rows) else None)
