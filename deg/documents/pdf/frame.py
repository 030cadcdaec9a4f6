"""From a PDF page's own coordinates to the page as it is shown, in points from its top left."""

import ctypes
import math

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deg.documents.geometry import Box

Rectangle = tuple[float, float, float, float]
"""The least x and y, then the greatest."""

_SCALE = 100_000


class Frame:
    def __init__(self, page: pdfium.PdfPage, number: int) -> None:
        self.number = number
        self.width, self.height = page.get_size()
        # PDFium knows the crop box and the rotation; three points give its whole transform.
        origin, right, down = (_from_device(page, x, y) for x, y in ((0, 0), (1, 0), (0, 1)))
        self._origin = origin
        self._across = _unit(right[0] - origin[0], right[1] - origin[1])
        self._down = _unit(down[0] - origin[0], down[1] - origin[1])

    def direction(self, x: float, y: float) -> tuple[float, float]:
        return x * self._across[0] + y * self._across[1], x * self._down[0] + y * self._down[1]

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.direction(x - self._origin[0], y - self._origin[1])

    def rectangle(self, bounds: Rectangle) -> Rectangle:
        x, y = self._origin
        x0, y0 = self.direction(bounds[0] - x, bounds[1] - y)
        x1, y1 = self.direction(bounds[2] - x, bounds[3] - y)
        if x1 < x0:
            x0, x1 = x1, x0
        return (x0, y0, x1, y1) if y0 < y1 else (x0, y1, x1, y0)

    def shows(self, shown: Rectangle) -> bool:
        x0, y0, x1, y1 = shown
        is_on_page = x1 > 0 and y1 > 0 and x0 < self.width and y0 < self.height
        return is_on_page and math.isfinite(sum(shown))

    def box(self, shown: Rectangle) -> Box:
        x0, y0, x1, y1 = shown
        width, height = self.width, self.height
        return Box(
            self.number,
            _share(x0, width),
            _share(y0, height),
            _share(x1, width),
            _share(y1, height),
        )


def _share(length: float, side: float) -> float:
    """To five places."""
    return 0.0 if length <= 0 else 1.0 if length >= side else int(length / side * 1e5 + 0.5) / 1e5


def area(rectangle: Rectangle) -> float:
    return (rectangle[2] - rectangle[0]) * (rectangle[3] - rectangle[1])


def _from_device(page: pdfium.PdfPage, across: int, down: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDF_DeviceToPage(page, 0, 0, _SCALE, _SCALE, 0, across * _SCALE, down * _SCALE, x, y)
    return x.value, y.value


def _unit(x: float, y: float) -> tuple[float, float]:
    length = math.hypot(x, y) or 1.0
    return x / length, y / length
