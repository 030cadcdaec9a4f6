"""A rule in words, and why it failed, as a sentence with the figures."""

from collections.abc import Sequence
from datetime import date, time

from deg.api.checks.evaluation import COMPARISONS, Evaluator, Value
from deg.api.checks.numbers import Number
from deg.schema import check_digits
from deg.schema.expressions import (
    CHECK_DIGIT,
    GIVEN,
    SUM,
    UNIQUE,
    Constant,
    Expression,
    Operation,
    Reference,
    Type,
)
from deg.schema.rules import references
from deg.schema.values import shown

_AMOUNTS = {
    **{"==": "", "!=": "other than ", "<": "less than "},
    **{"<=": "at most ", ">": "more than ", ">=": "at least "},
}
_MOMENTS = _AMOUNTS | {
    "<": "before ",
    "<=": "no later than ",
    ">": "after ",
    ">=": "no earlier than ",
}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


def failure(condition: Expression, evaluator: Evaluator) -> str:
    """For a condition that is false."""
    return _sentence(_why(condition, evaluator))


def meaning(condition: Expression) -> str:
    """What a rule asks, for those who do not read rules."""
    return _sentence(_demand(condition))


def series(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _demand(condition: Expression, is_inner: bool = False) -> str:
    match condition:
        case Operation(name="and" | "or" as name, operands=parts):
            words = f" {name} ".join(_demand(part, True) for part in parts)
            return f"({words})" if is_inner else words
        case Operation(name="not", operands=(denied,)):
            return f"it is not so that {_demand(denied, True)}"
        case Operation(name="requires", operands=(cause, needed)):
            return f"if {_demand(cause)}, then {_demand(needed)}"
        case Operation(name=name, operands=fields) if name == UNIQUE:
            return f"no two records have the same {series([*map(_term, fields)])}"
        case Operation(name=name, operands=(field, Constant(value=module))) if name == CHECK_DIGIT:
            return f"{_term(field)} is a valid {_noun(str(module))}"
        case Operation(name=name, operands=(left, right)) if name in COMPARISONS:
            relation = f"is {_relation(left, name)}" if name != "==" else "= "
            return f"{_term(left)} {relation}{_term(right)}"
        case Operation(operands=(field,)):
            return f"{_term(field)} is {'yes' if field.type is Type.CONDITION else 'given'}"
    return _term(condition)


def _noun(module: str) -> str:
    return dict(check_digits.COMMON.values()).get(module, f"number ({module})")


def _relation(side: Expression, name: str) -> str:
    return (_MOMENTS if side.type in (Type.DATE, Type.TIME) else _AMOUNTS)[name]


def figure(value: Value, *others: Value) -> str:
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("+00:00").replace("T", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    texts = (each for each in others if isinstance(each, str))
    return str(value) if isinstance(value, Number) else shown(value, *texts)


def _why(condition: Expression, evaluator: Evaluator) -> str:
    match condition:
        case Operation(name="and" | "or" as name, operands=parts):
            failed = [_why(part, evaluator) for part in parts if evaluator.value(part) is False]
            return "; ".join(failed) + (", and one of these must change" if name == "or" else "")
        case Operation(name="requires", operands=(cause, needed)):
            return f"{_why(needed, evaluator)}, although {_facts(cause, evaluator)}"
        case Operation(name=name, operands=(field, Constant(value=module))) if name == CHECK_DIGIT:
            return f"{figure(evaluator.value(field))} is not a valid {_noun(str(module))}"
        case Operation(name=name, operands=(left, right)) if name in COMPARISONS:
            if name == "==" and not isinstance(left, Constant) and not isinstance(right, Constant):
                return f"{_statement(left, evaluator, right)}; {_statement(right, evaluator, left)}"
            if isinstance(left, Constant):
                left, right, name = right, left, name.translate(str.maketrans("<>", "><"))
            bound = figure(evaluator.value(right))
            if not isinstance(right, Constant):
                bound = f"{'the ' * isinstance(right, Reference)}{_term(right)}, {bound}"
            return f"{_statement(left, evaluator)}, but should be {_relation(left, name)}{bound}"
        case Operation(name="not"):
            return f"{_facts(condition, evaluator)}, which the checks do not allow"
    return _facts(condition, evaluator)


def _facts(condition: Expression, evaluator: Evaluator) -> str:
    """What each of its fields holds."""
    facts = []
    for field in dict.fromkeys(each for each in references(condition) if "/*" not in each.path):
        if field.type is not Type.LIST and evaluator.value(field) is not None:
            facts.append(_statement(field, evaluator))
        else:
            is_given = evaluator.value(Operation(Type.CONDITION, GIVEN, (field,)))
            facts.append(f"the document {'gives' if is_given else 'gives no'} {field.label}")
    return " and ".join(facts) or "the rule can never hold"


def _statement(side: Expression, evaluator: Evaluator, *others: Expression) -> str:
    value = figure(evaluator.value(side), *map(evaluator.value, others))
    if isinstance(side, Reference):
        return f"{'the ' * (side.type is not Type.CONDITION)}{side.label} says {value}"
    if isinstance(side, Operation) and side.name == SUM:
        return f"the rows add up to {value}"
    return f"{_term(side)} is {value}"


def _term(expression: Expression, is_inner: bool = False) -> str:
    if isinstance(expression, Reference):
        return expression.label
    if isinstance(expression, Constant):
        return str(expression.value)
    name, (first, *rest) = expression.name, expression.operands
    if name == SUM:
        return f"the sum of {_term(rest[0])} in {_term(first)}"
    if name == "count":
        return f"the number of {_term(first)}"
    if name == "abs":
        return f"|{_term(first)}|"
    if name not in _SIGNS:
        return _term(first, is_inner)
    is_sum = name in "+-"
    words = f"{_term(first, not is_sum)} {_SIGNS[name]} {_term(rest[0], name != '+')}"
    if first.type is Type.DATE:
        return f"the number of days from the {_term(rest[0])} to the {_term(first)}"
    return f"({words})" if is_inner and is_sum else words
