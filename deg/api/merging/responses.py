"""The response for a record that several documents give together."""

from collections.abc import Mapping
from dataclasses import replace

from deg.api.assembly import Assembly
from deg.api.checks import apply_checks, without_checks
from deg.api.lists import Lists
from deg.api.merging.answers import merge_answers, same_value
from deg.api.merging.rows import Alignment, Source
from deg.api.response import Answer, Response, Usage
from deg.schema.plan import FillPlan
from deg.schema.validation import validate


def merge_responses(
    plan: FillPlan, responses: Mapping[str, Response], lists: Lists | None = None
) -> Response:
    """`responses` are to the same schema, by the name of their document; there is at least one."""
    sources = {name: _source(each) for name, each in responses.items()}
    alignment = Alignment(plan.root, sources)
    fields: dict[str, Answer] = {}
    for pointer, places in alignment.places.items():
        if pointer not in alignment.arrays:
            answers = {name: sources[name].fields[at] for name, at in places.items()}
            fields[pointer] = replace(merge_answers(answers), rows=alignment.rows[pointer])
    result = Assembly(plan.root, lambda pointer, _: fields[pointer], alignment.counts).result
    first, each = next(iter(responses.values())), responses.values()
    merged = Response(
        first.model,
        first.binding,
        result,
        fields,
        alignment.arrays,
        validate(plan, result),
        tuple(dict.fromkeys(warning for one in each for warning in one.warnings)),
        Usage(
            sum(one.usage.context_tokens for one in each),
            round(sum(one.usage.seconds for one in each), 3),
            first.usage.device,
        ),
        threshold=first.threshold,
    )
    return apply_checks(merged, plan, {}, lists)


def _source(response: Response) -> Source:
    """One document may hold only some of the rows, so only the merged record's checks count."""
    fields = {at: _apart_from_checks(each) for at, each in response.fields.items()}
    return Source(fields, without_checks(response).arrays)


def _apart_from_checks(answer: Answer) -> Answer:
    """It keeps a runner-up that was preferred, and what was added later, such as its boxes."""
    own = answer.before_checks
    if own is None:
        return answer
    is_respelled = isinstance(own.value, str) and same_value(own.value, answer.value)
    if own.span != answer.span or not (own.value == answer.value or is_respelled):
        return replace(answer, before_checks=None)
    notes = tuple(note for note in answer.notes if note != answer.doubt or note == own.doubt)
    confidence = min(answer.confidence, own.confidence)
    return replace(answer, confidence=confidence, notes=notes, doubt=own.doubt, before_checks=None)
