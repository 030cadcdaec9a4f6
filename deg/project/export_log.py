"""Which records have been exported, and whether their values have changed since."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum, auto

from deg.project.encoding import digest
from deg.project.errors import NoSuchDocument
from deg.project.membership import members_of
from deg.project.review import Review
from deg.project.store import ProjectStore


class ExportState(Enum):
    NEVER = auto()
    CHANGED = auto()
    EXPORTED = auto()


def values_digest(review: Review) -> bytes:
    """Confirming a value, or putting the fields in another order, does not change it."""
    return digest(json.dumps(review.result, sort_keys=True).encode())


class ExportLog:
    """A group's digest is stored with each of its documents, so that it outlasts regrouping."""

    def __init__(self, store: ProjectStore) -> None:
        self._store = store
        self._digests: dict[int, bytes] = {}
        store.listeners.append(self._forget)

    def record(self, digests: Mapping[int, bytes]) -> None:
        """By record, the `values_digest` of what was written."""
        with self._store.writing() as connection:
            for record, values in digests.items():
                for document in members_of(connection, record) or (record,):
                    query = "REPLACE INTO exports SELECT id, ? FROM documents WHERE id = ?"
                    connection.execute(query, (values, document))
            self._store.announce(digests)

    @property
    def has_any(self) -> bool:
        with self._store.reading() as connection:
            return connection.execute("SELECT 1 FROM exports").fetchone() is not None

    def unexported(self, records: Iterable[int]) -> list[int]:
        """Those that were never exported, or had other values then."""
        states = self.states(records)
        return [record for record, state in states.items() if state is not ExportState.EXPORTED]

    def states(self, records: Iterable[int]) -> dict[int, ExportState]:
        """The first call is slow in a large project, as it loads each exported record."""
        with self._store.reading() as connection:
            exported = dict(connection.execute("SELECT document, digest FROM exports"))
        states = {}
        for record in records:
            with self._store.reading() as connection, suppress(NoSuchDocument):
                members = members_of(connection, record) or (record,)
                written = {exported.get(document) for document in members}
                if written == {None}:
                    states[record] = ExportState.NEVER
                    continue
                if (values := self._digests.get(record)) is None:
                    values = self._digests[record] = values_digest(self._store.review(record))
                is_same = written == {values}
                states[record] = ExportState.EXPORTED if is_same else ExportState.CHANGED
        return states

    def _forget(self, documents: frozenset[int] | None) -> None:
        for document in list(self._digests) if documents is None else documents:
            self._digests.pop(document, None)
