"""Plain JSON values: checking, copying, comparing and naming them."""

import json
import math
from collections.abc import Hashable, Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any

from deg.limits import MAX_DIGITS, MAX_NESTING
from deg.shortening import cut

Loc = tuple[str | int, ...]

_TOO_LARGE = 10**MAX_DIGITS


class NotJson(ValueError):
    """The message completes a sentence whose subject is the value."""

    def __init__(self, loc: Loc, msg: str) -> None:
        super().__init__(msg)
        self.loc = loc


def plain_copy(value: object, max_values: int) -> Any:
    """A copy made of dicts, lists and scalars that share nothing, or `NotJson`."""
    count = 0

    def copy(part: object, loc: Loc) -> Any:
        nonlocal count
        count += 1
        if count > max_values:
            raise NotJson((), f"must not hold more than {max_values:,} values")
        if isinstance(part, Mapping | list | tuple) and len(loc) >= MAX_NESTING:
            raise NotJson((), f"must not be nested more than {MAX_NESTING} levels deep")
        if isinstance(part, Mapping):
            if not all(isinstance(key, str) for key in part):
                raise NotJson(loc, "must be finite JSON, whose keys are strings")
            return {key: copy(item, (*loc, key)) for key, item in part.items()}
        if isinstance(part, list | tuple):
            return [copy(item, (*loc, index)) for index, item in enumerate(part)]
        if isinstance(part, int) and abs(part) >= _TOO_LARGE:
            raise NotJson(loc, f"must not hold an integer of more than {MAX_DIGITS:,} digits")
        if part is None or isinstance(part, str | int):
            return part
        if isinstance(part, float) and math.isfinite(part):
            return part
        raise NotJson(loc, "must be finite JSON")

    return copy(value, ())


def value_at(value: Any, loc: Loc) -> Any:
    return reduce(getitem, loc, value)


def members_in(container: Any) -> list[tuple[str | int, Any]]:
    return list(container.items() if isinstance(container, dict) else enumerate(container))


def containers(value: Any, loc: Loc = ()) -> Iterator[tuple[Loc, Any]]:
    """Every object and list in the value, itself included."""
    if isinstance(value, dict | list):
        yield loc, value
        for key, member in members_in(value):
            yield from containers(member, (*loc, key))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def type_of(value: object) -> str:
    """The narrowest JSON Schema type; 1.0 is an integer."""
    match value:
        case None:
            return "null"
        case bool():
            return "boolean"
        case int():
            return "integer"
        case float():
            return "integer" if value.is_integer() else "number"
        case str():
            return "string"
        case list() | tuple():
            return "array"
    return "object"


def identity(value: Any) -> Hashable:
    """Equal for values that JSON holds equal: 1 and 1.0, but not 1 and true."""
    if isinstance(value, dict):
        return frozenset((key, identity(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return ("array", *map(identity, value))
    return (isinstance(value, bool), value)


def shown(value: object, *others: object) -> str:
    """A value as a message quotes it. A long one is cut so that it differs from the `others`."""
    text, *rest = (json.dumps(each, ensure_ascii=False) for each in (value, *others))
    return cut(text, 60, rest)
