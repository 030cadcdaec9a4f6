"""Explains one finished fill, and decides it again under other options."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any

from deg.api import ArrayDecode, FillRequest
from deg.api.events import Draft, Finished, Progress, finish
from deg.api.pins import Pin, check_pins
from deg.api.response import Answer
from deg.api.trace import Proposal
from deg.engine.core.slots import ArraySlots, Group, Slot, branches_of
from deg.engine.engine import Engine
from deg.engine.pipeline import FillState, LoadedModel, run_fill
from deg.explanation.arrays import explain_array
from deg.explanation.facts import ArrayExplanation, FieldExplanation, WhyNot
from deg.explanation.fields import explain_field
from deg.explanation.replay import Replay
from deg.explanation.why_not import why_not_item, why_not_value
from deg.memory.layouts import LayoutMemory
from deg.schema.plan import Array, Kind, Leaf, walk
from deg.spans import Span

FORMAT_VERSION = 1


class Explainer:
    """Made from the last event of `Engine.run(request, pins)`.

    Pointers are those of `response`, and an unknown one is a `KeyError`. Where a layout memory has
    changed an answer, it is the model's own that is explained.

    `field` and `array` never run a model. `why_not` and `redecide` may, over a few words, so they
    belong on the engine's thread, and hold only until it is given another model.
    """

    def __init__(self, state: FillState, request: FillRequest, pins: Iterable[Pin] = ()) -> None:
        self.response = state.response
        self._state, self._request, self._pins = state, request, tuple(pins)
        self._replay = state.scorer if isinstance(state.scorer, Replay) else Replay(state)
        self._memories = state.memories
        if state.memories:
            self._state = state = self._refill(request, ())
        own = state.response.fields
        moved = {(each.field, each.rows): at for at, each in self.response.fields.items()}
        self._slots: dict[str, Slot] = {}
        self._arrays: dict[str, ArraySlots | Group] = {}
        for branch in branches_of(state.root):
            if isinstance(branch, Slot):
                answer = own.get(branch.pointer)
                at = moved.get((answer.field, answer.rows)) if answer else None
                if at is not None:
                    self._slots[at] = branch
            elif branch.pointer in self.response.arrays:
                self._arrays.setdefault(branch.pointer, branch)
        self._proposals: dict[str, list[tuple[int, Proposal]]] = defaultdict(list)
        for step in self.response.trace.rounds:
            for proposal in step.proposals:
                self._proposals[proposal.pointer].append((step.number, proposal))

    @property
    def null_margin(self) -> float:
        """The one in force: the request's, or else the engine's."""
        if (own := self._request.options.null_margin) is not None:
            return own
        margins = (slot.margin for slot in self._slots.values() if slot.leaf.kind is Kind.EXTRACT)
        return next(filter(math.isfinite, margins), 0.0)

    @property
    def array_decode(self) -> ArrayDecode:
        return self._request.options.array_decode

    def field(self, pointer: str) -> FieldExplanation:
        if (slot := self._slots.get(pointer)) is None:
            return _added(pointer, self.response.fields[pointer])
        explained = explain_field(slot, self._state, self._proposals.get(slot.pointer, ()))
        return replace(explained, pointer=pointer)

    def array(self, pointer: str) -> ArrayExplanation:
        return explain_array(self._arrays[pointer], self._state, self._request.options)

    def why_not(self, pointer: str, span: Span) -> WhyNot:
        """For a field, why the text is not its value; for an array, why it is no item.

        Raises `ValueError` for a span that is empty or outside the context.
        """
        if not 0 <= span[0] < span[1] <= len(self._request.context_text):
            raise ValueError("Select some of the document's text.")
        if pointer in self.response.fields and pointer not in self._slots:
            pointer = max((at for at in self._arrays if pointer.startswith(f"{at}/")), key=len)
        if pointer not in self._arrays:
            slot = self._slots[pointer]
            above = pointer.rpartition("/")[0]
            # An item of a list of values also competes with the other items.
            if not (slot.rows and slot.block == pointer and above in self._arrays):
                return why_not_value(slot, span, self._state, self._replay)
            pointer = above
        branch = self._arrays[pointer]
        listing = branch if isinstance(branch, ArraySlots) else branch.rest
        item = listing.node.item if listing and isinstance(listing.node.item, Leaf) else None
        return why_not_item(self.array(pointer), item, span, self._replay)

    def redecide(
        self, *, null_margin: float | None = None, array_decode: ArrayDecode | None = None
    ) -> Explainer:
        """The same features under other options; None keeps one. Raises `RequestError`.

        Its `response` is what a new fill would give, and this explainer stays as it is. The
        document is not read again: only a row that is new, or has a new neighbour, is asked about.
        """
        options = replace(
            self._request.options,
            null_margin=self.null_margin if null_margin is None else null_margin,
            array_decode=array_decode or self.array_decode,
        )
        request = replace(self._request, options=options)
        return Explainer(self._refill(request, self._memories), request, self._pins)

    def _refill(self, request: FillRequest, memories: tuple[LayoutMemory, ...]) -> FillState:
        old, ranker = self.response, self._state.ranker
        # Only a warning about an array's cap depends on the options.
        capped = {node.loc for node in walk(request.plan.root) if isinstance(node, Array)}
        lasting = tuple(warning for warning in old.warnings if warning.loc not in capped)
        model = LoadedModel(lambda _: (self._replay, None), ranker, old.binding, lasting, memories)
        return finish(run_fill(request, check_pins(self._pins, request), model))

    def to_dict(self) -> dict[str, Any]:
        """Every field's and array's facts, and the trace, as JSON."""
        return {
            "version": FORMAT_VERSION,
            "fields": {pointer: asdict(self.field(pointer)) for pointer in self.response.fields},
            "arrays": {pointer: asdict(self.array(pointer)) for pointer in self.response.arrays},
            "trace": self.response.trace.to_dict(),
        }


def _added(pointer: str, answer: Answer) -> FieldExplanation:
    return FieldExplanation(
        pointer=pointer,
        kind=answer.kind,
        kind_reason="The row was found by its place in a layout that was learned.",
        status=answer.status,
        value=answer.value,
        span=answer.span,
        confidence=answer.confidence,
        is_pinned=answer.pinned,
        sentence="The model has no such row, so it weighed nothing here.",
        question="",
    )


def explain(
    engine: Engine, request: FillRequest, pins: Iterable[Pin] = ()
) -> Generator[Progress | Draft, None, Explainer]:
    """A fill, as `Engine.run` makes it, that returns its explainer."""
    pins = tuple(pins)
    with closing(engine.run(request, pins)) as events:
        for event in events:
            if not isinstance(event, Finished):
                yield event
    assert isinstance(event, FillState)
    return Explainer(event, request, pins)
