"""The project's own copies of the lists that its schema looks values up in."""

import sqlite3
from weakref import WeakValueDictionary

from deg.api.lists import HeldLists, LookupTable
from deg.project.encoding import digest, pack_json, unpack_json
from deg.schema.plan import ListName

_in_use = WeakValueDictionary[bytes, LookupTable]()
"""By digest. The configuration is loaded at every change of it, and a long list is slow to load."""


def load(connection: sqlite3.Connection) -> HeldLists:
    tables = {}
    for name, known in connection.execute("SELECT name, digest FROM lookup_lists").fetchall():
        if (table := _in_use.get(known)) is None:
            query = "SELECT body FROM lookup_lists WHERE name = ?"
            (body,) = connection.execute(query, (name,)).fetchone()
            _in_use[known] = table = LookupTable(**unpack_json(body))
        tables[ListName(*unpack_json(name))] = table
    return HeldLists(tables, "choose its file under Checks, or name it with --lookup")


def save(connection: sqlite3.Connection, name: ListName, table: LookupTable | None) -> None:
    """None removes it."""
    connection.execute("DELETE FROM lookup_lists WHERE name = ?", (pack_json(name),))
    if table:
        body = pack_json({"columns": table.columns, "rows": table.rows, "origin": table.origin})
        _in_use.setdefault(known := digest(body), table)
        connection.execute(
            "INSERT INTO lookup_lists VALUES (?, ?, ?)", (pack_json(name), known, body)
        )
