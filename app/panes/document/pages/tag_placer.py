"""Where tags go on a page, whose lines cannot be moved apart for them. Units are pixels.

Every position near a highlight has a cost: the print that it hides, and its distance.
"""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from .ink_map import Floats, InkMap

_GAP = 1.0
_NEAR = 24
_FAR = 96

# Costs, in square pixels of hidden print.
_HIDDEN_VALUE = 2.0
_DISTANCE = 1.5
_CROSSED_LINES = 0.3
_OFFSET = 0.04
_ACCEPTABLE = 55.0
"""About a letter's worth, or a short step away."""


class TagPlacer:
    """A page's free space, and the tags that have been put in it. No tag touches another."""

    def __init__(self, page: QSizeF, ink: InkMap, highlights: Sequence[QRectF], count: int) -> None:
        self._page, self._ink = page, ink
        self._values = np.array([_edges(box) for box in highlights]).reshape(-1, 4)
        self._taken = np.zeros((count, 4))

    def find(self, index: int, box: QRectF, size: QSizeF, *, insist: bool) -> QRectF | None:
        """The best position that touches no other tag. None if it is poor, unless `insist`."""
        others = np.delete(self._taken, index, axis=0)
        cost, tag = self._cheapest(box, size, others, _NEAR)
        if tag is None and insist:
            cost, tag = self._cheapest(box, size, others, _FAR)
        return tag if insist or cost <= _ACCEPTABLE else None

    def take(self, index: int, tag: QRectF) -> None:
        self._taken[index] = _edges(tag.adjusted(-_GAP, -_GAP, _GAP, _GAP))

    def _cheapest(
        self, box: QRectF, size: QSizeF, others: Floats, reach: int
    ) -> tuple[float, QRectF | None]:
        width, height = size.width(), size.height()
        across, down = self._page.width(), self._page.height()
        lefts = _steps(box.left() - width - reach, box.right() + reach, across - width)
        tops = _steps(box.top() - height - reach, box.bottom() + reach, down - height)
        if not lefts.size or not tops.size:
            return np.inf, None
        cost = self._ink.under(lefts / across, tops / down, width / across, height / down)
        cost *= across * down
        cost += _HIDDEN_VALUE * _covered(self._values, lefts, tops, size)

        aside = np.maximum(box.left() - lefts - width, lefts - box.right())
        apart = np.maximum(box.top() - tops - height, tops - box.bottom()).clip(0)[:, None]
        # A tag is read as its highlight's when it is squarely above, below or beside it.
        off_line = 2 * abs(tops + height / 2 - box.center().y())[:, None]
        off_column = (aside + min(width, box.width())).clip(0, 2 * height)
        cost += _DISTANCE * (aside.clip(0) + apart + np.minimum(off_line, off_column))
        cost += _CROSSED_LINES * apart**2
        # All else being equal, it is where the text view has it.
        cost += _OFFSET * (abs(lefts - box.left()) + 4 * abs(tops + height - box.top())[:, None])

        cost[_covered(others, lefts, tops, size) > 0] = np.inf
        row, column = divmod(int(cost.argmin()), lefts.size)
        least = float(cost[row, column])
        return least, QRectF(lefts[column], tops[row], width, height) if least < np.inf else None


def _steps(low: float, high: float, limit: float) -> Floats:
    """Whole pixels, for sharp edges, and never very many."""
    low, high = max(0, round(low)), min(high, limit)
    return np.arange(low, high, max(1, (high - low) // 60), dtype=np.float64)


def _covered(boxes: Floats, lefts: Floats, tops: Floats, size: QSizeF) -> Floats:
    """The area of `boxes`, rows of edges, that a tag at each [top, left] lies over."""
    near = (boxes[:, 3] > tops[0]) & (boxes[:, 1] < tops[-1] + size.height())
    left, top, right, bottom = boxes[near].T[:, :, None]
    wide = (np.minimum(right, lefts + size.width()) - np.maximum(left, lefts)).clip(0)
    tall = (np.minimum(bottom, tops + size.height()) - np.maximum(top, tops)).clip(0)
    return np.asarray(tall.T @ wide)


def _edges(box: QRectF) -> tuple[float, float, float, float]:
    return box.left(), box.top(), box.right(), box.bottom()
