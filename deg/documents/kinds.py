"""Telling what sort of file some bytes are. A file's name is not trusted for that."""

import re
from enum import StrEnum


class FileKind(StrEnum):
    """Each value is how a sentence names the kind."""

    TEXT = "plain text"
    PDF = "a PDF"
    IMAGE = "an image"
    OFFICE = "an Office document"
    RICH_TEXT = "a rich text (RTF) document"
    ARCHIVE = "a compressed archive"


_SIGNATURES = {
    FileKind.PDF: rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-\d",
    FileKind.IMAGE: (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|BM.{4}\0{4}|RIFF.{4}WEBP"
        rb"|\0.{3}ftyp(?:hei[cx]|mif1|avif)"
    ),
    FileKind.OFFICE: (
        rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(?:mimetype|\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/)"
    ),
    FileKind.RICH_TEXT: rb"\{\\rtf\d",
    FileKind.ARCHIVE: rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY",
}


def kind_of(data: bytes) -> FileKind:
    """Whatever has no known signature is tried as text."""
    found = (kind for kind, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL))
    return next(found, FileKind.TEXT)


SUFFIXES = (
    *(".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif"),
    *(".docx", ".xlsx", ".xlsm", ".eml", ".mht", ".mhtml", ".html", ".htm", ".xhtml"),
    *(".txt", ".text", ".md", ".markdown", ".json", ".csv", ".tsv", ".log", ".xml"),
)
"""What readable files are usually called, for file choosers and folder imports."""
