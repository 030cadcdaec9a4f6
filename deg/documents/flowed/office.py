"""Which Office format a container holds, and whether it is safe to unpack."""

import io
import zipfile

from deg import limits
from deg.documents.document import Document
from deg.documents.errors import DocumentError, ReadCancelled
from deg.documents.reading import Reading

# Streams of the older container, whose names are in UTF-16.
_LEGACY = {
    "EncryptedPackage": "is locked with a password; save a copy without one and open that",
    "__substg1.0_": "is an Outlook message; save it as EML or PDF and open that",
    "WordDocument": "is in Word's old format; save it as DOCX or PDF and open that",
    "Workbook": "is in Excel's old format; save it as XLSX and open that",
}
_OTHERS = {
    "ppt/": "is a PowerPoint presentation; save it as PDF and open that",
    "xl/workbook.bin": "is a binary workbook; save it as XLSX and open that",
    "content.xml": "is an OpenDocument file; save it as DOCX, XLSX or PDF and open that",
    "Index/": "is a Pages, Numbers or Keynote file; export it as DOCX, XLSX or PDF and open that",
}
_ARCHIVE = "is a compressed archive; unpack it and open the files in it"


def read_container(data: bytes, reading: Reading) -> Document:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        found = (why for stream, why in _LEGACY.items() if stream.encode("utf-16-le") in data)
        raise reading.refusal(
            next(found, "is in an old Office format; save it as PDF and open that")
        )
    if not data.startswith(b"PK"):
        raise reading.refusal(_ARCHIVE)
    try:
        return _read_zip(data, reading)
    except (DocumentError, ReadCancelled):
        raise
    except Exception:  # zipfile, zlib, the XML parsers and both libraries each have their own
        raise reading.refusal(
            "is an Office document or archive that is damaged or cut short"
        ) from None


def _read_zip(data: bytes, reading: Reading) -> Document:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = {part.filename: part.file_size for part in archive.infolist()}

    def has(start: str) -> bool:
        return any(name.startswith(start) for name in sizes)

    if why := next((why for start, why in _OTHERS.items() if has(start)), None):
        raise reading.refusal(why)
    if "[Content_Types].xml" not in sizes or not (has("word/") or has("xl/")):
        raise reading.refusal(_ARCHIVE)
    # zipfile reads no more of a part than its stated size.
    if sum(sizes.values()) > limits.MAX_UNPACKED_BYTES:
        raise reading.refusal(
            f"unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES >> 20} MiB"
        )
    if has("word/"):
        if any(size > limits.MAX_MARKUP_BYTES for n, size in sizes.items() if n.endswith(".xml")):
            raise reading.refusal(
                f"has more than the limit of {limits.MAX_MARKUP_BYTES >> 20} MiB of XML"
            )
        from deg.documents.flowed.word import read_word

        return read_word(data, reading)
    from deg.documents.flowed.workbook import read_workbook

    return read_workbook(data, reading)
