"""From a path or a stream to a document."""

from os import PathLike
from pathlib import Path
from threading import Event
from typing import BinaryIO

from deg.documents.document import Document
from deg.documents.errors import DocumentError
from deg.documents.kinds import FileKind, kind_of
from deg.documents.plaintext import read_plain_text
from deg.documents.reading import OnProgress
from deg.limits import MAX_CONTEXT, MAX_FILE_BYTES


def read_document(
    source: str | PathLike[str] | bytes,
    encoding: str | None = None,
    *,
    name: str | None = None,
    password: str | None = None,
    on_progress: OnProgress | None = None,
    cancelled: Event | None = None,
) -> Document:
    """Raises `DocumentError`. `encoding` is for text whose encoding is guessed wrong."""
    if isinstance(source, bytes):
        return document_from(name or "The document", source, encoding)
    return document_from(name or Path(source).name, read_file(source), encoding)


def document_from(name: str, data: bytes, encoding: str | None = None) -> Document:
    kind = kind_of(data)
    if kind is FileKind.ARCHIVE:
        raise DocumentError(f"{name} is {kind}; unpack it and open the text files in it.")
    if kind is not FileKind.TEXT:
        way = "type or copy its text" if kind is FileKind.IMAGE else "copy its text"
        raise DocumentError(f"{name} is {kind}, and only plain text can be read; {way} instead.")
    document = read_plain_text(name, data, encoding)
    if not document.text.strip():
        raise DocumentError(f"{name} is empty.")
    if (length := len(document.text)) > MAX_CONTEXT:
        raise DocumentError(f"{name} has {length:,} characters, and the limit is {MAX_CONTEXT:,}.")
    return document


def read_file(path: str | PathLike[str]) -> bytes:
    with open_file(path) as stream:
        return read_stream(Path(path).name, stream)


def open_file(path: str | PathLike[str]) -> BinaryIO:
    path = Path(path)
    try:
        if not path.is_dir():
            return path.open("rb")
        reason = "is a folder, not a file"
    except FileNotFoundError:
        reason = "does not exist"
    except OSError as error:
        reason = f"cannot be opened ({error.strerror})"
    except ValueError:
        reason = "is not a valid file name"
    raise DocumentError(f"{path} {reason}.")


def read_stream(name: str, stream: BinaryIO) -> bytes:
    try:
        data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise DocumentError(f"{name} cannot be read ({error.strerror}).") from None
    if len(data) > MAX_FILE_BYTES:
        raise DocumentError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    return data
