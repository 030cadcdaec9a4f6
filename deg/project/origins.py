"""Where documents were read from, and the SQL that finds them by it."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from deg.project.encoding import digest, pack, unpack


@dataclass(frozen=True)
class Origin:
    file: str
    part: str
    """Empty for a whole file, `#0` for its first attachment, `#Sheet1#1` for a table's row."""
    stamp: str | None
    """The file's size and time of change. A project of format 1 or 2 has none."""

    @classmethod
    def of(cls, path: Path, part: str = "") -> Origin:
        return cls(str(path.resolve()), part, _stamp(path))

    def __str__(self) -> str:
        return self.file + self.part

    @property
    def file_name(self) -> str:
        """By either system's separator, since projects travel."""
        return self.file.replace("\\", "/").rpartition("/")[2]

    @property
    def is_row(self) -> bool:
        is_workbook = self.file.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods"))
        return not re.fullmatch("" if is_workbook else r"(#\d+)*", self.part)

    @property
    def is_gone(self) -> bool:
        """Whether the file is no longer there as it was read."""
        stamp = _stamp(Path(self.file))
        return stamp is None or self.stamp not in (None, stamp)


@dataclass(frozen=True)
class KnownDocument:
    """A document that came from a file."""

    id: int
    name: str
    origin: Origin
    digest: bytes
    """Of its text as it was last read."""
    is_removed: bool

    def has_text(self, text: str) -> bool:
        return self.digest == digest(pack(text))


def find(
    connection: sqlite3.Connection,
    column: Literal["id", "origin", "file", "file_name", "first_digest"],
    value: int | str | bytes,
    limit: int = -1,
) -> list[KnownDocument]:
    """The newest first."""
    found = connection.execute(
        f"""SELECT id, name, file, origin, file_stamp, first_digest, removed FROM documents
        WHERE {column} = ? AND file IS NOT NULL ORDER BY id DESC LIMIT ?""",
        (pack(value) if isinstance(value, str) else value, limit),
    )
    return [
        KnownDocument(n, unpack(name), Origin(unpack(file), unpack(at[len(file) :]), stamp), *rest)
        for n, name, file, at, stamp, *rest in found
    ]


def find_bytes(connection: sqlite3.Connection, origin: Origin, source: bytes) -> int | None:
    """The PDF or image with those bytes from there. One with no stamp must be read again."""
    found = connection.execute(
        """SELECT min(id) FROM documents CROSS JOIN originals ON document = id
        WHERE origin = ? AND file_stamp IS NOT NULL AND NOT removed AND source = ?""",
        (pack(str(origin)), source),
    )
    document: int | None = found.fetchone()[0]
    return document


def containers(connection: sqlite3.Connection, document: int) -> Iterator[tuple[int, int]]:
    """Each document that this one is attached to, at any depth, and which attachment holds it."""
    for known in find(connection, "id", document):
        place, *steps = known.origin.file, *known.origin.part.split("#")[1:]
        for step in () if known.origin.is_row else steps:
            yield from ((outer.id, int(step)) for outer in find(connection, "origin", place))
            place += f"#{step}"


def files(connection: sqlite3.Connection) -> list[Path]:
    """Every file that a document was read from."""
    found = connection.execute("SELECT DISTINCT file FROM documents WHERE file IS NOT NULL")
    return [Path(unpack(file)) for (file,) in found]


def save(connection: sqlite3.Connection, document: int, origin: Origin) -> None:
    connection.execute(
        "UPDATE documents SET origin = ?, file = ?, file_name = ?, file_stamp = ? WHERE id = ?",
        (pack(str(origin)), pack(origin.file), pack(origin.file_name), origin.stamp, document),
    )


def _stamp(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        status = path.stat()
        return f"{status.st_size} {status.st_mtime_ns}"
    return None
