"""Opening a PDF form, and refusing one that cannot be filled."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import RLock

from pypdf import PasswordType, PdfReader
from pypdf.constants import UserAccessPermissions

from deg.documents.context import ReadContext
from deg.documents.errors import DocumentError
from deg.documents.formats import FileKind
from deg.documents.formats.image import pictures
from deg.documents.kinds import kind_of
from deg.forms.form import FormError
from deg.forms.pdf.objects import get, items_of
from deg.forms.pdf.widgets import widgets_of

# pypdf logs each fault that it repairs, and none of them matters to the user.
logging.getLogger("pypdf").setLevel(logging.ERROR)

_LOCK = RLock()
_MAY_FILL = UserAccessPermissions.ADD_OR_MODIFY | UserAccessPermissions.FILL_FORM_FIELDS
_SHORT_SIDE = 8.27
"""Of a scanned page, in inches. What a picture says of its own size is seldom true."""


@contextmanager
def opened(data: bytes, name: str) -> Iterator[PdfReader]:
    """The reader is kept for the next call, so it must not be changed."""
    with _LOCK:
        try:
            reader, reason = _parsed(as_pdf(data, name))
            if reason:
                raise FormError(f"{name} {reason}.")
            ReadContext(name).check_pages(len(reader.pages))
            yield reader
        except FormError:
            raise
        except DocumentError as error:
            raise FormError(str(error)) from None
        except Exception as error:  # pypdf raises many kinds, and only when an object is reached
            raise FormError(f"{name} is a PDF that is damaged or cut short.") from error


@lru_cache(maxsize=2)  # a preview shows the blank form and a filled one by turns
def _parsed(pdf: bytes) -> tuple[PdfReader, str | None]:
    reader = PdfReader(io.BytesIO(pdf))
    return reader, _obstacle(reader)


def as_pdf(data: bytes, name: str) -> bytes:
    """A scanned picture is made into a PDF."""
    if kind_of(data) is FileKind.PDF:
        return data
    try:
        return _picture_as_pdf(data)
    except DocumentError as error:
        raise FormError(f"{name}{error}") from None


@lru_cache(maxsize=1)
def _picture_as_pdf(data: bytes) -> bytes:
    first, *others = pictures(data, ReadContext(""))
    pdf, dpi = io.BytesIO(), min(first.size) / _SHORT_SIDE
    first.save(pdf, "PDF", save_all=True, append_images=others, resolution=dpi, quality=90)
    return pdf.getvalue()


def _obstacle(reader: PdfReader) -> str | None:
    if reader.is_encrypted:
        if reader.decrypt("") is PasswordType.NOT_DECRYPTED:
            return "is locked with a password; save a copy without one and open that"
        allowed = reader.user_access_permissions
        if allowed is not None and not allowed & _MAY_FILL:
            return "is locked by its author against being filled in"
    root = reader.root_object
    has_only_xfa = get(root, "/AcroForm", "/XFA") and not items_of(
        get(root, "/AcroForm", "/Fields")
    )
    if get(root, "/NeedsRendering") == True or has_only_xfa:  # noqa: E712 (a BooleanObject)
        return (
            "is a dynamic XFA form, which only Adobe's programs can fill; "
            "print it to PDF from Adobe Acrobat Reader and open that"
        )
    if not reader.pages:
        return "has no pages"
    signatures = (each for each in widgets_of(reader) if each.inherited("/FT") == "/Sig")
    if get(root, "/Perms", "/DocMDP") or any(each.inherited("/V") for each in signatures):
        return "is signed, and filling it would break the signature; use an unsigned copy"
    return None
