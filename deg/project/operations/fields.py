"""Confirming and correcting a field."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from deg.api.pins import Row
from deg.api.response import Status
from deg.project import values
from deg.project.annotations import Annotation, confidence_of
from deg.project.changes import AnnotationChanges, Change, annotate
from deg.project.errors import AmbiguousDate, Refused
from deg.project.operations.lists import check_span, fix_rows, remove_row
from deg.project.project import Project
from deg.project.review import Review, ReviewedArray, ReviewedField
from deg.project.values import Selected
from deg.schema.plan import Kind
from deg.schema.values import identity, shown
from deg.spans import Span


def confirm(project: Project, document: int, pointer: str) -> Change:
    """Keep what a field shows, or the rows that an array has. Raises `AmbiguousDate`."""
    with project.transaction():
        changes = _confirmation(project, project.review(document), pointer)
        return annotate(project.store, "Confirm", document, changes, pointer)


def confirm_all(project: Project, document: int) -> Change:
    """Every field and array, but those that are flagged, unanswered or cannot be confirmed."""
    with project.transaction():
        review = project.review(document)
        changes: AnnotationChanges = {}
        for pointer, entry in review.entries.items():
            if entry.suggestion and not entry.flag:
                with suppress(Refused):
                    changes |= _confirmation(project, review, pointer)
        return annotate(project.store, "Confirm All", document, changes)


def correct_to_span(project: Project, document: int, pointer: str, span: Span) -> Change:
    """Selected text, parsed to the field's type. Raises `AmbiguousDate`.

    A guess, such as 1.250 with nothing to settle it, is flagged until it is confirmed.
    For a field of choices, words that name no choice become the evidence for its present value.
    """

    def choose(review: Review, field: ReviewedField) -> Selected:
        check_span(review, span)
        try:
            return values.read_span(field.leaf, review.text, span, project.conventions(document))
        except Refused:
            if field.leaf.kind is Kind.DECIDE and field.answer.value is not None:
                return Selected(field.answer.value, span)
            raise

    return _correct(project, "Correct", document, pointer, choose)


def move_span(project: Project, document: int, pointer: str, span: Span) -> Change:
    """New ends for a field's span, kept exactly as given, so that they can go a step at a time."""

    def choose(review: Review, field: ReviewedField) -> Selected:
        check_span(review, span)
        if field.leaf.kind is Kind.EXTRACT:
            conventions = project.conventions(document)
            return values.read_span(field.leaf, review.text, span, conventions)._replace(span=span)
        if field.answer.value is None:
            raise Refused("Give the field a value first.")
        return Selected(field.answer.value, span)

    return _correct(project, "Move Span", document, pointer, choose)


def correct_to_typed(project: Project, document: int, pointer: str, typed: str) -> Change:
    """Words from an editor, parsed to the field's type; blank is absent. Raises `AmbiguousDate`."""
    with project.transaction():
        leaf = _field(project.review(document), pointer).leaf
        value = values.read_typed(leaf, typed, project.settings.options.conventions)
        return correct_to_value(project, document, pointer, value)


def correct_to_value(project: Project, document: int, pointer: str, value: Any) -> Change:
    """A JSON value, as from a list of choices. If the model had it too, it takes that span."""

    def choose(review: Review, field: ReviewedField) -> Selected:
        answer = field.answer
        known = [(answer.value, answer.span), *((a.value, a.span) for a in answer.alternatives)]
        same = (place for other, place in known if identity(other) == identity(value))
        return Selected(value, next(same, None))

    return _correct(project, "Correct", document, pointer, choose)


def correct_to_alternative(project: Project, document: int, pointer: str, index: int) -> Change:
    """A runner-up: `index` counts into the reviewed answer's `alternatives`, from 0."""

    def choose(review: Review, field: ReviewedField) -> Selected:
        if not 0 <= index < len(field.answer.alternatives):
            raise Refused(f"This field has no runner-up {index + 1}.")
        other = field.answer.alternatives[index]
        return Selected(other.value, other.span)

    return _correct(project, "Correct", document, pointer, choose)


def mark_absent(project: Project, document: int, pointer: str) -> Change:
    """The document does not give it. In a list of plain values, that removes the item."""
    return _correct(project, "Mark Absent", document, pointer, lambda *_: Selected(None, None))


def clear(project: Project, document: int, pointer: str) -> Change:
    """Take an annotation off, so that the model's answer stands again."""
    with project.transaction():
        entry = _entry(project.review(document), pointer)
        changes: AnnotationChanges = {entry.key: None} if entry.annotation else {}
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
    choose: Callable[[Review, ReviewedField], Selected],
) -> Change:
    with project.transaction():
        review = project.review(document)
        field = _field(review, pointer)
        chosen = choose(review, field)
        if chosen.value is None and _list_of(review, pointer, field):
            return remove_row(project, document, pointer)
        new = _annotation(project, review, pointer, chosen)
        return annotate(project.store, label, document, {field.key: new}, pointer)


def _list_of(review: Review, pointer: str, field: ReviewedField) -> ReviewedArray | None:
    """The array, if the field is itself one of its items."""
    entry = review.arrays.get(pointer.rpartition("/")[0])
    return entry if entry and entry.array.item is field.leaf else None


def _confirmation(project: Project, review: Review, pointer: str) -> AnnotationChanges:
    entry = _entry(review, pointer)
    if entry.state.is_checked and not entry.flag:
        return {}
    if isinstance(entry, ReviewedArray):
        return fix_rows(project, review, entry, entry.rows)
    answer = entry.answer
    if answer.status is Status.UNPARSED:
        if entry.readings and project.settings.options.date_order is None:
            raise AmbiguousDate(answer.text or "", entry.readings)
        raise Refused("This text could not be read as a value; correct it, or mark it absent.")
    if answer.value is None and _list_of(review, pointer, entry):
        raise Refused("Give this item a value, or remove it.")
    return {entry.key: _annotation(project, review, pointer, Selected(answer.value, answer.span))}


def _annotation(project: Project, review: Review, pointer: str, chosen: Selected) -> Annotation:
    field, schema = review.fields[pointer], project.store.config.schema
    assert schema is not None
    value = values.checked(field.leaf, chosen.value)
    span = None if value is None else chosen.span
    if (listed := _list_of(review, pointer, field)) and listed.array.is_multi_select:
        above = pointer.rpartition("/")[0]
        others = (f"{above}/{listed.first + place}" for place in range(len(listed.rows)))
        if identity(value) in (identity(review.answers[p].value) for p in others if p != pointer):
            raise Refused(f"{shown(value)} is already in the list.")
    own = field.suggestion
    return Annotation(
        field=field.leaf.path,
        rows=tuple(Row(row.id, row.anchor or span) for row in field.answer.rows),
        value=value,
        span=span,
        quote=span and review.text[span[0] : span[1]],
        corrects=own is None or identity(own.value) != identity(value),
        confidence=confidence_of(own),
        doubt=chosen.doubt,
        others=chosen.others if chosen.doubt else (),
        revision=review.revision,
        schema=schema,
    )
