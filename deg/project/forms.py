"""The project's blank form, and how its output is named and laid out."""

import sqlite3
from dataclasses import asdict, dataclass, field
from typing import Any

from deg.forms import FormKind
from deg.forms.file_names import DEFAULT_PATTERN
from deg.project.config import get_property, set_property
from deg.project.encoding import pack, unpack


@dataclass(frozen=True)
class StoredForm:
    name: str
    kind: FormKind
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class OutputSettings:
    file_pattern: str = DEFAULT_PATTERN
    """Names each file of a batch; `deg.forms.file_names` reads it."""
    layout: Any = None
    """The columns of spreadsheet exports, as the JSON that `deg.exchange` defines."""


def load(connection: sqlite3.Connection) -> StoredForm | None:
    found = connection.execute("SELECT name, kind, data FROM form")
    return next(
        (StoredForm(unpack(name), FormKind(kind), data) for name, kind, data in found), None
    )


def save(connection: sqlite3.Connection, form: StoredForm | None) -> None:
    connection.execute("DELETE FROM form")
    if form:
        row = pack(form.name), form.kind.value, form.data
        connection.execute("INSERT INTO form VALUES (?, ?, ?)", row)


def load_output(connection: sqlite3.Connection) -> OutputSettings:
    return OutputSettings(**get_property(connection, "output", {}))


def save_output(connection: sqlite3.Connection, output: OutputSettings) -> None:
    set_property(connection, "output", asdict(output))
