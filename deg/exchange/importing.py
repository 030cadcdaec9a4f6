"""Files, folders, archives and a table's rows as documents."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Event
from typing import TypeVar

from deg.documents import (
    Attachment,
    Document,
    DocumentError,
    PasswordNeeded,
    ReadCancelled,
    read_document,
)
from deg.documents.context import OnProgress
from deg.documents.entries import Entry, is_clutter, is_document_name
from deg.documents.files import read_file
from deg.exchange.tables import Table
from deg.exchange.wording import passed_over, some_of
from deg.limits import MAX_CONTEXT
from deg.project import SUFFIX, Change, Project, ProjectError, operations
from deg.project.arrivals import file_digest
from deg.wording import natural_key

_Result = TypeVar("_Result")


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
    part: str = ""
    """Its place in the file at `path`, if it is an attachment or comes from an archive."""


@dataclass(frozen=True)
class AttachedFile:
    """One of a step's `attachments`, to be imported later."""

    name: str
    data: bytes = field(repr=False)
    container: Path
    part: str
    """The step's `part`, then `#` and its position among the attachments."""


@dataclass(frozen=True)
class _File:
    path: Path
    entry: Entry
    failure: str | None = None

    @classmethod
    def at(cls, path: Path, name: str, failure: str | None = None) -> "_File":
        return cls(path, Entry(name, lambda _password: read_file(path)), failure)


def import_files(
    project: Project,
    paths: Iterable[str | PathLike[str] | AttachedFile],
    *,
    encoding: str | None = None,
    with_attachments: bool = False,
    only_new: bool = False,
    ask_password: Callable[[PasswordNeeded], str | None] | None = None,
    on_progress: OnProgress | None = None,
    cancelled: Event | None = None,
) -> Generator[ImportStep, None, None]:
    """A document for each file, and for each readable file anywhere in a folder or an archive.

    A bad file stops nothing. `ask_password` is asked about a locked file until it returns the
    password or None. `on_progress` tells of the file in hand. The project remembers the folders.
    With `only_new`, the paths are folders, and files that it has met before are passed over.
    """

    def unlocked(read: Callable[[str | None], _Result]) -> _Result:
        password = None
        while True:
            try:
                return read(password)
            except PasswordNeeded as locked:
                if ask_password is None or (password := ask_password(locked)) is None:
                    raise

    def read(name: str, data: bytes, password: str | None) -> Document:
        return read_document(
            data,
            encoding,
            name=name,
            password=password,
            on_progress=on_progress,
            cancelled=cancelled,
        )

    def put_first(file: _File, entries: list[Entry]) -> None:
        waiting.extendleft(_File(file.path, entry) for entry in reversed(entries))

    def add(file: _File, step: ImportStep) -> ImportStep | None:
        """None for an archive, whose files are then the next to be added."""
        # A project is never read as a file: that would drop this process's lock on it.
        if project.is_at(file.path) or file.path.suffix.lower() == SUFFIX:
            raise DocumentError(f"{step.name} is a project; open it instead.")
        data = unlocked(file.entry.read)
        if (found := file.entry.members(data)) is not None:
            put_first(file, found[0])
            others.extend(found[1])
            return None
        if known := files.find_unchanged(data, file.path, step.part):  # spares the OCR
            inner = project.original(known, with_source=False).attachments
            return replace(step, documents=(known,), attachments=inner)
        document = unlocked(partial(read, step.name, data))
        step = replace(step, notes=document.notes, attachments=document.attachments)
        if with_attachments and not document.text.strip():
            return step
        ids, notes, inverse = files.add_file(document, file.path, step.part)
        return replace(step, documents=ids, notes=step.notes + notes, inverse=inverse)

    files = operations.FileImport(project)
    others: list[str] = []
    paths = list(paths)
    given = (Path(path) for path in paths if not isinstance(path, AttachedFile))
    folders = list(filter(os.path.isdir, given))
    project.arrivals.remember_folders(folders)
    if only_new:
        waiting = deque(_unseen(project, folders))
    else:
        waiting = deque(file for path in paths for file in _files(path, others))
    nothing, done = Change(project.store, "Import"), 0
    met: list[bytes] = []
    try:
        while waiting:
            file = waiting.popleft()
            stamp = file_digest(file.path)  # Before reading, as it may still be being copied.
            step = ImportStep((), (), nothing, done + 1, 0, file.entry.label, file.failure)
            step = replace(step, path=file.path, part=file.entry.part)
            try:
                if (added := step if file.failure else add(file, step)) is None:
                    continue
                step = added
                put_first(
                    file, file.entry.attachments(step.attachments if with_attachments else ())
                )
            except ReadCancelled:
                return
            except DocumentError as error:
                step = replace(step, failure=str(error))
            done += 1
            if not waiting or waiting[0].path != file.path:
                met.append(stamp)
            yield replace(step, notes=passed_over(others) + step.notes, total=done + len(waiting))
            others.clear()
    finally:
        with suppress(ProjectError):
            project.arrivals.add_seen(met)


def new_files(project: Project) -> list[Path]:
    """Those in the project's folders that it has not met, or that have changed since."""
    return [file.path for file in _unseen(project, project.arrivals.folders)]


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


def _files(given: str | PathLike[str] | AttachedFile, others: list[str]) -> list[_File]:
    """The names of a folder's files that are no documents are added to `others`."""
    if isinstance(given, AttachedFile):
        return [_File(given.container, Entry(given.name, lambda _: given.data, part=given.part))]
    path = Path(given)
    if not os.path.isdir(path):  # noqa: PTH112, as Path's raises for a name that is too long
        return [_File.at(path, path.name)]
    found = list(_walk(path, path, others))
    return found or [_File.at(path, path.name, f"{path} holds no documents.")]


def _unseen(project: Project, folders: Iterable[Path]) -> list[_File]:
    """A folder that is gone or cannot be opened has nothing to offer."""
    seen = project.arrivals.seen()
    found = (file for folder in folders for file in _walk(folder, folder, []) if not file.failure)
    return [file for file in found if file_digest(file.path) not in seen]


def _walk(folder: Path, top: Path, others: list[str]) -> Iterator[_File]:
    """Names are from the top folder, so that 2024/1.pdf and 2025/1.pdf stay apart."""
    try:
        entries = sorted(folder.iterdir(), key=lambda path: natural_key(path.name))
    except OSError as error:
        yield _File.at(folder, folder.name, f"{folder} cannot be opened ({error.strerror}).")
        return
    for path in entries:
        name = path.relative_to(top).as_posix()
        if is_clutter(path.name) or path.suffix.lower() in (SUFFIX, f"{SUFFIX}-journal"):
            continue
        try:
            if path.is_dir() and not path.is_symlink():
                yield from _walk(path, top, others)
            elif path.is_file() and is_document_name(path.name):
                yield _File.at(path, name)
            else:
                others.append(name)
        except OSError as error:
            yield _File.at(path, name, f"{name} cannot be opened ({error.strerror}).")
