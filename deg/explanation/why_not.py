"""“Why not this?”: the score of any text for a field or an array, or why it has none."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from deg.api.response import Answer
from deg.engine.context.candidates import hints_of, is_valid
from deg.engine.context.queries import option_words
from deg.engine.core.candidate_set import Candidate, CandidateSet
from deg.engine.core.scorer import Scorer
from deg.engine.core.slots import Slot, is_open, predict
from deg.engine.core.values import canonical
from deg.engine.pipeline import FillState
from deg.explanation.factors import called, factors
from deg.explanation.facts import ArrayExplanation, Standing, WhyNot
from deg.explanation.fields import chosen_side, settled_logits
from deg.explanation.rejections import rejection
from deg.explanation.wording import percent, quoted
from deg.parsers.parsed_value import Form, ParsedValue
from deg.project.values import form_words
from deg.schema.plan import Kind, Leaf
from deg.spans import Span, overlap

_NOT_FOUND = {Kind.GENERATE: "is written, not found", Kind.LOOKUP: "comes from your list"}
_UNWEIGHED = "would fit, but the model did not consider it. If it had, it would have"


def why_not_value(slot: Slot, span: Span, state: FillState, scorer: Scorer) -> WhyNot:
    """`scorer` is asked only about valid text that was not in the slot's candidate set."""
    leaf, pointer = slot.leaf, slot.pointer
    if leaf.kind in _NOT_FOUND or (leaf.kind is Kind.DECIDE and not is_open(leaf)):
        why = _NOT_FOUND.get(leaf.kind, "has one allowed value")
        sentence = f"This field {why}, so no text is weighed for it."
        return WhyNot(pointer=pointer, span=span, standing=Standing.NOT_WEIGHED, sentence=sentence)
    reading = _read(pointer, leaf, span, scorer)
    if isinstance(reading, WhyNot):
        return reading
    place, start = slot.place, reading.span[0]
    is_beyond = place and leaf.kind is Kind.EXTRACT and not place.reach[0] <= start < place.reach[1]
    if is_beyond or (slot.rows and place is None):
        sentence = f"{quoted(scorer.layout[reading.span])} is outside the text of this field's row."
        return _found(pointer, reading, Standing.OUT_OF_REACH, sentence)
    return _scored(slot, reading, state, scorer)


def why_not_item(array: ArrayExplanation, item: Leaf | None, span: Span, scorer: Scorer) -> WhyNot:
    """`item` is the leaf of an array of single values."""
    layout, reading = scorer.layout, ParsedValue(span, None, "")
    if item is not None and item.kind is not Kind.GENERATE:
        if isinstance(read := _read(array.pointer, item, span, scorer), WhyNot):
            return read
        reading = read
    if item is not None and item.kind is Kind.DECIDE:
        near = [a for a in array.anchors if canonical(a.value) == canonical(reading.value)]
    else:
        near = [a for a in array.anchors if a.span and overlap(a.span, reading.span)]
    if item is None and not near:
        start, end = layout.sentence_at(span[0])
        near = [a for a in array.anchors if a.span and start <= a.span[0] < end]
        near = [a for a in near if a.span and a.span[0] <= span[0]][-1:] or near[:1]
    if not near:
        sentence = f"No item was proposed at {quoted(layout[reading.span])}, so it was not weighed."
        return _found(array.pointer, reading, Standing.NOT_PROPOSED, sentence)
    best = max(near, key=lambda anchor: anchor.probability)
    standing = Standing.OUTRANKED if best.row is None else Standing.CHOSEN
    found = _found(array.pointer, reading, standing, best.sentence)
    return replace(found, span=best.span or span, value=best.value, probability=best.probability)


def _found(pointer: str, reading: ParsedValue, standing: Standing, sentence: str) -> WhyNot:
    span, value = reading.span, reading.value
    return WhyNot(pointer=pointer, span=span, standing=standing, sentence=sentence, value=value)


def _read(pointer: str, leaf: Leaf, span: Span, scorer: Scorer) -> ParsedValue | WhyNot:
    """The text as a valid value for the leaf, or why it is none."""
    words, unread = scorer.layout[span], ParsedValue(span, None, "")
    if leaf.kind is Kind.DECIDE:
        sentence = f"This field is decided among its allowed values, and {quoted(words)} is none."
        unnamed = replace(_found(pointer, unread, Standing.REJECTED, sentence), keyword="enum")
        return _named_choice(leaf, span, scorer) or unnamed
    readings = [r for form in leaf.forms if (r := scorer.scanner.parse(span, form, hints_of(leaf)))]
    if not readings:
        sentence = f"{quoted(words)} cannot be read as {form_words(leaf.forms)}."
        return _found(pointer, unread, Standing.UNREADABLE, sentence)
    faults = [rejection(leaf, reading, scorer.layout.text) for reading in readings]
    fault = faults[0]
    if fault is None or None in faults:
        if is_valid(leaf, reading := readings[faults.index(None)]):
            return reading
        sentence = f"{quoted(words)} only marks a blank, and is never taken for a value."
        return _found(pointer, unread, Standing.UNREADABLE, sentence)
    found = _found(pointer, readings[0], Standing.REJECTED, fault.sentence)
    return replace(found, keyword=fault.keyword)


def _named_choice(leaf: Leaf, span: Span, scorer: Scorer) -> ParsedValue | None:
    parsed = (scorer.scanner.parse(span, form) for form in (Form.STRING, Form.NUMBER, Form.BOOLEAN))
    meanings = {canonical(reading.value) for reading in parsed if reading}
    for choice, words in zip(leaf.choices, option_words(leaf), strict=True):
        if meanings & {canonical(choice), canonical(words)}:
            return ParsedValue(span, choice, "choice")
    return None


def _candidate(
    candidate_set: CandidateSet, leaf: Leaf, like: ParsedValue | Candidate
) -> Candidate | None:
    candidates = candidate_set.candidates
    if leaf.kind is Kind.DECIDE:
        return next((c for c in candidates if repr(c.value) == repr(like.value)), None)
    return next((c for c in candidates if c.span == like.span), None)


def _scored(slot: Slot, reading: ParsedValue, state: FillState, scorer: Scorer) -> WhyNot:
    leaf, candidate_set, logits = slot.leaf, slot.candidate_set, settled_logits(slot)
    answer = state.response.fields[slot.pointer]
    name = quoted(scorer.layout[reading.span], answer.value)
    chosen, selected = chosen_side(slot, answer), _candidate(candidate_set, leaf, reading)
    was_weighed = selected is not None
    if selected is None:
        # The answer that stands is put in the new candidate set too, for comparison.
        also = [reading, *([chosen.reading] if chosen and chosen.reading else [])]
        old, fresh = candidate_set, scorer.leaf(leaf, slot.place, also)
        offsets = _carried(np.zeros_like(logits) + old.offsets, old, fresh)
        candidate_set = state.ranker.rank(replace(fresh, offsets=offsets))
        rescoring = np.nan_to_num(logits) - np.nan_to_num(old.logits)  # an unranked set has -inf
        logits = candidate_set.logits + _carried(rescoring, old, fresh)
        selected = _candidate(candidate_set, leaf, reading)
        chosen = chosen and _candidate(candidate_set, leaf, chosen)
    if selected is None:
        sentence = f"{name} is allowed, but did not make the shortlist of choices."
        return _found(slot.pointer, reading, Standing.NOT_PROPOSED, sentence)
    prediction = predict(candidate_set, logits, slot.margin)
    same = [(c, p) for c, p in prediction.ranked if c is selected or _is_same_value(c, selected)]
    probability = same[0][1]
    if selected is chosen or (_is_same_value(selected, answer) and not answer.pinned):
        where = "" if selected is chosen else ", though another mention of it scored higher"
        standing = Standing.CHOSEN
        sentence = f"{name} is the answer ({percent(probability)}){where}."
    elif answer.pinned:
        standing = Standing.CHOSEN if _is_same_value(selected, answer) else Standing.OUTRANKED
        sentence = f"You fixed this field's value. The model gives {name} {percent(probability)}."
    else:
        best = next((p for c, p in prediction.ranked if c is chosen), prediction.null)
        against = f"{percent(probability)}, against {percent(best)} for {called(chosen, selected)}"
        standing = Standing.OUTRANKED if was_weighed else Standing.NOT_PROPOSED
        how = "was weighed, and has" if was_weighed else _UNWEIGHED
        sentence = f"{name} {how} {against}.{_taken(slot, reading, state)}"
    found = _found(slot.pointer, reading, standing, sentence)
    found = replace(found, probability=round(probability, 4))
    if standing is Standing.CHOSEN or answer.pinned:
        return found
    return replace(found, factors=factors(candidate_set, logits, state.ranker, chosen, selected))


def _carried(
    offsets: NDArray[np.float64], old: CandidateSet, new: CandidateSet
) -> NDArray[np.float64]:
    """Offsets to one set's logits, for another set. A candidate that is new gets null's."""
    by_span = dict(zip((each.span for each in old.candidates), offsets[:-2], strict=True))
    return np.array([*(by_span.get(c.span, offsets[-2]) for c in new.candidates), *offsets[-2:]])


def _is_same_value(one: Candidate, other: Candidate | Answer) -> bool:
    return one.value is not None and canonical(one.value) == canonical(other.value)


def _taken(slot: Slot, reading: ParsedValue, state: FillState) -> str:
    for pointer, answer in state.response.fields.items():
        is_rival = pointer != slot.pointer and answer.kind is slot.leaf.kind is Kind.EXTRACT
        if is_rival and answer.span and overlap(answer.span, reading.span):
            return f" That text is the answer for {pointer}."
    return ""
