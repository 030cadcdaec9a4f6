"""Finds the label of each field of a form: beside it, above it, below it or in its tool tip."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from deg.documents.layout.entries import Entry, Field, first_sentence
from deg.documents.layout.neighbours import Neighbour, Neighbours
from deg.documents.layout.phrases import Phrase, Piece, is_wordy, rows_of

_NO_LABEL = 3.0
"""The cost of leaving a field without a printed label. Costs are about a distance in ems."""
_WORD = re.compile(r"[^\W\d_]{2,}")
_FEWEST_PRINTED = 3
"""Captioned values on a page. Fewer may be a heading with small print under its rule."""


class _Side(Enum):
    LEFT = auto()
    ABOVE = auto()
    BELOW = auto()


class _Candidate(NamedTuple):
    cost: float
    side: _Side
    field: Field
    phrase: Phrase


def labelled(fields: list[Field], neighbours: Neighbours) -> list[Entry]:
    """A field in a table of fields has none: its column's header says what it is."""
    offers = {field: list(_candidates(field, neighbours)) for field in fields}
    free = [
        field
        for field in fields
        if (offers[field] or not field.is_printed) and not _is_in_table(field, fields, neighbours)
    ]
    candidates = [each for field in free for each in offers[field]]
    # Between two fields, a label may be either's. A form has all above or all below, as a rule.
    chosen = min(
        (_assigned(candidates, unusual) for unusual in (_Side.BELOW, _Side.ABOVE)),
        key=lambda found: sum(each.cost - _NO_LABEL for each in found.values()),
    )
    if sum(field.is_printed for field in chosen) < _FEWEST_PRINTED:
        chosen = {field: each for field, each in chosen.items() if not field.is_printed}
    entries: dict[Field, Entry] = {}
    for field in sorted(free, key=lambda each: each.left):
        value = [
            piece for row in rows_of(field.pieces) for phrase in row for piece in phrase.pieces
        ]
        if field in chosen:
            entries[field] = _entry(chosen[field], value, neighbours)
        elif field.is_printed:
            continue
        elif (before := _part_before(field, neighbours)) in entries:
            entry = entries[field] = entries[before]
            entry.value += value
            entry.right = field.right
        elif field.tip and value and not _is_in_sentence(field, neighbours):
            entries[field] = Entry([field.tip], value, field.left, field.right, value[0].middle)
    # Words are not moved for a field that was left blank, unless they are all of its label.
    phrases = {field: each.phrase for field, each in chosen.items()}
    kept = (e for field, e in entries.items() if e.value or _is_whole(e, phrases.get(field)))
    return list(dict.fromkeys(kept))


def _is_whole(entry: Entry, phrase: Phrase | None) -> bool:
    return phrase is not None and entry.label == phrase.pieces


def _assigned(candidates: list[_Candidate], unusual: _Side) -> dict[Field, _Candidate]:
    costed = (each._replace(cost=each.cost + 0.8 * (each.side is unusual)) for each in candidates)
    chosen: dict[Field, _Candidate] = {}
    taken: set[Phrase] = set()
    for each in sorted(costed, key=lambda each: each.cost):
        if each.cost < _NO_LABEL and each.field not in chosen and each.phrase not in taken:
            chosen[each.field] = each
            taken.add(each.phrase)
    return chosen


def _candidates(field: Field, neighbours: Neighbours) -> Iterator[_Candidate]:
    sides = {_Side.ABOVE: neighbours.above(field), _Side.BELOW: neighbours.below(field)}
    if field.is_printed:
        sides = {
            side: n for side, n in sides.items() if n and _is_caption(n.phrase, field, neighbours)
        }
    if not sides or _is_in_sentence(field, neighbours):
        return
    left = neighbours.beside(field, -1)
    if field.is_printed and left and left.phrase.text.endswith(":"):
        return
    for side, found in (sides if field.is_printed else sides | {_Side.LEFT: left}).items():
        if found:
            cost = _cost(side, found, field)
            if field.tip:
                words = _WORD.findall(" ".join(p.text for p in neighbours.paragraph(found.phrase)))
                tip = set(_WORD.findall(field.tip.text.lower()))
                shared = tip.intersection(map(str.lower, words))
                cost -= 1.5 * len(shared) / max(1, min(len(tip), len(words)))
            yield _Candidate(cost, side, field, found.phrase)


def _cost(side: _Side, found: Neighbour, field: Field) -> float:
    phrase, gap = found
    asks = phrase.text.rstrip("*").endswith((":", "?"))
    if side is _Side.LEFT:
        if asks:
            return 0.06 * gap - 0.5
        is_unit = not _WORD.search(phrase.text)  # such as the "A-" before a number
        is_prose = gap > 2 and is_wordy(phrase.text.split())
        return 0.2 + min(0.25 * gap, 1.6 + 0.04 * gap) + 2 * is_unit + is_prose
    offset = min(
        abs(phrase.left - field.left),
        abs(phrase.left + phrase.right - field.left - field.right) / 2,
    )
    cost = 0.6 + 0.7 * max(gap, 0) + min(0.05 * offset / phrase.size, 0.8)
    return cost + _NO_LABEL * (side is _Side.BELOW and asks)


def _is_caption(phrase: Phrase, field: Field, neighbours: Neighbours) -> bool:
    """Small print that names a value in larger type."""
    words = phrase.text.split()
    is_small = phrase.size < 0.92 * field.pieces[0].size
    is_name = len(words) <= 8 and not re.search(r"\d\d|: ", phrase.text) and not words[0].islower()
    return is_small and is_name and len(neighbours.following(phrase)) == 1


def _is_in_sentence(field: Field, neighbours: Neighbours) -> bool:
    """Such as "I agree to pay ____ a month", which reads best as it is."""
    left, right = neighbours.beside(field, -1), neighbours.beside(field, 1)
    if left is None or left.gap > 1.5 or left.phrase.text.endswith((":", "?")):
        return False
    return right is not None and right.gap < 1.5 and right.phrase.text.lstrip(", ")[0].islower()


def _is_in_table(field: Field, fields: list[Field], neighbours: Neighbours) -> bool:
    height = field.bottom - field.top

    def is_stacked(above: Field, below: Field) -> bool:
        is_aligned = (
            min(abs(above.left - below.left), abs(above.right - below.right)) < 0.3 * height
        )
        if not (is_aligned and -0.3 * height < below.top - above.bottom < 1.2 * height):
            return False
        between = neighbours.above(below)
        return between is None or between.phrase.middle < above.bottom - 0.3 * height

    row = [each for each in neighbours.fields_beside(field) if each.is_tick == field.is_tick]
    is_bare = any(neighbours.beside(each, -1) is None for each in row[1:])
    others = (each for each in fields if each is not field)
    return is_bare and any(is_stacked(each, field) or is_stacked(field, each) for each in others)


def _part_before(field: Field, neighbours: Neighbours) -> Field | None:
    """A date or a number may be spread over several fields under one label."""
    row = neighbours.fields_beside(field)
    before = row[at - 1] if (at := row.index(field)) else None
    is_near = before is not None and field.left - before.right < field.bottom - field.top
    return before if is_near and neighbours.beside(field, -1) is None else None


def _entry(chosen: _Candidate, value: list[Piece], neighbours: Neighbours) -> Entry:
    _, side, field, phrase = chosen
    lines = [phrase] if side is _Side.BELOW or field.is_printed else neighbours.paragraph(phrase)
    label = first_sentence(lines)
    if side is _Side.LEFT:
        return Entry(label, value, phrase.left, field.right, phrase.middle)
    middle = (
        (field.top + field.bottom) / 2
        if field.bottom - field.top < 3 * phrase.size
        else field.top + phrase.size
    )
    return Entry(label, value, field.left, field.right, middle)
