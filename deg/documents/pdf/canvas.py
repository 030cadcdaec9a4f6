"""A PDF page's objects, characters and pixels, for telling what lies over or through its text."""

import ctypes
import math
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from deg.documents.pdf.drawing import Colour, PageObject, draw, left_out
from deg.documents.pdf.frame import Frame, Rectangle
from deg.documents.pdf.text_layer import TextLayer

Rectangles = NDArray[np.float64]
"""(count, 4), as `Rectangle`s."""
Pixels = NDArray[np.uint8]
"""(height, width, 3)."""

WHITE = (255, 255, 255, 255)
FAINT = 12
"""Of 255 levels: a smaller difference in colour is not noticed."""
THICKEST_RULE = 3.5
"""Points."""
_PIXELS = 2_000_000


class Canvas:
    """`texts`, `images`, `rules` and `fills` are indexes into `objects` and `bounds`."""

    def __init__(
        self, page: pdfium.PdfPage, frame: Frame, layer: TextLayer, objects: list[PageObject]
    ) -> None:
        self._page, self._frame, self.layer, self.objects = page, frame, layer, objects
        self._scale = math.sqrt(_PIXELS / (frame.width * frame.height))
        self.bounds = as_array([each.bounds for each in objects])
        types = np.array([each.type for each in objects])
        self.texts = np.flatnonzero(types == raw.FPDF_PAGEOBJ_TEXT)
        self.images = np.flatnonzero(types == raw.FPDF_PAGEOBJ_IMAGE)
        is_thin = (self.bounds[:, 2:] - self.bounds[:, :2]).min(axis=1) <= THICKEST_RULE
        is_path = types == raw.FPDF_PAGEOBJ_PATH
        self.rules = np.flatnonzero(is_path & is_thin)
        areas = np.flatnonzero(is_path & ~is_thin)
        self.fills = np.array([at for at in areas if _is_solid(objects[at])], int)

    @cached_property
    def picture(self) -> Pixels:
        return np.asarray(draw(self._page, self._scale))

    def picture_without(self, objects: list[PageObject]) -> Pixels:
        with left_out(objects):
            return np.asarray(draw(self._page, self._scale))

    def crop(self, picture: Pixels, area: Rectangle, inset: int = 0) -> Pixels:
        x0, y0 = (max(0, math.floor(edge * self._scale) + inset) for edge in area[:2])
        x1, y1 = (max(0, math.ceil(edge * self._scale) - inset) for edge in area[2:])
        return picture[y0:y1, x0:x1]

    def characters_of(self, text: PageObject) -> list[int]:
        return self._characters.get(_address(text.handle), [])

    def holders(self, indexes: set[int]) -> list[PageObject]:
        texts = (self.objects[at] for at in (self.texts if indexes else ()))
        return [each for each in texts if not indexes.isdisjoint(self.characters_of(each))]

    @cached_property
    def glyphs(self) -> tuple[NDArray[np.int_], Rectangles]:
        indexes = [index for each in self._characters.values() for index in each]
        return np.array(indexes, int), as_array([self.box(index) for index in indexes])

    def box(self, index: int) -> Rectangle:
        """Around the character's ink."""
        left, right, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
        raw.FPDFText_GetCharBox(self.layer.handle, index, *edges)
        return self._frame.rectangle((left.value, bottom.value, right.value, top.value))

    @cached_property
    def _characters(self) -> dict[int, list[int]]:
        """The indexes of each text object's characters, spaces aside, by its address."""
        found: dict[int, list[int]] = {}
        for index, char in enumerate(self.layer.chars):
            if not char.isspace():
                handle = raw.FPDFText_GetTextObject(self.layer.handle, index)
                found.setdefault(_address(handle), []).append(index)
        return found


def as_array(rectangles: list[Rectangle]) -> Rectangles:
    return np.array(rectangles, float).reshape(-1, 4)


def meet(many: Rectangles, one: Rectangle) -> NDArray[np.bool_]:
    return (
        (many[:, 0] < one[2])
        & (many[:, 2] > one[0])
        & (many[:, 1] < one[3])
        & (many[:, 3] > one[1])
    )


def alike(a: Colour, b: Colour) -> bool:
    return all(abs(x - y) <= FAINT for x, y in zip(a[:3], b[:3], strict=True))


def _address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def _is_solid(path: PageObject) -> bool:
    """Filled, or a single broad stroke, as of a marker pen."""
    return path.is_filled() or raw.FPDFPath_CountSegments(path.handle) == 2
