"""Erases a file that a PDF holds."""

import io
from typing import cast

from pypdf import PdfReader, PdfWriter
from pypdf.errors import PyPdfError
from pypdf.generic import DictionaryObject


def without_file(pdf: bytes, content: bytes) -> bytes | None:
    """The PDF with that embedded file emptied. None if it is damaged, or needs a password."""
    try:
        writer = PdfWriter(clone_from=PdfReader(io.BytesIO(pdf)))
        for file in [each for each in writer.attachment_list if each.content == content]:
            # In place, since an annotation may link to the same stream.
            for stream in cast(DictionaryObject, file.pdf_object["/EF"]).values():
                stream.get_object().set_data(b"")
        writer.write(out := io.BytesIO())
    except PyPdfError:
        return None
    return out.getvalue()
