"""From a path or a stream to a document."""

import os
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from threading import Event
from typing import BinaryIO

from deg.documents.context import OnProgress, ReadContext
from deg.documents.document import Document
from deg.documents.entries import Entry
from deg.documents.errors import DocumentError, ReadCancelled
from deg.documents.formats import BY_TEXT, FileKind
from deg.documents.kinds import format_of, reader_of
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
    """Reads a file, or its bytes, in whichever format its content shows. Safe on any thread.

    `encoding` is for text whose encoding is guessed wrong. An archive or a mailbox must hold just
    one document. Raises `DocumentError`, which is `PasswordNeeded` for a locked PDF or archive, and
    `ReadCancelled` once `cancelled` is set.
    """
    name = name or ("The document" if isinstance(source, bytes) else Path(source).name)
    context = ReadContext(name, encoding, password, on_progress, cancelled)
    context.report("Opening")
    data = source if isinstance(source, bytes) else read_file(source)
    _check_size(name, len(data))
    data, context = _only_document(data, context)
    document = _read_format(data, context)
    if not document.text.replace("\0", "").strip() and not document.attachments:
        raise context.refusal("shows no text" if document.notes else "is empty")
    if (length := len(document.text)) > MAX_CONTEXT:
        raise context.refusal(f"has {length:,} characters, and the limit is {MAX_CONTEXT:,}")
    return _with_naming_note(document, context)


def _only_document(data: bytes, context: ReadContext) -> tuple[bytes, ReadContext]:
    entry = Entry(context.name, lambda _password: data)
    while (found := entry.members(data)) is not None:
        if (count := len(found[0])) > 1:
            advice = "give it to `deg fill` or add it to a project, which open it like a folder"
            raise DocumentError(f"{entry.label} holds {count:,} documents, not one; {advice}.")
        entry = found[0][0]
        data = entry.read(context.password)
    return data, replace(context, name=entry.label)


def _read_format(data: bytes, context: ReadContext) -> Document:
    try:
        return reader_of(format_of(data, context)).read(data, context)
    except (DocumentError, ReadCancelled):
        raise
    except MemoryError:
        raise context.refusal("takes more memory to read than is free") from None
    except Exception as error:  # a batch goes on, whatever a library makes of one file
        raise context.refusal(f"could not be read ({type(error).__name__})") from error


def _with_naming_note(document: Document, context: ReadContext) -> Document:
    kind = document.kind
    named = next((each for each in FileKind if context.suffix in each.suffixes), kind)
    if named is kind or (kind is FileKind.TEXT and named.found_by == BY_TEXT):
        return document
    note = f"{context.name} is named like {named} but is {kind}, and was read as such."
    return replace(document, notes=(note, *document.notes))


def read_file(path: str | PathLike[str]) -> bytes:
    with open_file(path) as stream:
        with suppress(OSError):
            _check_size(Path(path).name, os.fstat(stream.fileno()).st_size)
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
    _check_size(name, len(data))
    return data


def _check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise DocumentError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
