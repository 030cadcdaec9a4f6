"""One SQLite file, held by one owner, with SQLite's failures put into the user's words.

It has a rollback journal and not a write-ahead log, so that each commit lands in the file itself.
Nothing else in this process may open the file: on POSIX, closing it would drop SQLite's lock.
"""

import errno
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from deg.files import is_protected_from_root, replacing
from deg.project import config, tables
from deg.project.errors import (
    DiskFull,
    ProjectDamaged,
    ProjectError,
    ProjectLocked,
    ProjectReadOnly,
    ProjectTooNew,
)

_LOCK_WAIT_SECONDS = 0.25


class Database:
    """Any thread may use it, inside `reading` or `writing`."""

    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        self.path, self.read_only = path.absolute(), read_only
        self.lock = threading.RLock()
        self.is_closed = False
        self.was_older_format = False
        with reporting_errors(self.path):
            self._connection = _connect(self.path, create)
            try:
                self._prepare(create)
                self._identity = _identity(self.path)
            except BaseException:
                self._connection.close()
                raise

    def _prepare(self, create: bool) -> None:
        connection, name = self._connection, self.path.name
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("BEGIN" if self.read_only else "BEGIN EXCLUSIVE")
        (kind,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        listed = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        names = [table for (table,) in listed]
        if kind != tables.APPLICATION_ID and not (create and not names and not version):
            raise ProjectDamaged(f"{name} is not a DEG Desk project.")
        if version > len(tables.MIGRATIONS):
            raise ProjectTooNew(f"{name} was saved by a newer DEG Desk; update to open it.")
        # The source files are passed over: they may come to gigabytes.
        for table in filter(str.isidentifier, set(names) - {"originals"}):
            if connection.execute(f"PRAGMA quick_check('{table}')").fetchone() != ("ok",):
                raise _damaged(self.path)
        if not self.read_only:
            _try_writing(connection, self.path, version)
        connection.rollback()
        self.was_older_format = version < len(tables.MIGRATIONS)
        if self.read_only and self.was_older_format:
            self._connection = sqlite3.connect("", isolation_level=None, check_same_thread=False)
            connection.backup(self._connection)  # A temporary copy is migrated, not the file.
            connection.close()
            connection = self._connection
        # Deleted words are overwritten, and the journal is emptied after each commit.
        for setting in ("secure_delete = ON", "journal_size_limit = 0", "synchronous = FULL"):
            connection.execute(f"PRAGMA {setting}")
        if self.was_older_format:
            connection.execute("BEGIN")
            with decoding(self.path):  # a file that is going to be refused stays as it was
                tables.migrate(connection, version)
                config.load_config(connection)
            connection.execute("COMMIT")
        connection.execute("PRAGMA foreign_keys = ON")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self.lock, reporting_errors(self.path):
            if self.is_closed:
                raise ProjectError(f"{self.path.name} has been closed.")
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on the disk when the outermost block ends."""
        with self.reading() as connection:
            if connection.in_transaction:
                yield connection
                return
            if self.read_only:
                raise _read_only(self.path)
            if not self.is_at(self.path):
                raise ProjectError(
                    f"{self.path.name} was moved, replaced or deleted while it was open; "
                    "use Save As to keep your work."
                )
            connection.execute("BEGIN")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                connection.rollback()

    def is_at(self, path: Path) -> bool:
        try:
            return _identity(path) == self._identity
        except OSError:
            return False

    def copy_to(self, path: Path) -> None:
        """Replaces a file at `path` whole or not at all, and never while it is open.

        A new file is for its owner only. One that is replaced keeps what both modes allow.
        """
        with self.reading() as connection, reporting_errors(path):
            if path.exists():
                with suppress(ProjectDamaged, ProjectTooNew):
                    Database(path).close()
                if is_protected_from_root(path):
                    raise _read_only(path)
                with suppress(OSError):
                    allowed = self.path.stat().st_mode if self.is_at(self.path) else 0
                    path.chmod(path.stat().st_mode & (allowed | 0o600) & 0o777)
            with _creating(path), replacing(path, private=True) as draft:
                with closing(sqlite3.connect(draft)) as copy:
                    connection.backup(copy)
                journal_of(path).unlink(missing_ok=True)  # it would be played into the new file

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
            self._connection.close()


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _check_place(path: Path, create: bool) -> None:
    if path.is_dir():
        raise ProjectError(f"{path} is a folder, not a project.")
    if not (path.parent if create else path).exists():
        raise ProjectError(f"{path.parent if create else path} does not exist.")


def _try_writing(connection: sqlite3.Connection, path: Path, version: int) -> None:
    """Inside a transaction that is rolled back. It needs the file, and a journal beside it."""
    if is_protected_from_root(path):
        raise _read_only(path)
    try:
        connection.execute(f"PRAGMA user_version = {version}")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_READONLY_DIRECTORY, sqlite3.SQLITE_CANTOPEN):
            raise _read_only_folder(path) from error
        if error.sqlite_errorcode != sqlite3.SQLITE_FULL:  # it can still be read and exported
            raise


@contextmanager
def _creating(path: Path) -> Iterator[None]:
    _check_place(path, create=True)
    try:
        yield
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise _read_only_folder(path) from error
        raise


def _connect(path: Path, create: bool) -> sqlite3.Connection:
    if create and not path.exists():
        with _creating(path):
            path.touch(0o600)  # SQLite gives the journal the same mode.
    _check_place(path, create=False)
    # Even a reader asks to write, so that it can roll back what a crash left half done.
    address = f"{path.as_uri()}?mode=rw"
    if not address.startswith("file:///"):  # SQLite takes a network share as part of the path
        address = address.replace("file://", "file:////", 1)
    return sqlite3.connect(
        address, _LOCK_WAIT_SECONDS, uri=True, isolation_level=None, check_same_thread=False
    )


def _damaged(path: Path) -> ProjectDamaged:
    return ProjectDamaged(f"{path.name} is damaged; restore it from a copy.")


def _read_only(path: Path) -> ProjectReadOnly:
    return ProjectReadOnly(f"{path.name} is read-only; save a copy of it to make changes.")


def _read_only_folder(path: Path) -> ProjectReadOnly:
    return ProjectReadOnly(f"{path.name} is in a read-only folder; save it somewhere else.")


@contextmanager
def reporting_errors(path: Path) -> Iterator[None]:
    name = path.name
    try:
        yield
    except OSError as error:
        raise ProjectError(f"{name} cannot be used ({error.strerror or error}).") from error
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        kept = "all that was saved before is safe"
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                message = f"{name} is open in another window or program; close it there first."
                raise ProjectLocked(message) from error
            case sqlite3.SQLITE_NOTADB:
                raise ProjectDamaged(f"{name} is not a DEG Desk project, or is damaged.") from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_ERROR:
                raise _damaged(path) from error
            case sqlite3.SQLITE_READONLY:
                raise _read_only(path) from error
            case sqlite3.SQLITE_FULL:
                message = f"The disk is full, so this change to {name} was not made; {kept}."
                raise DiskFull(message) from error
        raise ProjectError(f"{name} cannot be read or saved ({error}); {kept}.") from error


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Reports stored bytes that do not decode as damage; SQLite checks only its own structure."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise _damaged(path) from error
