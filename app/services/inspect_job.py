"""The inspector's job: it fills a stored result again, and explains one field of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deg.api import ArrayDecode, FillOptions
from deg.api.events import Progress
from deg.api.pins import Pin
from deg.api.response import Answer
from deg.explanation.facts import FieldExplanation
from deg.memory.weighing import NOTES
from deg.project import Project, ProjectError, Review
from deg.project.annotations import Key, ids_of
from deg.schema.plan import Kind
from deg.spans import Span
from deg.wording import percent

from ..presentation import explanation
from ..presentation.explanation import ExplanationLine, advanced, aside, heading, sentence
from ..presentation.layouts import MODELS_VIEW, layout_lines
from ..presentation.legend import pointer_words
from ..presentation.option_changes import change_lines, same_place
from ..state.document import title_of
from .jobs import JobContext

if TYPE_CHECKING:
    from deg.explanation.explainer import Explainer

_OWN_VIEW = "You have checked this value. What follows is the model's own view of the field."
_FOR_A_FIX = "If it is wrong, correct it, and a fix for the other documents is looked for."
_NO_ROW = "The model has no such row, so it weighed nothing here."


@dataclass(frozen=True)
class TrialOptions:
    """The options that can be changed without reading the document again."""

    null_margin: float
    array_decode: ArrayDecode

    @classmethod
    def of(cls, options: FillOptions) -> TrialOptions:
        return cls(options.null_margin or 0.0, options.array_decode)


@dataclass(frozen=True)
class InspectQuery:
    review: Review
    pointer: str | None
    trial: TrialOptions | None
    span: Span | None
    """The text that "Why not this?" was asked of."""


@dataclass(frozen=True)
class InspectReport:
    query: InspectQuery
    lines: tuple[ExplanationLine, ...]
    changes: int
    """How many fields and arrays the trial would change."""


class ResultInspector:
    """For one stored result. Only the engine's thread calls it."""

    def __init__(self, project: Project, device: str) -> None:
        self._project, self._device = project, device
        self._filled: tuple[tuple[Pin, ...], Explainer] | None = None
        self._tried: tuple[TrialOptions, Explainer] | None = None

    def examine(self, query: InspectQuery, context: JobContext) -> None:
        if (filled := self._fill(query, context)) is None:
            return
        shown, changes = filled, []
        if trial := query.trial:
            if self._tried is None or self._tried[0] != trial:
                margin, decode = trial.null_margin, trial.array_decode
                self._tried = trial, filled.redecide(null_margin=margin, array_decode=decode)
            shown = self._tried[1]
            changes = list(change_lines(query.review, filled.response, shown.response))
        lines = list(_explanation_lines(query, shown, self._title))
        if lines:
            lines += advanced(*explanation.stage_lines(filled.response.trace.stages))
        if changes:
            lines = [heading("With these settings"), *changes, *lines]
        context.report(InspectReport(query, tuple(lines), len(changes)))

    def _title(self, document: int) -> str:
        with suppress(ProjectError):
            record = self._project.store.record(document)
            return record.name or title_of("", record.text)
        return "an erased document"

    def _fill(self, query: InspectQuery, context: JobContext) -> Explainer | None:
        """None if it was cancelled, or the document has changed meanwhile."""
        pins = _pins(query)
        if self._filled and self._filled[0] == pins:
            return self._filled[1]
        request = self._project.fill_task(query.review.document).request
        if request.context_text != query.review.text:
            return None
        with closing(context.backend.explain(request, self._device, pins)) as working:
            try:
                while not context.cancelled.is_set():
                    if isinstance(event := next(working), Progress):
                        context.report(event)
            except StopIteration as done:
                self._filled, self._tried = (pins, done.value), None
                return self._filled[1]
        return None


def _pins(query: InspectQuery) -> tuple[Pin, ...]:
    """The result's pins, without the selected field's, since a pinned field is not scored."""
    review = query.review
    own = review.fields.get(query.pointer) if query.pointer is not None else None
    keys = set(review.stored.pinned if review.stored else ()) - {own and own.key}
    return tuple(pin for pin in review.pins if Key(pin.field, ids_of(pin.rows)) in keys)


def _explanation_lines(
    query: InspectQuery, explainer: Explainer, title: Callable[[int], str]
) -> Iterator[ExplanationLine]:
    review, response = query.review, explainer.response
    if query.pointer is None:
        return
    entry = review.entries[query.pointer]
    pointer = same_place(query.pointer, review.array_answers, response.arrays)
    recalled = list(layout_lines(review, query.pointer, title))
    is_array = query.pointer in review.arrays
    if pointer is None or pointer not in (response.arrays if is_array else response.fields):
        yield heading(_name(query.pointer, review))
        yield from recalled
        yield sentence(_NO_ROW)
        return
    if span := query.span:
        yield from explanation.why_not_lines(
            explainer.why_not(pointer, span), review.text[slice(*span)]
        )
    yield heading(_name(query.pointer, review))
    yield from recalled
    if is_array:
        yield from explanation.array_lines(explainer.array(pointer), review.text)
        return
    explained, saved = explainer.field(pointer), review.answers[query.pointer]
    if not recalled and (notes := [n for n in response.fields[pointer].notes if n in NOTES]):
        recalled = [heading("Learned from this layout"), *map(sentence, notes), aside(MODELS_VIEW)]
        yield from recalled
    if entry.state.is_checked and not recalled:
        yield aside(_OWN_VIEW)
    elif query.trial is None and not recalled and (words := _difference(explained, saved)):
        yield aside(" ".join((words, *saved.notes)))
    own, *rest = explanation.field_lines(explained, review.text)
    may_be_fixed = explained.kind is Kind.EXTRACT and not (entry.state.is_checked or query.span)
    yield from (own, *[aside(_FOR_A_FIX)] * may_be_fixed, *rest)


def _difference(explained: FieldExplanation, saved: Answer) -> str:
    """A scan's doubts are added after the fill, and another device may round another way."""
    if explained.value != saved.value:
        return "The saved result has another value. What follows is the answer of a new fill."
    if abs(explained.confidence - saved.confidence) > 0.02:
        return f"The saved result has {percent(saved.confidence)}."
    return ""


def _name(pointer: str, review: Review) -> str:
    return pointer_words(pointer, review.entries[pointer].key.field)
