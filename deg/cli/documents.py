"""The documents that a command's files hold: their own, their attachments and archives' files."""

import argparse
import getpass
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from deg.cli.console import STDIN, say, show_status, standard_input
from deg.documents import Document, DocumentError, PasswordNeeded, read_document
from deg.documents.entries import Entry
from deg.documents.files import read_file, read_stream
from deg.exchange.wording import passed_over

PASSWORD_VARIABLE = "DEG_PDF_PASSWORD"
_TRIES = 3

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Opened:
    path: str
    """The file that was named."""
    within: tuple[str, ...]
    """The names of attachments and of archives' files that lead from that file to this document."""
    outcome: Document | DocumentError

    @property
    def label(self) -> str:
        return " > ".join((self.path, *self.within))


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--encoding", type=_encoding, metavar="NAME", help="of text files (default: detected)")
    add("--password", help=f"of locked PDFs and ZIPs (default: ${PASSWORD_VARIABLE}, or asked for)")
    add("--no-attachments", action="store_true", help="leave out files attached to mail and PDFs")


def open_documents(paths: Sequence[str], args: argparse.Namespace) -> Iterator[Opened]:
    """Each is read in its turn, and followed by its attachments. An archive is like a folder."""
    opener = _Opener(args)
    for path in paths:
        pending = [_entry(path)]
        while pending:
            entry = pending.pop()
            try:
                yield from opener.open(path, entry, pending)
            except DocumentError as error:
                if isinstance(error, PasswordNeeded) and not error.wrong:
                    error = DocumentError(f"{str(error)[:-1]}; give it with --password.")
                yield Opened(path, entry.within, error)


def _entry(path: str) -> Entry:
    if path == STDIN:
        return Entry("Standard input", lambda _: read_stream("Standard input", standard_input()))
    return Entry(Path(path).name, lambda _: read_file(path))


class _Opener:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._password: str | None = args.password or os.environ.get(PASSWORD_VARIABLE)
        self._may_ask = not self._password and sys.stdin is not None and sys.stdin.isatty()

    def open(self, path: str, entry: Entry, pending: list[Entry]) -> Iterator[Opened]:
        """The entry's own document, if it has one. The files inside it go on top of `pending`."""
        data = self._unlocked(entry.read)
        if (found := entry.members(data)) is not None:
            for note in passed_over(found[1]):
                say(note)
            pending += reversed(found[0])
            return
        document = self._unlocked(partial(self._read, (entry.name, *entry.within)[-1], data))
        for note in document.notes:
            say(note)
        inner = () if self._args.no_attachments else document.attachments
        if document.text.strip():
            yield Opened(path, entry.within, document)
        elif not inner:
            raise DocumentError(f"{document.name} has only attachments.")
        pending += reversed(entry.attachments(inner))

    def _read(self, name: str, data: bytes, password: str | None) -> Document:
        def show(stage: str, fraction: float | None) -> None:
            if not self._args.quiet:
                show_status(f"{name}: {stage}" + ("" if fraction is None else f" {fraction:.0%}"))

        try:
            encoding = self._args.encoding
            return read_document(data, encoding, name=name, password=password, on_progress=show)
        finally:
            show_status("")

    def _unlocked(self, read: Callable[[str | None], _Result]) -> _Result:
        for _ in range(_TRIES if self._may_ask else 0):
            try:
                return read(self._password)
            except PasswordNeeded as error:
                say(str(error))
                if not (typed := _ask()):
                    raise
                self._password = typed
        return read(self._password)


def _ask() -> str:
    try:
        return getpass.getpass("Password (Enter skips the file): ")
    except EOFError:
        return ""


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError("must be an encoding, such as utf-8 or cp1250") from None
    return name
