"""Where a page has print that a tag should not hide."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from deg.documents import Box, Raster

Floats = NDArray[np.float64]

_CELLS = 600_000
"""About one a point on A4 paper, which is enough to find the gap between two lines."""
_CONTRAST = 40
"""Of 255. Less than this between neighbours is the paper's grain, or a tint."""
_ARTWORK = 0.5
"""Rules and logos matter less than words."""


class InkMap:
    """A summed-area table, so that what any rectangle hides takes four look-ups."""

    def __init__(self, raster: Raster, words: Iterable[Box]) -> None:
        pixels = np.frombuffer(raster.data, np.uint8).reshape(raster.height, raster.width, 3)
        columns = max(1, round((_CELLS * raster.width / raster.height) ** 0.5))
        rows = max(1, _CELLS // columns)
        ys, xs = np.arange(rows) * raster.height // rows, np.arange(columns) * raster.width
        grey = pixels[ys[:, None], xs // columns, 1].astype(np.int16)
        # Edges and not darkness, since print may be white on black and a photograph's paper grey.
        edges = np.zeros(grey.shape, np.bool_)
        edges[1:] = abs(grey[1:] - grey[:-1]) > _CONTRAST
        edges[:, 1:] |= abs(grey[:, 1:] - grey[:, :-1]) > _CONTRAST
        weights = edges * np.float32(_ARTWORK)
        for box in words:
            down = slice(max(0, round(box.top * rows)), max(0, round(box.bottom * rows)))
            across = slice(max(0, round(box.left * columns)), max(0, round(box.right * columns)))
            # A word's box is taller than its letters, so the letters themselves count for more.
            weights[down, across] = 0.5 + 1.5 * edges[down, across]
        self._sums = np.zeros((rows + 1, columns + 1), np.float32)
        self._sums[1:, 1:] = weights.cumsum(0).cumsum(1)

    @property
    def size_in_bytes(self) -> int:
        return self._sums.nbytes

    def under(self, lefts: Floats, tops: Floats, width: float, height: float) -> Floats:
        """The print in a rectangle at each [top, left]. All are fractions of the page."""
        rows, columns = (count - 1 for count in self._sums.shape)
        left, right = (_cells(edge, columns) for edge in (lefts, lefts + width))
        top, bottom = (_cells(edge, rows) for edge in (tops, tops + height))
        bands = self._sums[bottom] - self._sums[top]
        total = bands[:, right] - bands[:, left]
        return np.asarray(total / (rows * columns), np.float64)


def _cells(fractions: Floats, count: int) -> NDArray[np.intp]:
    return np.rint(fractions * count).clip(0, count).astype(np.intp)
