"""The checks that a project's documents already obey, and how often any rule holds in them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from heapq import nsmallest
from itertools import combinations, islice, pairwise
from typing import Any, NamedTuple

from deg.api.checks.duplicates import keyed
from deg.api.checks.evaluation import Evaluator
from deg.api.checks.wording import meaning
from deg.authoring.absences import FEWEST_DOCUMENTS
from deg.authoring.advice import Advice, Fix
from deg.authoring.check_builder import Operand, Scope, scopes_of
from deg.authoring.check_edits import add_rule
from deg.layout.words import split_name
from deg.project import DocumentEntry, DocumentStatus, NoSuchDocument, Project, Review
from deg.schema import check_digits
from deg.schema.expressions import Operation, Rule, Type
from deg.schema.plan import FillPlan, Record, walk
from deg.schema.rules import RuleError, parse_rule, references
from deg.schema.values import is_number
from deg.wording import counted

_SAMPLED = 20
"""Documents that are looked at."""
_ROWS = 10
"""Of each table."""
_MOST_TERMS = 16
_USUALLY = 0.75
"""The share in which a rule must hold. Values that nobody has checked are sometimes wrong."""
_IDENTIFIER = re.compile(r"(?:^| )(?:number|no|nr|id|reference|ref)$")
_SHARED = re.compile(r"phone|fax|tel|mobile|account|vat|tax|card|customer|supplier|vendor|house")


class Tally(NamedTuple):
    """Documents or rows that lack one of the rule's values are not counted."""

    passed: int
    tested: int
    unit: str

    def __str__(self) -> str:
        return f"{self.passed:,} of {counted(self.tested, self.unit)}"


class Suggestion(NamedTuple):
    record: Record
    rule: Rule
    tally: Tally


def sample(project: Project, entries: Iterable[DocumentEntry]) -> list[Review]:
    unfilled = (DocumentStatus.UNFILLED, DocumentStatus.FAILED)
    reviews = []
    for document in nsmallest(_SAMPLED, (e.id for e in entries if e.status not in unfilled)):
        with suppress(NoSuchDocument):
            reviews.append(project.review(document))
    return reviews


def as_advice(suggestion: Suggestion) -> Advice:
    record, rule, counts = suggestion
    path = record.path + [*references(rule.condition)][-1].path
    node = next((each for each in walk(record) if each.path == path), record)
    fix = Fix("Add This Check", lambda text: add_rule(text, record.path, rule.text))
    return Advice(
        f"check {rule.text}", node, f"{meaning(rule.condition)} This holds in {counts}.", fix
    )


def tally(record: Record, rule: Rule, reviews: Sequence[Review]) -> Tally:
    places = [(review, at) for review in reviews for at in _pointers(record, review)]
    if rule.is_unique:
        keys = Counter(keyed(rule, at, review.answers).key for review, at in places)
        outcomes: list[Any] = [keys[key] == 1 for key in keys.elements() if key]
    else:
        evaluators = (Evaluator(at, each.answers, each.array_answers) for each, at in places)
        outcomes = [each.value(rule.condition) for each in evaluators]
    tested = [outcome for outcome in outcomes if outcome is not None]
    return Tally(sum(tested), len(tested), "row" if "/*" in record.path else "document")


def suggest(plan: FillPlan, reviews: Sequence[Review]) -> list[Suggestion]:
    """Without those that say of a field what one of the schema's rules says already."""
    found: dict[object, Suggestion] = {}
    for scope in scopes_of(plan) if len(reviews) >= FEWEST_DOCUMENTS else ():
        record = scope.record
        had = {_subject(rule) for rule in record.rules}
        seen = Counter(text for review in reviews for text in _obeyed(scope, review))
        for text in (text for text, documents in seen.items() if documents > 1):
            try:
                rule = parse_rule(text, record)
            except RuleError:  # as with very long names
                continue
            counts, key = tally(record, rule, reviews), (record, _subject(rule))
            # Dates are often in order by chance.
            share = 1 if ">=" in text else _USUALLY
            is_obeyed = counts.passed >= max(FEWEST_DOCUMENTS, share * counts.tested)
            is_best = key not in found or _merit(counts) > _merit(found[key].tally)
            if is_obeyed and is_best and key[1] not in had:
                found[key] = Suggestion(record, rule, counts)
    return list(found.values())


def _merit(counts: Tally) -> int:
    return 2 * counts.passed - counts.tested


def _subject(rule: Rule) -> object:
    """Equal for rules that would only repeat each other, such as two sums for one total."""
    condition, paths = rule.condition, [each.path for each in references(rule.condition)]
    if not isinstance(condition, Operation) or rule.is_unique:
        return "unique"
    sides = sorted(condition.operands, key=lambda side: not isinstance(side, Operation))
    if condition.name == "==" and isinstance(sides[0], Operation):
        how = sides[0].name.replace("-", "+")
        return how, frozenset(each.path for each in references(sides[1]))
    return frozenset(paths)


def _pointers(record: Record, review: Review) -> Iterator[str]:
    """Of the objects in a document that the record describes."""
    rows, _, inside = record.path.rpartition("/*")
    if "/*" not in record.path:
        yield record.path
    for at, each in review.arrays.items() if "/*" in record.path else ():
        if each.array.path == rows:
            indexes = range(each.first, each.first + len(each.rows))
            yield from (f"{at}/{index}{inside}" for index in indexes[:_ROWS])


def _obeyed(scope: Scope, review: Review) -> dict[str, None]:
    """The rules that hold somewhere in one document, simplest first."""
    rules: dict[str, None] = {}
    for pointer in islice(_pointers(scope.record, review), _ROWS):
        rules |= dict.fromkeys(_obeyed_at(scope, review, pointer))
    return rules


def _obeyed_at(scope: Scope, review: Review, pointer: str) -> Iterator[str]:
    def values(operands: Sequence[Operand]) -> dict[Operand, Any]:
        paths = ((each, each.leaf.path.removeprefix(scope.record.path)) for each in operands)
        answers = ((each, review.answers.get(pointer + path)) for each, path in paths)
        return {each: answer.value for each, answer in answers if answer and answer.value}

    numbers = {each.text: v for each, v in values(scope.of(Type.NUMBER)).items() if is_number(v)}
    sums = dict.fromkeys((each.text for each in scope.sums), 0.0)
    texts = {each.leaf.path: each.text for each in scope.sums}
    for at, answer in review.answers.items() if sums else ():
        if answer.field in texts and at.startswith(f"{pointer}/") and is_number(answer.value):
            sums[texts[answer.field]] += answer.value
    yield from _equations(numbers, {text: total for text, total in sums.items() if total})
    dates = sorted(values(scope.of(Type.DATE)).items(), key=lambda pair: str(pair[1]))
    for (earlier, first), (later, second) in pairwise(dates):
        yield from [f"{later.text} >= {earlier.text}"] * (first != second)
    for each, value in values(scope.of(Type.TEXT)).items():
        if not each.leaf.choices and re.search(r"\d", str(value)):
            modules = ((name, module) for name, (module, _) in check_digits.COMMON.items())
            valid = (name for name, module in modules if check_digits.is_valid(module, str(value)))
            yield from (f"{name}({each.text})" for name in valid)
        name = split_name(each.text)
        if not pointer and _IDENTIFIER.search(name) and not _SHARED.search(name):
            yield f"unique({each.text})"


def _equations(numbers: dict[str, float], sums: dict[str, float]) -> Iterator[str]:
    """Both are by how a rule spells them."""
    totals: dict[float, list[str]] = {}
    for text, value in numbers.items():
        totals.setdefault(round(value, 2), []).append(text)

    def equal(left: str, value: float, *used: str) -> Iterator[str]:
        return (f"{left} == {each}" for each in totals.get(round(value, 2), ()) if each not in used)

    for text, value in sums.items():
        yield from equal(text, value)
    unstated = {text: value for text, value in sums.items() if round(value, 2) not in totals}
    terms = list((unstated | numbers).items())[:_MOST_TERMS]
    for (a, x), (b, y) in combinations(terms, 2):
        yield from equal(f"{a} + {b}", x + y, a, b)
        yield from equal(f"{a} * {b}", x * y, a, b) if a in numbers else ()
        for c, z in (term for term in terms if term[0] in numbers and term[0] not in (a, b)):
            yield from equal(f"{a} + {b} + ({c} or 0)", x + y + z, a, b, c)
            yield from equal(f"{a} + {b} - ({c} or 0)", x + y - z, a, b, c)
