"""“Why not this?”: the score of any text for a field or an array, or why it has none."""

from dataclasses import replace

from deg.api.response import Answer
from deg.engine.ballot import Ballot, Candidate
from deg.engine.candidates import hints_of, is_valid
from deg.engine.choices import is_open
from deg.engine.filling import Workings
from deg.engine.poll import Poll
from deg.engine.questions import option_words
from deg.engine.slots import Slot, verdict_of
from deg.engine.values import canonical
from deg.explanation.factors import called, factors
from deg.explanation.facts import ArrayExplanation, Standing, WhyNot
from deg.explanation.fields import chosen_side, settled_logits
from deg.explanation.rejections import rejection
from deg.explanation.wording import percent, quoted
from deg.parsers.reading import Form, Reading
from deg.project.values import form_words
from deg.schema.plan import Kind, Leaf
from deg.spans import Span, overlap

_UNWEIGHED = "is valid, but was not put forward as a candidate. As one, it would have"


def why_not_value(slot: Slot, span: Span, workings: Workings, poll: Poll) -> WhyNot:
    """`poll` is asked only about valid text that was not on the slot's ballot."""
    leaf, pointer = slot.leaf, slot.pointer
    if leaf.kind is Kind.GENERATE or (leaf.kind is Kind.DECIDE and not is_open(leaf)):
        why = "is written, not found" if leaf.kind is Kind.GENERATE else "has one allowed value"
        sentence = f"This field {why}, so no text is weighed for it."
        return WhyNot(pointer=pointer, span=span, standing=Standing.NOT_WEIGHED, sentence=sentence)
    reading = _read(pointer, leaf, span, poll)
    if isinstance(reading, WhyNot):
        return reading
    place, start = slot.place, reading.span[0]
    is_beyond = place and leaf.kind is Kind.EXTRACT and not place.reach[0] <= start < place.reach[1]
    if is_beyond or (slot.rows and place is None):
        sentence = f"{quoted(poll.page[reading.span])} is outside the text of this field's row."
        return _found(pointer, reading, Standing.OUT_OF_REACH, sentence)
    return _scored(slot, reading, workings, poll)


def why_not_item(told: ArrayExplanation, item: Leaf | None, span: Span, poll: Poll) -> WhyNot:
    """`item` is the leaf of an array of single values."""
    page, reading = poll.page, Reading(span, None, "")
    if item is not None and item.kind is not Kind.GENERATE:
        if isinstance(read := _read(told.pointer, item, span, poll), WhyNot):
            return read
        reading = read
    if item is not None and item.kind is Kind.DECIDE:
        near = [a for a in told.anchors if canonical(a.value) == canonical(reading.value)]
    else:
        near = [a for a in told.anchors if a.span and overlap(a.span, reading.span)]
    if item is None and not near:
        start, end = page.sentence_at(span[0])
        near = [a for a in told.anchors if a.span and start <= a.span[0] < end]
        near = [a for a in near if a.span and a.span[0] <= span[0]][-1:] or near[:1]
    if not near:
        sentence = f"No item was proposed at {quoted(page[reading.span])}, so it was not weighed."
        return _found(told.pointer, reading, Standing.NOT_PROPOSED, sentence)
    best = max(near, key=lambda anchor: anchor.probability)
    standing = Standing.OUTRANKED if best.row is None else Standing.CHOSEN
    found = _found(told.pointer, reading, standing, best.sentence)
    return replace(found, span=best.span or span, value=best.value, probability=best.probability)


def _found(pointer: str, reading: Reading, standing: Standing, sentence: str) -> WhyNot:
    span, value = reading.span, reading.value
    return WhyNot(pointer=pointer, span=span, standing=standing, sentence=sentence, value=value)


def _read(pointer: str, leaf: Leaf, span: Span, poll: Poll) -> Reading | WhyNot:
    """The text as a valid value for the leaf, or why it is none."""
    words, unread = poll.page[span], Reading(span, None, "")
    if leaf.kind is Kind.DECIDE:
        sentence = f"This field is decided among its allowed values, and {quoted(words)} is none."
        unnamed = replace(_found(pointer, unread, Standing.REJECTED, sentence), keyword="enum")
        return _named_choice(leaf, span, poll) or unnamed
    readings = [r for form in leaf.forms if (r := poll.scanner.parse(span, form, hints_of(leaf)))]
    if not readings:
        sentence = f"{quoted(words)} cannot be read as {form_words(leaf.forms)}."
        return _found(pointer, unread, Standing.UNREADABLE, sentence)
    faults = [rejection(leaf, reading, poll.page.text) for reading in readings]
    fault = faults[0]
    if fault is None or None in faults:
        if is_valid(leaf, reading := readings[faults.index(None)]):
            return reading
        sentence = f"{quoted(words)} only marks a blank, and is never taken for a value."
        return _found(pointer, unread, Standing.UNREADABLE, sentence)
    found = _found(pointer, readings[0], Standing.REJECTED, fault.sentence)
    return replace(found, keyword=fault.keyword)


def _named_choice(leaf: Leaf, span: Span, poll: Poll) -> Reading | None:
    parsed = (poll.scanner.parse(span, form) for form in (Form.STRING, Form.NUMBER, Form.BOOLEAN))
    meanings = {canonical(reading.value) for reading in parsed if reading}
    for choice, words in zip(leaf.choices, option_words(leaf), strict=True):
        if meanings & {canonical(choice), canonical(words)}:
            return Reading(span, choice, "choice")
    return None


def _candidate(ballot: Ballot, leaf: Leaf, like: Reading | Candidate) -> Candidate | None:
    if leaf.kind is Kind.DECIDE:
        return next((c for c in ballot.candidates if repr(c.value) == repr(like.value)), None)
    return next((c for c in ballot.candidates if c.span == like.span), None)


def _scored(slot: Slot, reading: Reading, workings: Workings, poll: Poll) -> WhyNot:
    leaf, ballot, logits = slot.leaf, slot.ballot, settled_logits(slot)
    answer, name = workings.response.fields[slot.pointer], quoted(poll.page[reading.span])
    chosen, mine = chosen_side(slot, answer), _candidate(ballot, leaf, reading)
    was_weighed = mine is not None
    if mine is None:
        # The answer that stands is put on the new ballot too, to be compared with.
        also = [reading, *([chosen.reading] if chosen and chosen.reading else [])]
        ballot = workings.ranker.rank(poll.leaf(leaf, slot.place, also))
        moves = logits[:-2] - slot.ballot.logits[:-2]
        moved = dict(zip((c.span for c in slot.ballot.candidates), moves, strict=True))
        logits = ballot.logits + ([moved.get(c.span, 0.0) for c in ballot.candidates] + [0, 0])
        mine = _candidate(ballot, leaf, reading)
        chosen = chosen and _candidate(ballot, leaf, chosen)
    if mine is None:
        sentence = f"{name} is allowed, but did not make the shortlist of choices."
        return _found(slot.pointer, reading, Standing.NOT_PROPOSED, sentence)
    verdict = verdict_of(ballot, logits, slot.margin)
    same = [(c, p) for c, p in verdict.ranked if c is mine or _is_same_value(c, mine)]
    chance = same[0][1]
    if mine is chosen or (_is_same_value(mine, answer) and not answer.pinned):
        where = "" if mine is chosen else ", though another mention of it scored higher"
        standing, sentence = Standing.CHOSEN, f"{name} is the answer ({percent(chance)}){where}."
    elif answer.pinned:
        standing = Standing.CHOSEN if _is_same_value(mine, answer) else Standing.OUTRANKED
        sentence = f"You fixed this field's value. The model gives {name} {percent(chance)}."
    else:
        best = next((p for c, p in verdict.ranked if c is chosen), verdict.null)
        against = f"{percent(chance)}, against {percent(best)} for {called(chosen)}"
        standing = Standing.OUTRANKED if was_weighed else Standing.NOT_PROPOSED
        how = "was weighed, and has" if was_weighed else _UNWEIGHED
        sentence = f"{name} {how} {against}.{_taken(slot, reading, workings)}"
    found = replace(_found(slot.pointer, reading, standing, sentence), probability=round(chance, 4))
    if standing is Standing.CHOSEN or answer.pinned:
        return found
    return replace(found, factors=factors(ballot, logits, workings.ranker, chosen, mine))


def _is_same_value(one: Candidate, other: Candidate | Answer) -> bool:
    return one.value is not None and canonical(one.value) == canonical(other.value)


def _taken(slot: Slot, reading: Reading, workings: Workings) -> str:
    for pointer, answer in workings.response.fields.items():
        is_rival = pointer != slot.pointer and answer.kind is slot.leaf.kind is Kind.EXTRACT
        if is_rival and answer.span and overlap(answer.span, reading.span):
            return f" That text is the answer for {pointer}."
    return ""
