"""Photographs, scans and screenshots, through Pillow."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from deg import limits
from deg.documents.document import Document
from deg.documents.errors import DocumentError
from deg.documents.kinds import FileKind
from deg.documents.paged import ocr
from deg.documents.paged.sheets import Sheets
from deg.documents.reading import Reading

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "AVIF")

# Cameras often write faulty EXIF data, and the picture is none the worse for it.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")

# Pillow's own limit is below what the newest phones take.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, limits.MAX_PIXELS)


def read_image(data: bytes, reading: Reading) -> Document:
    sheets = Sheets()
    with _faults(reading):
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        frames = _frames(image, reading)
    for number, frame in enumerate(frames, 1):
        with _faults(reading):
            picture = _upright(image, frame)
        if not ocr.is_installed():
            raise reading.refusal(f"is an image, and {ocr.ABSENT}")
        sheets.add(*picture.size, ocr.read_picture(picture, number, len(frames), reading))
        reading.check_length(sheets.length)
    if not sheets.words:
        raise reading.refusal("is an image in which no text was found")
    pages, words = tuple(sheets.pages), tuple(sheets.words)
    return Document(reading.name, sheets.text, (), FileKind.IMAGE, pages, words, source=data)


def draw_image_page(data: bytes, number: int, width: int, reading: Reading) -> Image.Image:
    with _faults(reading):
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        picture = _upright(image, _frames(image, reading)[number - 1])
    height = max(1, round(picture.height * width / picture.width))
    return picture.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3)


@contextmanager
def _faults(reading: Reading) -> Iterator[None]:
    try:
        yield
    except DocumentError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_large(reading) from None
    except Exception:  # Pillow's decoders raise a dozen kinds
        raise reading.refusal("is an image that is damaged or cut short") from None


def _too_large(reading: Reading) -> DocumentError:
    return reading.refusal(f"has more pixels than the limit of {limits.MAX_PIXELS:,} a page")


def _frames(image: Image.Image, reading: Reading) -> list[int]:
    """Those that are pages: not an animation's later frames, nor a TIFF's thumbnails."""
    frames = []
    for frame in range(limits.MAX_PAGES + 1 if image.format == "TIFF" else 1):
        try:
            image.seek(frame)
        except EOFError:
            break
        if image.width * image.height > limits.MAX_PIXELS:
            raise _too_large(reading)
        if frame == 0 or not image.getexif().get(254, 0) & 1:  # NewSubfileType: reduced
            frames.append(frame)
    if len(frames) > limits.MAX_PAGES:
        raise reading.refusal(f"has more pages than the limit of {limits.MAX_PAGES:,}")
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
