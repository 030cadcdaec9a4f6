"""The table of file formats. Each row names the module in this folder that reads it.

A module has `read(data, context) -> Document`. One for a kind that opens like a folder has
`members(data, context)` instead. Each is imported on first use, with its libraries.
"""

from enum import StrEnum
from typing import Self

BY_SIGNATURE = "signature"
"""puremagic finds the signature of one of the row's suffixes."""
BY_TEXT = "text"
"""The file has no signature, and the module's `recognises(start, suffix)` accepts its text."""
PLAIN_ZIP = "zip"
"""The marker of a ZIP file that is no program's package."""


class FileKind(StrEnum):
    """A row is how a sentence names the kind, its suffixes, its module and how it is recognised.

    The last is one of the two constants above, or else one of `kinds.markers_of` its container.
    The first row that fits a file wins. The names are stored in projects, so they stay as they are.
    """

    PDF = "a PDF", ".pdf", "pdf", BY_SIGNATURE
    IMAGE = "an image", ".png .jpg .jpeg .tif .tiff .webp .bmp .gif .avif", "image", BY_SIGNATURE
    HEIF = "a HEIC photograph", ".heic .heif", "heif", BY_SIGNATURE
    DOCX = "a Word document", ".docx", "docx", "word/"
    XLSX = "an Excel workbook", ".xlsx .xlsm", "xlsx", "xl/"
    PPTX = "a PowerPoint presentation", ".pptx .pptm .ppsx", "pptx", "ppt/"
    DOC = "a Word 97-2003 document", ".doc", "doc", "WordDocument"
    XLS = "an Excel 97-2003 workbook", ".xls", "xls", "Workbook"
    MSG = "an Outlook message", ".msg", "msg", "__properties_version1.0"
    ODT = "an OpenDocument text", ".odt", "odt", "application/vnd.oasis.opendocument.text"
    ODS = "an OpenDocument sheet", ".ods", "ods", "application/vnd.oasis.opendocument.spreadsheet"
    RTF = "a rich text (RTF) document", ".rtf", "rtf", BY_SIGNATURE
    ZIP = "a ZIP archive", ".zip", "zip", PLAIN_ZIP
    MBOX = "a mailbox", ".mbox .mbx", "mbox", BY_TEXT
    MAIL = "a mail message", ".eml .mht .mhtml", "mail", BY_TEXT
    HTML = "a web page", ".html .htm .xhtml", "html", BY_TEXT
    TABLE = "a table of separated values", ".csv .tsv", "csv", BY_TEXT
    TEXT = "plain text", ".txt .text .md .markdown .json .log .xml", "text", BY_TEXT
    OFFICE = "an Office document", ".doc .xls .ppt .msg", "unsupported", BY_SIGNATURE
    ARCHIVE = "a compressed archive", ".zip .gz .7z .rar .xz .bz2 .tar", "unsupported", BY_SIGNATURE

    suffixes: list[str]
    module: str
    found_by: str

    def __new__(cls, phrase: str, suffixes: str, module: str, found_by: str) -> Self:
        kind = str.__new__(cls, phrase)
        kind._value_ = phrase
        kind.suffixes, kind.module, kind.found_by = suffixes.split(), module, found_by
        return kind


FOLDER_KINDS = (FileKind.ZIP, FileKind.MBOX)
SUFFIXES = tuple(
    suffix for kind in FileKind if kind.module != "unsupported" for suffix in kind.suffixes
)
"""What readable files are usually called, for file choosers and folder imports."""
