"""The table of file formats. Each row names the module in this folder that reads it.

A module has `read(data, context) -> Document`. It is imported on first use, with its libraries.
"""

from enum import StrEnum
from typing import Self

BY_SIGNATURE = "signature"
"""puremagic finds the signature of one of the row's suffixes."""
BY_TEXT = "text"
"""The file has no signature, and the module's `recognises(start, suffix)` accepts its text."""


class FileKind(StrEnum):
    """A row is how a sentence names the kind, its suffixes, its module and how it is recognised.

    The last is one of the two constants above, or else a folder that its ZIP package holds. The
    first row that fits a file wins. The names are stored in projects, so they stay as they are.
    """

    PDF = "a PDF", ".pdf", "pdf", BY_SIGNATURE
    IMAGE = "an image", ".png .jpg .jpeg .tif .tiff .webp .bmp .gif .avif", "image", BY_SIGNATURE
    DOCX = "a Word document", ".docx", "docx", "word/"
    XLSX = "an Excel workbook", ".xlsx .xlsm", "xlsx", "xl/"
    MAIL = "a mail message", ".eml .mht .mhtml", "mail", BY_TEXT
    HTML = "a web page", ".html .htm .xhtml", "html", BY_TEXT
    TABLE = "a table of separated values", ".csv .tsv", "csv", BY_TEXT
    TEXT = "plain text", ".txt .text .md .markdown .json .log .xml", "text", BY_TEXT
    OFFICE = "an Office document", ".doc .xls .ppt .msg", "unsupported", BY_SIGNATURE
    HEIF = "a HEIC photograph", ".heic .heif", "unsupported", BY_SIGNATURE
    RICH_TEXT = "a rich text (RTF) document", ".rtf", "unsupported", BY_SIGNATURE
    ARCHIVE = "a compressed archive", ".zip .gz .7z .rar .xz .bz2 .tar", "unsupported", BY_SIGNATURE

    suffixes: list[str]
    module: str
    found_by: str

    def __new__(cls, phrase: str, suffixes: str, module: str, found_by: str) -> Self:
        kind = str.__new__(cls, phrase)
        kind._value_ = phrase
        kind.suffixes, kind.module, kind.found_by = suffixes.split(), module, found_by
        return kind


SUFFIXES = tuple(
    suffix for kind in FileKind if kind.module != "unsupported" for suffix in kind.suffixes
)
"""What readable files are usually called, for file choosers and folder imports."""
