"""A row for each answer, so that the list, the queue and the statistics load no results.

A row does not depend on the threshold or the date order, and queries pass over fields that the
schema has lost. So changing any of these rewrites almost no rows.
"""

import sqlite3
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from deg.api.review import always_needs_review
from deg.parsers.parsed_value import DateOrder
from deg.project.config import Config
from deg.project.encoding import digest, pack
from deg.project.review import Review, ReviewedArray, ReviewedField
from deg.schema.plan import Array, Leaf

_ORDER_BITS = {None: 1, DateOrder.MDY: 2, DateOrder.DMY: 4}


class IndexState(IntEnum):
    """The numbers are stored."""

    OPEN = 0
    FLAGGED = 1
    """Needs review at any threshold."""
    RIGHT = 3
    WRONG = 4
    SUPPLIED = 5
    """Checked, where the model had said nothing."""
    PARTIAL = 6
    """Not an answer: the result has this field, but the schema did not when it was indexed."""
    DATED = 8
    """From here up: flagged under some date orders, and open under the rest; a bit for each."""


def dated(order: DateOrder | None, is_flagged: bool) -> list[int]:
    """The states of dates that are flagged, or else open, under that order."""
    return [IndexState.DATED + n for n in range(8) if bool(n & _ORDER_BITS[order]) is is_flagged]


@lru_cache(maxsize=8_192)
def field_number(path: str, is_list: bool) -> int:
    return int.from_bytes(digest(pack(path) + bytes([is_list]))[:6])


def update(
    connection: sqlite3.Connection,
    review: Review,
    config: Config,
    listed: bool,
    before: Review | None = None,
) -> None:
    """Given `before`, the review that the index has now, it writes only the rows that differ."""
    document, stored = review.document, review.stored
    is_current = stored and stored.provenance.schema in config.equivalent
    is_same_fill = before and is_current and stored is before.stored and not review.sources
    if before and is_same_fill and [*before.entries] == [*review.entries]:
        pairs = zip(before.entries.values(), review.entries.items(), strict=True)
        rows = {pack(at): _row(new) for old, (at, new) in pairs if not _is_alike(old, new)}
    else:
        connection.execute("DELETE FROM standings WHERE document = ?", (document,))
        rows = dict(_rows(review, config)) if listed else {}
    connection.executemany(
        "REPLACE INTO standings VALUES (?, ?, ?, ?, ?)",
        [(document, pointer, *row) for pointer, row in rows.items()],
    )


def _is_alike(old: ReviewedField | ReviewedArray, new: ReviewedField | ReviewedArray) -> bool:
    if old is new:
        return True
    if isinstance(old, ReviewedArray) or isinstance(new, ReviewedArray):
        return False
    if old.annotation or new.annotation or old.flagged_under != new.flagged_under:
        return False
    a, b = old.suggestion, new.suggestion
    return bool(a and b and (a.status, a.confidence, a.doubt) == (b.status, b.confidence, b.doubt))


def _row(entry: ReviewedField | ReviewedArray) -> tuple[int, int, float]:
    return field_number(entry.key.field, entry.key.is_list), *_state(entry)


def _rules(node: Leaf | Array) -> object:
    """What decides whether an annotation fits."""
    return isinstance(node, Leaf) and (node.kind, node.forms, node.choices, node.constraints)


def _lookups(config: Config) -> object:
    return (config.plan.lookups, config.lists) if config.plan and config.plan.lookups else None


def affected(connection: sqlite3.Connection, old: Config, new: Config) -> set[int]:
    """The documents whose rows must be written again after a change of schema or options."""
    found: list[tuple[int]] = []
    old_rules, new_rules = (each.plan.rules if each.plan else () for each in (old, new))
    if old_rules != new_rules or _lookups(old) != _lookups(new):
        found += connection.execute("SELECT DISTINCT document FROM standings")
    if old.settings.options.conventions != new.settings.options.conventions:
        # An annotation that the schema rejects as it stands may be readable now.
        found += connection.execute(
            """SELECT DISTINCT document FROM standings WHERE standing = ?
            AND document IN (SELECT document FROM annotations)""",
            (IndexState.FLAGGED,),
        )
        # Whether a group's documents agree on a date depends on how it is read.
        found += connection.execute(
            """SELECT DISTINCT in_group FROM standings JOIN documents ON id = document
            WHERE standing >= ? AND in_group IS NOT NULL""",
            (IndexState.DATED,),
        )
        if new_rules:  # So does whether a check on it passes.
            query = "SELECT DISTINCT document FROM standings WHERE standing >= ?"
            found += connection.execute(query, (IndexState.DATED,))
    for name in new.nodes if old.schema != new.schema else ():
        if name not in old.nodes or _rules(old.nodes[name]) != _rules(new.nodes[name]):
            query = "SELECT DISTINCT document FROM annotations WHERE field = ? AND is_list = ?"
            found += connection.execute(query, (pack(name[0]), name[1]))
        if name not in old.nodes:
            query = "SELECT document FROM standings WHERE (standing, confidence, field) = (?, 0, ?)"
            found += connection.execute(query, (IndexState.PARTIAL, field_number(*name)))
    return {document for (document,) in found}


def _rows(review: Review, config: Config) -> Iterator[tuple[bytes, tuple[int, int, float]]]:
    stored = [each.stored for each in review.documents if each.stored]
    earlier = [each for each in stored if each.provenance.schema not in config.equivalent]
    is_current = len(earlier) < len(stored)
    for pointer, entry in review.entries.items():
        # A new field only waits for the next fill, but a row's empty cell waits for the user.
        if entry.suggestion or entry.annotation or is_current or (stored and entry.key.row_ids):
            yield pack(pointer), _row(entry)
    names = {(key.field, key.is_list) for each in earlier for key in (*each.answers, *each.lists)}
    for number in (field_number(*name) for name in names - config.nodes.keys()):
        yield b"#%d" % number, (number, IndexState.PARTIAL, 0.0)


def _state(entry: ReviewedField | ReviewedArray) -> tuple[int, float]:
    if entry.flag:
        return IndexState.FLAGGED, 0.0
    if annotation := entry.annotation:
        if annotation.confidence is None:
            return IndexState.SUPPLIED, 0.0
        return IndexState.WRONG if annotation.corrects else IndexState.RIGHT, annotation.confidence
    if entry.suggestion is None:
        return IndexState.FLAGGED, 0.0
    confidence = entry.suggestion.confidence
    if isinstance(entry, ReviewedField) and entry.flagged_under:
        bits = sum(_ORDER_BITS[order] * flagged for order, flagged in entry.flagged_under.items())
        return IndexState.DATED + bits, confidence
    return IndexState.FLAGGED if always_needs_review(
        entry.suggestion
    ) else IndexState.OPEN, confidence
