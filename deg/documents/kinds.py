"""Telling a file's format from its content. Its name decides only where that could be either."""

import re
from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

import puremagic

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import BY_SIGNATURE, BY_TEXT, FileKind
from deg.documents.office.package import part_sizes
from deg.documents.plaintext import detect_encoding

# Servers sometimes put a few lines before a PDF, which viewers pass over.
_LATE_PDF = re.compile(
    rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-\d|.{1,1024}?%PDF-\d\.\d\s+(?:%[\x80-\xff]|\d+ 0 obj)", re.S
)
_SAMPLE = 65_536


class Reader(Protocol):
    """A module of `deg.documents.formats`."""

    def read(self, data: bytes, context: ReadContext) -> Document: ...

    def recognises(self, start: str, suffix: str) -> bool:
        """Only for the formats that are found by their text."""


def reader_of(kind: FileKind) -> Reader:
    return cast(Reader, import_module(f"deg.documents.formats.{kind.module}"))


def kind_of(data: bytes) -> FileKind:
    """By signature alone, so every ZIP is an archive, and whatever has none is text."""
    with suppress(puremagic.PureError, ValueError):
        is_binary = b"\0" in data[:512]
        for match in puremagic.magic_string(data):
            # A text may begin with "BM" or "Rar!", or have "ustar" in it, by chance.
            if is_binary or (
                match.offset == 0 and not re.fullmatch(b"[ -~]{,4}", match.byte_match)
            ):
                for kind in FileKind:
                    if kind.found_by == BY_SIGNATURE and match.extension in kind.suffixes:
                        return kind
    return FileKind.PDF if _LATE_PDF.match(data) else FileKind.TEXT


def format_of(data: bytes, context: ReadContext) -> FileKind:
    outer = kind_of(data)
    if outer is FileKind.ARCHIVE and data.startswith(b"PK"):
        parts = part_sizes(data, context)
        folders = {name.partition("/")[0] + "/" for name in parts}
        is_package = "[Content_Types].xml" in parts and "xl/workbook.bin" not in parts
        return next((kind for kind in FileKind if is_package and kind.found_by in folders), outer)
    if outer is not FileKind.TEXT:
        return outer
    encoding = context.encoding or detect_encoding(data[:_SAMPLE])
    if encoding is None and context.suffix in FileKind.IMAGE.suffixes:
        return FileKind.IMAGE  # Pillow knows more variants than puremagic, such as BigTIFF
    start = data[:_SAMPLE].decode(encoding or "utf-8", "replace").lstrip("\ufeff")
    textual = (kind for kind in FileKind if kind.found_by == BY_TEXT)
    return next(kind for kind in textual if reader_of(kind).recognises(start, context.suffix))
