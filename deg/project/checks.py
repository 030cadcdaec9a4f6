"""Runs the schema's checks on a review. Their effects are not stored, so they follow edits."""

from dataclasses import replace

from deg.api.checks import Circumstances, check_answers
from deg.api.checks.duplicates import FindTwin
from deg.api.lists import Lists
from deg.api.response import Answer, ArrayAnswer
from deg.api.review import always_needs_review
from deg.project.review import Review, ReviewedArray, ReviewedField, State


def with_checks(review: Review, lists: Lists, find_twin: FindTwin | None) -> Review:
    if review.plan is None or not review.plan.has_checks:
        return review
    unanswered = {at for at, e in review.entries.items() if not (e.suggestion or e.annotation)}
    texts = {name: each.text for name, each in review.sources.items() or [(None, review)]}
    annotations = (each.annotation for each in review.fields.values() if each.annotation)
    accepted = {signature for each in annotations for signature in each.despite}
    given = Circumstances(texts, lists, accepted, find_twin)
    checked = check_answers(review.plan, review.answers, review.array_answers, given, unanswered)

    entries, array_answers = dict(review.entries), dict(review.array_answers)
    for at, answer in checked.fields.items():
        if answer is not review.answers[at]:
            entries[at] = _field(review.fields[at], answer, review.threshold)
    for at, array in checked.arrays.items():
        if array is not review.array_answers[at] and not review.arrays[at].annotation:
            entries[at] = _array(review.arrays[at], array, review.threshold)
            array_answers[at] = array
    return replace(
        review,
        entries=entries,
        array_answers=array_answers,
        checks=checked.checks,
        before_checks=review,
    )


def _field(entry: ReviewedField, answer: Answer, threshold: float) -> ReviewedField:
    if answer.pinned:
        own = replace(entry.answer, alternatives=answer.alternatives)
        return replace(entry, answer=own, flag=entry.flag or answer.doubt)
    state = State.MODEL if entry.flag else State.unchecked(answer, threshold)
    return replace(
        entry,
        answer=answer,
        suggestion=answer,
        state=state,
        readings=entry.readings if answer.span == entry.answer.span else {},
        # Only today's order counts, as a change of order indexes the document again.
        flagged_under=dict.fromkeys(entry.flagged_under, always_needs_review(answer)),
    )


def _array(entry: ReviewedArray, array: ArrayAnswer, threshold: float) -> ReviewedArray:
    own = entry.suggestion
    own = own and replace(own, confidence=array.confidence, doubt=array.doubt)
    state = State.MODEL if entry.flag else State.unchecked(own, threshold)
    return replace(entry, suggestion=own, state=state)
