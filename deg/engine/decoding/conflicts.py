"""The spans that accepted leaves have taken, which make other leaves less likely to use them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from deg.engine.core.candidate_set import Candidate, Features
from deg.engine.core.slots import Slot
from deg.engine.core.values import canonical
from deg.layout.text_layout import TextLayout
from deg.schema.plan import Kind
from deg.spans import Span, overlap


@dataclass(frozen=True)
class TakenSpan:
    span: Span
    value: Hashable
    strength: float


class SpanConflicts:
    def __init__(self, layout: TextLayout) -> None:
        self._layout = layout
        self._held: dict[Hashable, dict[Slot, TakenSpan]] = defaultdict(dict)
        self._keys: dict[Slot, list[Hashable]] = {}

    def keys(self, slot: Slot, span: Span, value: Hashable) -> Iterator[Hashable]:
        """Under these a claim is filed; it bears only on candidates that share one."""
        first, last = (self._layout.sentence_number(at) for at in (span[0], max(span[1] - 1, 0)))
        yield from range(first, last + 1)
        yield slot.block, value

    def hold(self, slot: Slot, taken_span: TakenSpan | None) -> set[Hashable]:
        """Replace the slot's claim; returns the keys under which something changed."""
        old = self._keys.pop(slot, [])
        for key in old:
            del self._held[key][slot]
        if taken_span and slot.leaf.kind is Kind.EXTRACT:
            self._keys[slot] = list(self.keys(slot, taken_span.span, taken_span.value))
            for key in self._keys[slot]:
                self._held[key][slot] = taken_span
        return {*old, *self._keys.get(slot, ())}

    def features(self, slot: Slot, candidate: Candidate, strength: float) -> Features:
        """`strength` is how sure the slot is of its own first choice."""
        span, value = candidate.span, canonical(candidate.value)
        if span is None or slot.leaf.kind is not Kind.EXTRACT:
            return {}
        found: Features = {}
        for key in self.keys(slot, span, value):
            for other, taken_span in self._held.get(key, {}).items():
                if other not in (slot, slot.whole) and other.whole is not slot:
                    name = _relation(slot, span, value, strength, other, taken_span)
                    if name:
                        found[name] = max(found.get(name, 0.0), taken_span.strength)
        return found


def _relation(
    slot: Slot, span: Span, value: Hashable, strength: float, other: Slot, taken_span: TakenSpan
) -> str | None:
    shared = overlap(span, taken_span.span)
    if not shared:
        if other.block != slot.block:
            return None
        if value == taken_span.value:
            return "value taken elsewhere"
        return "beside a sibling" if slot.block else None
    if other.leaf is slot.leaf:
        return "taken in another row"
    if 2 * shared <= max(span[1] - span[0], taken_span.span[1] - taken_span.span[0]):
        return "partly taken"
    if taken_span.strength < strength:
        return "taken by a less sure leaf"
    return "taken in this row" if slot.rows and slot.rows == other.rows else "taken by a surer leaf"


def span_taken_by(slot: Slot) -> TakenSpan | None:
    """What the slot's present answer takes up."""
    if slot.fixed:
        answer = slot.fixed
        return TakenSpan(answer.span, canonical(answer.value), 1.0) if answer.span else None
    prediction = slot.prediction
    choice = prediction.choice
    if choice is None or choice.span is None:
        return None
    return TakenSpan(choice.span, canonical(choice.value), prediction.confidence)
