"""Turning bytes into text."""

import codecs
from contextlib import suppress

import chardet

from deg.documents.document import Document
from deg.documents.errors import DocumentError

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# What programs mean when they declare the one on the left.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


def detect_encoding(data: bytes) -> str | None:
    """Python's name for it, or None for bytes that do not look like text."""
    return chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]


def read_plain_text(name: str, data: bytes, encoding: str | None = None) -> Document:
    """A byte-order mark overrules `encoding`, so that one can be given for a mixed batch."""
    given = None if data.startswith(_BYTE_ORDER_MARKS) else encoding
    found = None if given else detect_encoding(data)
    try:
        text = data.decode(given or found or "utf-8", "replace" if found else "strict")
    except UnicodeError:
        what = f"{given} text" if given else "text or any other readable kind of file"
        raise DocumentError(f"{name} is damaged, or is not {what}.") from None
    is_guess = found and not found.startswith("utf") and not text.isascii()
    note = f"{name} is not UTF-8 and was read as {found}, which is a guess."
    return Document(name, text.lstrip("\ufeff"), (note,) if is_guess else ())


def decode_declared(data: bytes, charset: str | None) -> str:
    """Text from mail or the web, whose declared charset may be missing, unknown or out of date."""
    found = detect_encoding(data) or "latin-1"
    with suppress(LookupError, ValueError):
        declared = codecs.lookup(charset or "").name
        if not found.startswith("utf") and not declared.startswith(("utf-16", "utf-32")):
            return data.decode(_SUPERSETS.get(declared, declared))
    return data.decode(found, "replace")
