"""PDF files, through PDFium."""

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
from deg.documents.layout.pages import PagedText
from deg.documents.omissions import Omission, omission_notes
from deg.documents.pdf import xfa
from deg.documents.pdf.drawing import draw
from deg.documents.pdf.page import PageContent, read_page

# PDFium may not be entered by two threads, even for different files. Everything is closed under
# the lock, since the garbage collector would do it on any thread.
_LOCK = RLock()
_DYNAMIC_FORM = (
    "is a dynamic XFA form, whose pages cannot be read; "
    "print it to PDF from Adobe Acrobat Reader and open that"
)


def read(data: bytes, context: ReadContext) -> Document:
    paged = PagedText()
    unread: list[int] = []
    omissions: set[Omission] = set()
    with _opened(data, context) as pdf:
        with _LOCK:
            count = len(pdf)
            if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise context.refusal(_DYNAMIC_FORM)
            form_data = xfa.form_data(pdf)
        context.check_pages(count)
        damaged: list[int] = []
        for number in range(1, count + 1):
            stage = f"Reading page {number} of {count}"
            context.report(stage, (number - 1) / count)
            try:
                with _LOCK:
                    page = read_page(pdf, number, form_data, context)
            except pdfium.PdfiumError:
                damaged.append(number)
                page = PageContent(612.0, 792.0)
            if page.picture is not None and ocr.is_installed():
                page.add_recognised(ocr.read_picture(page.picture, number, count, context))
            elif page.picture is not None:
                unread.append(number)
            paged.add(page)
            omissions |= page.omissions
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
        (*notes, *omission_notes(context.name, omissions)),
        FileKind.PDF,
        tuple(paged.pages),
        tuple(paged.words),
        attachments,
        data,
        context.password,
        structure=paged.structure,
    )


def draw_page(data: bytes, number: int, width: int, context: ReadContext) -> Image.Image:
    with _LOCK, _opened(data, context) as pdf:
        try:
            with closing(pdf[number - 1]) as page:
                # The bitmap's size is rounded up, so a rounding error would add a pixel.
                return draw(page, (width - 0.001) / page.get_width())
        except pdfium.PdfiumError:
            raise context.refusal(f"has a damaged page {number}") from None


@contextmanager
def _opened(data: bytes, context: ReadContext) -> Iterator[pdfium.PdfDocument]:
    with _LOCK:
        pdf = _open(data, context.password, context)
    try:
        with _LOCK:
            if pdf.get_formtype() != raw.FORMTYPE_NONE:
                # As `init_forms` does, but that logs a warning for a form that also has XFA.
                config = raw.FPDF_FORMFILLINFO(version=2)
                if handle := raw.FPDFDOC_InitFormFillEnvironment(pdf, config):
                    pdf.formenv = pdfium.PdfFormEnv(handle, config)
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


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
