"""One fill, from reading the document to the response."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from deg.api import FillOptions, FillRequest
from deg.api.events import Draft, Progress
from deg.api.pins import Pin
from deg.api.response import Answer, Response, Usage
from deg.engine.answers import answer_of
from deg.engine.assembly import Assembly
from deg.engine.poll import Poll
from deg.engine.ranker import Ranker
from deg.engine.rounds import Rounds
from deg.engine.slots import Branch, Slot
from deg.engine.survey import Survey
from deg.engine.timing import stage, timed
from deg.schema.plan import FillPlan, walk
from deg.schema.validation import validate

_DRAFT_EVERY = 0.15  # seconds


@dataclass(frozen=True)
class Workings:
    """A response, with all that it was made from."""

    response: Response
    root: Branch
    poll: Poll
    ranker: Ranker


def run_fill(
    request: FillRequest,
    options: FillOptions,
    pins: Sequence[Pin],
    poll: Poll,
    ranker: Ranker,
    newest: Poll | None = None,
) -> Generator[Progress | Draft, None, Workings]:
    """The response's binding and seconds are left for the caller to set."""
    plan, text = request.plan, request.context_text
    seconds: dict[str, float] = {}
    reading_share = min(0.25 + poll.context_tokens / 3000, 0.9)
    yield from timed("Reading", _read(poll, newest, reading_share), seconds)
    survey = Survey(poll, ranker, options, pins, newest)
    drafts = _drafts(survey, plan, text, reading_share)
    root = yield from timed("Candidates and features", drafts, seconds)
    with stage("Rounds", seconds):
        trace = Rounds(survey.slots, poll.page, ranker.rescoring).settle()
    with stage("Assembly and validation", seconds):
        assembly = Assembly(root, text)
        problems = validate(plan, assembly.result)
    response = Response(
        model=request.model,
        binding="",
        result=assembly.result,
        fields=assembly.fields,
        arrays=assembly.arrays,
        problems=problems,
        warnings=(*request.warnings, *plan.warnings, *dict.fromkeys(survey.warnings)),
        usage=Usage(poll.context_tokens, 0.0, poll.device),
        trace=replace(trace, stages={name: round(took, 4) for name, took in seconds.items()}),
    )
    return Workings(response, root, poll, ranker)


def _read(poll: Poll, newest: Poll | None, share: float) -> Generator[Progress, None, None]:
    for done in poll.read():
        yield Progress("Reading the document", done * share)
    for _ in newest.read() if newest else ():
        yield Progress("Reading the document", share)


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
