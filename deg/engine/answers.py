"""A slot's verdict in the response's terms: value, status, confidence and alternatives."""

from dataclasses import replace

from deg.api.pins import Pin
from deg.api.response import Alternative, Answer, Status
from deg.engine.ballot import Candidate
from deg.engine.slots import Slot, Verdict
from deg.schema.plan import Kind

_MOST_ALTERNATIVES = 4
_FAINTEST_ALTERNATIVE = 0.005
_NOT_FOUND = "The document does not seem to give this, but the schema requires it."


def _rounded(chance: float) -> float:
    return round(min(max(chance, 0.0), 1.0), 4)


def blank(slot: Slot, status: Status, confidence: float) -> Answer:
    return Answer(
        slot.leaf.path, slot.leaf.kind, status, None, _rounded(confidence), rows=slot.rows
    )


def pinned(slot: Slot, pin: Pin, text: str) -> Answer:
    if pin.value is None:
        status = Status.ABSENT if slot.leaf.may_be_absent else Status.MISSING
    else:
        status = Status.FILLED
    quoted = pin.span and text[pin.span[0] : pin.span[1]]
    return replace(blank(slot, status, 1), value=pin.value, span=pin.span, text=quoted, pinned=True)


def answer_of(slot: Slot, text: str, required: bool = False) -> Answer:
    """`required` overrules a schema that lets the leaf be left out, as a chosen variant may."""
    if slot.fixed:
        return slot.fixed
    verdict = slot.verdict
    may_be_absent = slot.leaf.nullable or not (slot.leaf.required or required)
    if not verdict.ranked or (verdict.prefers_null and may_be_absent):
        found = blank(slot, Status.ABSENT if may_be_absent else Status.MISSING, verdict.null)
        return replace(found, alternatives=_alternatives(slot, verdict, None))
    choice, chance = verdict.ranked[0]
    # The margin moves only leaves that may be null; a required one is doubted on the plain scores.
    doubted = verdict.null > chance and not may_be_absent
    if doubted and isinstance(choice.value, bool):
        # Where a flag must be set and the document is silent, it is more often false than true.
        choice, chance = next((p for p in verdict.ranked if p[0].value is False), (choice, chance))
    reading = choice.reading
    notes = (reading.notes if reading else ()) + (_NOT_FOUND,) * doubted
    if choice.value is None:
        status = Status.UNPARSED
    else:
        status = Status.DOUBTFUL if doubted else Status.FILLED
    is_item = slot.block == slot.pointer and bool(slot.rows)
    return replace(
        blank(slot, status, chance if is_item else chance * slot.prior),
        value=choice.value,
        span=choice.span,
        text=choice.span and text[choice.span[0] : choice.span[1]],
        support=reading.support if reading else (),
        notes=notes,
        alternatives=_other_readings(choice, chance, verdict)
        + _alternatives(slot, verdict, choice),
    )


def _other_readings(choice: Candidate, chance: float, verdict: Verdict) -> tuple[Alternative, ...]:
    """What else the chosen text could mean; an unsettled text's meanings share its probability."""
    others = choice.reading.others if choice.reading else ()
    mass = chance if choice.value is None else min(verdict.unlisted, chance)
    return tuple(Alternative(value, choice.span, _rounded(mass / len(others))) for value in others)


def _alternatives(
    slot: Slot, verdict: Verdict, chosen: Candidate | None
) -> tuple[Alternative, ...]:
    """The runners-up; for a decided leaf, every other allowed value, null included."""
    rivals = [
        Alternative(candidate.value, candidate.span, _rounded(chance))
        for candidate, chance in verdict.ranked
        if candidate is not chosen and candidate.value is not None
    ]
    if slot.leaf.kind is not Kind.DECIDE:
        return tuple(
            r for r in rivals[:_MOST_ALTERNATIVES] if r.confidence >= _FAINTEST_ALTERNATIVE
        )
    if chosen and slot.leaf.may_be_absent:
        rivals.append(Alternative(None, None, _rounded(verdict.null)))
    return tuple(sorted(rivals, key=lambda rival: -rival.confidence))
