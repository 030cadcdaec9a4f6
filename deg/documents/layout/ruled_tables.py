"""Tables whose columns are parted by rules."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

from deg.documents.layout.phrases import TICKS, Phrase, Row, lines_of, rows_of
from deg.documents.layout.printed_table import PrintedCell, PrintedTable, is_value
from deg.documents.layout.records import PrintedLine, joined_cells, records
from deg.documents.layout.ruling import Compartment, Lattice

_Band = list[Compartment]
Contents = dict[Compartment, list[Row]]
"""The lines in each compartment that has any."""


def contents_of(lattice: Lattice) -> Contents:
    boxes = dict.fromkeys(box for band in lattice for box in band if box.pieces)
    return {box: rows_of(box.pieces) if box.pieces[1:] else [[Phrase(box.pieces)]] for box in boxes}


def ruled_tables(lattice: Lattice, contents: Contents) -> Iterator[PrintedTable]:
    """A frame round a whole invoice holds a table among boxes that only place other text."""
    for bands in _alike(lattice):
        starts = [
            [box for box in band if box.row == row and box in contents] for row, band in bands
        ]
        rows = [row for row in starts if row]
        while rows and _is_text(rows[0], contents, is_first=True):
            rows.pop(0)
        while rows and _is_text(rows[-1], contents, is_first=False):
            rows.pop()
        if _is_tabular(rows, contents) and len((table := _table(rows, contents)).rows) > 1:
            yield table


def _alike(lattice: Lattice) -> Iterator[list[tuple[int, _Band]]]:
    """Runs of bands with the same walls, but for those that merged cells leave out."""
    run: list[tuple[int, _Band]] = []
    walls: set[float] = set()
    for row, band in enumerate(lattice):
        own = {box.left for box in band}
        is_header = len(run) <= 2 and walls <= own
        if run and not (own <= walls or is_header or any(box.row < row for box in band)):
            yield run
            run, walls = [], set()
        run.append((row, band))
        walls |= own
    yield run


def _is_text(row: _Band, contents: Contents, is_first: bool) -> bool:
    """A title, a note or addresses, at either end of a table."""
    if len(row) == 1 and row[0].rows == 1:
        return not is_value(contents[row[0]][0][0].text) and row[0].right - row[0].left > (
            25 * contents[row[0]][0][0].size
        )
    return is_first and min(len(contents[box]) for box in row) > 2


def _is_tabular(rows: list[_Band], contents: Contents) -> bool:
    cells = [contents[box] for row in rows for box in row]
    if not any(len(row) > 1 for row in rows) or len(cells) < 3:
        return False
    if len(rows) == 2 and all(len(contents[box]) > 1 for box in rows[1]):
        return any(is_value(contents[box][0][0].text) for box in rows[1])  # or else addresses
    return sum(map(_has_columns, cells)) <= 0.2 * len(cells)


def _has_columns(lines: list[Row]) -> bool:
    return any(
        b.left - a.right > 1.5 * a.size and len(a.text) > 3 and TICKS.isdisjoint(a.text + b.text)
        for line in lines
        for a, b in pairwise(line)
    )


def _table(rows: list[_Band], contents: Contents) -> PrintedTable:
    lefts = sorted({box.left for row in rows for box in row})
    right = max(box.right for row in rows for box in row)
    columns = list(pairwise([*lefts, right]))
    numbers = [row[0].row for row in rows]
    index = {left: at for at, left in enumerate(lefts)}
    table: list[list[PrintedCell]] = []
    for at, row in enumerate(rows):
        places = [(index[box.left], bisect_left(lefts, box.right) - index[box.left]) for box in row]
        if _holds_records(row, contents, is_only=len(rows) <= 2):
            for record in records(_lines(row, places), columns):
                table.append(joined_cells(record, len(table)))
            continue
        cells = []
        for box, (column, width) in zip(row, places, strict=True):
            height = bisect_left(numbers, box.row + box.rows) - at
            phrases = [phrase for line in contents[box] for phrase in line]
            cells.append(PrintedCell(phrases, len(table), column, height, width))
        table.append(cells)
    return PrintedTable(table, columns)


def _holds_records(row: _Band, contents: Contents, is_only: bool) -> bool:
    """Many invoices rule their columns, but draw no line between their items."""
    if sum(len(contents[box]) > 1 for box in row) < 2:
        return False
    counts = [sum(is_value(line[-1].text) for line in contents[box]) for box in row]
    last = next((count for count in reversed(counts) if count), 0)
    fewest = min(len(contents[box]) for box in row)
    return last > 1 or fewest > (2 if is_only and len(row) > 2 else 5)


def _lines(row: _Band, places: list[tuple[int, int]]) -> list[PrintedLine]:
    place_of = {
        piece: place for box, place in zip(row, places, strict=True) for piece in box.pieces
    }
    lines = []
    for pieces in lines_of(place_of):
        lines.append(line := PrintedLine(pieces[0].middle, pieces[0].size))
        for place, words in groupby(pieces, place_of.__getitem__):
            line.add(Phrase(list(words)), *place)
    return lines
