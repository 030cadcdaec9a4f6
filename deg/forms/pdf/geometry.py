"""Rectangles on a page as it is shown, and the way to and from the page's own coordinates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pypdf import PageObject

from deg.documents.geometry import Box

Size = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Rect:
    """In points from the top left corner. The page is counted from 1."""

    page: int
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of_box(cls, box: Box, size: Size) -> Rect:
        left, right = sorted((box.left * size[0], box.right * size[0]))
        top, bottom = sorted((box.top * size[1], box.bottom * size[1]))
        return cls(box.page, left, top, right, bottom)

    @classmethod
    def around(cls, rects: Iterable[Rect]) -> Rect:
        """Those of them that are on the first one's page."""
        first, *others = rects
        edges = [
            (r.left, r.top, r.right, r.bottom) for r in (first, *others) if r.page == first.page
        ]
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        return cls(first.page, min(lefts), min(tops), max(rights), max(bottoms))

    def box(self, size: Size) -> Box:
        width, height = size
        edges = self.left / width, self.top / height, self.right / width, self.bottom / height
        return Box(self.page, *(round(edge, 4) for edge in edges))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds_centre_of(self, other: Rect) -> bool:
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def is_level_with(self, other: Rect) -> bool:
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return self.page == other.page and shared > 0.45 * min(self.height, other.height)

    def shared_width(self, other: Rect) -> float:
        return min(self.right, other.right) - max(self.left, other.left)


class PageFrame:
    def __init__(self, page: PageObject, number: int) -> None:
        self.number = number
        self.rotation = int(page.rotation) // 90 * 90 % 360
        crop, media = _ordered(page.cropbox), _ordered(page.mediabox)
        self._left, self._bottom = max(crop[0], media[0]), max(crop[1], media[1])
        self._right, self._top = min(crop[2], media[2]), min(crop[3], media[3])
        width, height = max(self._right - self._left, 1), max(self._top - self._bottom, 1)
        self.size: Size = (height, width) if self.rotation % 180 else (width, height)

    def shown(self, own: Sequence[float]) -> Rect:
        x0, y0, x1, y1 = _ordered(own)
        margins = [x0 - self._left, self._top - y1, self._right - x1, y0 - self._bottom]
        left, top, right, bottom = _turned(margins, self.rotation // 90)
        return Rect(self.number, left, top, self.size[0] - right, self.size[1] - bottom)

    def own(self, shown: Rect) -> list[float]:
        margins = [shown.left, shown.top, self.size[0] - shown.right, self.size[1] - shown.bottom]
        left, top, right, bottom = _turned(margins, -self.rotation // 90)
        return [self._left + left, self._bottom + bottom, self._right - right, self._top - top]


def _turned(margins: list[float], quarters: int) -> list[float]:
    """The left, top, right and bottom margins, after so many quarter turns clockwise."""
    return [margins[(side - quarters) % 4] for side in range(4)]


def _ordered(own: Sequence[float]) -> tuple[float, float, float, float]:
    x0, y0, x1, y1 = map(float, own)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
