"""The value of a rule in one object of a result."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time
from decimal import Decimal
from hashlib import blake2b
from typing import Any

from deg.api.checks.numbers import Number, are_equal, computed, read_number
from deg.api.lists import match_key
from deg.api.response import Answer, ArrayAnswer, Check, Status
from deg.schema import check_digits
from deg.schema.expressions import (
    CHECK_DIGIT,
    GIVEN,
    SUM,
    Constant,
    Expression,
    Operation,
    Reference,
    Type,
)
from deg.schema.values import is_number

Value = Number | date | time | str | bool | None
"""None where something that it needs is absent."""

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt},
    **{"<=": operator.le, ">": operator.gt, ">=": operator.ge},
}


class Evaluator:
    def __init__(
        self, pointer: str, fields: Mapping[str, Answer], arrays: Mapping[str, ArrayAnswer]
    ) -> None:
        """`pointer` is the object's. Nothing is known of a field that `fields` lacks."""
        self._pointer, self._fields, self._arrays = pointer, fields, arrays
        self._row: tuple[str, str] | None = None
        """Inside `sum`, the path of the list's rows, and that of the one being added."""
        self.read: dict[str, None] = {}
        """The pointers of the fields and arrays that it has looked at, in order."""

    def value(self, expression: Expression) -> Value:
        if isinstance(expression, Constant):
            given = expression.value
            return Number(given) if isinstance(given, Decimal) else _typed(expression.type, given)
        if isinstance(expression, Reference):
            answer = self._fields.get(self._reach(expression))
            return _typed(expression.type, answer.value, answer.text) if answer else None
        return self._operation(expression)

    def _reach(self, reference: Reference) -> str:
        path = reference.path
        if self._row and path.startswith(self._row[0]):
            path = self._row[1] + path.removeprefix(self._row[0])
        self.read[self._pointer + path] = None
        return self._pointer + path

    def _operation(self, operation: Operation) -> Value:
        name, first = operation.name, operation.operands[0]
        if isinstance(first, Reference) and name == GIVEN:
            return self._is_given(first)
        if isinstance(first, Reference) and name == SUM:
            return self._sum(first, operation.operands[1])
        if isinstance(first, Reference) and name == "count":
            count = self._count(first)
            return None if count is None else Number(Decimal(count), 0)
        values = [self.value(each) for each in operation.operands]
        if name == "or" and operation.type is not Type.CONDITION:
            return next((each for each in values if each is not None), None)
        if name in ("and", "or"):
            deciding = name == "or"
            return deciding if deciding in values else None if None in values else not deciding
        if name == "requires":
            return values[1] if values[0] else None
        return None if None in values else _applied(name, values)

    def _count(self, rows: Reference) -> int | None:
        array = self._arrays.get(self._reach(rows))
        return None if array is None else len(array.rows)

    def _is_given(self, reference: Reference) -> bool | None:
        if reference.type is Type.LIST:
            count = self._count(reference)
            return None if count is None else count > 0
        if (answer := self._fields.get(self._reach(reference))) is None:
            return None
        is_there = answer.value is not None or answer.status is Status.UNPARSED
        return is_there and answer.value is not False

    def _sum(self, rows: Reference, each: Expression) -> Value:
        values = []
        for index in range(self._count(rows) or 0):
            self._row = f"{rows.path}/*", f"{rows.path}/{index}"
            values.append(self.value(each))
        self._row = None
        numbers = [value for value in values if isinstance(value, Number)]
        if not numbers or len(numbers) < len(values):
            return None
        return computed(sum((number.value for number in numbers), Decimal()), *numbers)


def failed(check: Check, reason: str, fields: Mapping[str, Answer]) -> Check:
    values = [fields[at].value for at in check.fields if at in fields]
    signature = blake2b(ascii((check.rule, values)).encode(), digest_size=8).hexdigest()
    return replace(check, passed=False, reason=reason, signature=signature)


def _typed(wanted: Type, value: Any, text: str | None = None) -> Value:
    """None for a value of another type, which a field that allows several may have."""
    if wanted is Type.NUMBER:
        return read_number(value, text) if is_number(value) else None
    if wanted is Type.CONDITION:
        return value if isinstance(value, bool) else None
    if not isinstance(value, str):
        return None
    if wanted is Type.TEXT:
        return value
    with suppress(ValueError):
        if wanted is Type.DATE and ":" not in value:
            return date.fromisoformat(value)
        moment = time.fromisoformat(value) if wanted is Type.TIME else datetime.fromisoformat(value)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _applied(name: str, values: list[Value]) -> Value:
    match values:
        case [Number() as number]:
            return computed(abs(number.value), number)
        case [condition]:
            return not condition
        case [str() as number, str() as module] if name == CHECK_DIGIT:
            return check_digits.is_valid(module, number)
        case [str() as left, str() as right]:
            return COMPARISONS[name](match_key(left), match_key(right))
        case [Number() as left, Number() as right]:
            return _of_numbers(name, left, right)
        case [date() as left, date() as right] if name == "-":
            return Number(Decimal(left.toordinal() - right.toordinal()), 0)
        case [date() as left, date() as right] if type(left) is not type(right):
            return COMPARISONS[name](left.toordinal(), right.toordinal())
    return COMPARISONS[name](*values)


def _of_numbers(name: str, left: Number, right: Number) -> Value:
    if name == "/" and not right.value:
        return None
    if name in _ARITHMETIC:
        return computed(_ARITHMETIC[name](left.value, right.value), left, right)
    is_rounded = name in ("==", "!=") or left.is_computed or right.is_computed
    if is_rounded and name not in ("<", ">") and are_equal(left, right):
        return name != "!="
    return COMPARISONS[name](left.value, right.value)
