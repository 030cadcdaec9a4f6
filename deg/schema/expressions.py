"""A check's rule, parsed: a tree whose names are resolved and whose types agree."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Type(StrEnum):
    """The values are as an error message names them."""

    NUMBER = "a number"
    DATE = "a date"
    TIME = "a time"
    TEXT = "text"
    CONDITION = "a condition"
    LIST = "a list"


@dataclass(frozen=True)
class Reference:
    type: Type
    path: str
    """A JSON Pointer from the rule's object, with `*` for the row that `sum` has reached."""
    label: str
    """What a sentence calls the field."""


@dataclass(frozen=True)
class Constant:
    type: Type
    value: Decimal | str | bool


@dataclass(frozen=True)
class Operation:
    type: Type
    name: str
    """An operator or a function, as a rule spells it."""
    operands: tuple[Expression, ...]


Expression = Reference | Constant | Operation

GIVEN = "given"
"""The operation that a field stands for where a condition is expected."""
SUM = "sum"
"""Its operands are the list, and the number that each row adds."""
CHECK_DIGIT = "check_digit"
"""Its operands are the field, and the name of a module of python-stdnum."""
UNIQUE = "unique"
"""Its operands are fields. It is always a whole rule."""


@dataclass(frozen=True)
class Rule:
    text: str
    condition: Expression

    @property
    def is_unique(self) -> bool:
        return isinstance(self.condition, Operation) and self.condition.name == UNIQUE
