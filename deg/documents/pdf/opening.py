"""Opens a PDF with PDFium."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deg.documents.context import ReadContext
from deg.documents.errors import PasswordNeeded

# PDFium may not be entered by two threads, even for different files. Everything is closed under
# the lock, since the garbage collector would do it on any thread.
PDFIUM_LOCK = RLock()


@contextmanager
def opened(data: bytes, context: ReadContext) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM_LOCK:
        pdf = _open(data, context.password, context)
    try:
        with PDFIUM_LOCK:
            if pdf.get_formtype() != raw.FORMTYPE_NONE:
                # As `init_forms` does, but that logs a warning for a form that also has XFA.
                config = raw.FPDF_FORMFILLINFO(version=2)
                if handle := raw.FPDFDOC_InitFormFillEnvironment(pdf, config):
                    pdf.formenv = pdfium.PdfFormEnv(handle, config)
        yield pdf
    finally:
        with PDFIUM_LOCK:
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
