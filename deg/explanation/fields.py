"""The facts about one leaf."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from deg.api.response import Answer, Status
from deg.api.trace import Proposal
from deg.engine.core.candidate_set import ModelCall
from deg.engine.core.slots import Prediction, Slot
from deg.engine.pipeline import FillState
from deg.explanation.factors import Side, factors
from deg.explanation.facts import (
    Contender,
    Conversion,
    Factor,
    FieldExplanation,
    NullScore,
    Question,
    Step,
)
from deg.explanation.rejections import rejections
from deg.explanation.wording import NULL, percent, quoted
from deg.project.values import form_words
from deg.schema.plan import Kind, Leaf
from deg.wording import counted

_MOST_CONTENDERS = 8
_LEAST = 1e-30  # as the engine has it, so that a log is finite


def explain_field(
    slot: Slot, state: FillState, proposals: Iterable[tuple[int, Proposal]]
) -> FieldExplanation:
    answer, leaf, text = state.response.fields[slot.pointer], slot.leaf, state.scorer.layout.text
    explained = FieldExplanation(
        pointer=slot.pointer,
        kind=leaf.kind,
        kind_reason=_kind_reason(leaf),
        status=answer.status,
        value=answer.value,
        span=answer.span,
        confidence=answer.confidence,
        is_pinned=answer.pinned,
        sentence=_sentence(slot, answer),
        question=state.scorer.queries[leaf].text,
    )
    if slot.fixed:
        return explained
    prediction, chosen = slot.prediction, chosen_side(slot, answer)
    contenders = (
        Contender(c.value, c.span, c.span and text[slice(*c.span)], round(p, 4), c is chosen)
        for c, p in prediction.ranked[: None if leaf.kind is Kind.DECIDE else _MOST_CONTENDERS]
    )
    sides: list[tuple[Side, float]] = [*prediction.ranked, (None, prediction.null)]
    rivals = [pair for pair in sides if pair[0] is not chosen]
    moved: tuple[Factor, ...] = ()
    if rivals:
        rival, _ = max(rivals, key=lambda pair: pair[1])
        moved = factors(slot.candidate_set, settled_logits(slot), state.ranker, chosen, rival)
    ruled_out, count = rejections(slot, state.scorer) if leaf.kind is Kind.EXTRACT else ((), 0)
    return replace(
        explained,
        asked=questions(slot.candidate_set.asked, len(text)),
        contenders=tuple(contenders),
        null=_null_score(slot, prediction) if math.isfinite(slot.margin) else None,
        factors=moved,
        conversion=_conversion(chosen, text),
        rejections=ruled_out,
        rejected_count=count,
        rounds=tuple(_steps(proposals)),
    )


def chosen_side(slot: Slot, answer: Answer) -> Side:
    """The candidate in the response, which may overrule the prediction to meet the schema."""
    ranked = (candidate for candidate, _ in slot.prediction.ranked)
    is_null = answer.status in (Status.ABSENT, Status.MISSING)
    same = (c for c in ranked if (c.span, repr(c.value)) == (answer.span, repr(answer.value)))
    return None if is_null else next(same, None)


def settled_logits(slot: Slot) -> NDArray[np.float64]:
    return slot.candidate_set.logits if slot.rescored is None else slot.rescored


def questions(asked: Iterable[ModelCall], length: int) -> tuple[Question, ...]:
    def explained(each: ModelCall) -> Question:
        is_whole = each.passages == ((0, length),)
        read = "the whole document" if is_whole else counted(len(each.passages), "passage")
        sentence = f"The {each.model} read {read}, and was asked “{each.question}”."
        return Question(each.model, each.question, each.passages, sentence)

    return tuple(map(explained, dict.fromkeys(asked)))


def _kind_reason(leaf: Leaf) -> str:
    if leaf.kind is Kind.LOOKUP:
        return "Copied from your list, from the row that another field matches."
    if leaf.kind is Kind.GENERATE:
        return "Written by a language model, because the schema marks it “x-deg-mode”: “generate”."
    if leaf.kind is Kind.EXTRACT and leaf.choices:
        return "Copied from the document, because the schema marks it “x-deg-mode”: “extract”."
    if leaf.kind is Kind.EXTRACT:
        wanted = form_words(leaf.forms)
        return f"Copied from the document, because it holds {wanted} and lists no allowed values."
    if len(leaf.choices) > 1 and all(isinstance(choice, bool) for choice in leaf.choices):
        return "Decided, because it is a yes or no."
    return f"Decided, because the schema allows only {counted(len(leaf.choices) or 1, 'value')}."


def _sentence(slot: Slot, answer: Answer) -> str:
    sure, notes = percent(answer.confidence), " ".join(answer.notes)
    if answer.pinned:
        return "You fixed this value, so no candidates were weighed."
    if slot.fixed:
        is_written = slot.leaf.kind is Kind.GENERATE
        return notes or ("Nothing was written." if is_written else "The schema leaves no choice.")
    if answer.status is Status.UNPARSED:
        return f"{quoted(answer.text)} was found, but could not be settled. {notes}".strip()
    if answer.status is Status.DOUBTFUL:
        return f"{quoted(answer.value)} is given only because a value is required ({sure} sure)."
    in_row = slot.prior < 0.99 and slot.block != slot.pointer
    row = f", allowing for a row that is {percent(slot.prior)} likely" if in_row else ""
    if answer.status is Status.FILLED:
        return f"{quoted(answer.value)} is the likeliest answer ({sure} sure{row})."
    if slot.rows and slot.place is None:
        return "Its row has no place in the document, so nothing was looked for."
    if not slot.candidate_set.candidates:
        return "Nothing was found that fits this field's type and limits."
    if not slot.prediction.prefers_null:
        return "It belongs to a variant or an object that was left out of the result."
    return f"The document does not seem to give it ({sure} sure{row})."


def _null_score(slot: Slot, prediction: Prediction) -> NullScore:
    applies, lead = slot.leaf.may_be_absent, None
    sentence = f"{NULL} has {percent(prediction.null)}"
    if prediction.ranked:
        best = prediction.ranked[0][1]
        lead = round(math.log(max(best, _LEAST)) - math.log(max(prediction.null, _LEAST)), 2)
        sentence += f" and the best value {percent(best)}, a lead of {lead:+.1f} nats for the value"
        if not applies:
            sentence += "; the schema demands a value, so the margin does not apply"
        elif slot.leaf.kind is Kind.EXTRACT:
            how = "falls short of" if prediction.prefers_null else "meets"
            sentence += f", which {how} the margin of {slot.margin:g}"
    else:
        sentence += ", and there is no valid candidate"
    probabilities = round(prediction.null, 4), round(prediction.unlisted, 4)
    sentence = sentence.replace("“n", "“N", 1)
    return NullScore(*probabilities, lead, slot.margin, applies, f"{sentence}.")


def _conversion(chosen: Side, text: str) -> Conversion | None:
    if chosen is None or (reading := chosen.reading) is None:
        return None
    words = text[slice(*reading.span)]
    if reading.value is None:
        sentence = f"{quoted(words)} gives no value (rule: {reading.rule})."
    elif reading.value == words:
        sentence = f"{quoted(words)} is taken as it stands."
    else:
        sentence = f"{quoted(words)} is read as {quoted(reading.value)} (rule: {reading.rule})."
    sentence = " ".join((sentence, *reading.notes))
    return Conversion(words, reading.value, reading.rule, reading.notes, reading.support, sentence)


def _steps(proposals: Iterable[tuple[int, Proposal]]) -> Iterator[Step]:
    was_accepted = False
    for number, each in proposals:
        value = NULL if each.value is None else quoted(each.value)
        verb = "changed to" if was_accepted else "accepted" if each.accepted else "proposed"
        before, after = percent(each.before), percent(each.after)
        moved = f" ({before} before the other fields were counted)" if before != after else ""
        waited = "" if each.accepted else ", and left it open"
        sentence = f"Round {number} {verb} {value} at {after}{moved}{waited}."
        probabilities = round(each.before, 4), round(each.after, 4)
        flags = each.accepted, was_accepted
        yield Step(number, each.value, each.span, *probabilities, *flags, sentence)
        was_accepted |= each.accepted
