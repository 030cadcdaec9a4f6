"""What is painted on a PDF page, and the picture that it makes."""

import ctypes
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from deg.documents.pdf.frame import Frame, Rectangle

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, each up to 255."""

_DEEPEST_FORM = 16


@dataclass(frozen=True, slots=True, eq=False)
class PageObject:
    handle: Any
    type: int
    """One of PDFium's `FPDF_PAGEOBJ_*`."""
    bounds: Rectangle
    """On the page as shown."""
    is_optional: bool
    """Whether it is in a layer, which may be switched off."""
    matrices: list[Any]
    """Those of the forms that hold it, from the innermost."""

    def colour(self, of_stroke: bool = False) -> Colour:
        red, green, blue, alpha = parts = [ctypes.c_uint(each) for each in (0, 0, 0, 255)]
        get = raw.FPDFPageObj_GetStrokeColor if of_stroke else raw.FPDFPageObj_GetFillColor
        get(self.handle, *parts)
        return red.value, green.value, blue.value, alpha.value

    def is_unpainted(self) -> bool:
        """Of a text, such as OCR lays over a scan."""
        mode = raw.FPDFTextObj_GetTextRenderMode(self.handle)
        is_clear = mode == raw.FPDF_TEXTRENDERMODE_FILL and not self.colour()[3]
        return is_clear or bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def is_filled(self) -> bool:
        return self._draw_mode()[0]

    def is_stroked(self) -> bool:
        return self._draw_mode()[1]

    def _draw_mode(self) -> tuple[bool, bool]:
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(self.handle, fill, stroke)
        return bool(fill.value), bool(stroke.value)


def draw(page: pdfium.PdfPage, scale: float) -> Image.Image:
    with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
        picture: Image.Image = bitmap.to_pil().convert("RGB")  # a copy, which outlives the bitmap
    return picture


@contextmanager
def left_out(objects: list[PageObject]) -> Iterator[None]:
    """Meanwhile they are neither drawn nor part of a new text layer."""
    for each in objects:
        raw.FPDFPageObj_SetIsActive(each.handle, False)
    try:
        yield
    finally:
        for each in objects:
            raw.FPDFPageObj_SetIsActive(each.handle, True)


def page_objects(page: pdfium.PdfPage, frame: Frame) -> list[PageObject]:
    """In the order in which they are painted, with each form replaced by what it holds."""
    edges = [ctypes.c_float() for _ in range(4)]

    def walk(handles: list[Any], matrices: list[Any], in_layer: bool) -> Iterator[PageObject]:
        for handle in handles:
            kind, is_optional = raw.FPDFPageObj_GetType(handle), in_layer or _is_in_layer(handle)
            if kind == raw.FPDF_PAGEOBJ_FORM and len(matrices) < _DEEPEST_FORM:
                raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX())
                count = raw.FPDFFormObj_CountObjects(handle)
                inner = [raw.FPDFFormObj_GetObject(handle, at) for at in range(count)]
                yield from walk(inner, [pdfium.PdfMatrix.from_raw(matrix), *matrices], is_optional)
            elif raw.FPDFPageObj_GetBounds(handle, *edges):
                bounds = edges[0].value, edges[1].value, edges[2].value, edges[3].value
                for matrix in matrices:
                    bounds = matrix.on_rect(*bounds)
                yield PageObject(handle, kind, frame.rectangle(bounds), is_optional, matrices)

    count = raw.FPDFPage_CountObjects(page)
    return list(walk([raw.FPDFPage_GetObject(page, at) for at in range(count)], [], False))


def _is_in_layer(handle: Any) -> bool:
    for at in range(raw.FPDFPageObj_CountMarks(handle)):
        name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(handle, at), name, 6, length)
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False
