"""A document as the reviewer sees it: the model's answers with the annotations laid over them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from deg.api.assembly import Assembly
from deg.api.merging import Alignment
from deg.api.pins import Pin, Row
from deg.api.response import Alternative, Answer, ArrayAnswer, Check, Response, Usage
from deg.api.review import needs_review
from deg.parsers.parsed_value import DateOrder
from deg.project.annotations import Annotation, Key, ids_of
from deg.project.results import Provenance, Result
from deg.schema.plan import Array, FillPlan, Leaf
from deg.schema.validation import validate
from deg.schema.values import identity


class State(StrEnum):
    MODEL = "model"
    """The model's, and waiting for review."""
    ACCEPTED = "accepted"
    """The model's, and sure enough for the threshold."""
    CONFIRMED = "confirmed"
    CORRECTED = "corrected"

    @property
    def is_checked(self) -> bool:
        return self in (State.CONFIRMED, State.CORRECTED)

    @staticmethod
    def checked(annotation: Annotation) -> State:
        return State.CORRECTED if annotation.corrects else State.CONFIRMED

    @staticmethod
    def unchecked(answer: Answer | ArrayAnswer | None, threshold: float) -> State:
        return State.MODEL if answer is None or needs_review(answer, threshold) else State.ACCEPTED


class DocumentStatus(StrEnum):
    UNFILLED = "unfilled"
    FAILED = "failed"
    STALE = "stale"
    """Filled from another text, schema, model or options."""
    TO_REVIEW = "to review"
    ACCEPTED = "accepted"
    """Nothing needs review, and nobody has checked anything."""
    PARTLY_CHECKED = "partly checked"
    """Nothing needs review; some answers were checked, and the threshold accepted the rest."""
    REVIEWED = "reviewed"
    """Every answer was checked."""


def status_of(
    failed: bool, filled: bool, stale: bool, left: int, checked: int, total: int
) -> DocumentStatus:
    if failed and (stale or not filled):
        return DocumentStatus.FAILED
    if not filled or stale:
        return DocumentStatus.STALE if filled else DocumentStatus.UNFILLED
    if left:
        return DocumentStatus.TO_REVIEW
    if not checked:
        return DocumentStatus.ACCEPTED
    return DocumentStatus.REVIEWED if checked == total else DocumentStatus.PARTLY_CHECKED


class _Reviewed:
    __slots__ = ()
    state: State
    suggestion: Answer | ArrayAnswer | None
    flag: str | None

    @property
    def needs_review(self) -> bool:
        return self.state is State.MODEL or self.flag is not None

    @property
    def doubt(self) -> str | None:
        """Why it needs review, where the reason lies in the project and not in the answer."""
        is_unanswered = self.suggestion is None and not self.state.is_checked
        return self.flag or ("This has not been filled yet." if is_unanswered else None)


@dataclass(frozen=True, slots=True)
class ReviewedField(_Reviewed):
    leaf: Leaf
    answer: Answer
    """The value in force. Once checked it is `pinned`, and the model's answers are alternatives."""
    state: State
    suggestion: Answer | None
    """The model's own answer; None if it has given none."""
    annotation: Annotation | None = None
    flag: str | None = None
    """Why an annotation needs another look, such as that its text was edited."""
    readings: Mapping[DateOrder, str] = field(default_factory=dict)
    """Both meanings of the model's date, if its day and month could be swapped."""
    flagged_under: Mapping[DateOrder | None, bool] = field(default_factory=dict)
    """For each date order, whether such a date then needs review at any threshold."""

    @property
    def key(self) -> Key:
        return Key(self.leaf.path, ids_of(self.answer.rows))


@dataclass(frozen=True, slots=True)
class ReviewedArray(_Reviewed):
    """Which rows an array has is reviewed like a field. Once checked, refills keep those rows."""

    array: Array
    parents: tuple[Row, ...]
    rows: tuple[Row, ...]
    first: int
    """The index of the first row; above 0 after `prefixItems`."""
    state: State
    suggestion: ArrayAnswer | None
    annotation: Annotation | None = None
    flag: str | None = None
    offers: tuple[Row, ...] = ()
    """Rows that the model has found since the list was checked; `add_row` accepts their anchors."""

    @property
    def key(self) -> Key:
        return Key(self.array.path, ids_of(self.parents), True)

    @property
    def confidence(self) -> float:
        if self.annotation:
            return 1.0
        return self.suggestion.confidence if self.suggestion else 0.0


def is_wholly_checked(entries: Mapping[str, ReviewedField | ReviewedArray]) -> bool:
    return bool(entries) and all(e.state.is_checked and not e.flag for e in entries.values())


@dataclass(frozen=True, eq=False)
class Review:
    """A snapshot, safe to pass between threads. Every span counts into `text`.

    A group has no text. There, a span counts into the text of the source that its answer names.
    """

    document: int
    name: str
    origin: str
    text: str
    revision: int
    plan: FillPlan | None
    entries: Mapping[str, ReviewedField | ReviewedArray]
    """By JSON Pointer, in the form's order: an array comes before its rows."""
    array_answers: Mapping[str, ArrayAnswer]
    stale: str | None
    """What has changed since the fill, as a sentence's subject, such as "The schema"."""
    failure: str | None
    stored: Result | None = field(repr=False)
    threshold: float
    sources: Mapping[str, Review] = field(default_factory=dict, repr=False)
    """A group's documents, by the names that its answers give as their `source`."""
    alignment: Alignment | None = field(default=None, repr=False)
    checks: tuple[Check, ...] = ()
    before_checks: Review | None = field(default=None, repr=False)
    """The same without the effects of the schema's checks, if it has any."""

    @property
    def documents(self) -> tuple[Review, ...]:
        """A group's documents, or else this one."""
        return tuple(self.sources.values()) or (self,)

    def source_of(self, found: Answer | Alternative) -> Review:
        """The document that its spans count into."""
        return self if found.source is None else self.sources[found.source]

    def places(self, pointer: str) -> list[tuple[Review, str]]:
        """Each document that has this field, array or row, and its pointer there."""
        if self.alignment is None:
            return [(self, pointer)]
        places = self.alignment.places.get(pointer) or self.alignment.row_places[pointer]
        return [(self.sources[name], at) for name, at in places.items()]

    def seen_in(self, document: int) -> Review:
        """A group's review over one of its documents' text, with only the spans that lie in it."""
        shown = next(each for each in self.documents if each.document == document)
        if shown is self:
            return self
        name = next(name for name, each in self.sources.items() if each is shown)
        entries = {
            pointer: (
                replace(each, answer=_seen_in(each.answer, name))
                if isinstance(each, ReviewedField)
                else replace(each, rows=_rows_in(self.array_answers[pointer], each.rows, name))
            )
            for pointer, each in self.entries.items()
        }
        return replace(self, text=shown.text, revision=shown.revision, entries=entries)

    @cached_property
    def fields(self) -> Mapping[str, ReviewedField]:
        return {at: e for at, e in self.entries.items() if isinstance(e, ReviewedField)}

    @cached_property
    def arrays(self) -> Mapping[str, ReviewedArray]:
        return {at: e for at, e in self.entries.items() if isinstance(e, ReviewedArray)}

    @cached_property
    def answers(self) -> Mapping[str, Answer]:
        return {pointer: each.answer for pointer, each in self.fields.items()}

    @cached_property
    def pending(self) -> tuple[str, ...]:
        """The pointers of what needs review, in order."""
        return tuple(pointer for pointer, each in self.entries.items() if each.needs_review)

    @property
    def provenance(self) -> Provenance | None:
        return self.stored.provenance if self.stored else None

    @property
    def is_filled(self) -> bool:
        return self.stored is not None

    @property
    def status(self) -> DocumentStatus:
        checked = sum(each.state.is_checked for each in self.entries.values())
        failed, stale = self.failure is not None, self.stale is not None
        return status_of(
            failed, self.is_filled, stale, len(self.pending), checked, len(self.entries)
        )

    @cached_property
    def pins(self) -> tuple[Pin, ...]:
        return tuple(answer.pin() for answer in self.answers.values() if answer.pinned)

    @property
    def needs_rescoring(self) -> bool:
        """Whether a correction has been made or taken back since the model scored the rest."""
        if self.sources or self.stored is None:
            return any(each.needs_rescoring for each in self.sources.values())
        then = {key: identity(value) for key, value in self.stored.pinned.items()}
        for each in self.fields.values():
            if each.key in then:
                if not each.answer.pinned or then[each.key] != identity(each.answer.value):
                    return True
            elif each.state is State.CORRECTED:
                return True
        return False

    @cached_property
    def assembly(self) -> Assembly | None:
        if self.plan is None:
            return None
        counts = {pointer: len(each.rows) for pointer, each in self.arrays.items()}
        return Assembly(self.plan.root, lambda at, _: self.answers[at], counts)

    @property
    def result(self) -> Any:
        """The filled value, corrections included."""
        return self.assembly.result if self.assembly else None

    @cached_property
    def response(self) -> Response:
        """The contract's response, corrections included. It is slow, as it validates the result."""
        stored, fields = self.stored, dict(self.answers)
        for pointer, each in self.fields.items():
            if doubt := each.doubt:
                fields[pointer] = each.answer.doubted(doubt)
        return Response(
            stored.provenance.model if stored else "",
            stored.provenance.binding if stored else "",
            self.result,
            fields,
            self.array_answers,
            validate(self.plan, self.result) if self.plan else (),
            stored.warnings if stored else (),
            stored.usage if stored else Usage(0, 0.0, ""),
            threshold=self.threshold,
            checks=self.checks,
        )


def _seen_in(answer: Answer, source: str) -> Answer:
    others = tuple(a if a.source == source else replace(a, span=None) for a in answer.alternatives)
    if answer.source == source:
        return replace(answer, alternatives=others)
    return replace(answer, span=None, support=(), alternatives=others)


def _rows_in(array: ArrayAnswer, rows: tuple[Row, ...], source: str) -> tuple[Row, ...]:
    sources = dict(zip(ids_of(array.rows), array.sources, strict=True))
    return tuple(row if sources[row.id] == source else Row(row.id, None) for row in rows)
