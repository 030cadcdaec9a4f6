"""What checks do to answers: doubt them, prefer their runners-up, or raise their confidence."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from deg import pointers
from deg.api.assembly import Assembly
from deg.api.checks.duplicates import FindTwin, unique_checks
from deg.api.checks.evaluation import Evaluator, failed
from deg.api.checks.lookups import Lookups
from deg.api.checks.wording import failure
from deg.api.lists import Lists
from deg.api.pins import is_position
from deg.api.response import Alternative, Answer, ArrayAnswer, Check, Response, Status
from deg.schema.expressions import CHECK_DIGIT, Constant, Operation, Rule, Type
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, Record
from deg.schema.validation import validate
from deg.schema.values import shown
from deg.spans import overlap

Texts = Mapping[str | None, str]
"""What spans count into, by an answer's `source`, which is None outside a merge."""


@dataclass(frozen=True)
class Circumstances:
    """What checks need beside a record's own answers."""

    texts: Texts
    """A runner-up is preferred only if its source is here."""
    lists: Lists | None = None
    accepted: Set[str] = frozenset()
    """The `signature` of each failure that the user has confirmed: the document itself is so."""
    find_twin: FindTwin | None = None
    """None outside a project."""


class Checked(NamedTuple):
    """An answer that the checks left alone is the same object."""

    fields: Mapping[str, Answer]
    arrays: Mapping[str, ArrayAnswer]
    checks: tuple[Check, ...]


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


def check_answers(
    plan: FillPlan,
    fields: Mapping[str, Answer],
    arrays: Mapping[str, ArrayAnswer],
    given: Circumstances,
    unanswered: Set[str] = frozenset(),
) -> Checked:
    """`unanswered` are the pointers that nobody has filled yet, which no check can judge."""
    lookups = Lookups(plan, given.lists, fields, unanswered)
    listed = {**fields, **lookups.answers}
    instances = [*_instances(plan.root, _result(plan, listed, arrays), "")]
    run = _Run(
        {at: each for at, each in listed.items() if at not in unanswered or at in lookups.answers},
        {at: each for at, each in arrays.items() if at not in unanswered},
        [each for each in instances if not each.rule.is_unique],
        given.texts,
    )
    run.settled |= lookups.answers.keys()
    for instance in run.checks:
        if run.checks[instance].passed is False:
            run.prefer_runner_up(instance)
    unique = [(each.rule, each.pointer) for each in instances if each.rule.is_unique]
    duplicates, originals = unique_checks(unique, run.fields, given.find_twin)
    others = (*duplicates, *lookups.checks)
    run.weigh(others, given.accepted | originals)
    weighed = {**listed, **run.fields, **lookups.following(run.fields)}
    return Checked(weighed, {**arrays, **run.arrays}, (*run.checks.values(), *others))


def apply_checks(
    response: Response, plan: FillPlan, texts: Texts, lists: Lists | None = None
) -> Response:
    """The response with its `checks`, and with their effects on its answers."""
    if not plan.has_checks:
        return response
    own = without_checks(response)
    fields, arrays, checks = check_answers(
        plan, own.fields, own.arrays, Circumstances(texts, lists)
    )
    checked = replace(
        response,
        fields=_remembering(fields, own.fields),
        arrays=_remembering(arrays, own.arrays),
        checks=checks,
    )
    if all(fields[at].value == each.value for at, each in response.fields.items()):
        return checked
    result = _result(plan, fields, arrays)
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


def _result(plan: FillPlan, fields: Mapping[str, Answer], arrays: Mapping[str, ArrayAnswer]) -> Any:
    counts = {at: sum(not is_position(row) for row in each.rows) for at, each in arrays.items()}
    return Assembly(plan.root, lambda pointer, _: fields[pointer], counts).result


class _Run:
    def __init__(
        self,
        fields: dict[str, Answer],
        arrays: dict[str, ArrayAnswer],
        instances: list[_Instance],
        texts: Texts,
    ) -> None:
        self.fields, self.arrays = fields, arrays
        self._texts = texts
        extracted = (each for each in self.fields.values() if each.kind is Kind.EXTRACT)
        self._uses = Counter((each.source, each.span) for each in extracted)
        self.settled: set[str] = set()
        """The fields whose value a runner-up may no longer replace."""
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
        if value is False:
            return failed(check, failure(rule.condition, evaluator), fields)
        return check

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
        self.settled.add(pointer)
        self._repaired.update(self._readers[pointer])
        self.checks |= {each: self._check(each, self.fields) for each in self._readers[pointer]}

    def _swaps(self, instance: _Instance) -> list[_Swap]:
        """The runners-up that are likely enough, and whose text no other field has."""
        own = {at: self.fields[at] for at in self.checks[instance].fields if at in self.fields}
        likely = [
            (other.confidence * instance.weight.preference / (answer.confidence or 1), at, other)
            for at, answer in own.items()
            if answer.kind is Kind.EXTRACT and answer.status is Status.FILLED
            if not answer.pinned and at not in self.settled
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

    def weigh(self, others: Iterable[Check], accepted: Container[str]) -> None:
        """`others` are of lookups and duplicates, where a pass says little about a value."""
        reasons: dict[str, dict[str, None]] = defaultdict(dict)
        gains: dict[str, float] = {}
        for check in (*self.checks.values(), *others):
            if check.reason:
                pinned = {at for at in check.fields if at in self.fields and self.fields[at].pinned}
                # The user's own values are doubted only when nothing else is left to blame.
                is_users = all(at in pinned or at not in self.fields for at in check.fields)
                blames_pins = is_users and check.signature not in accepted
                for at in check.fields:
                    if blames_pins or at not in pinned:
                        reasons[at][check.reason] = None
        for instance, check in self.checks.items():
            if check.passed and instance not in self._repaired:
                answers = (self.fields[at] for at in check.fields if at in self.fields)
                places = [(each.source, each.span) for each in answers if each.span]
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
