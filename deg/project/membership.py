"""The SQL that says which documents make up a group."""

import sqlite3
from collections.abc import Sequence

from deg.project.encoding import now, pack

MAX_GROUP = 200
"""A group's documents are merged again whenever one of them changes."""


def group_of(connection: sqlite3.Connection, document: int) -> int | None:
    found = connection.execute("SELECT in_group FROM documents WHERE id = ?", (document,))
    return next((group for (group,) in found), None)


def members_of(
    connection: sqlite3.Connection, group: int, *, with_removed: bool = False
) -> tuple[int, ...]:
    """In the order in which they were added to the project. A document has none."""
    query = "SELECT id FROM documents WHERE in_group = ? AND (? OR NOT removed) ORDER BY id"
    return tuple(member for (member,) in connection.execute(query, (group, with_removed)))


def insert_group(connection: sqlite3.Connection, name: str, group: int | None = None) -> int:
    """`group` is the id of one that was deleted; ids are never given out twice."""
    number = connection.execute(
        """INSERT INTO documents (id, name, origin, added, first_digest, digest, is_group)
        VALUES (?, ?, x'', ?, x'', x'', 1)""",
        (group, pack(name), now()),
    ).lastrowid
    assert number is not None
    connection.execute("INSERT INTO texts VALUES (?, x'')", (number,))
    return number


def save_members(connection: sqlite3.Connection, group: int, members: Sequence[int]) -> None:
    """Erased documents are passed over, and a group that is left with none is deleted."""
    connection.execute("UPDATE documents SET in_group = NULL WHERE in_group = ?", (group,))
    query = "UPDATE documents SET in_group = ? WHERE id = ?"
    connection.executemany(query, [(group, member) for member in members])
    delete_if_empty(connection, group)


def delete_if_empty(connection: sqlite3.Connection, group: int) -> None:
    if not members_of(connection, group, with_removed=True):
        connection.execute("DELETE FROM documents WHERE id = ?", (group,))
