"""One fill, from reading the document to the response."""

import time
from collections.abc import Generator, Iterator, Sequence

from deg.api import FillOptions, FillRequest
from deg.api.events import Draft, Progress
from deg.api.pins import Pin
from deg.api.response import Answer, Response, Usage
from deg.engine.answers import answer_of
from deg.engine.assembly import Assembly
from deg.engine.choices import Decision, is_open
from deg.engine.questions import queries_of
from deg.engine.ranker import Ranker
from deg.engine.rounds import Rounds
from deg.engine.slots import Branch, Slot
from deg.engine.study import Study
from deg.engine.survey import Survey
from deg.model.query import Query, Role
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, walk
from deg.schema.validation import validate

_DRAFT_EVERY = 0.15  # seconds


def reader_queries(study: Study, plan: FillPlan, queries: dict[Node, Query]) -> Iterator[Query]:
    """What is asked of the whole document. A choice inside an item is asked of that item alone."""
    inside = {
        below
        for node in walk(plan.root)
        if isinstance(node, Array) and not isinstance(node.item, Leaf)
        for below in walk(node.item)
    }
    for node, query in queries.items():
        if query.role is Role.ANCHOR or (isinstance(node, Leaf) and node.kind is Kind.EXTRACT):
            yield query
        elif isinstance(node, Leaf) and node not in inside and _is_asked(node, query):
            yield from Decision(study, node, query).queries


def _is_asked(leaf: Leaf, query: Query) -> bool:
    return is_open(leaf) or (query.role is Role.CHOICES and bool(leaf.choices))


def run_fill(
    request: FillRequest, options: FillOptions, pins: Sequence[Pin], study: Study, ranker: Ranker
) -> Generator[Progress | Draft, None, Response]:
    """The response's binding and seconds are left for the caller to set."""
    plan, text = request.plan, request.context_text
    queries = queries_of(plan)
    reading_share = min(0.25 + len(study.tokens) / 3000, 0.9)
    for done in study.read(list(reader_queries(study, plan, queries))):
        yield Progress("Reading the document", done * reading_share)
    survey = Survey(study, queries, ranker, options, pins)
    root = yield from _drafts(survey, plan, text, reading_share)
    trace = Rounds(survey.slots, study.page, ranker.rescoring).settle()
    assembly = Assembly(root, text)
    return Response(
        model=request.model,
        binding="",
        result=assembly.result,
        fields=assembly.fields,
        arrays=assembly.arrays,
        problems=validate(plan, assembly.result),
        warnings=(*plan.warnings, *dict.fromkeys(survey.warnings)),
        usage=Usage(len(study.tokens), 0.0, str(study.models.device)),
        trace=trace,
    )


def _drafts(
    survey: Survey, plan: FillPlan, text: str, start: float
) -> Generator[Progress | Draft, None, Branch]:
    order = {node: number for number, node in enumerate(walk(plan.root))}
    answers: dict[Slot, Answer] = {}
    reached, shown_at, working = 0, 0.0, survey.run(plan.root)
    while True:
        try:
            node = next(working)
        except StopIteration as stop:
            root: Branch = stop.value
            return root
        last = survey.slots[-1] if survey.slots else None
        is_due = time.monotonic() - shown_at > _DRAFT_EVERY
        if last and last not in answers and (is_due or not last.rows):
            answers = {slot: answers.get(slot) or answer_of(slot, text) for slot in survey.slots}
            yield Draft({s.pointer: answer for s, answer in answers.items()}, dict(survey.arrays))
            shown_at = time.monotonic()
        reached = max(reached, order[node])
        yield Progress("Filling the fields", start + (1 - start) * reached / len(order))
