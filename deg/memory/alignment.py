"""Which of a document's lines is which line of a checked one, whatever was added or left out."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from deg.memory.outline import Keys, Outline, count_words

_Table = NDArray[np.float32]
_VARIES = 0.5
_MOST_ADDED = 20
"""More lines than this are a part that a long exemplar left out."""


class LineAlignment:
    """Its tables are [checked document's line, this document's line]."""

    def __init__(self, signatures: Sequence[Keys], shapes: Keys, outline: Outline) -> None:
        self._signatures, self._outline = signatures, outline
        alike = cdist(signatures, outline.signatures, scorer=Indel.normalized_similarity) ** 2
        alike *= np.array([[1 if count_words(each) else 0.4] for each in signatures], np.float32)
        own = np.array(shapes)[:, None]
        self.likeness: _Table = np.maximum(alike, 0.8 * ((own == outline.line_shapes) & (own > 0)))
        padded = np.pad(self.likeness, 1)
        padded[0, 0] = padded[-1, -1] = 0.8  # Both documents' ends count as neighbours.
        self.above: _Table = padded[:-2, :-2].copy()
        """The likeness of the lines above, or of those above lines that change every time."""
        for line in np.flatnonzero(self.likeness[:-1].max(1, initial=0) < _VARIES):
            chained = 0.9 * self.above[line, :-1]
            self.above[line + 1, 1:] = np.maximum(self.above[line + 1, 1:], chained)
        self.below: _Table = padded[2:, 2:]
        gains = self.likeness + (self.above + self.below) / 2
        forward, backward = _totals(gains), _totals(gains[::-1, ::-1])[::-1, ::-1]
        self.cost: _Table = forward[-1, -1] - (forward[:-1, :-1] + gains + backward[1:, 1:])
        """How much worse the best alignment that pairs two lines is than the best of all."""

    @cached_property
    def added(self) -> set[int]:
        """This document's lines in a stretch that has grown from one line or none.

        A longer stretch that matches nothing is a table or an address, whose length varies anyway.
        """
        paired = np.argwhere((self.cost < 0.01) & (self.likeness > _VARIES)).tolist()
        return {
            own
            for (above, first), (below, end) in pairwise([(-1, -1), *paired, self.cost.shape])
            if 0 < below - above <= 2 and below - above < end - first <= _MOST_ADDED
            for own in range(first + 1, end)
        }.intersection(self._outline.frame)

    def is_another(self, line: int, own: int) -> bool:
        """Whether this document's line is plainly some other line of the checked one."""
        return bool(self.likeness[:, own].max() > max(0.6, self.likeness[line, own] + 0.3))

    def has_words(self, keys: Keys) -> bool:
        """Whether the checked document had them too, outside its checked values."""
        return count_words(keys) == len(keys) and any(
            each[at : at + len(keys)] == keys
            for each in self._signatures
            for at in range(len(each))
        )

    def best(self, line: int, count: int) -> list[int]:
        order = np.argsort(self.cost[line] - self.likeness[line] / 10, kind="stable")
        return [int(each) for each in order[:count]]


def _totals(gains: _Table) -> _Table:
    """[i, j] is the most that the first i lines and the first j lines gain, paired in order."""
    totals = np.zeros((gains.shape[0] + 1, gains.shape[1] + 1), np.float32)
    for number, row in enumerate(gains):
        above = totals[number]
        totals[number + 1, 1:] = np.maximum.accumulate(np.maximum(above[1:], above[:-1] + row))
    return totals
