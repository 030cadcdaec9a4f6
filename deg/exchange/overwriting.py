"""Telling a workbook that an export wrote from one that holds somebody's work."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

EXPORT_MARK = b"Exported by DEG Desk"
"""The comment of an exported workbook's ZIP file. A program that saves it again drops this."""

_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def holds_other_work(path: Path) -> bool:
    """Whether it is a workbook, or another Office file, that is not as an export left it."""
    with path.open("rb") as stream:
        if stream.read(4) not in _CONTAINERS:
            return False
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as archive:
        if archive.comment == EXPORT_MARK:
            return False
        # Version 0.1.0 left no mark. Its files are told by their writer and their sheets.
        sheets = re.findall(rb'<sheet [^>]*?name="([^"]*)"', archive.read("xl/workbook.xml"))
        is_unsaved = b"Openpyxl" in archive.read("docProps/app.xml")
        is_by_library = b">openpyxl</dc:creator>" in archive.read("docProps/core.xml")
        has_sheets = sheets[:1] + sheets[-1:] == [b"documents", b"review"]
        return not (is_unsaved and is_by_library and has_sheets)
    return True
