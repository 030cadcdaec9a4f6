"""One leaf's answer, from the answers that several documents give for it."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from deg.api.response import Alternative, Answer, Status
from deg.schema.values import identity, shown

LIKELY = 0.5
"""From this confidence a source says a value. Below it, the value is a near miss."""

_MOST_NAMED = 4
_SPACING = re.compile(r"(?:[.,;](?!\S)|\s)+")


def value_key(value: Any) -> Hashable:
    """Equal for "ACME Ltd." and "Acme Ltd", but not for "A+" and "A-", nor "1.5" and "15"."""
    return _SPACING.sub(" ", value).strip().casefold() if type(value) is str else identity(value)


def same_value(first: Any, second: Any) -> bool:
    return value_key(first) == value_key(second)


def is_given(answer: Answer) -> bool:
    """False where the source is silent, even if a required field forced a value out of it."""
    return answer.status in (Status.FILLED, Status.UNPARSED)


def strength(answer: Answer) -> float:
    """The probability that its text is the right one, however that text is to be read."""
    if answer.status is Status.UNPARSED:
        return answer.confidence
    return min(1.0, answer.confidence + sum(other.confidence for other in _readings(answer)))


def merge_answers(answers: Mapping[str, Answer]) -> Answer:
    """`answers` are by the name of their source, and there is at least one."""
    named = [_named(answer, name) for name, answer in answers.items()]
    given = [answer for answer in named if is_given(answer)]
    if pinned := [answer for answer in given if answer.pinned]:
        rivals = [answer for answer in pinned if not _agree(answer, pinned[0])]
        return _disputed(_with_alternatives(pinned[0], named), rivals)
    if not given:
        return _silent(named)
    # Where one source has "3 April 2025", another's 03/04/2025 is no rival.
    plain = {value_key(answer.value) for answer in given if _is_plain(answer)}
    given = [
        answer
        for answer in given
        if _is_plain(answer) or not plain & {value_key(other.value) for other in _readings(answer)}
    ]
    given.sort(key=lambda answer: (_is_plain(answer), strength(answer)), reverse=True)
    best, *rest = given
    merged, bar = _with_alternatives(best, named), min(LIKELY, strength(best) / 2)
    if rivals := [each for each in rest if not _agree(each, best) and strength(each) >= bar]:
        share = strength(best) / ((strength(best) + max(map(strength, rivals))) or 1)
        return _disputed(replace(merged, confidence=round(best.confidence * share, 4)), rivals)
    if not (seconds := [each for each in rest if _is_plain(each) and _agree(each, best)]):
        return merged
    # Documents copy each other and one model reads them all, so together they at most halve the
    # chance of an error.
    error = (1 - best.confidence) * (1 - seconds[0].confidence / 2)
    note = f"Also in {_first_few([str(each.source) for each in seconds])}."
    return replace(merged, confidence=round(1 - error, 4), notes=(*best.notes, note))


def _named(answer: Answer, name: str) -> Answer:
    others = tuple(replace(other, source=name) for other in answer.alternatives)
    return replace(answer, source=name, alternatives=others)


def _is_plain(answer: Answer) -> bool:
    return answer.status is Status.FILLED and not answer.doubt and answer.confidence >= LIKELY


def _readings(answer: Answer) -> list[Alternative]:
    """The other meanings of a guess's own text."""
    if answer.span is None or not (answer.doubt or answer.status is Status.UNPARSED):
        return []
    return [other for other in answer.alternatives if other.span == answer.span]


def _said(answer: Answer) -> Any:
    return answer.text if answer.status is Status.UNPARSED else answer.value


def _agree(first: Answer, second: Answer) -> bool:
    return same_value(_said(first), _said(second))


def _disputed(answer: Answer, rivals: Sequence[Answer]) -> Answer:
    if not rivals:
        return answer
    values = [_said(each) for each in (answer, *rivals)]
    claims = [f"{each.source} has {shown(_said(each), *values)}" for each in (answer, *rivals)]
    return answer.doubted(f"The documents disagree: {_first_few(claims)}.")


def _first_few(phrases: Sequence[str]) -> str:
    more = len(phrases) - _MOST_NAMED
    return "; ".join(phrases[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")


def _silent(answers: Sequence[Answer]) -> Answer:
    if forced := [answer for answer in answers if answer.value is not None]:
        return _with_alternatives(max(forced, key=lambda answer: answer.confidence), answers)
    least = min(answers, key=lambda a: (not a.text, not a.doubt, a.pinned, a.confidence))
    # Not their product: most documents of a record are silent on most of its fields.
    confidence = min(answer.confidence for answer in answers)
    merged = replace(_with_alternatives(least, answers), confidence=confidence)
    # Only text that a person must look at gives an absence a source.
    return merged if least.text else replace(merged, span=None, support=(), source=None)


def _with_alternatives(best: Answer, answers: Sequence[Answer]) -> Answer:
    """The other sources' values come first, and then the runners-up of all. None comes twice."""
    values = [
        Alternative(answer.value, answer.span, answer.confidence, answer.source)
        for answer in answers
        if is_given(answer) and answer.value is not None
    ]
    runners_up = [other for answer in answers for other in answer.alternatives]
    others: dict[Hashable, Alternative] = {}
    for group in (values, runners_up):
        for other in sorted(group, key=lambda other: -other.confidence):
            others.setdefault(value_key(other.value), other)
    others.pop(value_key(best.value), None)
    return replace(best, alternatives=tuple(others.values()))
