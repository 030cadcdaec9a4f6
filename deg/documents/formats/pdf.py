"""PDF files, through PDFium."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import RLock

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from deg import limits
from deg.documents import ocr
from deg.documents.context import ReadContext
from deg.documents.document import Attachment, Document
from deg.documents.errors import PasswordNeeded
from deg.documents.formats import FileKind
from deg.documents.geometry import Box
from deg.documents.layout.pages import PagedText
from deg.documents.layout.phrases import Piece
from deg.documents.pdf.text_layer import UNKNOWN, TextLayer

# PDFium may not be entered by two threads, even for different files. Everything is closed under
# the lock, since the garbage collector would do it on any thread.
_LOCK = RLock()
_OCR_DPI = 200
_OCR_PIXELS = 16_000_000
_FEW_WORDS = 40


def read(data: bytes, context: ReadContext) -> Document:
    paged = PagedText()
    unread: list[int] = []
    with _opened(data, context) as pdf:
        with _LOCK:
            count = len(pdf)
        context.check_pages(count)
        damaged: list[int] = []
        for number in range(1, count + 1):
            stage = f"Reading page {number} of {count}"
            context.report(stage, (number - 1) / count)
            try:
                size, pieces, picture = _read_page(pdf, number, context)
            except pdfium.PdfiumError:
                damaged.append(number)
                size, pieces, picture = (612.0, 792.0), [], None
            if picture is not None and ocr.is_installed():
                seen = ocr.read_picture(picture, number, count, context)
                pieces += [new for new in seen if not any(_meet(new.box, p.box) for p in pieces)]
            elif picture is not None:
                unread.append(number)
            paged.add(*size, pieces)
            context.check_length(paged.length)
        attachments = _attachments(pdf)
    if not paged.words and not attachments:
        if unread:
            raise context.refusal(f"is a scan, and {ocr.ABSENT}")
        raise context.refusal("is a damaged PDF" if damaged else "has no text on any page")
    notes = [
        f"{context.name} was read without {what} {_listed(numbers)}{why}."
        for numbers, what, why in (
            (damaged, "damaged", ""),
            (unread, "scanned", f", as {ocr.ABSENT}"),
        )
        if numbers
    ]
    return Document(
        context.name,
        paged.text,
        tuple(notes),
        FileKind.PDF,
        tuple(paged.pages),
        tuple(paged.words),
        attachments,
        data,
        context.password,
    )


def draw_page(data: bytes, number: int, width: int, context: ReadContext) -> Image.Image:
    with _LOCK, _opened(data, context) as pdf:
        try:
            with closing(pdf[number - 1]) as page:
                # The bitmap's size is rounded up, so a rounding error would add a pixel.
                return _draw(page, (width - 0.001) / page.get_width())
        except pdfium.PdfiumError:
            raise context.refusal(f"has a damaged page {number}") from None


@contextmanager
def _opened(data: bytes, context: ReadContext) -> Iterator[pdfium.PdfDocument]:
    with _LOCK:
        pdf = _open(data, context.password, context)
    try:
        with _LOCK:
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
        yield pdf
    finally:
        with _LOCK:
            pdf.close()


def _open(data: bytes, password: str | None, context: ReadContext) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data, password or None)
    except pdfium.PdfiumError as error:
        code = error.err_code
    if code == raw.FPDF_ERR_PASSWORD:
        if password:  # one given for a batch must not lock out a file that needs none
            return _open(data, None, context)
        if context.password:
            raise PasswordNeeded(f"{context.name} does not open with that password.", wrong=True)
        raise PasswordNeeded(f"{context.name} needs a password.")
    if code == raw.FPDF_ERR_SECURITY:
        raise context.refusal("is locked with a certificate or rights management, not a password")
    raise context.refusal("is a PDF that is damaged, cut short or without pages")


def _read_page(
    pdf: pdfium.PdfDocument, number: int, context: ReadContext
) -> tuple[tuple[float, float], list[Piece], Image.Image | None]:
    """Its size, its text layer's words, and its picture if those are not all there is to read."""
    with _LOCK:
        with closing(pdf[number - 1]) as page:
            # What was typed into a form is in the text layer only once flattened (in memory).
            if raw.FPDFPage_GetAnnotCount(page) > 0:
                raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            else:
                return _contents(page, number, context)
        with closing(pdf[number - 1]) as page:
            return _contents(page, number, context)


def _contents(
    page: pdfium.PdfPage, number: int, context: ReadContext
) -> tuple[tuple[float, float], list[Piece], Image.Image | None]:
    width, height = page.get_size()
    layer = TextLayer(page, number)
    context.check_length(len(layer))
    pieces = layer.pieces()
    text = "".join(piece.text for piece in pieces)
    if text.count(UNKNOWN) > 0.25 * len(text):  # fonts that do not say which letter a shape is
        pieces = []
    pieces = [piece for piece in pieces if piece.text.strip(UNKNOWN)]
    if pieces:
        # A scanner's stamp or a page number is often the only real text on a scan.
        needs_ocr = len(pieces) < _FEW_WORDS and _pictured_area(page) > 0.3 * width * height
    else:
        needs_ocr = raw.FPDFPage_CountObjects(page) > 0
    if not needs_ocr:
        return (width, height), pieces, None
    scale = max(_OCR_DPI / 72, 1000 / max(width, height))
    picture = _draw(page, min(scale, math.sqrt(_OCR_PIXELS / (width * height))))
    return (width, height), pieces, picture


def _pictured_area(page: pdfium.PdfPage) -> float:
    """An image inside a form has the form's coordinates, so the form is measured in its place."""
    area, outer = 0.0, 0.0
    for each in page.get_objects():
        if each.level == 0 and each.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            left, bottom, right, top = each.get_bounds()
            outer = (right - left) * (top - bottom)
        if each.type == raw.FPDF_PAGEOBJ_IMAGE:
            area, outer = area + outer, 0.0
    return area


def _draw(page: pdfium.PdfPage, scale: float) -> Image.Image:
    with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
        picture: Image.Image = bitmap.to_pil().convert("RGB")  # a copy, which outlives the bitmap
    return picture


def _attachments(pdf: pdfium.PdfDocument) -> tuple[Attachment, ...]:
    """A portfolio's files. The XML inside an electronic invoice only repeats its pages."""
    found: list[Attachment] = []
    size = 0
    with _LOCK:
        for index in range(min(pdf.count_attachments(), limits.MAX_ATTACHMENTS)):
            try:
                inner = pdf.get_attachment(index)
                name = inner.get_name()
                if size <= limits.MAX_FILE_BYTES and not name.lower().endswith(
                    (".xml", ".joboptions")
                ):
                    found.append(Attachment.named(name, bytes(inner.get_data())))
                    size += len(found[-1].data)
            except pdfium.PdfiumError:  # a link to a file that was not embedded
                continue
    return tuple(found)


def _meet(a: Box, b: Box) -> bool:
    return (
        b.left <= (a.left + a.right) / 2 <= b.right and b.top <= (a.top + a.bottom) / 2 <= b.bottom
    )


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
