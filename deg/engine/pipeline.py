"""One fill, from reading the document to the response."""

import time
from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from deg.api import FillRequest
from deg.api.checks import apply_checks
from deg.api.events import Draft, Finished, Progress
from deg.api.pins import Pin
from deg.api.response import Answer, Response, Usage
from deg.api.review import DEFAULT_THRESHOLD
from deg.engine.core.answers import answer_of
from deg.engine.core.scorer import Scorer
from deg.engine.core.slots import ArraySlots, Branch, Slot, branches_of, slots_of
from deg.engine.core.timing import stage, timed
from deg.engine.decoding.assembly import SlotAssembly
from deg.engine.decoding.rounds import Rounds
from deg.engine.decoding.walker import PlanWalker
from deg.engine.ranking.ranker import Ranker
from deg.memory.layouts import LayoutMemory
from deg.memory.responses import apply_memory
from deg.schema.plan import FillPlan, Leaf, Node, Problem, walk
from deg.schema.validation import validate

_DRAFT_EVERY = 0.15  # seconds

Scorers = tuple[Scorer, Scorer | None]
"""One for the document, and if it is a reply, one for its text without the quoted history."""


@dataclass(frozen=True)
class FillState(Finished):
    """A response, with all that it was made from."""

    root: Branch
    scorer: Scorer
    ranker: Ranker
    memories: tuple[LayoutMemory, ...] = ()


@dataclass(frozen=True)
class LoadedModel:
    open_scorers: Callable[[FillRequest], Scorers]
    ranker: Ranker
    binding: str = ""
    warnings: tuple[Problem, ...] = ()
    memories: tuple[LayoutMemory, ...] = ()
    """Of each time that it was taught, the latest last."""
    open_careful_scorers: Callable[[Collection[Node], FillRequest], Scorers] | None = None
    """Of a model with a second reader, which is asked about those nodes."""


def run_fill(
    request: FillRequest, pins: Sequence[Pin], model: LoadedModel
) -> Generator[Progress | Draft, None, FillState]:
    """With a second reader, the quick answers come first, as a draft."""
    state = yield from _fill(request, pins, model)
    quick = state.response
    if not (model.open_careful_scorers and (doubtful := _doubtful(state))):
        return state
    yield Draft(quick.fields, quick.arrays)
    careful = replace(model, open_scorers=partial(model.open_careful_scorers, doubtful))
    state = yield from _fill(request, pins, careful, is_second=True)
    usage = state.response.usage
    usage = replace(usage, seconds=round(usage.seconds + quick.usage.seconds, 3))
    return replace(state, response=replace(state.response, usage=usage))


def _doubtful(state: FillState) -> set[Node]:
    """The leaves and arrays that are below the default threshold in any place."""
    found: set[Node] = set()
    for branch in branches_of(state.root):
        if isinstance(branch, ArraySlots):
            confidences = [branch.answer.confidence]
            if isinstance(branch.node.item, Leaf):
                confidences += [
                    slot.prediction.confidence for slot in slots_of(branch) if not slot.fixed
                ]
            if min(confidences) < DEFAULT_THRESHOLD:
                found.add(branch.node)
        elif isinstance(branch, Slot) and not branch.fixed:
            answer = state.response.fields.get(branch.pointer)
            if answer and answer.confidence < DEFAULT_THRESHOLD:
                found.add(branch.leaf)
    return found


def _fill(
    request: FillRequest, pins: Sequence[Pin], model: LoadedModel, is_second: bool = False
) -> Generator[Progress | Draft, None, FillState]:
    """A second reading gives no drafts, which would hide the quick answers that they lack."""
    started, plan, text, ranker = (
        time.perf_counter(),
        request.plan,
        request.context_text,
        model.ranker,
    )
    scorer, newest = model.open_scorers(request)
    seconds: dict[str, float] = {}
    reading_share = min(0.25 + scorer.context_tokens / 3000, 0.9)
    yield from timed("Reading", _read(scorer, newest, reading_share), seconds)
    walker = PlanWalker(scorer, ranker, request.options, pins, newest)
    drafts = _drafts(walker, plan, text, reading_share, is_second)
    root = yield from timed("Candidates and features", drafts, seconds)
    with stage("Rounds", seconds):
        trace = Rounds(walker.slots, scorer.layout, ranker.rescoring).settle()
    with stage("Assembly and validation", seconds):
        assembly = SlotAssembly(root, text)
        problems = validate(plan, assembly.result)
    warnings = (
        *request.warnings,
        *plan.warnings,
        *walker.warnings,
        *model.warnings,
        *scorer.warnings(),
    )
    response = Response(
        model=request.model,
        binding=model.binding,
        result=assembly.result,
        fields=assembly.fields,
        arrays=assembly.arrays,
        problems=problems,
        warnings=tuple(dict.fromkeys(warnings)),
        usage=Usage(scorer.context_tokens, 0.0, scorer.device),
    )
    for memory in model.memories:
        with stage("Layout memory", seconds):
            response = apply_memory(response, request, memory, pins)
    if plan.has_checks:
        with stage("Checks", seconds):
            response = apply_checks(response, plan, {None: text}, request.lists)
    response = replace(
        response,
        usage=replace(response.usage, seconds=round(time.perf_counter() - started, 3)),
        trace=replace(trace, stages={name: round(took, 4) for name, took in seconds.items()}),
    )
    return FillState(response, root, scorer, ranker, model.memories)


def _read(scorer: Scorer, newest: Scorer | None, share: float) -> Generator[Progress, None, None]:
    for done in scorer.read():
        yield Progress("Reading the document", done * share)
    for _ in newest.read() if newest else ():
        yield Progress("Reading the document", share)


def _drafts(
    walker: PlanWalker, plan: FillPlan, text: str, start: float, is_second: bool
) -> Generator[Progress | Draft, None, Branch]:
    order = {node: number for number, node in enumerate(walk(plan.root))}
    answers: dict[Slot, Answer] = {}
    reached, shown_at, working = 0, 0.0, walker.run(plan.root)
    while True:
        try:
            node = next(working)
        except StopIteration as stop:
            root: Branch = stop.value
            return root
        last = walker.slots[-1] if walker.slots else None
        is_due = time.monotonic() - shown_at > _DRAFT_EVERY
        if last and not is_second and last not in answers and (is_due or not last.rows):
            answers = {slot: answers.get(slot) or answer_of(slot, text) for slot in walker.slots}
            yield Draft({s.pointer: answer for s, answer in answers.items()}, dict(walker.arrays))
            shown_at = time.monotonic()
        reached = max(reached, order[node])
        doing = "Looking again at the doubtful fields" if is_second else "Filling the fields"
        yield Progress(doing, start + (1 - start) * reached / len(order))
