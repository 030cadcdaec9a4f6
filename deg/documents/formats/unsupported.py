"""Formats that are recognised only to tell the user what to do instead."""

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.kinds import kind_of
from deg.documents.office.package import part_sizes

_ADVICE = {
    FileKind.OFFICE: "is in an old Office format; save it as PDF and open that",
    FileKind.HEIF: f"is {FileKind.HEIF}; export it as JPEG and open that",
    FileKind.RICH_TEXT: f"is {FileKind.RICH_TEXT}; save it as DOCX or PDF and open that",
    FileKind.ARCHIVE: f"is {FileKind.ARCHIVE}; unpack it and open the files in it",
}
# Streams of the old Office container, whose names are in UTF-16.
_BY_STREAM = {
    "EncryptedPackage": "is locked with a password; save a copy without one and open that",
    "__substg1.0_": "is an Outlook message; save it as EML or PDF and open that",
    "WordDocument": "is in Word's old format; save it as DOCX or PDF and open that",
    "Workbook": "is in Excel's old format; save it as XLSX and open that",
}
_BY_ZIP_PART = {
    "ppt/": "is a PowerPoint presentation; save it as PDF and open that",
    "xl/workbook.bin": "is a binary workbook; save it as XLSX and open that",
    "content.xml": "is an OpenDocument file; save it as DOCX, XLSX or PDF and open that",
    "Index/": "is a Pages, Numbers or Keynote file; export it as DOCX, XLSX or PDF and open that",
}


def read(data: bytes, context: ReadContext) -> Document:
    kind, found = kind_of(data), list[str]()
    if kind is FileKind.OFFICE:
        found = [why for stream, why in _BY_STREAM.items() if stream.encode("utf-16-le") in data]
    elif data.startswith(b"PK"):
        parts = part_sizes(data, context)
        found = [why for at, why in _BY_ZIP_PART.items() if any(p.startswith(at) for p in parts)]
    raise context.refusal(found[0] if found else _ADVICE[kind])
