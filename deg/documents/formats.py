"""Handing a file to the reader of its format. Each reader's libraries load on first use."""

from dataclasses import replace
from pathlib import PurePath

from deg.documents.document import Document
from deg.documents.errors import DocumentError, ReadCancelled
from deg.documents.flowed.office import read_container
from deg.documents.kinds import FileKind, kind_of
from deg.documents.reading import Reading
from deg.documents.texts import read_text

_PROMISED = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"), FileKind.IMAGE),
    **dict.fromkeys((".html", ".htm"), FileKind.HTML),
    **{".pdf": FileKind.PDF, ".docx": FileKind.DOCX, ".xlsx": FileKind.XLSX},
    **{".eml": FileKind.MAIL, ".txt": FileKind.TEXT, ".csv": FileKind.TABLE},
}
_TEXTUAL = {FileKind.TEXT, FileKind.TABLE, FileKind.HTML, FileKind.MAIL}
_WAYS_OUT = {
    FileKind.HEIF: "export it as JPEG",
    FileKind.RICH_TEXT: "save it as DOCX or PDF",
}


def read_format(data: bytes, reading: Reading) -> Document:
    suffix = PurePath(reading.name).suffix.lower()
    try:
        document = _read(data, suffix, reading)
    except (DocumentError, ReadCancelled):
        raise
    except MemoryError:
        raise reading.refusal("takes more memory to read than is free") from None
    except Exception as error:  # a batch goes on, whatever a library makes of one file
        raise reading.refusal(f"could not be read ({type(error).__name__})") from error
    promised, kind = _PROMISED.get(suffix), document.kind
    if promised in (None, kind) or (kind is FileKind.TEXT and promised in _TEXTUAL):
        return document
    note = f"{reading.name} is named like {promised} but is {kind}, and was read as such."
    return replace(document, notes=(note, *document.notes))


def _read(data: bytes, suffix: str, reading: Reading) -> Document:
    match kind := kind_of(data):
        case FileKind.PDF:
            from deg.documents.paged.pdf import read_pdf

            return read_pdf(data, reading)
        case FileKind.IMAGE:
            from deg.documents.paged.images import read_image

            return read_image(data, reading)
        case FileKind.OFFICE | FileKind.ARCHIVE:
            return read_container(data, reading)
        case FileKind.TEXT:
            return read_text(data, suffix, reading)
    raise reading.refusal(f"is {kind}; {_WAYS_OUT[kind]} and open that")
