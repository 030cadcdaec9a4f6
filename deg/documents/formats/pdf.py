"""PDF files, through PDFium."""

from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from deg import limits
from deg.documents import ocr
from deg.documents.context import ReadContext
from deg.documents.document import Attachment, Document
from deg.documents.formats import FileKind
from deg.documents.layout.pages import PagedText
from deg.documents.layout.writing import write
from deg.documents.omissions import Omission, omission_notes
from deg.documents.pdf import xfa
from deg.documents.pdf.drawing import draw
from deg.documents.pdf.invoice_data import invoice_blocks
from deg.documents.pdf.opening import PDFIUM_LOCK, opened
from deg.documents.pdf.page import PageContent, read_page

_DYNAMIC_FORM = (
    "is a dynamic XFA form, whose pages cannot be read; "
    "print it to PDF from Adobe Acrobat Reader and open that"
)


def read(data: bytes, context: ReadContext) -> Document:
    paged = PagedText()
    unread: list[int] = []
    omissions: set[Omission] = set()
    with opened(data, context) as pdf:
        with PDFIUM_LOCK:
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
                with PDFIUM_LOCK:
                    page = read_page(pdf, number, form_data, context)
            except pdfium.PdfiumError:
                damaged.append(number)
                page = PageContent(612.0, 792.0)
            if page.picture is not None and ocr.is_installed():
                page.add_recognised(ocr.read_scan(page.picture, number, count, context))
            elif page.picture is not None:
                unread.append(number)
            paged.add(page)
            omissions |= page.omissions
            context.check_length(paged.length)
        files = _embedded_files(pdf)
    # An electronic invoice's XML is part of the document, and not a document of its own.
    attachments = tuple(each for each in files if not each.name.lower().endswith(".xml"))
    text, structure = paged.text, paged.structure
    found = (
        invoice_blocks(each.data, text, structure) for each in files if each not in attachments
    )
    invoice = write(next(filter(None, found), ()), start=len(text) + 1)
    if not paged.words and not attachments and not invoice.text:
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
        f"{text}\n{invoice.text}" if invoice.text else text,
        (*notes, *omission_notes(context.name, omissions)),
        FileKind.PDF,
        tuple(paged.pages),
        tuple(paged.words),
        attachments,
        data,
        context.password,
        invoice.typed_values,
        replace(
            structure,
            tables=structure.tables + invoice.structure.tables,
            pairs=structure.pairs + invoice.structure.pairs,
            headings=invoice.structure.headings,
        ),
    )


def draw_page(data: bytes, number: int, width: int, context: ReadContext) -> Image.Image:
    with PDFIUM_LOCK, opened(data, context) as pdf:
        try:
            with closing(pdf[number - 1]) as page:
                # The bitmap's size is rounded up, so a rounding error would add a pixel.
                return draw(page, (width - 0.001) / page.get_width())
        except pdfium.PdfiumError:
            raise context.refusal(f"has a damaged page {number}") from None


def _embedded_files(pdf: pdfium.PdfDocument) -> tuple[Attachment, ...]:
    found: list[Attachment] = []
    size = 0
    with PDFIUM_LOCK:
        for index in range(min(pdf.count_attachments(), limits.MAX_ATTACHMENTS)):
            try:
                inner = pdf.get_attachment(index)
                name = inner.get_name()
                if size <= limits.MAX_FILE_BYTES and not name.lower().endswith(".joboptions"):
                    found.append(Attachment.named(name, bytes(inner.get_data())))
                    size += len(found[-1].data)
            except pdfium.PdfiumError:  # a link to a file that was not embedded
                continue
    return tuple(found)


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
