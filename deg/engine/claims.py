"""The spans that accepted leaves have taken, and what that says about the other candidates."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from deg.engine.ballot import Candidate, Evidence
from deg.engine.slots import Slot
from deg.engine.values import canonical
from deg.layout.page import Page
from deg.schema.plan import Kind
from deg.spans import Span, overlap

MEASURES = (
    "taken by a surer leaf",
    "taken by a less sure leaf",
    "partly taken",
    "taken in another row",
    "taken in this row",
    "value taken elsewhere",
    "beside a sibling",
)


@dataclass(frozen=True)
class Claim:
    span: Span
    value: Hashable
    strength: float


class Claims:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._held: dict[Hashable, dict[Slot, Claim]] = defaultdict(dict)
        self._keys: dict[Slot, list[Hashable]] = {}

    def keys(self, slot: Slot, span: Span, value: Hashable) -> Iterator[Hashable]:
        """Under these a claim is filed; it bears only on candidates that share one."""
        first, last = (self._page.sentence_number(at) for at in (span[0], max(span[1] - 1, 0)))
        yield from range(first, last + 1)
        yield slot.block, value

    def hold(self, slot: Slot, claim: Claim | None) -> set[Hashable]:
        """Replace the slot's claim; returns the keys under which something changed."""
        old = self._keys.pop(slot, [])
        for key in old:
            del self._held[key][slot]
        if claim and slot.leaf.kind is Kind.EXTRACT:
            self._keys[slot] = list(self.keys(slot, claim.span, claim.value))
            for key in self._keys[slot]:
                self._held[key][slot] = claim
        return {*old, *self._keys.get(slot, ())}

    def evidence(self, slot: Slot, candidate: Candidate, strength: float) -> Evidence:
        """`strength` is how sure the slot is of its own first choice."""
        span, value = candidate.span, canonical(candidate.value)
        if span is None or slot.leaf.kind is not Kind.EXTRACT:
            return {}
        found: Evidence = {}
        for key in self.keys(slot, span, value):
            for other, claim in self._held.get(key, {}).items():
                if other is not slot:
                    name = _relation(slot, span, value, strength, other, claim)
                    if name:
                        found[name] = max(found.get(name, 0.0), claim.strength)
        return found


def _relation(
    slot: Slot, span: Span, value: Hashable, strength: float, other: Slot, claim: Claim
) -> str | None:
    shared = overlap(span, claim.span)
    if not shared:
        if other.block != slot.block:
            return None
        if value == claim.value:
            return "value taken elsewhere"
        return "beside a sibling" if slot.block else None
    if other.leaf is slot.leaf:
        return "taken in another row"
    if 2 * shared <= max(span[1] - span[0], claim.span[1] - claim.span[0]):
        return "partly taken"
    if claim.strength < strength:
        return "taken by a less sure leaf"
    return "taken in this row" if slot.rows and slot.rows == other.rows else "taken by a surer leaf"


def claim_of(slot: Slot) -> Claim | None:
    """What the slot's present answer takes up."""
    if slot.fixed:
        answer = slot.fixed
        return Claim(answer.span, canonical(answer.value), 1.0) if answer.span else None
    verdict = slot.verdict
    choice = verdict.choice
    if choice is None or choice.span is None:
        return None
    return Claim(choice.span, canonical(choice.value), verdict.confidence)
