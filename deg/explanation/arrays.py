"""The facts about one array."""

from dataclasses import replace

from deg import pointers
from deg.api import ArrayDecode, FillOptions
from deg.api.pins import Row
from deg.engine.core.candidate_set import CandidateSet
from deg.engine.core.slots import ArraySlots, Branch, Group, slots_of
from deg.engine.decoding.arrays import choice_row_id, select_items
from deg.engine.pipeline import FillState
from deg.explanation.facts import Anchor, ArrayExplanation, RowSource
from deg.explanation.fields import questions
from deg.explanation.wording import percent, quoted
from deg.schema.plan import Array, Leaf
from deg.spans import overlap
from deg.wording import counted


def explain_array(
    branch: ArraySlots | Group, state: FillState, options: FillOptions
) -> ArrayExplanation:
    """A `Group` is an array addressed by index, whose rest may be anchored."""
    answer, layout = state.response.arrays[branch.pointer], state.scorer.layout
    listing = branch if isinstance(branch, ArraySlots) else branch.rest
    positions = branch.parts if isinstance(branch, Group) else []
    parts = positions + (listing.items if listing else [])
    calls = [call for each in listing.candidate_sets for call in each.asked] if listing else []
    rows = {pointers.child(branch.pointer, n): row for n, row in enumerate(answer.rows)}
    anchors: list[Anchor] = []
    predicted, probability, question = 0, 1.0, ""
    sentence = f"{counted(len(rows), 'item')} ({percent(answer.confidence)} sure of the count)."
    if listing:
        unbounded = replace(listing.node, min_items=0, max_items=None)
        likeliest = select_items(unbounded, listing.candidate_sets, (), FillOptions(), layout)
        predicted, probability = len(likeliest.items), likeliest.confidence
        question = state.scorer.queries[listing.node].text
        anchors = _anchors(listing, rows, state, options)
        sentence += f" {_decoding(listing, predicted, options.array_decode)}"
    probabilities = {anchor.row: anchor.probability for anchor in anchors}
    return ArrayExplanation(
        pointer=branch.pointer,
        count=len(rows),
        confidence=answer.confidence,
        sentence=sentence,
        question=question,
        asked=questions(calls, len(layout.text)),
        decode=options.array_decode,
        predicted_count=predicted,
        predicted_probability=probability,
        anchors=tuple(anchors),
        rows=tuple(
            _source(pointer, row, part, probabilities.get(pointer), state)
            for (pointer, row), part in zip(rows.items(), parts, strict=False)
        ),
    )


def _decoding(listing: ArraySlots, predicted: int, decode: ArrayDecode) -> str:
    noun = "choice" if listing.node.is_multi_select else "place"
    weighed = counted(len(listing.candidate_sets), noun)
    rules = {
        ArrayDecode.COUNT_PEAKS: "takes that many of the best",
        ArrayDecode.THRESHOLD: "takes each that is over 50% likely",
        ArrayDecode.HYBRID: "takes each that is over 50% likely, or failing any, that many",
    }
    return f"Of {weighed} weighed, the likeliest count is {predicted}; {decode} {rules[decode]}."


def _anchors(
    listing: ArraySlots, rows: dict[str, Row], state: FillState, options: FillOptions
) -> list[Anchor]:
    array, layout = listing.node, state.scorer.layout

    def selected(node: Array, options: FillOptions) -> set[CandidateSet | None]:
        items = select_items(node, listing.candidate_sets, (), options, layout).items
        return {item.candidate_set for item in items}

    kept = selected(array, options)
    uncapped = selected(replace(array, max_items=None), replace(options, max_items=None))
    anchored = set(listing.answer.rows)
    own = {at: row for at, row in rows.items() if row in anchored}
    by_key = {row.id if array.is_multi_select else row.anchor: at for at, row in own.items()}

    def explained(candidate_set: CandidateSet) -> Anchor:
        leader, probability = candidate_set.leader, candidate_set.presence
        span, words = leader.span, leader.span and layout[leader.span]
        row = by_key.get(choice_row_id(leader.value) if array.is_multi_select else span)
        if row is None and span and candidate_set in kept and not array.is_multi_select:
            # A pinned row keeps the anchor that it was given.
            on_it = (at for at, r in own.items() if r.anchor and overlap(r.anchor, span))
            row = next(on_it, None)
        if row is not None:
            outcome = f"is item {int(row.rpartition('/')[2]) + 1}"
        elif candidate_set in kept:
            outcome = "was chosen, but nothing of its own was found there"
        elif candidate_set in uncapped:
            outcome = "was cut by the cap on items"
        elif array.unique and probability > 0.5:
            outcome = "repeats another item"
        else:
            outcome = "was not chosen"
        value = leader.value if isinstance(array.item, Leaf) else None
        name = quoted(words if value is None else value)
        sentence = f"{name} ({percent(probability)} likely) {outcome}."
        return Anchor(span, words, value, round(probability, 4), row, sentence)

    return [explained(candidate_set) for candidate_set in listing.candidate_sets]


def _source(
    pointer: str, row: Row, part: Branch, probability: float | None, state: FillState
) -> RowSource:
    answers = [(slot, state.response.fields.get(slot.pointer)) for slot in slots_of(part)]
    spans = [row.anchor] if row.anchor else []
    for slot, answer in answers:
        # A heading that several rows share is no part of one.
        if answer and answer.span and (slot.place is None or slot.place.holds(answer.span)):
            spans.append(answer.span)
    span = (min(a for a, _ in spans), max(b for _, b in spans)) if spans else None
    is_pinned = any(answer and answer.pinned for _, answer in answers)
    text = span and state.scorer.layout[span]
    probability = None if is_pinned else probability
    return RowSource(pointer, row.id, row.anchor, span, text, probability, is_pinned)
