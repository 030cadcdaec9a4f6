"""The printed phrases beside, above and below a form's fields."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from deg.documents.layout.entries import Field
from deg.documents.layout.phrases import Phrase, is_wordy

_REACH = 1.7
"""Ems between a field and a label above or below it."""
_MOST_LINES = 4
_NUMBERED = re.compile(r"\(?(?:\d{1,2}[a-z]?[.) ]|[A-Z][.)] )")


class Neighbour(NamedTuple):
    phrase: Phrase
    gap: float
    """In ems."""


class Neighbours:
    def __init__(self, phrases: Iterable[Phrase], fields: list[Field]) -> None:
        parts = (part for phrase in phrases for part in _parted(phrase, fields))
        worded = (phrase for phrase in parts if any(map(str.isalpha, phrase.text)))
        self._phrases = sorted(worded, key=lambda phrase: phrase.middle)
        self._fields = fields
        self._rows: dict[float, list[Field]] = {}
        self._em = max((phrase.size for phrase in self._phrases), default=0)

    def _between(self, top: float, bottom: float) -> list[Phrase]:
        first, last = (bisect_left(self._phrases, y, key=lambda p: p.middle) for y in (top, bottom))
        return self._phrases[first:last]

    def fields_beside(self, field: Field) -> list[Field]:
        """Those on its line, itself among them, from left to right."""
        if (middle := _middle(field)) not in self._rows:
            level = (each for each in self._fields if each.top <= middle <= each.bottom)
            self._rows[middle] = sorted(level, key=lambda each: each.left)
        return self._rows[middle]

    def beside(self, field: Field, side: int) -> Neighbour | None:
        """To the left for -1 and to the right for 1, unless another field comes first."""

        def gap(other: Phrase | Field) -> float:
            return other.left - field.right if side > 0 else field.left - other.right

        near = self._between(field.top - self._em, field.bottom + self._em)
        level = (p for p in near if field.is_level_with(p) and gap(p) > -0.8 * p.size)
        # Of a label's two lines, the lower is found first.
        phrase = min(level, key=lambda p: gap(p) - 0.01 * p.middle, default=None)
        others = (each for each in self.fields_beside(field) if each is not field)
        if phrase is None or any(-phrase.size < gap(each) < gap(phrase) for each in others):
            return None
        return Neighbour(phrase, max(0, gap(phrase)) / phrase.size)

    def above(self, field: Field) -> Neighbour | None:
        """It may be inside the field's box, in a corner."""
        near = self._between(field.top - 3 * self._em, min(field.top + self._em, field.bottom))
        gaps = ((p, (field.top - p.middle) / p.size - 0.5) for p in near)
        found = [Neighbour(p, gap) for p, gap in gaps if gap > -1.1 and _is_over(p, field)]
        return self._nearest(field, [each for each in found if each.phrase.middle < _middle(field)])

    def below(self, field: Field) -> Neighbour | None:
        near = self._between(_middle(field), field.bottom + 3 * self._em)
        gaps = ((p, (p.middle - field.bottom) / p.size - 0.5) for p in near)
        found = [Neighbour(p, gap) for p, gap in gaps if gap > -0.8 and _is_over(p, field)]
        return self._nearest(field, found)

    def _nearest(self, field: Field, found: list[Neighbour]) -> Neighbour | None:
        nearest = min((each.gap for each in found), default=_REACH)
        line = (each for each in found if each.gap < min(nearest + 0.4, _REACH))
        return min(line, key=lambda each: abs(each.phrase.left - field.left), default=None)

    def paragraph(self, last: Phrase) -> list[Phrase]:
        """The lines that run on into this one, and it."""
        lines = [last]
        while len(lines) < _MOST_LINES:
            line = lines[0]
            near = self._between(line.middle - 1.45 * line.size, line.middle - 0.7 * line.size)
            above = next((p for p in near if -1 < (line.left - p.left) / p.size < 3), None)
            if above is None or above.text.endswith(":") or _NUMBERED.match(line.text):
                break
            is_full = is_wordy(above.text.split()) and above.right > line.right - 3 * line.size
            if not line.text[0].islower() and not (is_full and above.text[-1] != "?"):
                break
            lines.insert(0, above)
        return lines

    def following(self, first: Phrase) -> list[Phrase]:
        """It, and the lines that go on from it in mid-sentence."""
        lines = [first]
        while len(lines) < _MOST_LINES:
            line = lines[-1]
            near = self._between(line.middle + 0.7 * line.size, line.middle + 1.35 * line.size)
            below = next((p for p in near if abs(p.left - first.left) < 0.3 * p.size), None)
            if below is None or not below.text[0].islower():
                break
            if any(each.is_level_with(below) and each.is_tick for each in self._fields):
                break
            lines.append(below)
        return lines


def _parted(phrase: Phrase, fields: list[Field]) -> list[Phrase]:
    """The labels of narrow fields side by side may be no more than a space apart."""
    size = phrase.size
    lefts = [each.left for each in fields if 0 < each.top - phrase.middle < 1.5 * size]
    starts = [
        at
        for at, piece in enumerate(phrase.pieces if len(lefts) > 1 else ())
        if piece.text[0].isupper() and any(abs(piece.left - left) < 0.6 * size for left in lefts)
    ]
    if len(starts) < 2 or starts[0] > 0:
        return [phrase]
    return [Phrase(phrase.pieces[a:b]) for a, b in pairwise([*starts, len(phrase.pieces)])]


def _middle(field: Field) -> float:
    return (field.top + field.bottom) / 2


def _is_over(phrase: Phrase, field: Field) -> bool:
    shared = min(phrase.right, field.right) - max(phrase.left, field.left)
    return shared > 0.3 * min(phrase.right - phrase.left, field.right - field.left)
