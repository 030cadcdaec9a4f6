"""Telling what sort of file some bytes are. A file's name is not trusted for that."""

import re
from enum import StrEnum


class FileKind(StrEnum):
    """Each value is how a sentence names the kind. Names are stored, so they stay as they are."""

    TEXT = "plain text"
    PDF = "a PDF"
    IMAGE = "an image"
    DOCX = "a Word document"
    XLSX = "an Excel workbook"
    MAIL = "a mail message"
    HTML = "a web page"
    TABLE = "a table of separated values"
    OFFICE = "an Office document"
    HEIF = "a HEIC photograph"
    RICH_TEXT = "a rich text (RTF) document"
    ARCHIVE = "a compressed archive"


SUFFIXES = (
    *(".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".avif"),
    *(".docx", ".xlsx", ".xlsm", ".eml", ".mht", ".mhtml", ".html", ".htm", ".xhtml"),
    *(".txt", ".text", ".md", ".markdown", ".json", ".csv", ".tsv", ".log", ".xml"),
)
"""What readable files are usually called, for file choosers and folder imports."""

_SIGNATURES = {
    # Servers sometimes put a few lines before a PDF, which viewers pass over.
    FileKind.PDF: (
        rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-\d|.{1,1024}?%PDF-\d\.\d\s+(?:%[\x80-\xff]|\d+ 0 obj)"
    ),
    FileKind.IMAGE: (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|BM.{4}\0{4}|RIFF.{4}WEBP|\0.{3}ftypavif"
    ),
    FileKind.HEIF: rb"\0.{3}ftyp(?:hei[cx]|mif1)",
    FileKind.OFFICE: (
        rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(?:mimetype|\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/)"
    ),
    FileKind.RICH_TEXT: rb"\{\\rtf\d",
    FileKind.ARCHIVE: rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY",
}


def kind_of(data: bytes) -> FileKind:
    """By signature alone. Whatever has none is text, which may yet be mail, HTML or a table."""
    found = (kind for kind, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL))
    return next(found, FileKind.TEXT)
