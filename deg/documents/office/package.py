"""The ZIP package that holds an Office document."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.errors import DocumentError, ReadCancelled

_STRICT = re.compile(rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")


@contextmanager
def damage_reported(context: ReadContext) -> Iterator[None]:
    try:
        yield
    except (DocumentError, ReadCancelled, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib, lxml, python-docx and openpyxl each have their own
        why = "is an Office document or archive that is damaged or cut short"
        raise context.refusal(why) from error


def part_sizes(data: bytes, context: ReadContext) -> dict[str, int]:
    """Once unpacked. zipfile reads no more of a part than its stated size."""
    with damage_reported(context), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {part.filename: part.file_size for part in archive.infolist()}


def open_package(data: bytes, context: ReadContext) -> io.BytesIO:
    """For python-docx or openpyxl, once it is known to be safe to unpack."""
    if sum(part_sizes(data, context).values()) > limits.MAX_UNPACKED_BYTES:
        most = limits.MAX_UNPACKED_BYTES >> 20
        raise context.refusal(f"unpacks to more than the limit of {most} MiB")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        is_strict = "_rels/.rels" in archive.namelist() and _STRICT.search(
            archive.read("_rels/.rels")
        )
        return _transitional(archive) if is_strict else io.BytesIO(data)


def _transitional(strict: zipfile.ZipFile) -> io.BytesIO:
    """Strict Open XML, with the namespaces of the usual kind, which are all the libraries know."""
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name in strict.namelist():
            part = strict.read(name)
            if name.endswith((".xml", ".rels")):
                part = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
            archive.writestr(name, part)
    return package
