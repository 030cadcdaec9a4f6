"""The user's confirmation or correction of a field, or of an array's rows."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from deg.api.pins import Row
from deg.api.response import Answer, ArrayAnswer
from deg.api.review import always_needs_review
from deg.project.encoding import now, rows_from, rows_to, span_from
from deg.spans import Span

ADDED_ROW = "u"
"""Starts the id of a row that the user added."""


class Key(NamedTuple):
    """Names a leaf or an array in a document, whatever index its rows have today."""

    field: str
    row_ids: tuple[str, ...] = ()
    is_list: bool = False


def ids_of(rows: Iterable[Row]) -> tuple[str, ...]:
    return tuple(row.id for row in rows)


def confidence_of(suggestion: Answer | ArrayAnswer | None) -> float | None:
    """What an annotation records as its `confidence`."""
    if suggestion is None:
        return None
    return -1.0 if always_needs_review(suggestion) else suggestion.confidence


@dataclass(frozen=True, kw_only=True)
class Annotation:
    """Its spans and anchors count into the text as it was at `revision`."""

    field: str
    rows: tuple[Row, ...] = ()
    value: Any = None
    span: Span | None = None
    quote: str | None = None
    support: tuple[Span, ...] = ()
    """The further lines of a wrapped cell."""
    items: tuple[Row, ...] | None = None
    """For an array: all its rows, in the user's order."""
    struck: tuple[Row, ...] = ()
    """For an array: the model's rows that the user removed."""
    checked_with: tuple[int, ...] = ()
    """For an array that was checked in a group: the documents whose lists were joined."""
    joined_rows: int = 0
    """How many rows they gave together."""
    corrects: bool = False
    """The value differs from the model's, or the model had none."""
    confidence: float | None = None
    """The model's confidence when it was checked; -1 where it needed review at any threshold."""
    doubt: str | None = None
    """Why it needs another look: the selected text is ambiguous, or the file has changed."""
    others: tuple[Any, ...] = ()
    """The other readings of the selected text."""
    despite: tuple[str, ...] = ()
    """The signatures of the failed checks that the user was shown, and confirmed it anyway."""
    teaches: bool = True
    """False if it holds for this document only, and not for others of its layout."""
    revision: int
    schema: int
    made: str = dataclasses.field(default_factory=now)

    @property
    def key(self) -> Key:
        return Key(self.field, ids_of(self.rows), self.items is not None)

    def body(self) -> dict[str, Any]:
        shared = {
            "rows": rows_to(self.rows),
            "corrects": self.corrects,
            "confidence": self.confidence,
            "doubt": self.doubt,
        } | ({} if self.teaches else {"teaches": False})
        if self.items is None:
            own = {"value": self.value, "span": self.span, "quote": self.quote}
            rest = {"others": self.others, "support": self.support, "despite": self.despite}
            return shared | own | rest
        rows = {"items": rows_to(self.items), "struck": rows_to(self.struck)}
        return shared | rows | {"checked_with": self.checked_with, "joined_rows": self.joined_rows}

    @classmethod
    def from_body(cls, field: str, revision: int, schema: int, made: str, body: Any) -> Annotation:
        return cls(
            field=field,
            rows=rows_from(body["rows"]),
            value=body.get("value"),
            span=span_from(body.get("span")),
            quote=body.get("quote"),
            support=tuple((start, end) for start, end in body.get("support", ())),
            items=rows_from(body["items"]) if "items" in body else None,
            struck=rows_from(body.get("struck", ())),
            checked_with=tuple(body.get("checked_with", ())),
            joined_rows=body.get("joined_rows", 0),
            corrects=body["corrects"],
            confidence=body["confidence"],
            doubt=body.get("doubt"),
            others=tuple(body.get("others", ())),
            despite=tuple(body.get("despite", ())),
            teaches=body.get("teaches", True),
            revision=revision,
            schema=schema,
            made=made,
        )
