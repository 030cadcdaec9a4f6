"""What is printed on a form's pages, through PDFium."""

import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from deg.documents import ocr
from deg.documents.context import ReadContext
from deg.documents.errors import DocumentError
from deg.documents.layout.phrases import Piece
from deg.documents.pdf.drawing import draw
from deg.documents.pdf.frame import Frame
from deg.documents.pdf.opening import PDFIUM_LOCK, opened
from deg.documents.pdf.text_layer import TextLayer
from deg.forms.form import FormError
from deg.forms.pdf.geometry import Rect, Size

_MOST_PIXELS = 16_000_000
_OCR_SCALE = 200 / 72
_FEW_WORDS = 15
"""A scanner's stamp may be the only real text on a scan."""
TICK_BOXES = "☐□❏❑❒▢◻○◯❍"
_PARTS = re.compile(rf"(_+|[.…]{{3,}}|…|[{TICK_BOXES}])")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    rect: Rect
    size: float
    is_recognised: bool = False

    @property
    def is_leader(self) -> bool:
        """Dots or underscores."""
        return not self.text.strip("_.…")


def page_words(pdf: bytes, numbers: list[int], name: str, recognise: bool) -> dict[int, list[Word]]:
    """The upright words of each page. With `recognise`, a page without any is read by OCR."""
    words: dict[int, list[Word]] = {}
    for number in numbers:
        with _page(pdf, number, name) as page:
            frame = Frame(page, number)
            pieces = TextLayer(page, frame).pieces()
            is_scan = not pieces or (
                len(pieces) < _FEW_WORDS and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            )
        if is_scan and recognise and ocr.is_installed():
            picture = page_picture(pdf, number, _OCR_SCALE, name)
            with _as_form_error(name):
                pieces = (
                    ocr.read_picture(picture, number, len(numbers), ReadContext(name)) or pieces
                )
        size = frame.width, frame.height
        upright = (piece for piece in pieces if min(piece.angle, 360 - piece.angle) < 10)
        words[number] = [word for piece in upright for word in _split(_word(piece, size))]
    return words


def page_picture(pdf: bytes, number: int, scale: float, name: str) -> Image.Image:
    """`scale` is in pixels a point, and is lowered for a huge page."""
    with _page(pdf, number, name) as page:
        return draw(page, min(scale, math.sqrt(_MOST_PIXELS / math.prod(page.get_size()))))


@contextmanager
def _page(pdf: bytes, number: int, name: str) -> Iterator[pdfium.PdfPage]:
    with (
        _as_form_error(name),
        PDFIUM_LOCK,
        opened(pdf, ReadContext(name)) as document,
        closing(document[number - 1]) as page,
    ):
        yield page


@contextmanager
def _as_form_error(name: str) -> Iterator[None]:
    try:
        yield
    except DocumentError as error:
        raise FormError(str(error)) from None
    except pdfium.PdfiumError:
        raise FormError(f"{name} has a damaged page.") from None


def _word(piece: Piece, page_size: Size) -> Word:
    rect = Rect.of_box(piece.box, page_size)
    if piece.confidence is None:
        return Word(piece.text, rect, piece.size)
    return Word(piece.text, rect, max(0.85 * rect.height, 1), is_recognised=True)


def _split(word: Word) -> Iterator[Word]:
    """`Name:____` is a label and a line, and `☐Yes` is a box and a label."""
    parts = [part for part in _PARTS.split(word.text) if part]
    ems = [sum(_em_width(char) for char in part) for part in parts]
    left = word.rect.left
    for part, em in zip(parts, ems, strict=True):
        right = left + word.rect.width * em / sum(ems)
        yield replace(word, text=part, rect=replace(word.rect, left=left, right=right))
        left = right


def _em_width(char: str) -> float:
    if char in ".,:;iljtf/()":
        return 0.29
    return 0.95 if char in f"…{TICK_BOXES}" else 0.68 if char.isupper() else 0.53
