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


@dataclass(frozen=True, slots=True)
class Rule:
    at: float
    """Its y if it is horizontal, else its x."""
    start: float
    end: float


def find_rules(
    picture: Image.Image, scale: float, words: list[Rect]
) -> tuple[list[Rule], list[Rule]]:
    """The horizontal and the vertical ones. `scale` is the picture's pixels a point."""
    grey = np.asarray(picture.convert("L"), dtype=np.int16)
    is_clear = np.ones(grey.shape, dtype=bool)
    for word in words:
        # A label may touch the line under it, so the depth of its descenders is kept.
        top, bottom = word.top + 0.1 * word.height, word.bottom - 0.15 * word.height
        rows = slice(max(round(top * scale), 0), round(bottom * scale))
        is_clear[rows, max(round(word.left * scale), 0) : round(word.right * scale)] = False
    return _horizontal(grey, is_clear, scale), _horizontal(grey.T, is_clear.T, scale)


def _horizontal(grey: NDArray[np.int16], is_clear: NDArray[np.bool_], scale: float) -> list[Rule]:
    reach = max(round(_THICKEST * scale), 1)
    padded = np.pad(grey, ((reach, reach), (0, 0)), constant_values=255)
    is_line = is_clear & (np.minimum(padded[: -2 * reach], padded[2 * reach :]) - grey > _CONTRAST)
    rows, columns = np.nonzero(np.diff(is_line, axis=1, prepend=False, append=False))
    rows, starts, ends = rows[::2], columns[::2], columns[1::2]
    if not len(rows):
        return []
    is_break = (np.diff(rows) != 0) | (starts[1:] - ends[:-1] > _WIDEST_GAP * scale)
    is_first, is_last = np.append(True, is_break), np.append(is_break, True)
    runs = np.stack([rows[is_first], starts[is_first], ends[is_last]], axis=1)
    strokes = _joined(runs[runs[:, 2] - runs[:, 1] >= _SHORTEST * scale].tolist())
    return [
        Rule((top + bottom + 1) / 2 / scale, start / scale, end / scale)
        for top, bottom, start, end in strokes
        if bottom - top <= reach + 0.03 * (end - start)
    ]


def _joined(runs: list[list[int]]) -> list[list[int]]:
    """Runs in neighbouring rows are one stroke, which may be thick or slightly tilted."""
    strokes: list[list[int]] = []
    growing: list[list[int]] = []
    for row, start, end in runs:
        growing = [each for each in growing if each[1] >= row - 1]
        touched = next((each for each in growing if each[2] <= end and start <= each[3]), None)
        if touched is None:
            strokes.append([row, row, start, end])
            growing.append(strokes[-1])
        else:
            touched[1:] = row, min(touched[2], start), max(touched[3], end)
    return strokes
