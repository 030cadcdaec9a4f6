"""Photographs, scans and screenshots, through Pillow."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from PIL import Image, ImageOps

from deg import limits
from deg.documents import ocr
from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.errors import DocumentError
from deg.documents.formats import FileKind
from deg.documents.layout.pages import PagedText
from deg.documents.library_warnings import ignoring_warnings

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "AVIF")
_PIXEL_LIMIT_LOCK = Lock()


def read(data: bytes, context: ReadContext) -> Document:
    paged = PagedText()
    with _decoding(context):
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        frames = _frames(image, context)
    for number, frame in enumerate(frames, 1):
        with _decoding(context):
            picture = _upright(image, frame)
        if not ocr.is_installed():
            raise context.refusal(f"is an image, and {ocr.ABSENT}")
        paged.add(ocr.read_scan(picture, number, len(frames), context))
        context.check_length(paged.length)
    if not paged.words:
        raise context.refusal("is an image in which no text was found")
    pages, words = tuple(paged.pages), tuple(paged.words)
    return Document(
        context.name,
        paged.text,
        (),
        FileKind.IMAGE,
        pages,
        words,
        source=data,
        structure=paged.structure,
    )


def pictures(data: bytes, context: ReadContext) -> list[Image.Image]:
    """Its pages, as a viewer shows them."""
    with _decoding(context):
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        return [_upright(image, frame) for frame in _frames(image, context)]


def draw_page(data: bytes, number: int, width: int, context: ReadContext) -> Image.Image:
    with _decoding(context):
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        picture = _upright(image, _frames(image, context)[number - 1])
    height = max(1, round(picture.height * width / picture.width))
    return picture.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3)


@contextmanager
def _decoding(context: ReadContext) -> Iterator[None]:
    """Pillow's limit is the whole process's, and is below what the newest phones take."""
    # Cameras often write faulty EXIF data, and the picture is none the worse for it.
    with _PIXEL_LIMIT_LOCK, ignoring_warnings("PIL"):
        usual = Image.MAX_IMAGE_PIXELS
        Image.MAX_IMAGE_PIXELS = usual and max(usual, limits.MAX_PIXELS)
        try:
            yield
        except DocumentError:
            raise
        except Image.DecompressionBombError:
            raise _too_large(context) from None
        except Exception:  # Pillow's decoders raise a dozen kinds
            raise context.refusal("is an image that is damaged or cut short") from None
        finally:
            Image.MAX_IMAGE_PIXELS = usual


def _too_large(context: ReadContext) -> DocumentError:
    return context.refusal(f"has more pixels than the limit of {limits.MAX_PIXELS:,} a page")


def _frames(image: Image.Image, context: ReadContext) -> list[int]:
    """Those that are pages: not an animation's later frames, nor a TIFF's thumbnails."""
    frames = []
    for frame in range(limits.MAX_PAGES + 1 if image.format == "TIFF" else 1):
        try:
            image.seek(frame)
        except EOFError:
            break
        if image.width * image.height > limits.MAX_PIXELS:
            raise _too_large(context)
        if frame == 0 or not image.getexif().get(254, 0) & 1:  # NewSubfileType: reduced
            frames.append(frame)
    if len(frames) > limits.MAX_PAGES:
        raise context.refusal(f"has more pages than the limit of {limits.MAX_PAGES:,}")
    return frames


def _upright(image: Image.Image, frame: int) -> Image.Image:
    """As a viewer shows it: turned by its EXIF tag, on white, with square pixels."""
    image.seek(frame)
    image.load()
    picture = ImageOps.exif_transpose(image)
    if picture.mode.startswith(("I", "F")):  # converting would clip 16 bits, not scale them
        picture = picture.convert("F")
        peak = picture.getextrema()[1]
        scale = 255 / peak if isinstance(peak, int | float) and peak > 0 else 1
        picture = picture.point(lambda level: level * scale).convert("L")
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    picture = picture.convert("RGB")
    across, down = (float(dpi) for dpi in image.info.get("dpi", (1, 1)))
    if image.format == "TIFF" and down > 0 and 1.5 < across / down < 2.5:  # a fax's coarse mode
        picture = picture.resize((picture.width, round(picture.height * across / down)))
    return picture
