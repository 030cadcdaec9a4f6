"""Fills of the reviewed documents without their pins, for each configuration that was measured.

The responses are kept and not their scores, since the right answers grow as reviewing goes on.
"""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from deg.api import FillOptions
from deg.api.response import Response
from deg.project import config
from deg.project.database import decoding
from deg.project.encoding import digest, now, pack, pack_json, unpack, unpack_json
from deg.project.results import FillTask
from deg.project.store import ProjectStore
from deg.schema import FillPlan

_KEPT = 20
_ASKED = "(schema, model, binding, options) = (?, ?, ?, ?)"


@dataclass(frozen=True)
class Measurement:
    id: int
    schema: int
    model: str
    binding: str
    options: Mapping[str, Any] = field(hash=False)
    """Those that are not the default."""
    is_taught: bool
    finished: str | None
    """When it last came to an end, in ISO 8601."""
    is_current: bool
    """It is of today's schema, model and options."""


class Measurements:
    def __init__(self, store: ProjectStore) -> None:
        self._store = store

    def all(self) -> list[Measurement]:
        """The most recently finished first, and an unfinished one last."""
        with self._store.reading() as connection, decoding(self._store.database.path):
            current = self._current(connection)
            found = connection.execute(
                """SELECT id, schema, model, binding, options, taught, finished
                FROM measurements ORDER BY turn DESC"""
            )
            return [
                Measurement(
                    *(number, schema, unpack(model), binding, unpack_json(options)),
                    *(bool(taught), finished, number == current),
                )
                for number, schema, model, binding, options, taught, finished in found
            ]

    def plan(self, measurement: Measurement) -> FillPlan | None:
        with self._store.reading() as connection:
            query = "SELECT body FROM schemas WHERE id = ?"
            (body,) = connection.execute(query, (measurement.schema,)).fetchone()
        with decoding(self._store.database.path):
            return config.plan_of(body)

    def responses(self, measurement: Measurement) -> dict[int, Any]:
        """What scoring needs of each document's response, unless its text has changed since."""
        with self._store.reading() as connection:
            found = connection.execute(
                """SELECT document, body FROM measured m JOIN documents d ON d.id = m.document
                WHERE measurement = ? AND m.digest = d.digest""",
                (measurement.id,),
            ).fetchall()
        with decoding(self._store.database.path):
            return {document: unpack_json(body) for document, body in found}

    def save(self, task: FillTask, response: Response) -> None:
        """The fill was run without its pins. Any other unfinished measurement is deleted."""
        request, store = task.request, self._store
        asked = _asked(task.schema, request.model, response.binding, request.options)
        text = digest(pack(request.context_text))
        with store.writing() as connection:
            store.note_answer(task, response.binding)
            connection.execute(f"DELETE FROM measurements WHERE turn = 0 AND NOT {_ASKED}", asked)
            connection.execute(
                """INSERT OR IGNORE INTO measurements (schema, model, binding, options, taught)
                VALUES (?, ?, ?, ?, ?)""",
                (*asked, request.taught is not None),
            )
            connection.execute(
                f"""REPLACE INTO measured SELECT m.id, d.id, ?, ? FROM measurements m, documents d
                WHERE d.id = ? AND {_ASKED}""",
                (text, pack_json(_scorable(response)), task.document, *asked),
            )

    def finish(self, measurement: Measurement) -> None:
        """The next one will be compared with it. Beyond `_KEPT`, the oldest is deleted."""
        with self._store.writing() as connection:
            connection.execute(
                """UPDATE measurements
                SET finished = ?, turn = (SELECT max(turn) + 1 FROM measurements) WHERE id = ?""",
                (now(), measurement.id),
            )
            connection.execute(
                """DELETE FROM measurements WHERE id IN
                (SELECT id FROM measurements ORDER BY turn DESC LIMIT -1 OFFSET ?)""",
                (_KEPT,),
            )

    def _current(self, connection: sqlite3.Connection) -> int | None:
        today = self._store.config
        asked = _asked(today.schema, today.settings.model, today.binding, today.settings.options)
        found = connection.execute(f"SELECT id FROM measurements WHERE {_ASKED}", asked)
        return next((int(number) for (number,) in found), None)


def _asked(
    schema: int | None, model: str, binding: str | None, options: FillOptions
) -> tuple[object, ...]:
    return schema, pack(model), binding, pack_json(dict(sorted(config.chosen(options).items())))


def _scorable(response: Response) -> dict[str, Any]:
    """`needs_review` is kept as at threshold 0, so that any threshold can be applied later."""
    body = replace(response, threshold=0.0).to_dict()
    kept = ("confidence", "span", "needs_review")
    return {
        "result": response.result,
        "fields": {at: {key: each[key] for key in kept} for at, each in body["fields"].items()},
        "arrays": body["arrays"],
    }
