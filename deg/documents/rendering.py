"""Drawing a document's pages."""

from dataclasses import dataclass, field

from deg.documents.document import Document
from deg.documents.errors import DocumentError


@dataclass(frozen=True)
class Raster:
    """Rows from the top, of three bytes a pixel (red, green, blue), with no padding."""

    width: int
    height: int
    data: bytes = field(repr=False)


def render_page(document: Document, number: int, width: int) -> Raster:
    raise DocumentError(f"{document.name} has no page {number} to show.")
