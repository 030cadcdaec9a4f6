"""Tries edits of the schema on a mistake, and then on other documents. Nothing is saved."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from deg.api import RequestError
from deg.api.response import Answer, Response
from deg.api.review import needs_review
from deg.authoring.errors import AuthoringError
from deg.evaluation.marks import comparable
from deg.project import FillTask, NoSuchDocument, Project, Refused, Review, ReviewedField
from deg.project.annotations import Key, ids_of
from deg.project.values import read_span
from deg.schema import FillPlan, SchemaError, compile_schema
from deg.spans import Span

from ..presentation.legend import dotted_name
from ..presentation.suggestions import Effect, Suggestion, Verdict
from ..presentation.wording import one_line
from ..state.document import title_of
from . import jobs

_MOST_TRIED = 20
_MOST_CHECKED = 200
"""Documents whose checked values a pattern has to allow."""
_UNREADABLE = object()


@dataclass(frozen=True)
class Found:
    suggestions: Sequence[Suggestion] = ()
    is_wrong: bool = False
    """The model's own answer is not the wanted one."""
    due: Sequence[int] = ()
    """The other documents to try them on."""
    others: int = 0
    """How many other documents there are."""
    tried: int = 0
    has_layouts: bool = False
    """The layout memory has changed the model's answers in one of those that were tried."""


def find(
    project: Project,
    review: Review,
    pointer: str,
    span: Span | None,
    device: str,
    context: jobs.JobContext,
) -> None:
    """Reports the edits that give the text at `span`, or else the value that was checked."""
    from deg.authoring.suggested_edits import Mistake, suggested_edits  # Slow to import.

    field, task = review.fields[pointer], project.fill_task(review.document)
    plan, text = task.request.plan, task.request.context_text
    before = _answers(task, plan, device, context).get(field.key)
    if before is None or text != review.text:
        return
    is_wrong = not _is_same(before.value, _wanted(task, plan, field, span))
    if not is_wrong and not needs_review(before, review.threshold):
        return
    entries = [each for each in project.queries.documents() if each.id != review.document]
    checked = [project.review(e.id) for e in [e for e in entries if e.checked][-_MOST_CHECKED:]]
    known = {each.document: found for each in checked if (found := _checked(each, field))}
    values = [value for found in known.values() for value in found]
    place = span or _place(field.answer, text)
    is_placed = place is not None or field.answer.value is None
    mistake, suggestions = Mistake(field.leaf, text, place, before.value, values), []
    for fix in suggested_edits(mistake) if is_placed else ():
        with suppress(AuthoringError, SchemaError):
            edited = compile_schema(json.loads(fix.apply(json.dumps(plan.schema)).text))
            after = _answers(task, edited, device, context).get(field.key)
            helps = after and (is_wrong or not needs_review(after, review.threshold))
            if after and helps and _is_same(after.value, _wanted(task, edited, field, span)):
                suggestions.append(Suggestion(fix, edited, before, after))
    # Only checked values can show what breaks, so their documents come first.
    due = sorted((each.id for each in reversed(entries)), key=lambda each: each not in known)
    due = due[:_MOST_TRIED] if suggestions else []
    context.report(Found(suggestions, is_wrong, due, len(entries)))


def try_next(project: Project, found: Found, device: str, context: jobs.JobContext) -> None:
    """Reports it again, with the effects on one more document."""
    document, *due = found.due
    try:
        task, review = project.fill_task(document), project.review(document)
    except (RequestError, NoSuchDocument):  # It is blank, or has been erased.
        context.report(replace(found, due=due, others=found.others - 1))
        return
    before, suggestions = _answers(task, task.request.plan, device, context), []
    for each in found.suggestions:
        after = _answers(task, each.plan, device, context)
        effects = (*each.effects, *_effects(task, review, each.plan, before, after))
        more = each.more_to_review + _to_review(review, after) - _to_review(review, before)
        suggestions.append(replace(each, effects=effects, more_to_review=more))
    has_layouts = found.has_layouts or bool(review.stored and review.stored.own)
    found = replace(found, suggestions=suggestions, has_layouts=has_layouts)
    context.report(replace(found, due=due, tried=found.tried + 1))


def _answers(
    task: FillTask, plan: FillPlan, device: str, context: jobs.JobContext
) -> dict[Key, Answer]:
    """The model's own, with no corrections. None at all once the job is cancelled."""
    responses: list[Response] = []
    task = replace(task, request=replace(task.request, plan=plan), pins=())
    quiet = replace(context, report=lambda _: None)
    jobs.fill(task, device, lambda _, response: responses.append(response), quiet)
    return {Key(a.field, ids_of(a.rows)): a for each in responses for a in each.fields.values()}


def _effects(
    task: FillTask,
    review: Review,
    plan: FillPlan,
    before: Mapping[Key, Answer],
    after: Mapping[Key, Answer],
) -> Iterator[Effect]:
    checked = {each.key: each for each in review.fields.values() if _is_checked(each)}
    title = one_line(review.name or title_of("", review.text), 40)
    for key in {**before, **after}:
        old, new = (side[key].value if key in side else None for side in (before, after))
        if _is_same(old, new):
            continue
        verdict = Verdict.CHANGED
        if field := checked.get(key):
            was_right = _is_same(old, field.answer.value)
            if was_right != _is_same(new, _wanted(task, plan, field, None)):
                verdict = Verdict.BROKE if was_right else Verdict.FIXED
        yield Effect(verdict, title, dotted_name(key.field), old, new)


def _wanted(task: FillTask, plan: FillPlan, field: ReviewedField, span: Span | None) -> Any:
    """The text at `span` or the checked value, as the field's type in that plan reads it."""
    leaf = next(each for each in plan.leaves if each.path == field.leaf.path)
    if leaf.forms != field.leaf.forms:
        span = span or field.answer.span
    if span is None:
        return field.answer.value
    with suppress(Refused):
        return read_span(leaf, task.request.context_text, span, task.request.conventions).value
    return _UNREADABLE


def _place(answer: Answer, text: str) -> Span | None:
    """A value that was typed may stand in the text all the same."""
    if answer.span or not isinstance(answer.value, str) or (at := text.find(answer.value)) < 0:
        return answer.span
    return at, at + len(answer.value)


def _checked(review: Review, like: ReviewedField) -> list[Any]:
    same = (each for each in review.fields.values() if each.leaf.path == like.leaf.path)
    return [each.answer.value for each in same if _is_checked(each)]


def _is_checked(field: ReviewedField) -> bool:
    return field.state.is_checked and not field.flag


def _is_same(value: Any, wanted: Any) -> bool:
    return wanted is not _UNREADABLE and comparable(value) == comparable(wanted)


def _to_review(review: Review, answers: Mapping[Key, Answer]) -> int:
    checked = {each.key for each in review.fields.values() if each.state.is_checked}
    unchecked = (answer for key, answer in answers.items() if key not in checked)
    return sum(needs_review(answer, review.threshold) for answer in unchecked)
