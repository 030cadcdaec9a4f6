"""Files, folders and a table's rows as documents."""

import os
import re
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from threading import Event

from deg.documents import (
    SUFFIXES,
    Attachment,
    Document,
    DocumentError,
    PasswordNeeded,
    ReadCancelled,
    read_document,
)
from deg.documents.context import OnProgress
from deg.documents.files import read_file
from deg.exchange.tables import Table
from deg.exchange.wording import some_of
from deg.limits import MAX_ATTACHMENTS, MAX_CONTEXT
from deg.project import SUFFIX, Change, Project, operations
from deg.wording import natural_key

_CLUTTER = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$", re.IGNORECASE)


@dataclass(frozen=True)
class Imported:
    documents: tuple[int, ...]
    """Those that were in the project already included."""
    notes: tuple[str, ...]
    """What was assumed or left out, as sentences."""
    inverse: Change


@dataclass(frozen=True)
class ImportStep(Imported):
    """One file, which is saved by now unless it has a `failure`."""

    done: int
    total: int
    name: str
    failure: str | None = None
    attachments: tuple[Attachment, ...] = ()
    """Files inside it, to offer as documents."""
    path: Path | None = None


@dataclass(frozen=True)
class _File:
    path: Path
    name: str
    failure: str | None = None
    data: bytes | None = None
    within: str = ""
    """For an attachment, which has `data`, its place in the file at `path`."""


def import_files(
    project: Project,
    paths: Iterable[str | PathLike[str]],
    *,
    encoding: str | None = None,
    with_attachments: bool = False,
    ask_password: Callable[[PasswordNeeded], str | None] | None = None,
    on_progress: OnProgress | None = None,
    cancelled: Event | None = None,
) -> Generator[ImportStep, None, None]:
    """A document for each file, and for each readable file anywhere in a folder.

    A bad file stops nothing. `ask_password` is asked about a locked file until it returns the
    password or None. `on_progress` tells of the file in hand.
    """

    def read(file: _File, data: bytes) -> Document:
        password = None
        while True:
            try:
                return read_document(
                    data,
                    encoding,
                    name=file.name,
                    password=password,
                    on_progress=on_progress,
                    cancelled=cancelled,
                )
            except PasswordNeeded as locked:
                if ask_password is None or (password := ask_password(locked)) is None:
                    raise

    def add(file: _File, step: ImportStep) -> ImportStep:
        # A project is never read as a file: that would drop this process's lock on it.
        if project.is_at(file.path) or file.path.suffix.lower() == SUFFIX:
            raise DocumentError(f"{file.name} is a project; open it instead.")
        data = read_file(file.path) if file.data is None else file.data
        if known := files.find_unchanged(data, file.path, file.within):  # spares the OCR
            inner = project.original(known, with_source=False).attachments
            return replace(step, documents=(known,), attachments=inner)
        document = read(file, data)
        step = replace(step, notes=step.notes + document.notes, attachments=document.attachments)
        if with_attachments and not document.text.strip():
            return step
        ids, notes, inverse = files.add_file(document, file.path, file.within)
        return replace(step, documents=ids, notes=step.notes + notes, inverse=inverse)

    files = operations.FileImport(project)
    passed_over: list[str] = []
    waiting = deque(file for path in paths for file in _files(Path(path), passed_over))
    nothing, done, attached = Change(project.store, "Import"), 0, Counter[Path]()
    while waiting:
        file, done = waiting.popleft(), done + 1
        notes: tuple[str, ...] = ()
        if passed_over and done == 1:
            notes = (f"Passed over, as no kind of document: {some_of(passed_over)}.",)
        step = ImportStep((), notes, nothing, done, done + len(waiting), file.name, file.failure)
        step = replace(step, path=file.path)
        try:
            step = step if file.failure else add(file, step)
        except ReadCancelled:
            return
        except DocumentError as error:
            step = replace(step, failure=str(error))
        if with_attachments and step.attachments:
            attached[file.path] += len(step.attachments)
            if attached[file.path] > MAX_ATTACHMENTS:
                why = f"{file.path.name} has more attachments than the limit of {MAX_ATTACHMENTS}."
                step = replace(step, failure=why)
            else:
                waiting.extendleft(
                    _File(file.path, f"{file.name} > {a.name}", None, a.data, f"{file.within}#{n}")
                    for n, a in reversed(list(enumerate(step.attachments)))
                )
        yield replace(step, total=done + len(waiting))


def import_table(
    project: Project, table: Table, text_column: str, name_column: str | None = None
) -> Imported:
    """A document for each row that has a text. Raises `ExchangeError` for an unknown column."""
    texts = table.index(text_column)
    names = None if name_column is None else table.index(name_column)
    documents = []
    left_out: dict[str, list[int]] = {}
    for number, row in zip(table.numbers, table.rows, strict=True):
        if reason := unfit(text := row[texts]):
            left_out.setdefault(reason, []).append(number)
            continue
        name = "" if names is None else " ".join(row[names].split())[:200]
        documents.append(Document(name or f"{table.path.name} row {number}", text))
    files = operations.FileImport(project)
    ids, changes, inverse = files.add_rows(documents, table.path, table.sheet, names is not None)
    notes = (f"Rows {why} were left out: {some_of(rows)}." for why, rows in left_out.items())
    return Imported(ids, (*table.notes, *notes, *changes), inverse)


def unfit(text: str) -> str | None:
    if not text.strip():
        return "with no text"
    return f"of more than {MAX_CONTEXT:,} characters" if len(text) > MAX_CONTEXT else None


def _files(path: Path, passed_over: list[str]) -> list[_File]:
    if not os.path.isdir(path):  # noqa: PTH112, as Path's raises for a name that is too long
        return [_File(path, path.name)]
    found = list(_walk(path, path, passed_over))
    return found or [_File(path, path.name, f"{path} holds no documents.")]


def _walk(folder: Path, top: Path, passed_over: list[str]) -> Iterator[_File]:
    """Names are from the top folder, so that 2024/1.pdf and 2025/1.pdf stay apart."""
    try:
        entries = sorted(folder.iterdir(), key=lambda path: natural_key(path.name))
    except OSError as error:
        yield _File(folder, folder.name, f"{folder} cannot be opened ({error.strerror}).")
        return
    for path in entries:
        name, suffix = path.relative_to(top).as_posix(), path.suffix.lower()
        if _CLUTTER.match(path.name) or suffix in (SUFFIX, f"{SUFFIX}-journal"):
            continue
        try:
            if path.is_dir() and not path.is_symlink():
                yield from _walk(path, top, passed_over)
            elif path.is_file() and (suffix in SUFFIXES or not suffix[1:].isalpha()):
                yield _File(path, name)
            else:
                passed_over.append(name)
        except OSError as error:
            yield _File(path, name, f"{name} cannot be opened ({error.strerror}).")
