"""A slot's prediction in the response's terms: value, status, confidence and alternatives."""

from dataclasses import replace

from deg.api.pins import Pin
from deg.api.response import Alternative, Answer, Status
from deg.engine.core.absence import NOT_FOUND, is_forced, may_be_null, null_status
from deg.engine.core.candidate_set import Candidate
from deg.engine.core.language import is_plainly_labelled
from deg.engine.core.slots import Prediction, Slot
from deg.schema.plan import Kind
from deg.spans import Span, overlap

_MOST_ALTERNATIVES = 4
_FAINTEST_ALTERNATIVE = 0.005
_LIKELIER = 0.6
"""The share of a guess's probability that goes to its likelier reading."""


def _rounded(probability: float) -> float:
    return round(min(max(probability, 0.0), 1.0), 4)


def blank(slot: Slot, status: Status, confidence: float) -> Answer:
    return Answer(
        slot.leaf.path, slot.leaf.kind, status, None, _rounded(confidence), rows=slot.rows
    )


def pinned(slot: Slot, pin: Pin, text: str) -> Answer:
    status = null_status(slot.leaf) if pin.value is None else Status.FILLED
    quoted = pin.span and text[pin.span[0] : pin.span[1]]
    return replace(blank(slot, status, 1), value=pin.value, span=pin.span, text=quoted, pinned=True)


def answer_of(slot: Slot, text: str, required: bool = False) -> Answer:
    """`required` overrules a schema that lets the leaf be left out, as a chosen variant may."""
    if slot.fixed:
        return slot.fixed
    prediction = slot.prediction
    if not prediction.ranked or (prediction.prefers_null and may_be_null(slot.leaf, required)):
        found = blank(slot, null_status(slot.leaf, required), slot.null_confidence)
        found = replace(found, alternatives=_alternatives(slot, prediction, None))
        return found.doubted(slot.doubt).doubted(_caption_doubt(slot, None))
    choice, probability = prediction.ranked[0]
    is_doubtful = is_forced(slot.leaf, probability, prediction.null, required)
    if is_doubtful and isinstance(choice.value, bool):
        # Where a flag must be set and the document is silent, it is more often false than true.
        choice, probability = next(
            (p for p in prediction.ranked if p[0].value is False), (choice, probability)
        )
    reading = choice.reading
    notes = (reading.notes if reading else ()) + (NOT_FOUND,) * is_doubtful
    if choice.value is None:
        status = Status.UNPARSED
    else:
        status = Status.DOUBTFUL if is_doubtful else Status.FILLED
    is_item = slot.block == slot.pointer and bool(slot.rows)
    own, others = _shared(choice, probability if is_item else probability * slot.prior, prediction)
    answer = replace(
        blank(slot, status, own),
        value=choice.value,
        span=choice.span,
        text=choice.span and text[choice.span[0] : choice.span[1]],
        support=reading.support if reading else (),
        notes=notes,
        alternatives=others + _alternatives(slot, prediction, choice),
        doubt=reading.doubt if reading else None,
    )
    if choice.span and "█" in text[max(choice.span[0] - 1, 0) : choice.span[1] + 1]:
        answer = answer.doubted("Part of it is blacked out.")
    answer = answer.doubted(_caption_doubt(slot, choice.span))
    return answer.doubted(None if is_plainly_labelled(choice) and not slot.rows else slot.doubt)


def _caption_doubt(slot: Slot, span: Span | None) -> str | None:
    if slot.captioned is None or (span and overlap(span, slot.captioned)):
        return None
    return "Its label may stand under its value. Look at the line above the label."


def _shared(
    choice: Candidate, probability: float, prediction: Prediction
) -> tuple[float, tuple[Alternative, ...]]:
    """The confidence that is left for the chosen text's value, and its other readings."""
    reading = choice.reading
    if reading is None or not reading.others:
        return probability, ()
    if reading.value is None:
        own, rest = probability, probability
    elif reading.doubt:
        own, rest = probability * _LIKELIER, probability * (1 - _LIKELIER)
    else:
        own, rest = probability, min(prediction.unlisted, probability)
    each = _rounded(rest / len(reading.others))
    return own, tuple(Alternative(value, choice.span, each) for value in reading.others)


def _alternatives(
    slot: Slot, prediction: Prediction, chosen: Candidate | None
) -> tuple[Alternative, ...]:
    """The runners-up; for a decided leaf, every other allowed value, null included."""
    rivals = [
        Alternative(candidate.value, candidate.span, _rounded(probability))
        for candidate, probability in prediction.ranked
        if candidate is not chosen and candidate.value is not None
    ]
    if slot.leaf.kind is not Kind.DECIDE:
        return tuple(
            r for r in rivals[:_MOST_ALTERNATIVES] if r.confidence >= _FAINTEST_ALTERNATIVE
        )
    if chosen and slot.leaf.may_be_absent:
        rivals.append(Alternative(None, None, _rounded(prediction.null)))
    return tuple(sorted(rivals, key=lambda rival: -rival.confidence))
