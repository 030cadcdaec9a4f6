"""Confirming and correcting a field. In a group, the annotations go to its documents."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from deg.api.merging import same_value
from deg.api.pins import Row
from deg.api.response import Alternative, Answer, Status
from deg.project import values
from deg.project.annotations import Annotation, confidence_of
from deg.project.changes import Change, RecordChanges, annotate
from deg.project.errors import AmbiguousDate, Refused
from deg.project.operations.lists import check_span, fix_rows, listed_rows, remove_row, source_in
from deg.project.project import Project
from deg.project.review import Review, ReviewedArray, ReviewedField
from deg.project.values import Selected
from deg.schema.plan import Kind
from deg.schema.values import identity, shown
from deg.spans import Span

_Choice = tuple[Selected, Review]
"""A value, and the document that its span counts into."""


def confirm(project: Project, document: int, pointer: str) -> Change:
    """Keep what a field shows, or the rows that an array has. Raises `AmbiguousDate`."""
    with project.transaction():
        changes = _confirmation(project, project.review(document), pointer)
        return annotate(project.store, "Confirm", document, changes, pointer)


def confirm_all(project: Project, document: int) -> Change:
    """Every field and array, but those that are flagged, unanswered or cannot be confirmed."""
    with project.transaction():
        review = project.review(document)
        changes: RecordChanges = {}
        for pointer, entry in review.entries.items():
            own = (holder.entries[at] for holder, at in review.places(pointer))
            is_answered = all(each.suggestion or each.annotation for each in own)
            if is_answered and entry.suggestion and not entry.flag:
                with suppress(Refused):
                    changes |= _confirmation(project, review, pointer)
        return annotate(project.store, "Confirm All", document, changes)


def correct_to_span(
    project: Project, document: int, pointer: str, span: Span, *, source: int | None = None
) -> Change:
    """Selected text, parsed to the field's type. Raises `AmbiguousDate`.

    A guess, such as 1.250 with nothing to settle it, is flagged until it is confirmed.
    For a field of choices, words that name no choice become the evidence for its present value.
    In a group, `source` is the document that the span counts into.
    """

    def choose(review: Review, field: ReviewedField) -> _Choice:
        check_span(holder := source_in(review, source), span)
        try:
            conventions = project.conventions(holder.document)
            chosen = values.read_span(field.leaf, holder.text, span, conventions)
        except Refused:
            if field.leaf.kind is not Kind.DECIDE or field.answer.value is None:
                raise
            chosen = Selected(field.answer.value, span)
        return chosen, holder

    return _correct(project, "Correct", document, pointer, choose)


def move_span(
    project: Project, document: int, pointer: str, span: Span, *, source: int | None = None
) -> Change:
    """New ends for a field's span, kept exactly as given, so that they can go a step at a time."""

    def choose(review: Review, field: ReviewedField) -> _Choice:
        check_span(holder := source_in(review, source), span)
        if field.leaf.kind is Kind.EXTRACT:
            conventions = project.conventions(holder.document)
            chosen = values.read_span(field.leaf, holder.text, span, conventions)
            return chosen._replace(span=span), holder
        if field.answer.value is None:
            raise Refused("Give the field a value first.")
        return Selected(field.answer.value, span), holder

    return _correct(project, "Move Span", document, pointer, choose)


def correct_to_typed(project: Project, document: int, pointer: str, typed: str) -> Change:
    """Words from an editor, parsed to the field's type; blank is absent. Raises `AmbiguousDate`."""
    with project.transaction():
        leaf = _field(project.review(document), pointer).leaf
        value = values.read_typed(leaf, typed, project.settings.options.conventions)
        return correct_to_value(project, document, pointer, value)


def correct_to_value(project: Project, document: int, pointer: str, value: Any) -> Change:
    """A JSON value, as from a list of choices. If the model had it too, it takes that span."""

    def choose(review: Review, field: ReviewedField) -> _Choice:
        known: list[Answer | Alternative] = [field.answer, *field.answer.alternatives]
        same = next((each for each in known if identity(each.value) == identity(value)), None)
        return Selected(value, same.span if same else None), review.source_of(same or field.answer)

    return _correct(project, "Correct", document, pointer, choose)


def correct_to_alternative(project: Project, document: int, pointer: str, index: int) -> Change:
    """A runner-up: `index` counts into the reviewed answer's `alternatives`, from 0."""

    def choose(review: Review, field: ReviewedField) -> _Choice:
        if not 0 <= index < len(field.answer.alternatives):
            raise Refused(f"This field has no runner-up {index + 1}.")
        other = field.answer.alternatives[index]
        return Selected(other.value, other.span), review.source_of(other)

    return _correct(project, "Correct", document, pointer, choose)


def mark_absent(project: Project, document: int, pointer: str) -> Change:
    """The document does not give it. In a list of plain values, that removes the item."""
    return _correct(
        project, "Mark Absent", document, pointer, lambda review, _: (Selected(None, None), review)
    )


def clear(project: Project, document: int, pointer: str) -> Change:
    """Take an annotation off, so that the model's answer stands again."""
    with project.transaction():
        _entry(review := project.review(document), pointer)
        changes: RecordChanges = {
            (holder.document, holder.entries[at].key): None
            for holder, at in review.places(pointer)
            if holder.entries[at].annotation
        }
        return annotate(project.store, "Clear", document, changes, pointer)


def _entry(review: Review, pointer: str) -> ReviewedField | ReviewedArray:
    if pointer not in review.entries:
        raise Refused(f"This document has no field {pointer}.")
    return review.entries[pointer]


def _field(review: Review, pointer: str) -> ReviewedField:
    if isinstance(entry := _entry(review, pointer), ReviewedArray):
        raise Refused("This is a list; select one of its values, or add or remove a row.")
    return entry


def _correct(
    project: Project,
    label: str,
    document: int,
    pointer: str,
    choose: Callable[[Review, ReviewedField], _Choice],
) -> Change:
    with project.transaction():
        review = project.review(document)
        field = _field(review, pointer)
        chosen, holder = choose(review, field)
        if chosen.value is None and _list_of(review, pointer, field):
            return remove_row(project, document, pointer)
        changes = _changes(project, review, pointer, chosen, holder)
        return annotate(project.store, label, document, changes, pointer)


def _list_of(review: Review, pointer: str, field: ReviewedField) -> ReviewedArray | None:
    """The array, if the field is itself one of its items."""
    entry = review.arrays.get(pointer.rpartition("/")[0])
    return entry if entry and entry.array.item is field.leaf else None


def _confirmation(project: Project, review: Review, pointer: str) -> RecordChanges:
    entry = _entry(review, pointer)
    if entry.state.is_checked and not entry.flag:
        return {}
    if isinstance(entry, ReviewedArray):
        return fix_rows(project, review, pointer, listed_rows(review, pointer))
    answer = entry.answer
    if answer.status is Status.UNPARSED:
        if entry.readings and project.settings.options.date_order is None:
            raise AmbiguousDate(answer.text or "", entry.readings)
        raise Refused("This text could not be read as a value; correct it, or mark it absent.")
    if answer.value is None and _list_of(review, pointer, entry):
        raise Refused("Give this item a value, or remove it.")
    chosen = Selected(answer.value, answer.span, support=answer.support if answer.pinned else ())
    changes = _changes(project, review, pointer, chosen, review.source_of(answer))
    failed = tuple(c.signature for c in review.checks if c.signature and pointer in c.fields)
    return {key: each and replace(each, despite=failed) for key, each in changes.items()}


def _changes(
    project: Project, review: Review, pointer: str, chosen: Selected, source: Review
) -> RecordChanges:
    """A value goes to its source, and takes off the other documents' annotations that dispute it.

    An absence goes to every document.
    """
    field, places = review.fields[pointer], review.places(pointer)
    if (listed := _list_of(review, pointer, field)) and listed.array.is_multi_select:
        above = pointer.rpartition("/")[0]
        others = (f"{above}/{listed.first + place}" for place in range(len(listed.rows)))
        taken = (identity(review.answers[at].value) for at in others if at != pointer)
        if identity(chosen.value) in taken:
            raise Refused(f"{shown(chosen.value)} is already in the list.")
    if all(holder is not source for holder, _ in places):  # The row is another document's.
        source, chosen = places[0][0], chosen._replace(span=None)
    changes: RecordChanges = {}
    for holder, at in places:
        own = holder.fields[at]
        is_other = own.answer.value is not None and not same_value(own.answer.value, chosen.value)
        if holder is source or chosen.value is None:
            changes[holder.document, own.key] = field_annotation(project, holder, own, chosen)
        elif own.annotation and (is_other or own.flag):
            changes[holder.document, own.key] = None
    return changes


def field_annotation(
    project: Project, review: Review, field: ReviewedField, chosen: Selected
) -> Annotation:
    schema = project.store.config.schema
    assert schema is not None
    value = values.checked(field.leaf, chosen.value)
    # Text that could not be read keeps its place, so that it can be looked at.
    span = None if value is None and not chosen.doubt else chosen.span
    own = field.suggestion
    return Annotation(
        field=field.leaf.path,
        rows=tuple(Row(row.id, row.anchor or span) for row in field.answer.rows),
        value=value,
        span=span,
        quote=span and review.text[span[0] : span[1]],
        support=chosen.support if span else (),
        corrects=own is None or identity(own.value) != identity(value),
        confidence=confidence_of(own),
        doubt=chosen.doubt,
        others=chosen.others if chosen.doubt else (),
        revision=review.revision,
        schema=schema,
    )
