"""The straight lines that a PDF page's paths draw."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deg.documents.layout.ruling import Stroke
from deg.documents.pdf.canvas import THICKEST_RULE, WHITE, alike
from deg.documents.pdf.drawing import PageObject
from deg.documents.pdf.frame import Frame, Rectangle

_SHORTEST = 5.0
"""Points."""
_MOST_SEGMENTS = 20_000
"""On a page. More are a drawing, or letters drawn as shapes."""

_Point = tuple[float, float]


def strokes_of(objects: list[PageObject], frame: Frame) -> list[Stroke]:
    strokes: list[Stroke] = []
    segments = 0
    for path in (each for each in objects if each.type == raw.FPDF_PAGEOBJ_PATH):
        x0, y0, x1, y1 = path.bounds
        if min(x1 - x0, y1 - y0) <= THICKEST_RULE:
            strokes.append(_along(path.bounds))
        elif max(x1 - x0, y1 - y0) > _SHORTEST and segments < _MOST_SEGMENTS:
            segments += (count := raw.FPDFPath_CountSegments(path.handle))
            strokes += _of_shape(path, frame) if count < _MOST_SEGMENTS else ()
    return strokes


def _along(thin: Rectangle) -> Stroke:
    x0, y0, x1, y1 = thin
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    return Stroke(x0, y, x1, y) if x1 - x0 > y1 - y0 else Stroke(x, y0, x, y1)


def _of_shape(path: PageObject, frame: Frame) -> Iterator[Stroke]:
    is_stroked = path.is_stroked()
    for points in _outlines(path, frame):
        if is_stroked:
            yield from (Stroke(*a, *b) for a, b in pairwise(points))
        elif 4 <= len(points) <= 5:
            xs, ys = zip(*points, strict=True)
            x0, y0, x1, y1 = bounds = min(xs), min(ys), max(xs), max(ys)
            if min(x1 - x0, y1 - y0) <= THICKEST_RULE:
                yield _along(bounds)
            elif not alike(path.colour(), WHITE):
                for edge in (
                    (x0, y0, x1, y0),
                    (x0, y1, x1, y1),
                    (x0, y0, x0, y1),
                    (x1, y0, x1, y1),
                ):
                    yield Stroke(*edge, is_shade=True)


def _outlines(path: PageObject, frame: Frame) -> Iterator[list[_Point]]:
    """A curve is replaced by its control points, so that a rounded corner becomes a square one."""
    raw.FPDFPageObj_GetMatrix(path.handle, own := raw.FS_MATRIX())
    matrix = pdfium.PdfMatrix.from_raw(own)
    for outer in path.matrices:
        matrix = matrix.multiply(outer)
    x, y = ctypes.c_float(), ctypes.c_float()
    points: list[_Point] = []
    for index in range(raw.FPDFPath_CountSegments(path.handle)):
        segment = raw.FPDFPath_GetPathSegment(path.handle, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if points and raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            yield points
            points = []
        points.append(frame.point(*matrix.on_point(x.value, y.value)))
    yield points
