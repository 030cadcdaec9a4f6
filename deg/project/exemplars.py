"""The layout memory's exemplars: made from a document's annotations, and kept in step with them."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from deg.memory.exemplars import CheckedList, CheckedValue, Exemplar, list_of, remember
from deg.memory.storage import exemplar_from, to_json
from deg.project.config import Config
from deg.project.encoding import digest, pack_json, unpack, unpack_json
from deg.project.review import ReviewedArray, ReviewedField
from deg.project.store import ProjectStore

Stored = tuple[bytes, Exemplar | None]
"""The stamp of what it was made from, and the exemplar unless there was nothing to remember."""


def stamps(
    connection: sqlite3.Connection, config: Config, document: int | None = None
) -> dict[int, bytes]:
    """For each document that has annotations, the one checked last at the end."""
    found = connection.execute(
        f"""SELECT document, made, field, is_list, body, digest FROM annotations
        JOIN documents ON id = document WHERE NOT removed {"AND id = ?" if document else ""}
        ORDER BY document, field, row_ids, is_list""",
        (document,) if document else (),
    )
    made = []
    for number, group in groupby(found, lambda row: row[0]):
        if rows := [row for row in group if (unpack(row[2]), bool(row[3])) in config.nodes]:
            stamp = digest(b"".join(field + body + text for _, _, field, _, body, text in rows))
            made.append((max(row[1] for row in rows), number, stamp))
    return {number: stamp for _, number, stamp in sorted(made)}


def make(store: ProjectStore, document: int, salt: str) -> Exemplar | None:
    with store.reading():
        review, context = store.own_review(document), store.context(document)
        conventions = replace(
            store.config.settings.options.conventions, typed_values=context.typed_values
        )
    review = review.before_checks or review
    values = [
        CheckedValue(each.leaf, answer.value, answer.span, each.suggestion, *row)
        for each in review.fields.values()
        for answer, row in [(each.answer, each.key.row_ids)]
        if _teaches(each) and (not row or list_of(each.leaf.path) is not None)
    ]
    lists = {
        each.array.path: CheckedList({row.id: row.anchor for row in each.rows}, _is_changed(each))
        for each in review.arrays.values()
        if _teaches(each) and not (each.parents or each.array.is_multi_select)
    }
    return remember(context, conventions, values, lists, salt)


def _teaches(entry: ReviewedField | ReviewedArray) -> bool:
    is_checked = entry.state.is_checked and entry.flag is None
    return is_checked and entry.annotation is not None and entry.annotation.teaches


def _is_changed(entry: ReviewedArray) -> bool:
    own = entry.suggestion
    return own is None or bool(entry.offers) or len(own.rows) != len(entry.rows)


def load(connection: sqlite3.Connection) -> dict[int, Stored]:
    """By document, the oldest first. One from an earlier project has a negative number."""
    found = connection.execute(
        "SELECT coalesce(document, -id), stamp, body FROM exemplars ORDER BY id"
    )
    return {
        number: (stamp, body and exemplar_from(unpack_json(body))) for number, stamp, body in found
    }


def save(connection: sqlite3.Connection, document: int, stored: Stored | None) -> None:
    connection.execute("DELETE FROM exemplars WHERE document = ?", (document,))
    if stored:
        body = stored[1] and pack_json(to_json(stored[1]))
        connection.execute(
            "INSERT INTO exemplars VALUES (NULL, ?, ?, ?)", (document, stored[0], body)
        )


def load_inherited(connection: sqlite3.Connection) -> tuple[Exemplar, ...]:
    found = connection.execute("SELECT body FROM exemplars WHERE document IS NULL ORDER BY id")
    return tuple(exemplar_from(unpack_json(body)) for (body,) in found)


def save_inherited(connection: sqlite3.Connection, exemplars: Iterable[Exemplar]) -> None:
    connection.execute("DELETE FROM exemplars WHERE document IS NULL")
    bodies = [pack_json(to_json(each)) for each in exemplars]
    rows = [(digest(body), body) for body in bodies]
    connection.executemany("INSERT INTO exemplars VALUES (NULL, NULL, ?, ?)", rows)
