"""The straight lines in a page's picture. They are found alike in a scan and in a drawn page."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from deg.forms.pdf.geometry import Rect

_CONTRAST = 28
"""Of 255, by which a line is darker than the paper on both its sides."""
_THICKEST = 2.5
_WIDEST_GAP = 2.5
"""Between the dots of a dotted line, or where another line crosses. Lengths are in points."""
_SHORTEST = 5.0
_STEEPEST = 0.035
"""Two degrees."""


@dataclass(frozen=True, slots=True)
class Rule:
    """For a horizontal one, `start` and `end` are its x and `middle` is its y."""

    start: float
    end: float
    middle: float
    slope: float

    def at(self, along: float) -> float:
        return self.middle + self.slope * (along - (self.start + self.end) / 2)


def find_rules(
    picture: Image.Image, scale: float, words: list[Rect], unbroken: float
) -> tuple[list[Rule], list[Rule]]:
    """The horizontal and the vertical ones. `scale` is the picture's pixels a point.

    Inside a word's box, only a stroke that is at least `unbroken` long counts.
    """
    grey = np.asarray(picture.convert("L"), dtype=np.int16)
    is_clear = np.ones(grey.shape, dtype=bool)
    for word in words:
        rows = slice(max(round(word.top * scale), 0), round(word.bottom * scale))
        is_clear[rows, max(round(word.left * scale), 0) : round(word.right * scale)] = False
    return _horizontal(grey, is_clear, scale, unbroken), _horizontal(
        grey.T, is_clear.T, scale, unbroken
    )


def _horizontal(
    grey: NDArray[np.int16], is_clear: NDArray[np.bool_], scale: float, unbroken: float
) -> list[Rule]:
    reach = max(round(_THICKEST * scale), 1)
    padded = np.pad(grey, ((reach, reach), (0, 0)), constant_values=255)
    is_thin = np.minimum(padded[: -2 * reach], padded[2 * reach :]) - grey > _CONTRAST
    is_line = is_thin & is_clear
    # A line goes on where a word's box reaches over it, and where letters stand close to it.
    is_dark = np.maximum(padded[: -2 * reach], padded[2 * reach :]) - grey > _CONTRAST
    for row, start, end in _runs(is_dark, 0, unbroken * scale):
        if is_thin[row, start:end].mean() > 0.4:
            is_line[row, start:end] = True
    rules = []
    for stroke in _strokes(_runs(is_line, _WIDEST_GAP * scale, _SHORTEST * scale)):
        rows, starts, ends = np.array(stroke).T
        length = ends.max() - starts.min()
        if rows[-1] - rows[0] <= reach + _STEEPEST * length:
            drift = (starts[-1] + ends[-1] - starts[0] - ends[0]) / 2
            slope = (rows[-1] - rows[0] - 1) / drift if abs(drift) > max(length / 2, 50) else 0.0
            edges = starts.min(), ends.max(), (rows[0] + rows[-1] + 1) / 2
            start_x, end_x, middle = (float(each) / scale for each in edges)
            rules.append(Rule(start_x, end_x, middle, float(slope)))
    return rules


def _runs(is_set: NDArray[np.bool_], gap: float, shortest: float) -> list[list[int]]:
    """The row, start and end of each stretch of pixels, bridging gaps up to `gap`."""
    rows, columns = np.nonzero(np.diff(is_set, axis=1, prepend=False, append=False))
    rows, starts, ends = rows[::2], columns[::2], columns[1::2]
    if not len(rows):
        return []
    is_break = (np.diff(rows) != 0) | (starts[1:] - ends[:-1] > gap)
    is_first, is_last = np.append(True, is_break), np.append(is_break, True)
    runs = np.stack([rows[is_first], starts[is_first], ends[is_last]], axis=1)
    found: list[list[int]] = runs[runs[:, 2] - runs[:, 1] >= shortest].tolist()
    return found


def _strokes(runs: list[list[int]]) -> list[list[list[int]]]:
    """Runs that touch in neighbouring rows are one stroke, which may be thick or tilted."""
    strokes: list[list[list[int]]] = []
    recent: list[tuple[list[int], list[list[int]]]] = []
    for run in runs:
        row, start, end = run
        recent = [each for each in recent if each[0][0] >= row - 1]
        touched = [stroke for (_, a, b), stroke in recent if a <= end and start <= b]
        if not touched:
            strokes.append([])
        stroke = max(touched, key=len, default=strokes[-1])
        stroke.append(run)
        recent.append((run, stroke))
    return strokes
