"""Files, read as text, with the place of each word where they have pages."""

from deg.documents.document import Attachment, Document
from deg.documents.errors import DocumentError, PasswordNeeded, ReadCancelled
from deg.documents.files import read_document
from deg.documents.formats import SUFFIXES, FileKind
from deg.documents.geometry import Box, Page, Word
from deg.documents.rendering import Raster, render_page

__all__ = [
    "SUFFIXES",
    "Attachment",
    "Box",
    "Document",
    "DocumentError",
    "FileKind",
    "Page",
    "PasswordNeeded",
    "Raster",
    "ReadCancelled",
    "Word",
    "read_document",
    "render_page",
]
