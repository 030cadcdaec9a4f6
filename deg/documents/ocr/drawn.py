"""The ruled lines and the check boxes in a picture, which OCR does not read."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from deg.documents.layout.phrases import upright
from deg.documents.layout.ruling import Stroke

_Mask = NDArray[np.uint8]
_EM = 24
"""Pixels. A picture of larger print is searched at this size."""
_CONTRAST = 25
"""Of 255 levels: how much darker than its surroundings ink is."""


class Square(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    is_ticked: bool


class Drawing:
    """Places are in the picture's pixels, once it is turned about its origin to undo the tilt."""

    def __init__(self, picture: Image.Image, tilt: float, em: float) -> None:
        self._scale = min(1.0, _EM / em)
        self._em = em * self._scale
        grey = picture.convert("L").resize([max(1, round(n * self._scale)) for n in picture.size])
        corners = np.array([upright(x, y, tilt) for x in (0, grey.width) for y in (0, grey.height)])
        self._origin = corners.min(axis=0)
        turn = np.array([upright(1, 0, tilt), upright(0, 1, tilt), -self._origin]).T
        width, height = np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()
        level = cv2.warpAffine(
            np.asarray(grey), turn, (width, height), borderMode=cv2.BORDER_REPLICATE
        )
        window = 2 * round(self._em) + 3
        self._ink = cv2.adaptiveThreshold(
            level, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, _CONTRAST
        ).astype(np.uint8)

    def _runs(self, across: float, down: float) -> _Mask:
        """The ink that runs straight for so many ems."""
        shape = [round(ems * self._em) | 1 for ems in (down, across)]
        return cv2.morphologyEx(self._ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)).astype(
            np.uint8
        )

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return float(x + self._origin[0]) / self._scale, float(y + self._origin[1]) / self._scale

    def strokes(self) -> Iterator[Stroke]:
        for mask in (self._runs(2, 0), self._runs(0, 2)):
            _, _, stats, centres = cv2.connectedComponentsWithStats(mask)
            for (left, top, width, height, area), (x, y) in zip(
                stats[1:], centres[1:], strict=True
            ):
                if area < 0.35 * self._em * max(width, height):
                    ends = (
                        (left, y, left + width, y) if width > height else (x, top, x, top + height)
                    )
                    yield Stroke(*self._point(*ends[:2]), *self._point(*ends[2:]))

    def squares(self) -> Iterator[Square]:
        """A tick may reach out of its box, so a box is found as a hole among straight lines."""
        straight = self._runs(0.55, 0) | self._runs(0, 0.55)
        outlines, nesting = cv2.findContours(straight, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        for outline, (*_, parent) in zip(outlines, nesting[0] if outlines else (), strict=True):
            left, top, width, height = hole = cv2.boundingRect(outline)
            is_square = 0.8 < width / height < 1.25 and 0.55 < height / self._em < 2
            # A small cell of a table is part of a larger outline.
            if (
                parent < 0
                or not is_square
                or max(cv2.boundingRect(outlines[parent])[2:]) > 2 * width
            ):
                continue
            if self._is_box(*hole):
                right, bottom, margin = left + width, top + height, width // 5
                inside = self._ink[top + margin : bottom - margin, left + margin : right - margin]
                corners = *self._point(left - 1, top - 1), *self._point(right + 1, bottom + 1)
                yield Square(*corners, is_ticked=bool(inside.mean() > 0.08))

    def _is_box(self, left: int, top: int, width: int, height: int) -> bool:
        """Unlike an O or a D, it has four whole sides, and no letter stands close by."""
        line, margin = 1 + width // 8, 1 + width // 5
        reach = line + margin
        if min(left, top) < reach:
            return False
        around = self._ink[top - line : top + height + line, left - reach : left + width + reach]
        box = around[:, margin:-margin]
        sides = (side[: line + 1, 1:-1] for each in (box, box.T) for side in (each, each[::-1]))
        is_alone = max(around[:, :margin].mean(), around[:, -margin:].mean()) < 0.2
        return is_alone and all(side.max(axis=0).mean() > 0.88 for side in sides)
