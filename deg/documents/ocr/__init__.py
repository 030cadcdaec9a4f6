"""The way in to OCR, whose libraries are optional and slow to load."""

import sys
from importlib.util import find_spec

from PIL import Image

from deg.documents.context import ReadContext
from deg.documents.layout.arrangement import PrintedPage
from deg.documents.layout.phrases import Piece

_INSTALL = f'run "{sys.executable}" -m pip install ".[ocr]" in the DEG Desk folder'
ABSENT = f"OCR is not installed; {_INSTALL}"


def is_installed() -> bool:
    return all(find_spec(name) is not None for name in ("rapidocr", "onnxruntime"))


def read_picture(
    picture: Image.Image, number: int, count: int, context: ReadContext
) -> list[Piece]:
    """Only the words."""
    return read_scan(picture, number, count, context).pieces


def read_scan(picture: Image.Image, number: int, count: int, context: ReadContext) -> PrintedPage:
    """The words and lines on page `number` of `count`, however it is turned or tilted."""

    def report(share: float) -> None:
        context.report(
            f"Recognising text on page {number} of {count}", (number - 1 + share) / count
        )

    report(0)
    darkest, lightest = picture.convert("L").getextrema()
    if darkest == lightest:
        return PrintedPage(*picture.size)
    try:
        from deg.documents.ocr import recognition, words

        recogniser = recognition.load()
    except (ImportError, OSError) as error:
        raise context.refusal(f"needs OCR, which fails to load ({error}); {_INSTALL}") from None
    return words.page_of(picture, recogniser.lines(picture, report), number)
