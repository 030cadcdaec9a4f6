"""A row for each answer's need of review, so that queries across documents load no result.

It is free of the threshold and the date order, and queries pass over fields that the schema has
lost, so that changing any of these rewrites next to nothing.
"""

import sqlite3
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from deg.api.review import always_needs_review
from deg.parsers.reading import DateOrder
from deg.project.encoding import digest, pack
from deg.project.review import Review, ReviewedArray, ReviewedField
from deg.project.setup import Setup

_Standings = dict[bytes, tuple[int, int, float]]
_ORDER_BITS = {None: 1, DateOrder.MDY: 2, DateOrder.DMY: 4}


class Standing(IntEnum):
    """The numbers are stored."""

    OPEN = 0
    FLAGGED = 1
    """Needs review at any threshold."""
    RIGHT = 3
    WRONG = 4
    SUPPLIED = 5
    """Checked, where the model had said nothing."""
    PARTIAL = 6
    """No answer: it marks a document whose result has fields that the schema had lost."""
    DATED = 8
    """From here up: flagged under some date orders, and open under the rest; a bit for each."""


def dated(order: DateOrder | None, is_flagged: bool) -> list[int]:
    """The standings of dates that are flagged, or else open, under that order."""
    return [Standing.DATED + n for n in range(8) if bool(n & _ORDER_BITS[order]) is is_flagged]


@lru_cache(maxsize=8_192)
def field_number(path: str, is_list: bool) -> int:
    return int.from_bytes(digest(pack(path) + bytes([is_list]))[:6])


def update(connection: sqlite3.Connection, review: Review, setup: Setup, listed: bool) -> None:
    new = dict(_standings(review, setup)) if listed else {}
    stored = connection.execute(
        "SELECT pointer, field, standing, confidence FROM standings WHERE document = ?",
        (review.document,),
    )
    old: _Standings = {row[0]: row[1:] for row in stored}
    connection.executemany(
        "DELETE FROM standings WHERE document = ? AND pointer = ?",
        [(review.document, pointer) for pointer in old.keys() - new.keys()],
    )
    connection.executemany(
        "REPLACE INTO standings VALUES (?, ?, ?, ?, ?)",
        [(review.document, at, *row) for at, row in new.items() if old.get(at) != row],
    )


def amend(connection: sqlite3.Connection, before: Review, review: Review, setup: Setup) -> bool:
    """Write only what differs, if the same current result has the same entries as before."""
    stored = review.stored
    if not stored or stored is not before.stored or stored.provenance.schema != setup.schema:
        return False
    if before.entries.keys() != review.entries.keys():
        return False
    connection.executemany(
        "REPLACE INTO standings VALUES (?, ?, ?, ?, ?)",
        [
            (review.document, pack(pointer), _number(entry), *_standing(entry))
            for pointer, entry in review.entries.items()
            if not _is_alike(before.entries[pointer], entry)
        ],
    )
    return True


def _is_alike(old: ReviewedField | ReviewedArray, new: ReviewedField | ReviewedArray) -> bool:
    if old is new:
        return True
    if isinstance(old, ReviewedArray) or isinstance(new, ReviewedArray):
        return False
    if old.annotation or new.annotation or old.readings or new.readings:
        return False
    a, b = old.suggestion, new.suggestion
    return bool(a and b and (a.status, a.confidence, a.doubt) == (b.status, b.confidence, b.doubt))


def _number(entry: ReviewedField | ReviewedArray) -> int:
    is_list = isinstance(entry, ReviewedArray)
    return field_number(
        entry.array.path if isinstance(entry, ReviewedArray) else entry.leaf.path, is_list
    )


def affected(connection: sqlite3.Connection, old: Setup, new: Setup) -> set[int]:
    """The documents whose standings a change of schema or options makes untrue."""

    def rules(setup: Setup, name: tuple[str, bool]) -> object:
        node = setup.nodes.get(name)
        return node and [
            getattr(node, a, None) for a in ("kind", "forms", "choices", "constraints")
        ]

    found: list[tuple[int]] = []
    if old.settings.options.conventions != new.settings.options.conventions:
        # An annotation that the schema rejects as it stands may be readable now.
        found += connection.execute(
            """SELECT DISTINCT document FROM standings WHERE standing = ?
            AND document IN (SELECT document FROM annotations)""",
            (Standing.FLAGGED,),
        )
    for name in new.nodes if old.schema != new.schema else ():
        if rules(old, name) != rules(new, name):
            query = "SELECT DISTINCT document FROM annotations WHERE field = ? AND is_list = ?"
            found += connection.execute(query, (pack(name[0]), name[1]))
        if name not in old.nodes:
            query = "SELECT document FROM standings WHERE (standing, confidence, field) = (?, 0, ?)"
            found += connection.execute(query, (Standing.PARTIAL, field_number(*name)))
    return {document for (document,) in found}


def _standings(review: Review, setup: Setup) -> Iterator[tuple[bytes, tuple[int, int, float]]]:
    stored = review.stored
    is_current = stored is not None and stored.provenance.schema == setup.schema
    for pointer, entry in review.entries.items():
        # A new field only waits for the next fill, but a row's empty cell waits for the user.
        if entry.suggestion or entry.annotation or is_current or (stored and entry.key.row_ids):
            yield pack(pointer), (_number(entry), *_standing(entry))
    if stored and not is_current:
        names = {(key.field, key.is_list) for key in (*stored.answers, *stored.lists)}
        for number in (field_number(*name) for name in names - setup.nodes.keys()):
            yield b"#%d" % number, (number, Standing.PARTIAL, 0.0)


def _standing(entry: ReviewedField | ReviewedArray) -> tuple[int, float]:
    if entry.flag:
        return Standing.FLAGGED, 0.0
    if annotation := entry.annotation:
        if annotation.confidence is None:
            return Standing.SUPPLIED, 0.0
        return Standing.WRONG if annotation.corrects else Standing.RIGHT, annotation.confidence
    if entry.suggestion is None:
        return Standing.FLAGGED, 0.0
    confidence = entry.suggestion.confidence
    if isinstance(entry, ReviewedField) and entry.readings:
        return Standing.DATED + sum(map(_ORDER_BITS.__getitem__, entry.flagged_orders)), confidence
    return Standing.FLAGGED if always_needs_review(entry.suggestion) else Standing.OPEN, confidence
