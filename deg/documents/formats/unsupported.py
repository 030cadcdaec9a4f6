"""Formats that are recognised only to tell the user what to do instead."""

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.errors import LOCKED
from deg.documents.formats import FileKind
from deg.documents.kinds import kind_of, markers_of

_BY_MARKER = {
    "EncryptedPackage": LOCKED,
    "PowerPoint Document": "is in PowerPoint's old format; save it as PPTX or PDF and open that",
    "xl/workbook.bin": "is a binary workbook; save it as XLSX and open that",
    "application/vnd.oasis": "is an OpenDocument presentation or drawing; save it as PDF",
    "Index/Document.iwa": "is a Pages, Numbers or Keynote file; export it as DOCX, XLSX or PDF",
}


def read(data: bytes, context: ReadContext) -> Document:
    markers = markers_of(data, context)
    for start, why in _BY_MARKER.items():
        if any(marker.startswith(start) for marker in markers):
            raise context.refusal(why)
    if markers or kind_of(data) is FileKind.OFFICE:
        raise context.refusal("is damaged, or in a format that cannot be read; save it as PDF")
    raise context.refusal(f"is {FileKind.ARCHIVE}; unpack it and open the files in it")
