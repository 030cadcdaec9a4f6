"""Files, read as text."""

from deg.documents.document import Document, DocumentError
from deg.documents.files import read_document

__all__ = ["Document", "DocumentError", "read_document"]
