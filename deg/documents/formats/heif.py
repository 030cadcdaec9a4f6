"""HEIC photographs. They are kept as JPEG, so that their pages are drawn like any image's."""

import io
from dataclasses import replace
from importlib.util import find_spec

from deg import limits
from deg.documents import ocr
from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.errors import DocumentError
from deg.documents.formats import FileKind, image


def read(data: bytes, context: ReadContext) -> Document:
    if not find_spec("pi_heif") or not ocr.is_installed():
        raise context.refusal(f"is an image, and {ocr.ABSENT}")
    return replace(image.read(_decoded(data, context), context), kind=FileKind.HEIF)


def _decoded(data: bytes, context: ReadContext) -> bytes:
    """The main picture, which the decoder turns upright."""
    import pi_heif

    try:
        photograph = pi_heif.open_heif(data)
        width, height = photograph.size
        if width * height > limits.MAX_PIXELS:
            raise context.refusal(f"has more pixels than the limit of {limits.MAX_PIXELS:,} a page")
        picture = photograph.to_pillow()
    except DocumentError:
        raise
    except (ValueError, EOFError, SyntaxError, RuntimeError, OSError):
        raise context.refusal("is an image that is damaged or cut short") from None
    saved = io.BytesIO()
    picture.save(saved, "PNG" if picture.has_transparency_data else "JPEG", quality=95, exif=b"")
    return saved.getvalue()
