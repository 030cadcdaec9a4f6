"""Reads a page as a form: which label each value has, and which question each tick answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from deg.documents.geometry import Box
from deg.documents.layout.entries import Entry, Field, Tick
from deg.documents.layout.labels import labelled
from deg.documents.layout.neighbours import Neighbours
from deg.documents.layout.phrases import TICKS, Piece, Row, rows_of
from deg.documents.layout.ruled_tables import Contents
from deg.documents.layout.ruling import Lattice, Ruling, between
from deg.documents.layout.ticks import ticks_of

_BLANK = re.compile(r"[_.…]{3,}")
_MOST_FIELDS = 1000
"""More on one page are a table."""


@dataclass
class FormReading:
    pieces: list[Piece]
    """The page's other words."""
    entries: list[Entry]
    ticks: list[Tick]


def read_form(
    pieces: list[Piece],
    fields: list[Field],
    ruling: Ruling,
    boxes: list[tuple[Lattice, Contents]],
    small_print: float,
) -> FormReading:
    """`small_print` is the largest size of type that a caption under or over a value has."""
    typed = {piece for field in fields for piece in field.pieces}
    entries = [entry for each in boxes for entry in _boxed(*each, typed)]
    taken = {piece.box for entry in entries for piece in entry.words}
    pieces = [piece for piece in pieces if piece.box not in taken]
    marks = [piece for piece in pieces if piece.text in TICKS and piece not in typed]
    fields = [*fields, *(replace(Field.around([mark]), is_tick=True) for mark in marks)]
    sizes = {piece.size for piece in pieces}
    smallest = min(sizes, default=0)
    has_captions = (
        ruling.across and smallest <= small_print and smallest < 0.92 * max(sizes, default=0)
    )
    if not (fields or has_captions) or len(fields) > _MOST_FIELDS:
        return FormReading(pieces, entries, [])
    blanks = [field for field in fields if not field.is_tick]
    pieces = [word for piece in pieces if (word := _without_blank(piece, blanks, typed))]
    typed.update(marks)
    rows = rows_of(piece for piece in pieces if piece not in typed)
    printed = list(_on_rules(rows, ruling, small_print))[:_MOST_FIELDS] if has_captions else []
    phrases = [phrase for row in rows for phrase in row]
    neighbours = Neighbours(phrases, fields)
    ticks = dict(ticks_of([field for field in fields if field.is_tick], neighbours))
    # A box with no words beside it has a label as other fields do, or is in a table.
    bare = [f for f in fields if f.is_tick and f not in ticks and f.pieces[0] not in marks]
    entries += labelled(blanks + bare, neighbours)
    taken = {piece.box for entry in entries for piece in entry.words}
    small = [p for p in phrases if p.size <= small_print and p.pieces[0].box not in taken]
    printed = [field for field in printed if field.pieces[0].box not in taken]
    entries += labelled(printed, Neighbours(small, printed))
    entries = list(_without_shared_words(entries))
    taken = {piece.box for entry in entries for piece in entry.words}
    return FormReading(
        [piece for piece in pieces if piece.box not in taken], entries, list(ticks.values())
    )


def _without_shared_words(entries: list[Entry]) -> Iterator[Entry]:
    """Two labels may begin on the same line. A field that was filled in has the first claim."""
    taken: set[Box] = set()
    for entry in sorted(entries, key=lambda entry: not entry.value):
        boxes = {piece.box for piece in entry.words}
        if taken.isdisjoint(boxes) and len(boxes) == len(entry.words):
            taken |= boxes
            yield entry


def _without_blank(piece: Piece, fields: list[Field], typed: set[Piece]) -> Piece | None:
    """Without the printed line of underscores or dots that a field lies on."""
    blank = _BLANK.search(piece.text)
    if blank is None or piece in typed:
        return piece
    for field in fields:
        is_level = field.top - piece.size / 2 < piece.middle < field.bottom + piece.size / 2
        if is_level and field.left < piece.right and piece.left < field.right:
            text = piece.text[: blank.start()]
            if any(map(str.isalnum, piece.text[blank.end() :])):
                return piece
            right = piece.left + (piece.right - piece.left) * len(text) / len(piece.text)
            return replace(piece, text=text, right=min(right, field.left)) if text else None
    return piece


def _on_rules(rows: list[Row], ruling: Ruling, small_print: float) -> Iterator[Field]:
    """Phrases that stand on a rule, as what was written on a form's line does."""
    for row in rows:
        for at, phrase in enumerate(row):
            if phrase.size > 1.8 * small_print:
                continue
            rules = between(ruling.across, phrase.middle, phrase.middle + 1.4 * phrase.size)
            under = (
                r
                for r in rules
                if r.start - phrase.size < phrase.left < phrase.right < r.end + phrase.size
            )
            if rule := next(under, None):
                field = Field.around(phrase.pieces)
                # Its caption may be at the start of the line, or at its middle.
                if at == 0 or row[at - 1].right < rule.start:
                    field.left = max(rule.start, field.left - 3 * phrase.size)
                if at + 1 == len(row) or rule.end < row[at + 1].left:
                    field.right = rule.end
                yield replace(field, bottom=rule.level, is_printed=True)


def _boxed(lattice: Lattice, contents: Contents, typed: set[Piece]) -> Iterator[Entry]:
    """Boxes with a label in the top corner and a value under it, all in print."""
    printed = {box: rows for box, rows in contents.items() if typed.isdisjoint(box.pieces)}
    # A table has one set of walls, and its header says no more than the names of its columns.
    is_irregular = len({tuple(box.left for box in band) for band in lattice if len(band) > 1}) > 1
    is_two_lined = sum(len(rows) == 2 for rows in printed.values()) >= 0.75 * len(printed) >= 3
    counts = {
        box: _label_lines(rows, is_irregular and is_two_lined) for box, rows in printed.items()
    }
    bands = [
        [box for box in band if box in counts and box.row == at] for at, band in enumerate(lattice)
    ]
    found = [
        box
        for band in bands
        if 2 * sum(counts[box] > 0 for box in band) > len(band) - (len(band) > 2)
        for box in band
        if counts[box]
    ]
    for box in found if len(found) > 1 else ():
        label, value = (
            [piece for row in rows for phrase in row for piece in phrase.pieces]
            for rows in (printed[box][: counts[box]], printed[box][counts[box] :])
        )
        yield Entry(label, value, label[0].left, box.right - label[0].size, box.top + label[0].size)


def _label_lines(rows: list[Row], is_form: bool) -> int:
    """How many of a box's lines are its label, or 0."""
    if not 1 < len(rows) < 6 or len(rows[0]) > 2 or any(len(row) > 1 for row in rows[1:]):
        return 0
    if not any(map(str.isalpha, rows[0][-1].text)) or ": " in rows[0][-1].text:
        return 0
    size = rows[-1][0].size
    count = next(at for at, row in enumerate(rows) if row[0].size >= 0.92 * size)
    is_named = len(rows) == 2 and (is_form or rows[0][-1].text.endswith(":"))
    return count or int(is_named)
