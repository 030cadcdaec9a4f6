"""What comes into a project: its folders, the files that it has met, and its newest documents."""

from collections.abc import Iterable
from pathlib import Path

from deg.project.config import get_property, set_property
from deg.project.database import decoding
from deg.project.encoding import digest, pack, unpack
from deg.project.origins import Origin
from deg.project.store import ProjectStore


def file_digest(path: Path) -> bytes:
    """Of its path, size and time. A digest, so that an erased document leaves no name behind."""
    origin = Origin.of(path)
    return _digest(origin.file, origin.stamp)


def _digest(file: str, stamp: str | None) -> bytes:
    return digest(pack(f"{stamp} {file}"))


class Arrivals:
    def __init__(self, store: ProjectStore) -> None:
        self._store = store

    @property
    def folders(self) -> list[Path]:
        """Those that were imported whole. None is inside another."""
        with self._store.reading() as connection, decoding(self._store.database.path):
            return [Path(folder) for folder in get_property(connection, "folders", [])]

    def remember_folders(self, folders: Iterable[Path]) -> None:
        known = self.folders
        every = dict.fromkeys([*known, *(folder.resolve() for folder in folders)])
        outermost = [each for each in every if not any(above in every for above in each.parents)]
        if outermost != known:
            with self._store.writing() as connection:
                set_property(connection, "folders", [str(folder) for folder in outermost])

    def forget_folders(self) -> None:
        with self._store.writing() as connection:
            set_property(connection, "folders", [])

    def seen(self) -> set[bytes]:
        """The `file_digest` of each file that was read, refused, ignored or exported."""
        with self._store.reading() as connection:
            query = "SELECT DISTINCT file, file_stamp FROM documents WHERE file IS NOT NULL"
            read = {_digest(unpack(file), stamp) for file, stamp in connection.execute(query)}
            return read | {each for (each,) in connection.execute("SELECT digest FROM seen_files")}

    def mark_seen(self, files: Iterable[Path]) -> None:
        self.add_seen([file_digest(file) for file in files])

    def add_seen(self, digests: Iterable[bytes]) -> None:
        with self._store.writing() as connection:
            query = "INSERT OR IGNORE INTO seen_files VALUES (?)"
            connection.executemany(query, ((each,) for each in digests))

    def begin_import(self) -> None:
        """The documents that are added from now on, if any are, become the new ones."""
        with self._store.writing() as connection:
            (last,) = connection.execute("SELECT coalesce(max(id), 0) FROM documents").fetchone()
            set_property(connection, "imports", sorted({*self._import_marks(), last}))

    def new_records(self) -> set[int]:
        """Those with a document from the latest import that added any, or from after it."""
        live = "FROM documents WHERE NOT removed AND NOT is_group"
        with self._store.reading() as connection:
            (last,) = connection.execute(f"SELECT coalesce(max(id), 0) {live}").fetchone()
            mark = max((each for each in self._import_marks() if each < last), default=0)
            found = connection.execute(f"SELECT coalesce(in_group, id) {live} AND id > ?", (mark,))
            return {record for (record,) in found}

    def _import_marks(self) -> list[int]:
        """The highest id at the start of each import."""
        with self._store.reading() as connection, decoding(self._store.database.path):
            return [int(mark) for mark in get_property(connection, "imports", [])]
