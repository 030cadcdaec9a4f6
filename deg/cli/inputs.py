"""From the files that a command names to the bodies of requests."""

import argparse
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from deg.api import RequestError
from deg.api.decoding import decode_json, refusal
from deg.cli.console import STDIN, UsageError, say, standard_input
from deg.cli.documents import Opened, open_documents
from deg.documents import Document, DocumentError, FileKind
from deg.documents.files import open_file, read_file, read_stream
from deg.documents.kinds import kind_of
from deg.documents.plaintext import detect_encoding, read_plain_text
from deg.forms import Form, read_form
from deg.limits import MAX_FILE_BYTES
from deg.schema.jsontext import JsonFault, line_of, read_json
from deg.schema.source import SourceCheck, check_source


@dataclass(frozen=True)
class Entry:
    """One input, which gets one line of output."""

    id: str
    """Its key in a trace file."""
    label: str
    body: object
    """A request's JSON, or the `RequestError` that reading it gave."""
    document: Document | None = None
    origin: Mapping[str, object] = field(default_factory=dict)
    """Keys added to an attachment's line, since its place in the output does not identify it."""


def _text_of(document: Document) -> str:
    for note in document.notes:
        say(note)
    return document.text


def _read_bytes(path: str) -> bytes:
    try:
        return read_stream("Standard input", standard_input()) if path == STDIN else read_file(path)
    except DocumentError as error:
        raise UsageError(str(error)) from None


def read_blank_form(path: str) -> Form:
    form = read_form(_read_bytes(path), "form" if path == STDIN else Path(path).name)
    for note in form.notes:
        say(note)
    return form


def read_text(path: str) -> str:
    data = _read_bytes(path)
    try:
        if (kind := kind_of(data)) is not FileKind.TEXT:
            raise DocumentError(f"{path} is {kind}, not JSON or YAML.")
        return _text_of(read_plain_text(path, data))
    except DocumentError as error:
        raise UsageError(str(error)) from None


def read_pins(path: str) -> object:
    text = read_text(path)
    try:
        return read_json(text).value
    except JsonFault as fault:
        raise UsageError(f"{path}:{line_of(text, fault.span[0])}: {fault}") from None


def check_schema(path: str, source: str) -> SourceCheck:
    """Its problems are told by line."""
    check = check_source(source)
    for problem in check.problems:
        level = "error" if problem.is_error else "warning"
        say(f"{path}:{problem.line}: {level}: {problem.message}")
    return check


def document_entries(
    schema: object, paths: Sequence[str], args: argparse.Namespace
) -> Iterator[Entry]:
    """Each document is read in its turn."""

    def entry(opened: Opened) -> Entry:
        label, outcome = opened.label, opened.outcome
        origin = {"file": opened.path, "attachment": list(opened.within)} if opened.within else {}
        if isinstance(outcome, DocumentError):
            return Entry(label, label, refusal(str(outcome), "context"), None, origin)
        return Entry(label, label, {"context": outcome.text, "schema": schema}, outcome, origin)

    return map(entry, open_documents(paths, args))


def refused_entries(check: SourceCheck, paths: Sequence[str]) -> Iterator[Entry]:
    """For a schema with errors. No file is read, which for scans would take minutes."""
    fault = check.problems[0]
    refused: object = refusal(f"line {fault.line}: {fault.message}", "schema")
    if check.schema is not None:
        refused = {"context": "unread", "schema": check.schema}
    return (Entry(path, path, refused) for path in paths)


def request_entries(path: str, encoding: str | None, stack: ExitStack) -> Iterator[Entry]:
    """A request a line, each given as soon as it arrives. Blank lines are not requests."""
    try:
        stream = standard_input() if path == STDIN else stack.enter_context(open_file(path))
    except DocumentError as error:
        raise UsageError(str(error)) from None
    start = cast(io.BufferedReader, stream).peek(4)[:256]
    if (kind := kind_of(start)) is not FileKind.TEXT:
        raise UsageError(f"{path} is {kind}, not lines of JSON.")
    # UTF-16 and UTF-32, which have zero bytes, must be decoded to be cut into lines.
    wide = (detect_encoding(start) or encoding) if b"\0" in start else None
    # Latin-1 keeps the bytes, so that one line's bad encoding is that line's own fault.
    lines = io.TextIOWrapper(stream, wide or "latin-1", errors="replace")
    stack.callback(lines.detach)

    def entries() -> Iterator[Entry]:
        for number, line in enumerate(iter(lambda: lines.readline(MAX_FILE_BYTES + 1), ""), 1):
            label = f"line {number}"
            try:
                if len(line) > MAX_FILE_BYTES:
                    while line and not line.endswith("\n"):
                        line = lines.readline(MAX_FILE_BYTES)
                    raise refusal(f"{label} is longer than {MAX_FILE_BYTES // 2**20} MiB")
                if not wide:
                    line = _decoded(label, line.encode("latin-1"), encoding)
                if line := line.lstrip("\ufeff").strip(" \t\n\x1a"):
                    yield Entry(str(number), label, decode_json(label, line))
            except RequestError as error:
                yield Entry(str(number), label, error)

    return entries()


def _decoded(label: str, data: bytes, encoding: str | None) -> str:
    try:
        return _text_of(read_plain_text(label, data, encoding))
    except DocumentError as error:
        raise refusal(str(error)) from None
