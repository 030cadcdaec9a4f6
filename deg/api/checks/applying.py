"""What checks do to answers: doubt them, prefer their runners-up, or raise their confidence."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

from jsonpointer import set_pointer

from deg import pointers
from deg.api.checks.evaluation import Evaluator
from deg.api.checks.wording import failure
from deg.api.response import Alternative, Answer, ArrayAnswer, Check, Response, Status
from deg.schema.expressions import CHECK_DIGIT, Constant, Operation, Rule, Type
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, Record
from deg.schema.validation import validate
from deg.schema.values import shown
from deg.spans import overlap

Texts = Mapping[str | None, str]
"""What spans count into, by an answer's `source`, which is None outside a merge."""

_Found = TypeVar("_Found", Answer, ArrayAnswer)


class _Weight(NamedTuple):
    """How much a check's outcome says. These are cautious guesses, not fitted."""

    gain: float
    """What a pass multiplies the odds of its answers by."""
    preference: float
    """How many times less likely than the first choice a runner-up that passes may be."""


_EXACT = _Weight(2, 50)
"""For an equation or a check digit, which a wrong value seldom meets."""
_LOOSE = _Weight(1.1, 4)
_PLAIN = 0.9
"""From this share of the weighted odds, a preferred runner-up is left to the threshold."""
_MOST_TRIED = 24
"""Runners-up for each failed check, likeliest first. Each one adds up a whole list again."""


@dataclass(frozen=True, eq=False)
class _Instance:
    """A rule in one object of the result."""

    rule: Rule
    pointer: str

    @property
    def is_equation(self) -> bool:
        """Whether it equates numbers, with fields on both sides."""
        match self.rule.condition:
            case Operation(name="==", operands=sides) if sides[0].type is Type.NUMBER:
                return not any(isinstance(side, Constant) for side in sides)
        return False

    @cached_property
    def weight(self) -> _Weight:
        condition = self.rule.condition
        is_check_digit = isinstance(condition, Operation) and condition.name == CHECK_DIGIT
        return _EXACT if self.is_equation or is_check_digit else _LOOSE


class _Swap(NamedTuple):
    odds: float
    """Against the first choice, once the check is weighed in."""
    pointer: str
    answer: Answer


def apply_checks(
    response: Response, plan: FillPlan, texts: Texts, accepted: Container[str] = ()
) -> Response:
    """The response with its `checks`, and with their effects on its answers.

    A runner-up is preferred only if `texts` has its source. `accepted` has the `signature` of each
    failure that the user has confirmed: the document itself does not add up.
    """
    if not plan.rules:
        return response
    run = _Run(response, [*_instances(plan.root, response.result, "")], texts)
    for instance in run.checks:
        if run.checks[instance].passed is False:
            run.prefer_runner_up(instance)
    run.weigh(accepted)
    checked = replace(
        response,
        fields=_remembering(run.fields, response.fields),
        arrays=_remembering(run.arrays, response.arrays),
        checks=tuple(run.checks.values()),
    )
    if not run.swapped:
        return checked
    result = _with_values(response.result, {at: run.fields[at].value for at in run.swapped})
    return replace(checked, result=result, problems=validate(plan, result))


def without_checks(response: Response) -> Response:
    """With the model's own answers, to be checked again later. `result` is left as it is."""
    fields = {at: each.before_checks or each for at, each in response.fields.items()}
    arrays = {at: each.before_checks or each for at, each in response.arrays.items()}
    return replace(response, fields=fields, arrays=arrays, checks=())


def _remembering(new: Mapping[str, _Found], old: Mapping[str, _Found]) -> dict[str, _Found]:
    changed = {at: each for at, each in new.items() if each is not old[at]}
    return {**old, **{at: replace(each, before_checks=old[at]) for at, each in changed.items()}}


def _instances(node: Node, value: Any, pointer: str) -> Iterator[_Instance]:
    if isinstance(node, Record) and isinstance(value, dict):
        yield from (_Instance(rule, pointer) for rule in node.rules)
        for below in node.properties:
            yield from _instances(below, value.get(below.name), pointers.child(pointer, below.name))
    elif not isinstance(node, Leaf | Record) and isinstance(value, list):
        fixed, array = ((), node) if isinstance(node, Array) else (node.items, node.rest)
        nodes = [*fixed, *([array.item] * len(value) if array else ())]
        for index, (below, item) in enumerate(zip(nodes, value, strict=False)):
            yield from _instances(below, item, f"{pointer}/{index}")


def _with_values(result: Any, values: Mapping[str, Any]) -> Any:
    changed = deepcopy(result)
    for pointer, value in values.items():
        if pointers.follow(changed, pointer):  # A variant that was not chosen is left out.
            set_pointer(changed, pointer, value)
    return changed


class _Run:
    def __init__(self, response: Response, instances: list[_Instance], texts: Texts) -> None:
        self.fields, self.arrays = dict(response.fields), dict(response.arrays)
        self._texts = texts
        extracted = (each for each in self.fields.values() if each.kind is Kind.EXTRACT)
        self._uses = Counter((each.source, each.span) for each in extracted)
        self.swapped: set[str] = set()
        self._repaired: set[_Instance] = set()
        self.checks = {each: self._check(each, self.fields) for each in instances}
        self._readers: dict[str, list[_Instance]] = defaultdict(list)
        for instance, check in self.checks.items():
            for pointer in check.fields:
                self._readers[pointer].append(instance)

    def _check(self, instance: _Instance, fields: Mapping[str, Answer]) -> Check:
        evaluator = Evaluator(instance.pointer, fields, self.arrays)
        rule, value = instance.rule, evaluator.value(instance.rule.condition)
        check = Check(rule.text, None if value is None else bool(value), tuple(evaluator.read))
        if value is not False:
            return check
        values = [fields[at].value for at in check.fields if at in fields]
        signature = blake2b(ascii((rule.text, values)).encode(), digest_size=8).hexdigest()
        return replace(check, reason=failure(rule.condition, evaluator), signature=signature)

    def prefer_runner_up(self, instance: _Instance) -> None:
        swaps = [each for each in self._swaps(instance) if self._repairs(instance, each)]
        if not swaps:
            return
        (odds, pointer, answer), *rivals = swaps
        old, reason = self.fields[pointer], self.checks[instance].reason or ""
        share = odds / (1 + sum(each.odds for each in swaps))
        confidence = round(min(old.confidence + answer.confidence, 1) * share, 4)
        was = shown(old.value) if old.text is None or old.span == answer.span else f"“{old.text}”"
        note = f"This runner-up was preferred, as it passes a check that {was} fails: {reason}"
        answer = replace(answer, confidence=confidence)
        # A valid IBAN elsewhere in the document may be somebody else's.
        is_nearby = bool(old.span and answer.span and overlap(old.span, answer.span))
        is_telling = instance.is_equation or (instance.weight is _EXACT and is_nearby)
        if is_telling and share >= _PLAIN and not (rivals or old.doubt):
            self.fields[pointer] = replace(answer, notes=(note,))
        else:
            self.fields[pointer] = answer.doubted(note)
        for at in dict.fromkeys(each.pointer for each in rivals if each.pointer != pointer):
            doubt = f"A check failed, and a runner-up here would also have passed it: {reason}"
            self.fields[at] = self.fields[at].doubted(doubt)
        self.swapped.add(pointer)
        self._repaired.update(self._readers[pointer])
        self.checks |= {each: self._check(each, self.fields) for each in self._readers[pointer]}

    def _swaps(self, instance: _Instance) -> list[_Swap]:
        """The runners-up that are likely enough, and whose text no other field has."""
        own = {at: self.fields[at] for at in self.checks[instance].fields if at in self.fields}
        likely = [
            (other.confidence * instance.weight.preference / (answer.confidence or 1), at, other)
            for at, answer in own.items()
            if answer.kind is Kind.EXTRACT and answer.status is Status.FILLED
            if not answer.pinned and at not in self.swapped
            for other in answer.alternatives
            if self._uses[other.source, other.span] <= (other.span == answer.span)
        ]
        likely.sort(key=lambda each: -each[0])
        swaps = []
        for odds, pointer, other in likely[:_MOST_TRIED]:
            span, text = other.span, self._texts.get(other.source)
            taken = (a.span for at, a in own.items() if at != pointer and a.source == other.source)
            if odds > 1 and span and text and not any(s and overlap(s, span) for s in taken):
                swaps.append(_Swap(odds, pointer, _taking(own[pointer], other, text[slice(*span)])))
        return swaps

    def _repairs(self, instance: _Instance, swap: _Swap) -> bool:
        """Whether that check then passes, and so does every check that passed before."""
        fields = ChainMap({swap.pointer: swap.answer}, self.fields)
        passing = (each for each in self._readers[swap.pointer] if self.checks[each].passed)
        return all(self._check(each, fields).passed for each in (instance, *passing))

    def weigh(self, accepted: Container[str]) -> None:
        reasons: dict[str, dict[str, None]] = defaultdict(dict)
        gains: dict[str, float] = {}
        for instance, check in self.checks.items():
            answers = {at: self.fields[at] for at in check.fields if at in self.fields}
            if check.reason:
                # The user's own values are doubted only when nothing else is left to blame.
                is_users = all(answer.pinned for answer in answers.values())
                blames_pins = is_users and check.signature not in accepted
                for at in check.fields:
                    if blames_pins or at not in answers or not answers[at].pinned:
                        reasons[at][check.reason] = None
            elif check.passed and instance not in self._repaired:
                places = [(each.source, each.span) for each in answers.values() if each.span]
                if len(set(places)) == len(places):  # A number that equals itself shows nothing.
                    gains |= {
                        at: max(gains.get(at, 1), instance.weight.gain) for at in check.fields
                    }
        for at, gain in gains.items():
            if at in self.arrays and at not in reasons:
                self.arrays[at] = _raised(self.arrays[at], gain)
            elif at in self.fields and at not in reasons and self.fields[at].value is not None:
                self.fields[at] = _raised(self.fields[at], gain)
        for at, sentences in reasons.items():
            doubt = " ".join(sentences)
            if array := self.arrays.get(at):
                self.arrays[at] = replace(array, doubt=f"{doubt} {array.doubt or ''}".strip())
            elif answer := self.fields.get(at):
                self.fields[at] = replace(answer, doubt=doubt, notes=(*answer.notes, doubt))


def _taking(answer: Answer, other: Alternative, text: str) -> Answer:
    first = Alternative(answer.value, answer.span, answer.confidence, answer.source)
    return Answer(
        *(answer.field, answer.kind, answer.status, other.value, other.confidence),
        span=other.span,
        text=text,
        alternatives=(first, *(each for each in answer.alternatives if each is not other)),
        rows=answer.rows,
        source=other.source,
    )


def _raised(found: _Found, gain: float) -> _Found:
    sure = found.confidence
    if found.doubt or sure >= 1:
        return found
    return replace(found, confidence=round(sure * gain / (sure * gain + 1 - sure), 4))
