"""The straight lines on a page, and the boxes that they enclose. Lengths are as in `phrases`."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deg.documents.layout.phrases import Piece, upright

_MOST_RULES = 3000
_MOST_PLACES = 50_000
"""More than these are a drawing or a map."""


class Stroke(NamedTuple):
    """A line from one point to another, on the page as shown."""

    x0: float
    y0: float
    x1: float
    y1: float
    is_shade: bool = False
    """Whether it is only the edge of a shaded area."""


class Rule(NamedTuple):
    level: float
    """The y of one that runs across, or the x of one that runs down."""
    start: float
    end: float


@dataclass(slots=True, eq=False)
class Compartment:
    """A ruled box, with its place in the lattice that it is part of."""

    left: float
    top: float
    right: float
    bottom: float
    row: int
    rows: int = 1
    pieces: list[Piece] = field(default_factory=list)


Lattice = list[list[Compartment]]
"""Rules that touch: from the top down, the compartments that each band of them crosses."""


class Ruling:
    def __init__(self, strokes: Iterable[Stroke], angle: int, em: float) -> None:
        """`angle` is the direction of the text, which is made upright."""
        self._slack = 0.35 * em
        across: list[Rule] = []
        down: list[Rule] = []
        shades: list[Rule] = []
        for stroke in strokes:
            (x0, y0), (x1, y1) = upright(*stroke[:2], angle), upright(*stroke[2:4], angle)
            left, top, right, bottom = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
            if bottom - top < 0.03 * (right - left):
                (shades if stroke.is_shade else across).append(
                    Rule((top + bottom) / 2, left, right)
                )
            elif right - left < 0.03 * (bottom - top) and not stroke.is_shade:
                down.append(Rule((left + right) / 2, top, bottom))
        self.across, self.down = self._joined(across), self._joined(down)
        self._dividers = self._joined(across + shades)

    def _joined(self, rules: list[Rule]) -> list[Rule]:
        """Programs draw a line cell by cell, or twice. Lines that nearly agree get one level."""
        levels: list[list[Rule]] = []
        for rule in sorted(rules):
            if levels and rule.level - levels[-1][0].level <= self._slack:
                levels[-1].append(rule)
            else:
                levels.append([rule])
        joined: list[Rule] = []
        for group in levels:
            level = max(group, key=lambda rule: rule.end - rule.start).level
            for _, start, end in sorted(group, key=lambda rule: rule.start):
                if joined and joined[-1].level == level and start <= joined[-1].end + self._slack:
                    joined[-1] = Rule(level, joined[-1].start, max(end, joined[-1].end))
                else:
                    joined.append(Rule(level, start, end))
        return [rule for rule in joined if rule.end - rule.start > 2 * self._slack]

    def divides(self, top: float, bottom: float, left: float, right: float) -> bool:
        """Whether a rule or a shade's edge runs between two heights, most of the way across."""
        near = between(self._dividers, top, bottom)
        covered = sum(max(0, min(right, rule.end) - max(left, rule.start)) for rule in near)
        return covered > 0.7 * (right - left)

    def lattices(self, pieces: Sequence[Piece]) -> Iterator[Lattice]:
        """Each piece is put in the smallest lattice that holds it."""
        free = sorted(pieces, key=lambda piece: piece.middle)
        for across, down in sorted(self._touching(), key=_area):
            xs, ys = self._edges(down, across), self._edges(across, down)
            if min(len(xs), len(ys)) < 2 or len(xs) * len(ys) > _MOST_PLACES:
                continue
            lattice = _lattice(xs, ys, across, down)
            first, last = (bisect_left(free, y, key=lambda p: p.middle) for y in (ys[0], ys[-1]))
            outside = []
            for piece in free[first:last]:
                x = (piece.left + piece.right) / 2
                if xs[0] <= x < xs[-1]:
                    band = lattice[bisect_right(ys, piece.middle) - 1]
                    band[bisect_right(band, x, key=lambda box: box.left) - 1].pieces.append(piece)
                else:
                    outside.append(piece)
            free[first:last] = outside
            yield lattice

    def _touching(self) -> Iterator[tuple[list[Rule], list[Rule]]]:
        if not self.across or not 0 < len(self.down) * len(self.across) < _MOST_RULES**2:
            return
        across, down = np.array(self.across)[:, None], np.array(self.down)[None]
        meets = np.ones((len(self.across), len(self.down)), bool)
        for a, b in ((across, down), (down, across)):
            meets &= (a[..., 1] - self._slack <= b[..., 0]) & (b[..., 0] <= a[..., 2] + self._slack)
        unseen = meets.any(axis=1)
        while unseen.any():
            rows, count = np.arange(len(self.across)) == unseen.argmax(), 0
            while count < (count := int(rows.sum())):
                columns = meets[rows].any(axis=0)
                rows = meets[:, columns].any(axis=1)
            unseen &= ~rows
            yield (
                [self.across[at] for at in np.flatnonzero(rows)],
                [self.down[at] for at in np.flatnonzero(columns)],
            )

    def _edges(self, rules: list[Rule], crossing: list[Rule]) -> list[float]:
        """A table may be open at its sides, where the crossing rules just end."""
        levels = sorted({rule.level for rule in rules})
        start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
        reach = 2 * self._slack
        return [start] * (start < levels[0] - reach) + levels + [end] * (end > levels[-1] + reach)


def between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    """Those with a level in that range, from a list in order."""
    return rules[bisect_left(rules, (low,)) : bisect_left(rules, (high,))]


def _area(rules: tuple[list[Rule], list[Rule]]) -> float:
    return math.prod(max(rule.end - rule.start for rule in each) for each in rules)


def _lattice(xs: list[float], ys: list[float], across: list[Rule], down: list[Rule]) -> Lattice:
    lattice: Lattice = []
    for row, (top, bottom) in enumerate(pairwise(ys)):
        middle = (top + bottom) / 2
        walls = {xs[0], xs[-1], *(rule.level for rule in down if rule.start < middle < rule.end)}
        roofs = between(across, top, middle)
        above = {(box.left, box.right): box for box in lattice[-1]} if lattice else {}
        band = []
        for left, right in pairwise(sorted(walls)):
            box = above.get((left, right))
            if box is None or any(rule.start < (left + right) / 2 < rule.end for rule in roofs):
                box = Compartment(left, top, right, bottom, row)
            else:
                box.bottom, box.rows = bottom, box.rows + 1
            band.append(box)
        lattice.append(band)
    return lattice
