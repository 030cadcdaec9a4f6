"""The values that changed without the user touching them, each with the value that it had.

Only the earlier value is stored. It stays through further changes until the list is cleared, so a
value that comes back drops out of the list.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from deg.project.annotations import Key
from deg.project.config import plan_of
from deg.project.database import decoding
from deg.project.encoding import pack, pack_json, unpack, unpack_json
from deg.project.overlay import Overlay
from deg.project.results import Provenance
from deg.project.review import Review, ReviewedField
from deg.schema import FillPlan
from deg.schema.values import identity

if TYPE_CHECKING:
    from deg.project.store import ProjectStore

_Values = Mapping[Key, Any]


class Cause(StrEnum):
    """The names are stored."""

    SCHEMA = "schema"
    LEARNING = "learning"
    """A correction in another document."""
    MODEL = "model"
    """Another model, or the same one after teaching."""
    SETTINGS = "settings"


@dataclass(frozen=True, slots=True)
class ValueChange:
    """None is an absent value, also in a row that has come or gone."""

    document: int
    key: Key
    before: Any
    after: Any
    cause: Cause
    pointer: str | None = None
    """Where the field is in the document's review, unless its row is gone."""
    field: ReviewedField | None = None


class ValueChanges:
    def __init__(self, store: ProjectStore) -> None:
        self._store = store

    def counts(self) -> Counter[int]:
        """How many values have changed, by document."""
        with self._store.reading() as connection:
            nodes, counts = self._store.config.nodes, Counter[int]()
            query = """SELECT document, field, count(*) FROM value_changes
                JOIN documents ON id = document WHERE NOT removed GROUP BY 1, 2"""
            for document, field, count in connection.execute(query):
                if (unpack(field), False) in nodes:
                    counts[document] += count
            return counts

    def of(self, document: int) -> list[ValueChange]:
        """In the order of its fields. `after` is today's value, which may be a correction."""
        with self._store.reading():
            nodes, listed = self._store.config.nodes, self._load(document)
            earlier = {key: row for key, row in listed.items() if (key.field, False) in nodes}
            fields = self._store.review(document).fields if earlier else {}
        changes = []
        for pointer, field in fields.items():
            if field.key in earlier:
                (cause, before), after = earlier.pop(field.key), field.answer.value
                changes.append(
                    ValueChange(document, field.key, before, after, cause, pointer, field)
                )
        gone = earlier.items()
        return changes + [ValueChange(document, key, was, None, why) for key, (why, was) in gone]

    def clear(self, documents: Collection[int]) -> None:
        """The user has seen them, so later changes are told from today's values."""
        with self._store.writing() as connection:
            for document in documents:
                connection.execute("DELETE FROM value_changes WHERE document = ?", (document,))
            self._store.announce(documents)

    def record(self, before: Review, after: Review, cause: Cause) -> list[ValueChange]:
        """Adds what differs between two reviews of one document to the list, and returns it."""
        shared = set(_paths(before.plan)).intersection(_paths(after.plan))
        return self._record(after, _values(before, shared), shared, cause, {})

    def record_refill(self, before: Review, after: Review) -> None:
        """A new field has nothing to be compared with, but a renamed one has."""
        old, new = before.provenance, after.provenance
        if old is None or new is None or (cause := _cause(old, new)) is None:
            return
        with self._store.reading() as connection:
            found = connection.execute("SELECT body FROM schemas WHERE id = ?", (old.schema,))
            old_plan = plan_of(found.fetchone()[0]) if cause is Cause.SCHEMA else after.plan
        shared = set(_paths(old_plan)).intersection(_paths(after.plan))
        values, renamed = _values(before, shared), _renamed(_paths(old_plan), _paths(after.plan))
        if renamed:
            config = replace(self._store.config, schema=old.schema, plan=old_plan)
            record = replace(self._store.record(after.document), result=before.stored)
            for key, value in _values(Overlay(record, config).review(), renamed).items():
                values[key._replace(field=renamed[key.field])] = value
            # The user's values have moved to the new name, and a fill does not change them.
            values |= {f.key: f.answer.value for f in before.fields.values() if f.answer.pinned}
        old_names = {new_name: old_name for old_name, new_name in renamed.items()}
        self._record(after, values, shared | old_names.keys(), cause, old_names)

    def _load(self, document: int) -> dict[Key, tuple[Cause, Any]]:
        with self._store.reading() as connection, decoding(self._store.database.path):
            query = """SELECT field, row_ids, cause, body FROM value_changes
                WHERE document = ? ORDER BY rowid"""
            return {
                Key(unpack(field), tuple(unpack_json(rows))): (Cause(cause), unpack_json(body))
                for field, rows, cause, body in connection.execute(query, (document,))
            }

    def _record(
        self,
        after: Review,
        before: _Values,
        fields: Collection[str],
        cause: Cause,
        old_names: Mapping[str, str],
    ) -> list[ValueChange]:
        values, document, changes = _values(after, fields), after.document, []
        with self._store.writing() as connection:
            listed = self._load(document)
            kept, rows = dict(listed), {}
            for old, new in _paired({k: v for k, v in before.items() if k.field in fields}, values):
                key = new or old
                assert key is not None
                was, value = old and before[old], new and values[new]
                known = old._replace(field=old_names.get(old.field, old.field)) if old else key
                why, first = kept.pop(known, (cause, was))
                if identity(was) != identity(value):
                    why = cause
                    changes.append(ValueChange(document, key, was, value, cause))
                if identity(first) != identity(value):
                    rows[key] = why, first
            if (rows := kept | rows) != listed:
                connection.execute("DELETE FROM value_changes WHERE document = ?", (document,))
                connection.executemany(
                    "INSERT INTO value_changes VALUES (?, ?, ?, ?, ?)",
                    [
                        (document, pack(key.field), pack_json(key.row_ids), why, pack_json(first))
                        for key, (why, first) in rows.items()
                    ],
                )
        return changes


def _cause(old: Provenance, new: Provenance) -> Cause | None:
    """None where only the text or the corrections differ, which are the user's own doing."""
    if old.schema != new.schema:
        return Cause.SCHEMA
    if (old.model, old.binding) != (new.model, new.binding) or old.is_outdated:
        return Cause.MODEL
    return None if old.options == new.options else Cause.SETTINGS


def _paths(plan: FillPlan | None) -> list[str]:
    return [leaf.path for leaf in plan.leaves] if plan else []


def _values(review: Review, fields: Collection[str]) -> dict[Key, Any]:
    return {f.key: f.answer.value for f in review.fields.values() if f.leaf.path in fields}


def _renamed(old: list[str], new: list[str]) -> dict[str, str]:
    """A field that took another's place among the fields, unless all of several were replaced."""
    if len(old) > 1 and set(old).isdisjoint(new):
        return {}
    return {
        was: name
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind == "replace"
        for was, name in zip(old[start:end], new[new_start:new_end], strict=False)
        if was not in new and name not in old and was.count("/") == name.count("/")
    }


def _paired(before: _Values, after: _Values) -> Iterator[tuple[Key | None, Key | None]]:
    """A refill may give a row another id. Its cells then pair by value, and the rest in order."""
    gone, come = defaultdict[str, list[Key]](list), defaultdict[object, list[Key]](list)
    for key in reversed([key for key in after if key not in before]):
        come[key.field, identity(after[key])].append(key)
    taken = set()
    for key, value in before.items():
        if key in after:
            yield key, key
        elif same := come[key.field, identity(value)]:
            taken.add(same[-1])
            yield key, same.pop()
        else:
            gone[key.field].append(key)
    added = defaultdict[str, list[Key]](list)
    for key in after:
        if key not in before and key not in taken:
            added[key.field].append(key)
    for field in dict.fromkeys([*gone, *added]):
        yield from zip_longest(gone[field], added[field])
