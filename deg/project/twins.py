"""Which records have the same values under a `unique` rule."""

import sqlite3
from collections.abc import Container, Mapping, Set

from deg.api.checks.duplicates import Twin
from deg.project.encoding import unpack

_FIRST = 2
"""The first record with a key names the second, and all the others name the first."""


def find(connection: sqlite3.Connection, record: int, key: bytes) -> Twin | None:
    found = connection.execute(
        """SELECT id, coalesce(nullif(name, x''), (
            SELECT name FROM documents WHERE in_group = d.id AND NOT removed ORDER BY id
        ), x'') FROM unique_keys JOIN documents d ON id = record
        WHERE key = ? AND record != ? ORDER BY record LIMIT 1""",
        (key, record),
    ).fetchone()
    return Twin(unpack(found[1]) or "Untitled", found[0] > record) if found else None


def clear(connection: sqlite3.Connection) -> None:
    connection.execute("DELETE FROM unique_keys")


def update(
    connection: sqlite3.Connection, keys: Mapping[int, Set[bytes]], shown: Container[int]
) -> set[int]:
    """Saves the `keys` of the records that have changed. Returns those to be checked again.

    Of many records with one key, only the first ones can gain or lose a twin. The rest just name
    another, which matters only to those that are `shown`.
    """
    touched, again = {}, set[int]()
    for record, new in keys.items():
        query = "SELECT key FROM unique_keys WHERE record = ?"
        old = {key for (key,) in connection.execute(query, (record,))}
        gone, added = ([(key, record) for key in each] for each in (old - new, new - old))
        connection.executemany("DELETE FROM unique_keys WHERE (key, record) = (?, ?)", gone)
        connection.executemany("INSERT INTO unique_keys VALUES (?, ?)", added)
        touched[record] = old | new
        again |= {record} if gone else set()
    query = "SELECT record FROM unique_keys WHERE key = ? ORDER BY record"
    holders = {
        key: [record for (record,) in connection.execute(query, (key,))]
        for key in set[bytes]().union(*touched.values())
    }
    for record, own in touched.items():
        for key in (key for key in own if holders[key] not in ([], [record])):
            again.update([record], holders[key][:_FIRST])
    for records in holders.values():
        again.update(each for each in records[_FIRST:] if each in shown)
    return again
