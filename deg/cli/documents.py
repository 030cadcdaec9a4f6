"""The documents that a command's files hold, attachments among them."""

import argparse
import getpass
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from deg import limits
from deg.cli.console import STDIN, say, show_status, standard_input
from deg.documents import Document, DocumentError, PasswordNeeded, read_document
from deg.documents.files import read_stream

PASSWORD_VARIABLE = "DEG_PDF_PASSWORD"
_TRIES = 3


@dataclass(frozen=True)
class Opened:
    path: str
    """The file that was named."""
    within: tuple[str, ...]
    """The attachments' names that lead from that file to this document."""
    outcome: Document | DocumentError

    @property
    def label(self) -> str:
        return " > ".join((self.path, *self.within))


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--encoding", type=_encoding, metavar="NAME", help="of text files (default: detected)")
    add("--password", help=f"of locked PDFs (default: ${PASSWORD_VARIABLE}, or asked for)")
    add("--no-attachments", action="store_true", help="leave out files attached to mail and PDFs")


def open_documents(paths: Sequence[str], args: argparse.Namespace) -> Iterator[Opened]:
    """Each is read in its turn, and followed by its attachments."""
    opener = _Opener(args)
    for path in paths:
        pending: list[tuple[tuple[str, ...], bytes | None]] = [((), None)]
        count = 0
        while pending:
            within, data = pending.pop()
            if (count := count + 1) > limits.MAX_ATTACHMENTS + 1:
                why = f"{path} has more attachments than the limit of {limits.MAX_ATTACHMENTS}."
                yield Opened(path, within, DocumentError(why))
                break
            outcome = opener.read(within[-1] if within else path, data)
            if isinstance(outcome, DocumentError):
                yield Opened(path, within, outcome)
                continue
            inner = () if args.no_attachments else outcome.attachments
            pending += [((*within, each.name), each.data) for each in reversed(inner)]
            if outcome.text.strip():
                yield Opened(path, within, outcome)
            elif not inner:
                yield Opened(path, within, DocumentError(f"{outcome.name} has only attachments."))


class _Opener:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._password: str | None = args.password or os.environ.get(PASSWORD_VARIABLE)
        self._may_ask = not self._password and sys.stdin is not None and sys.stdin.isatty()

    def read(self, name: str, data: bytes | None) -> Document | DocumentError:
        try:
            if data is None and name == STDIN:
                name, data = "Standard input", read_stream("Standard input", standard_input())
            document = self._unlocked(name, data)
        except PasswordNeeded as error:
            return (
                error
                if error.wrong
                else DocumentError(f"{str(error)[:-1]}; give it with --password.")
            )
        except DocumentError as error:
            return error
        finally:
            show_status("")
        for note in document.notes:
            say(note)
        return document

    def _unlocked(self, name: str, data: bytes | None) -> Document:
        def show(stage: str, fraction: float | None) -> None:
            if not self._args.quiet:
                show_status(f"{name}: {stage}" + ("" if fraction is None else f" {fraction:.0%}"))

        read = partial(
            read_document,
            name if data is None else data,
            self._args.encoding,
            name=None if data is None else name,
            on_progress=show,
        )
        for _ in range(_TRIES if self._may_ask else 0):
            try:
                return read(password=self._password)
            except PasswordNeeded as error:
                say(str(error))
                if not (typed := _ask()):
                    raise
                self._password = typed
        return read(password=self._password)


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
