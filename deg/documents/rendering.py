"""Drawing a document's pages."""

import math
from dataclasses import dataclass, field

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind

_MOST_PIXELS = 40_000_000
_LONGEST_SIDE = 32_000


@dataclass(frozen=True)
class Raster:
    """Rows from the top, of three bytes a pixel (red, green, blue), with no padding."""

    width: int
    height: int
    data: bytes = field(repr=False)


def render_page(document: Document, number: int, width: int) -> Raster:
    """A page, counted from 1, `width` pixels wide unless that is huge. Safe on any thread.

    Raises `DocumentError`, or `PasswordNeeded` for a locked PDF that was restored from disk.
    """
    from deg.documents.formats import image, pdf

    context = ReadContext(document.name, password=document.password)
    if document.source is None or not 1 <= number <= len(document.pages):
        raise context.refusal(f"has no page {number} to show")
    page = document.pages[number - 1]
    shape = page.width / page.height
    widest = min(math.sqrt(_MOST_PIXELS * shape), _LONGEST_SIDE * min(1, shape))
    draw = pdf.draw_page if document.kind is FileKind.PDF else image.draw_page
    picture = draw(document.source, number, max(1, int(min(width, widest))), context)
    return Raster(picture.width, picture.height, picture.tobytes())
