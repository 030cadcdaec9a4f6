"""Weighs what stands at a field's remembered place against the model's answer.

The odds here are set by hand and not fitted, so they hold for any model.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from deg.api.merging import same_value
from deg.api.response import Alternative, Answer, Status
from deg.parsers.parsed_value import ParsedValue
from deg.schema.plan import Leaf
from deg.spans import Span

AGREES = "A checked document of this layout has it in the same place."
MOVED = "It was read from where a checked document of this layout has it."
ABSENT = "A checked document of this layout does not have it either."
SHIFTED = "This document resembles a checked one, but the field is not in the same place."
DISPUTED = "Checked documents of this layout have this field in different places."
ADDED = "This document resembles a checked one, but has a new line that may hold the value."
NOTES = (AGREES, MOVED, ABSENT, SHIFTED, DISPUTED, ADDED)

_CONFIRMED, _CORRECTED, _UNSURE = 200.0, 2_000.0, 3.0
"""What a place multiplies its value's odds by. A correction says most: the model errs there."""
_EACH_FURTHER = 3.0
_UNLISTED = 0.02
"""The probability of a value that the model did not list."""
_CHOSEN = 0.1
"""Added for the place that was checked, against others that merely had the same value."""
_SUREST = 0.99


class Finding(NamedTuple):
    reading: ParsedValue | None
    """None says that the field is absent."""
    is_firm: bool
    is_chosen: bool = True
    is_odd: bool = False
    """It is a label, another column's or another sender's, so it is offered and never taken."""

    @property
    def value(self) -> Any:
        return self.reading and self.reading.value

    @property
    def span(self) -> Span | None:
        return self.reading.span if self.reading else None

    def is_same(self, other: "Finding") -> bool:
        """Text that cannot be read has no value, and is not an absence."""
        if self.value is None and other.value is None:
            return self.span == other.span
        return same_value(self.value, other.value)


class Evidence(NamedTuple):
    """What one exemplar's places hold in this document."""

    findings: Sequence[Finding]
    is_correction: bool
    rivals: Sequence[Finding] = ()
    """Other values on lines that the exemplar lacked, against which it says nothing."""

    @property
    def firm(self) -> list[Finding]:
        return [each for each in self.findings if each.is_firm]


def weigh(leaf: Leaf, answer: Answer, evidence: Sequence[Evidence], text: str) -> Answer:
    """`evidence` has the latest exemplar's first."""
    if not (firm := [each for each in evidence if each.firm]):
        return _weigh_loosely(leaf, answer, evidence, text)
    if not (firm := [each for each in firm if not each.rivals]):
        return _weigh_added(leaf, answer, next(each for each in evidence if each.firm), text)
    shared = [f for f in firm[0].firm if all(any(map(f.is_same, e.firm)) for e in firm[1:])]
    if not shared:
        leading = next((each for each in firm if each.is_correction), firm[0])
        rivals = [finding for each in firm for finding in each.firm]
        chosen = _with_odds(leaf, answer, leading.firm, _CONFIRMED, text)
        return _offering(replace(chosen, confidence=0.5), rivals).doubted(DISPUTED)
    odds = _CORRECTED if any(each.is_correction for each in firm) else _CONFIRMED
    return _with_odds(leaf, answer, shared, odds * _EACH_FURTHER ** (len(firm) - 1), text)


def _weigh_loosely(leaf: Leaf, answer: Answer, evidence: Sequence[Evidence], text: str) -> Answer:
    findings = [finding for each in evidence for finding in each.findings]
    if any(_is_answer(each, answer) for each in findings):
        if answer.doubt or not all(_is_answer(each, answer) for each in findings):
            return answer
        notes = (*answer.notes, AGREES)
        return replace(answer, confidence=raised(answer.confidence, _UNSURE), notes=notes)
    corrected = [f for e in evidence if e.is_correction for f in e.findings if not f.is_odd]
    if corrected:
        answer = _with_odds(leaf, answer, corrected[:1], 1 / _UNLISTED, text)
    return _offering(answer, findings).doubted(SHIFTED)


def _weigh_added(leaf: Leaf, answer: Answer, evidence: Evidence, text: str) -> Answer:
    findings = [*evidence.rivals, *evidence.firm]
    if not any(_is_answer(each, answer) for each in findings):
        answer = _with_odds(leaf, answer, evidence.firm, 1 / _UNLISTED, text)
    return _offering(answer, findings).doubted(ADDED)


def raised(confidence: float, odds: float = _CONFIRMED) -> float:
    weight = confidence * odds
    return round(max(confidence, min(weight / (weight + 1 - confidence), _SUREST)), 4)


def _is_answer(finding: Finding, answer: Answer) -> bool:
    if finding.value is None:
        return answer.value is None and finding.span == answer.span
    return same_value(finding.value, answer.value)


def _probability(finding: Finding, answer: Answer) -> float:
    if _is_answer(finding, answer) or (answer.span and finding.span == answer.span):
        return answer.confidence
    listed = (each for each in answer.alternatives if same_value(each.value, finding.value))
    return sum(each.confidence for each in listed)


def _with_odds(
    leaf: Leaf, answer: Answer, findings: Sequence[Finding], odds: float, text: str
) -> Answer:
    """The likeliest of the findings, once the odds of each have been multiplied."""
    distinct: list[Finding] = []
    for finding in sorted(findings, key=lambda each: not each.is_chosen):
        if not any(map(finding.is_same, distinct)):
            distinct.append(finding)
    known = [_probability(each, answer) for each in distinct]
    bonus = _CHOSEN if distinct[1:] else 0.0
    weights = [p + _UNLISTED + bonus * f.is_chosen for p, f in zip(known, distinct, strict=True)]
    total = sum(weights) + max(1 - sum(known), 0) / odds
    weight, best = max(zip(weights, distinct, strict=True), key=lambda pair: pair[0])
    confidence = min(weight / total, _SUREST)
    if is_kept := _is_answer(best, answer):
        confidence = max(confidence, answer.confidence)
    share = 1 - confidence
    others = [Alternative(answer.value, answer.span, answer.confidence), *answer.alternatives]
    others = [each for each in others if each.value is not None or each in answer.alternatives]
    scale = share / (sum(o.confidence for o in others if not same_value(o.value, best.value)) or 1)
    alternatives = tuple(
        replace(each, confidence=round(each.confidence * min(scale, 1), 4))
        for each in others
        if not same_value(each.value, best.value)
    )
    note = ABSENT if best.reading is None else AGREES if is_kept else MOVED
    found = answer_from(leaf, answer, best.reading, text)
    found = replace(found, confidence=round(confidence, 4), notes=(*found.notes, note))
    return _offering(replace(found, alternatives=found.alternatives + alternatives), distinct)


def answer_from(leaf: Leaf, old: Answer, reading: ParsedValue | None, text: str) -> Answer:
    """The old answer's field and confidence, with this reading and none of the old doubts."""
    absence = Status.ABSENT if leaf.may_be_absent else Status.MISSING
    blank = Answer(leaf.path, leaf.kind, absence, None, old.confidence, rows=old.rows)
    if reading is None:
        return blank
    share = round(old.confidence / (2 * len(reading.others) or 1), 4)
    return replace(
        blank,
        status=Status.UNPARSED if reading.value is None else Status.FILLED,
        value=reading.value,
        span=reading.span,
        text=text[slice(*reading.span)],
        support=reading.support,
        notes=reading.notes,
        alternatives=tuple(Alternative(each, reading.span, share) for each in reading.others),
        doubt=reading.doubt,
    )


def _offering(answer: Answer, findings: Sequence[Finding]) -> Answer:
    """With the findings among its runners-up, and no runner-up twice."""
    offered = [
        Alternative(each.value, each.span, _UNLISTED) for each in findings if each.value is not None
    ]
    kept: list[Alternative] = []
    for each in (*answer.alternatives, *offered):
        if not any(same_value(each.value, v) for v in (answer.value, *(k.value for k in kept))):
            kept.append(each)
    return replace(answer, alternatives=tuple(kept))
