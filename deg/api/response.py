"""The answer to a fill request."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar

from deg.api.pins import Pin, Row
from deg.api.review import DEFAULT_THRESHOLD, needs_review
from deg.api.trace import Trace
from deg.documents.geometry import Box
from deg.schema.plan import Kind, Problem
from deg.spans import Span

UNCALIBRATED = Problem(
    ("confidence",),
    "this model's confidences are uncalibrated; teach it on reviewed documents to calibrate them",
)


class Status(StrEnum):
    FILLED = "filled"
    ABSENT = "absent"
    DOUBTFUL = "doubtful"
    UNPARSED = "unparsed"
    MISSING = "missing"


def _listed(span: Span | None) -> list[int] | None:
    return None if span is None else list(span)


@dataclass(frozen=True)
class Alternative:
    value: Any
    span: Span | None
    confidence: float
    source: str | None = None
    """In a merge of several documents, the one that the span counts into."""

    def to_dict(self) -> dict[str, Any]:
        own = {"value": self.value, "span": _listed(self.span), "confidence": self.confidence}
        return own if self.source is None else own | {"source": self.source}


@dataclass(frozen=True)
class Answer:
    """One leaf's value and the evidence for it. A decided leaf's span is its supporting passage."""

    field: str
    """The leaf's path in the plan, with `*` for each anchored array's index."""
    kind: Kind
    status: Status
    value: Any
    confidence: float
    span: Span | None = None
    text: str | None = None
    support: tuple[Span, ...] = ()
    notes: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    rows: tuple[Row, ...] = ()
    pinned: bool = False
    boxes: tuple[Box, ...] | None = None
    """Where the span is printed, a box a line; None unless placed in a document with pages."""
    doubt: str | None = None
    """Why it needs review at any threshold, such as that it is a guess. It is among the `notes`."""
    source: str | None = None
    """In a merge of several documents, the one that gives the value. Its spans count into that."""
    before_checks: Answer | None = dataclasses.field(default=None, compare=False, repr=False)
    """What it was, if the schema's checks have changed it."""

    @property
    def is_settled(self) -> bool:
        return self.status in (Status.FILLED, Status.ABSENT)

    @property
    def page(self) -> int | None:
        return self.boxes[0].page if self.boxes else None

    @property
    def needs_review(self) -> bool:
        """At the default threshold."""
        return needs_review(self)

    def doubted(self, doubt: str | None) -> Answer:
        """The same answer, needing review at any threshold if a reason is given."""
        if doubt is None:
            return self
        return replace(self, doubt=self.doubt or doubt, notes=(*self.notes, doubt))

    def pin(self) -> Pin:
        """A pin that keeps this answer as it is."""
        return Pin(self.field, self.value, self.span, self.rows)

    def to_dict(self, threshold: float = DEFAULT_THRESHOLD) -> dict[str, Any]:
        extras: dict[str, Any] = {"pinned": True} if self.pinned else {}
        if self.source is not None:
            extras["source"] = self.source
        if self.boxes is not None:
            extras |= {"page": self.page, "boxes": [box.to_dict() for box in self.boxes]}
        return {
            "kind": self.kind.value,
            "status": self.status.value,
            "confidence": self.confidence,
            "needs_review": needs_review(self, threshold),
            "span": _listed(self.span),
            "text": self.text,
            "support": [list(span) for span in self.support],
            "notes": list(self.notes),
            "alternatives": [other.to_dict() for other in self.alternatives],
        } | extras


@dataclass(frozen=True)
class ArrayAnswer:
    """An array's items; `confidence` is the probability that their count is right."""

    rows: tuple[Row, ...]
    confidence: float
    doubt: str | None = None
    """Why it needs review at any threshold."""
    sources: tuple[str, ...] = ()
    """In a merge of several documents, the one that each row's anchor counts into."""
    before_checks: ArrayAnswer | None = field(default=None, compare=False, repr=False)
    """What it was, if the schema's checks have changed it."""
    is_settled: ClassVar[bool] = True

    @property
    def needs_review(self) -> bool:
        """At the default threshold."""
        return needs_review(self)

    def to_dict(self, threshold: float = DEFAULT_THRESHOLD) -> dict[str, Any]:
        return {
            "count": len(self.rows),
            "confidence": self.confidence,
            "needs_review": needs_review(self, threshold),
            "anchors": [_listed(row.anchor) for row in self.rows],
            "row_ids": [row.id for row in self.rows],
        } | ({"sources": list(self.sources)} if self.sources else {})


@dataclass(frozen=True)
class Check:
    """The outcome of one of the schema's rules, in one object of the result."""

    rule: str
    passed: bool | None
    """None where a value is absent."""
    fields: tuple[str, ...]
    """The pointers of the fields and arrays that it reads."""
    reason: str | None = None
    """Why it failed, as a sentence with the figures."""
    signature: str | None = None
    """Of a failure: the same for as long as the rule and its values are."""
    key: bytes | None = None
    """Of a `unique` rule whose values are all given: equal for a record and its duplicates."""

    def to_dict(self) -> dict[str, Any]:
        return {"rule": self.rule, "passed": self.passed, "fields": list(self.fields)}


@dataclass(frozen=True)
class Usage:
    context_tokens: int
    seconds: float
    device: str


@dataclass(frozen=True)
class Response:
    """`fields` and `arrays` are keyed by JSON Pointer, in schema order."""

    model: str
    binding: str
    result: Any
    fields: Mapping[str, Answer]
    arrays: Mapping[str, ArrayAnswer]
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    usage: Usage
    trace: Trace = field(default_factory=Trace, repr=False)
    threshold: float = DEFAULT_THRESHOLD
    """The confidence below which an answer needs review."""
    checks: tuple[Check, ...] = ()

    @property
    def valid(self) -> bool:
        return not self.problems

    @property
    def calibrated(self) -> bool:
        """False for a language model that has not been taught, whose `warnings` say so."""
        return all(warning.loc != UNCALIBRATED.loc for warning in self.warnings)

    def to_dict(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "binding": self.binding,
            "result": self.result,
            "fields": {at: answer.to_dict(self.threshold) for at, answer in self.fields.items()},
            "arrays": {at: array.to_dict(self.threshold) for at, array in self.arrays.items()},
            "checks": [check.to_dict() for check in self.checks],
            "valid": self.valid,
            "problems": [problem.to_dict() for problem in self.problems],
            "warnings": [warning.to_dict() for warning in self.warnings],
            "usage": {
                "context_tokens": self.usage.context_tokens,
                "seconds": self.usage.seconds,
                "device": self.usage.device,
            },
        }
