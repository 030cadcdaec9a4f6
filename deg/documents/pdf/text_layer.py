"""The words of a PDF page's text layer. The caller holds PDFium's lock."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deg.documents.geometry import Box
from deg.documents.layout.phrases import Piece

UNKNOWN = "\ufffd"
# PDFium's marks for one at the end of a line, and what PostScript fonts call theirs.
_HYPHENS = (0x02, 0xFFFE, 0xAD, 0x2212)
_SYMBOL_BULLETS = "\uf0b7\uf0a7\uf0d8\uf076"
_SCALE = 100_000

_Rectangle = tuple[float, float, float, float]


@dataclass(slots=True)
class _Run:
    """Characters with no space between them. `bounds` are the page's own: x0, y0, x1, y1."""

    first: int
    text: str
    bounds: _Rectangle


class TextLayer:
    def __init__(self, page: pdfium.PdfPage, number: int) -> None:
        self._number = number
        self._width, self._height = page.get_size()
        self._textpage = page.get_textpage()
        self._handle = self._textpage.raw
        # PDFium knows the crop box and the rotation; three points give its whole transform.
        origin, right, down = (_from_device(page, x, y) for x, y in ((0, 0), (1, 0), (0, 1)))
        self._origin = origin
        self._across = _unit(right[0] - origin[0], right[1] - origin[1])
        self._down = _unit(down[0] - origin[0], down[1] - origin[1])

    def __len__(self) -> int:
        return max(0, int(raw.FPDFText_CountChars(self._handle)))

    def pieces(self) -> list[Piece]:
        pieces = (self._piece(run) for run in self._runs())
        return [piece for piece in pieces if piece is not None]

    def _runs(self) -> Iterator[_Run]:
        rect = raw.FS_RECTF()
        run: _Run | None = None
        last = (0.0, 0.0, 0.0, 0.0)
        reach = 0.4
        for index in range(len(self)):
            code = raw.FPDFText_GetUnicode(self._handle, index)
            char = "-" if code in _HYPHENS else chr(code) if code < 0x110000 else UNKNOWN
            if char.isspace():
                # PDFium guesses at spaces, and sometimes puts one between letters that touch.
                guessed = raw.FPDFText_IsGenerated(self._handle, index) == 1
                reach = min(reach, 0.06) if guessed and char == " " else -1
                continue
            raw.FPDFText_GetLooseCharBox(self._handle, index, rect)
            new = (rect.left, rect.bottom, rect.right, rect.top)
            if run is not None and reach > 0 and _touches(last, new, reach):
                old = run.bounds
                run.text += char
                run.bounds = (
                    *(min(old[0], new[0]), min(old[1], new[1])),
                    *(max(old[2], new[2]), max(old[3], new[3])),
                )
            else:
                if run is not None:
                    yield run
                run = _Run(index, char, new)
            last, reach = new, 0.4
        if run is not None:
            yield run

    def _shown(self, x: float, y: float) -> tuple[float, float]:
        return self._turned(x - self._origin[0], y - self._origin[1])

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        return x * self._across[0] + y * self._across[1], x * self._down[0] + y * self._down[1]

    def _piece(self, run: _Run) -> Piece | None:
        text = _legible(run.text)
        (x0, y0), (x1, y1) = self._shown(*run.bounds[:2]), self._shown(*run.bounds[2:])
        (x0, x1), (y0, y1) = sorted((x0, x1)), sorted((y0, y1))
        is_on_page = x1 > 0 and y1 > 0 and x0 < self._width and y0 < self._height
        if not text or not is_on_page or not math.isfinite(x0 + x1 + y0 + y1):
            return None
        matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(self._handle, run.first, matrix)
        raw.FPDFText_GetCharOrigin(self._handle, run.first, x, y)
        size = raw.FPDFText_GetFontSize(self._handle, run.first)
        dx, dy = self._turned(matrix.a * size, matrix.b * size)
        degrees = math.degrees(math.atan2(dy, dx))
        square = round(degrees / 90) * 90
        angle = (square if abs(degrees - square) < 10 else round(degrees / 5) * 5) % 360
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        along = [px * cos + py * sin for px in (x0, x1) for py in (y0, y1)]
        across = [py * cos - px * sin for px in (x0, x1) for py in (y0, y1)]
        size = abs(size) * math.hypot(matrix.c, matrix.d)
        tall = max(across) - min(across)
        if size < 0.3 * tall and not angle % 90:  # bitmap fonts state no real size
            size = tall
        size = max(size, 0.5)
        ox, oy = self._shown(x.value, y.value)
        baseline = oy * cos - ox * sin
        if angle == 0:  # some fonts claim to reach far into the next lines
            y0, y1 = max(y0, baseline - 0.95 * size), min(y1, baseline + 0.3 * size)
        edges = (x0 / self._width, y0 / self._height, x1 / self._width, y1 / self._height)
        box = Box(self._number, *(round(min(max(edge, 0.0), 1.0), 5) for edge in edges))
        return Piece(text, min(along), max(along), baseline - 0.3 * size, size, box, None, angle)


def _from_device(page: pdfium.PdfPage, across: int, down: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDF_DeviceToPage(page, 0, 0, _SCALE, _SCALE, 0, across * _SCALE, down * _SCALE, x, y)
    return x.value, y.value


def _unit(x: float, y: float) -> tuple[float, float]:
    length = math.hypot(x, y) or 1.0
    return x / length, y / length


def _touches(a: _Rectangle, b: _Rectangle, reach: float) -> bool:
    """Whether one character follows on from another, in whichever direction the text runs."""
    size = max(a[2] - a[0], a[3] - a[1], b[2] - b[0], b[3] - b[1])
    gap_x, gap_y = max(a[0], b[0]) - min(a[2], b[2]), max(a[1], b[1]) - min(a[3], b[3])
    return max(gap_x, gap_y) <= reach * size and min(gap_x, gap_y) < -0.25 * size


def _legible(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # PDFium gives a character above U+FFFF as two.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return unicodedata.normalize("NFC", "".join(map(_legible_char, text)))


def _legible_char(char: str) -> str:
    if char in _SYMBOL_BULLETS:
        return "•"
    if "\ufb00" <= char <= "\ufb06":  # ligatures
        return unicodedata.normalize("NFKC", char)
    if char in "\u200b\ufeff":
        return ""
    return UNKNOWN if unicodedata.category(char) in ("Cc", "Co", "Cn") else char
