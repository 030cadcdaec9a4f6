"""Puts one page's words in reading order, as lines and tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import median

from deg.documents.layout.aligned_tables import with_aligned_tables
from deg.documents.layout.columns import in_reading_order
from deg.documents.layout.entries import Entry, Field, Tick
from deg.documents.layout.forms import read_form
from deg.documents.layout.phrases import Phrase, Piece, Row, rows_of
from deg.documents.layout.printed_table import PrintedTable
from deg.documents.layout.ruled_tables import contents_of, ruled_tables
from deg.documents.layout.ruling import Ruling, Stroke

_SMALL_PRINT = 8.6 / 595
"""Of the page's shorter side."""


@dataclass
class PrintedPage:
    """What a PDF's page or a picture shows."""

    width: float
    height: float
    pieces: list[Piece] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    """In the unit of the pieces."""
    fields: list[Field] = field(default_factory=list)
    """Their pieces are among the page's."""


@dataclass
class Arrangement:
    parts: list[list[Row] | PrintedTable] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    ticks: list[Tick] = field(default_factory=list)


def arranged(page: PrintedPage, before: PrintedTable | None) -> Arrangement:
    """The main direction first, then stamps, watermarks and text up the margin.

    `before` is the last table on the page before.
    """
    by_angle: dict[int, list[Piece]] = defaultdict(list)
    for piece in page.pieces:
        by_angle[piece.angle].append(piece)
    main, *others = sorted(by_angle.values(), key=len, reverse=True) or [[]]
    arrangement = _main_text(main, page, before) if main else Arrangement()
    for pieces in others:
        arrangement.parts += in_reading_order(rows_of(pieces))
    return arrangement


def _main_text(pieces: list[Piece], page: PrintedPage, before: PrintedTable | None) -> Arrangement:
    angle = pieces[0].angle
    ruling = Ruling(page.strokes, angle, median(piece.size for piece in pieces))
    boxes = [(lattice, contents_of(lattice)) for lattice in ruling.lattices(pieces)]
    fields = [
        each.turned(angle) for each in page.fields if all(p.angle == angle for p in each.pieces)
    ]
    form = read_form(pieces, fields, ruling, boxes, _SMALL_PRINT * min(page.width, page.height))
    tables: list[PrintedTable] = []
    left = set(form.pieces)
    for lattice, contents in boxes:
        # A box that has given words to an entry is no cell.
        cells = {box: rows for box, rows in contents.items() if left.issuperset(box.pieces)}
        if len(cells) > 0.7 * len(contents):
            tables += ruled_tables(lattice, cells)
    left -= {piece for table in tables for phrase in table.phrases for piece in phrase.pieces}
    rest = [piece for piece in form.pieces if piece in left]
    rows = rows_of([*rest, *(entry.as_piece() for entry in form.entries)])
    # In a table, the row and the column say what a tick means.
    in_tables = set(form.pieces) - left
    ticks = [tick for tick in form.ticks if in_tables.isdisjoint(tick.option)]
    return Arrangement(list(_in_order(rows, tables, ruling, before)), form.entries, ticks)


def _in_order(
    rows: list[Row], tables: list[PrintedTable], ruling: Ruling, before: PrintedTable | None
) -> Iterator[list[Row] | PrintedTable]:
    # Each table has a stand-in among the rows, so that it is read with its column of text.
    stand_ins = {_stand_in(table, rows): table for table in tables}
    for stretch in in_reading_order(rows):
        start = 0
        for at, row in enumerate(stretch):
            if row[0] in stand_ins:
                yield from with_aligned_tables(stretch[start:at], ruling, before)
                yield stand_ins[row[0]]
                start, before = at + 1, None
        yield from with_aligned_tables(stretch[start:], ruling, before)


def _stand_in(table: PrintedTable, rows: list[Row]) -> Phrase:
    """Adds it to the rows, after any block that stands beside the table."""
    top, bottom = table.rows[0][0].phrases[0], table.rows[-1][0].phrases[-1]
    left, right = table.columns[0][0], table.columns[-1][1]
    at = next((at for at, row in enumerate(rows) if row[0].middle > top.middle), len(rows))
    while at < len(rows) and all(p.right < left or right < p.left for p in rows[at]):
        reach = max(bottom.middle, rows[at - 1][0].middle + 1.6 * top.size if at else 0)
        if rows[at][0].middle > reach:
            break
        at += 1
    middle = max(top.middle, rows[at - 1][0].middle) if at else top.middle
    phrase = Phrase([replace(top.pieces[0], text="#", left=left, right=right, middle=middle)])
    rows.insert(at, [phrase])
    return phrase
