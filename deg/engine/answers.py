"""A slot's verdict in the response's terms: value, status, confidence and alternatives."""

from dataclasses import replace

from deg.api.pins import Pin
from deg.api.response import Alternative, Answer, Status
from deg.engine.ballot import Candidate
from deg.engine.doubts import is_plainly_labelled
from deg.engine.slots import Slot, Verdict
from deg.schema.plan import Kind

_MOST_ALTERNATIVES = 4
_FAINTEST_ALTERNATIVE = 0.005
_LIKELIER = 0.6
"""The share of a guess's probability that goes to its likelier reading."""
_NOT_FOUND = "The document does not seem to give this, but the schema requires it."


def _rounded(chance: float) -> float:
    return round(min(max(chance, 0.0), 1.0), 4)


def blank(slot: Slot, status: Status, confidence: float) -> Answer:
    return Answer(
        slot.leaf.path, slot.leaf.kind, status, None, _rounded(confidence), rows=slot.rows
    )


def doubted(answer: Answer, doubt: str | None) -> Answer:
    if doubt is None:
        return answer
    return replace(answer, doubt=answer.doubt or doubt, notes=(*answer.notes, doubt))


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
        found = replace(found, alternatives=_alternatives(slot, verdict, None))
        return doubted(found, slot.doubt)
    choice, chance = verdict.ranked[0]
    # The margin moves only leaves that may be null; a required one is doubted on the plain scores.
    is_doubtful = verdict.null > chance and not may_be_absent
    if is_doubtful and isinstance(choice.value, bool):
        # Where a flag must be set and the document is silent, it is more often false than true.
        choice, chance = next((p for p in verdict.ranked if p[0].value is False), (choice, chance))
    reading = choice.reading
    notes = (reading.notes if reading else ()) + (_NOT_FOUND,) * is_doubtful
    if choice.value is None:
        status = Status.UNPARSED
    else:
        status = Status.DOUBTFUL if is_doubtful else Status.FILLED
    is_item = slot.block == slot.pointer and bool(slot.rows)
    own, others = _shared(choice, chance if is_item else chance * slot.prior, verdict)
    answer = replace(
        blank(slot, status, own),
        value=choice.value,
        span=choice.span,
        text=choice.span and text[choice.span[0] : choice.span[1]],
        support=reading.support if reading else (),
        notes=notes,
        alternatives=others + _alternatives(slot, verdict, choice),
        doubt=reading.doubt if reading else None,
    )
    return doubted(answer, None if is_plainly_labelled(choice) else slot.doubt)


def _shared(
    choice: Candidate, chance: float, verdict: Verdict
) -> tuple[float, tuple[Alternative, ...]]:
    """The confidence that is left for the chosen text's value, and its other readings."""
    reading = choice.reading
    if reading is None or not reading.others:
        return chance, ()
    if reading.value is None:
        own, rest = chance, chance
    elif reading.doubt:
        own, rest = chance * _LIKELIER, chance * (1 - _LIKELIER)
    else:
        own, rest = chance, min(verdict.unlisted, chance)
    each = _rounded(rest / len(reading.others))
    return own, tuple(Alternative(value, choice.span, each) for value in reading.others)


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
