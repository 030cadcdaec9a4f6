"""Telling a file's format from its content. Its name decides only where that could be either."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

import puremagic

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import BY_SIGNATURE, BY_TEXT, PLAIN_ZIP, FileKind
from deg.documents.members import Member
from deg.documents.office.package import damage_reported, part_sizes
from deg.documents.plaintext import detect_encoding

# Servers sometimes put a few lines before a PDF, which viewers pass over.
_LATE_PDF = re.compile(
    rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-\d|.{1,1024}?%PDF-\d\.\d\s+(?:%[\x80-\xff]|\d+ 0 obj)", re.S
)
_COMPOUND = b"\xd0\xcf\x11\xe0"
_UNREAD_PACKAGES = {"xl/workbook.bin", "Index/Document.iwa"}
_SAMPLE = 65_536


class Reader(Protocol):
    """A module of `deg.documents.formats`."""

    def read(self, data: bytes, context: ReadContext) -> Document: ...

    def recognises(self, start: str, suffix: str) -> bool:
        """Only for the formats that are found by their text."""


class FolderReader(Protocol):
    """The module of one of `FOLDER_KINDS`."""

    def members(self, data: bytes, context: ReadContext) -> Iterator[Member]: ...


def folder_reader_of(kind: FileKind) -> FolderReader:
    return cast(FolderReader, reader_of(kind))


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


def markers_of(data: bytes, context: ReadContext) -> set[str]:
    """What tells a container's format: a package's folders or media type, or a file's streams."""
    if data.startswith(_COMPOUND):
        from deg.documents.compound import stream_names

        # Excel 95 calls its stream "Book", and some programs write the name in capitals.
        names = stream_names(data, context)
        return names | ({"Workbook"} if {"book", "workbook"} & {*map(str.lower, names)} else set())
    if not data.startswith(b"PK"):
        return set()
    parts = part_sizes(data, context)
    if unread := _UNREAD_PACKAGES & parts.keys():
        return unread
    if "[Content_Types].xml" in parts:
        return {name.partition("/")[0] + "/" for name in parts}
    if "mimetype" not in parts:
        return {PLAIN_ZIP}
    with (
        damage_reported(context),
        zipfile.ZipFile(io.BytesIO(data)) as archive,
        archive.open("mimetype") as stream,
    ):
        return {stream.read(100).decode("latin-1").strip().removesuffix("-template")}


def format_of(data: bytes, context: ReadContext) -> FileKind:
    outer = kind_of(data)
    if outer in (FileKind.ARCHIVE, FileKind.OFFICE):
        markers = markers_of(data, context) - {BY_SIGNATURE, BY_TEXT}
        return next((kind for kind in FileKind if kind.found_by in markers), outer)
    if outer is not FileKind.TEXT:
        return outer
    encoding = context.encoding or detect_encoding(data[:_SAMPLE])
    if encoding is None and context.suffix in FileKind.IMAGE.suffixes:
        return FileKind.IMAGE  # Pillow knows more variants than puremagic, such as BigTIFF
    start = data[:_SAMPLE].decode(encoding or "utf-8", "replace").lstrip("\ufeff")
    textual = (kind for kind in FileKind if kind.found_by == BY_TEXT)
    return next(kind for kind in textual if reader_of(kind).recognises(start, context.suffix))
