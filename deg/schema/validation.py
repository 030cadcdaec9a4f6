"""The `jsonschema` library's verdict on a result, reached without the network or a hang."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from deg.parsers.patterns import satisfies
from deg.schema import keywords
from deg.schema.constraints import is_multiple
from deg.schema.formats import format_checker
from deg.schema.index import SchemaIndex
from deg.schema.keywords import Keywords
from deg.schema.plan import FillPlan, Problem
from deg.schema.values import containers, is_number

if TYPE_CHECKING:
    from jsonschema import ValidationError

_Check = Callable[[Any, Any, Any, Keywords], Iterable["ValidationError"] | None]

_DRAFTS = {"draft-03": 4, "draft-04": 4, "draft-06": 6, "draft-07": 7, "2019-09": 2019}
_DROPPED = {*keywords.REFERENCES, *keywords.DEFINITIONS, "$schema", "$id", "id"}
_DROPPED |= {"$anchor", "$dynamicAnchor", "$recursiveAnchor"}
_LONGEST_MESSAGE = 300
_REFERENCES_PER_VALUE = 5_000


class _TooMuchWork(Exception):
    pass


def validate(plan: FillPlan, result: Any) -> tuple[Problem, ...]:
    """What is wrong with a result; each `loc` leads into it. A `$ref` to a file always passes."""
    from jsonschema.validators import extend  # late, as in `format_checker`
    from referencing import Registry

    uri = plan.schema.get("$schema", "")
    draft = next((number for name, number in _DRAFTS.items() if name in uri), 2020)
    parts = [part for _, part in containers(result)]
    names = {name for part in parts if isinstance(part, dict) for name in part}
    base = _validator(draft)
    budget = _REFERENCES_PER_VALUE * (1 + sum(map(len, parts)))

    def follow(validator: Any, ref: str, instance: Any, schema: Keywords) -> Any:
        nonlocal budget
        if (budget := budget - 1) < 0:
            raise _TooMuchWork
        return base.VALIDATORS["$ref"](validator, ref, instance, schema)

    validator = extend(base, {"$ref": follow})(  # type: ignore[no-untyped-call]
        _Normaliser(SchemaIndex(plan.schema), draft, names).whole(),
        registry=Registry(),
        format_checker=format_checker(),
    )
    try:
        return tuple(dict.fromkeys(map(_problem, validator.iter_errors(result))))
    except (_TooMuchWork, RecursionError, OverflowError):
        return (Problem((), "the result could not be checked: the schema asks for too much work"),)


def _problem(error: ValidationError) -> Problem:
    msg = error.message
    if len(msg) > _LONGEST_MESSAGE:  # the value comes first, and the complaint last
        msg = f"{msg[: _LONGEST_MESSAGE // 2]} … {msg[-_LONGEST_MESSAGE // 2 :]}"
    return Problem(tuple(error.absolute_path), msg)


@cache
def _validator(draft: int) -> Any:
    import jsonschema

    def pattern(validator: Any, wanted: str, instance: Any, schema: Keywords) -> Iterator[Any]:
        if isinstance(instance, str) and not satisfies(wanted, instance):
            yield jsonschema.ValidationError(f"{instance!r} does not match {wanted!r}")

    def multiple_of(validator: Any, step: float, instance: Any, schema: Keywords) -> Iterator[Any]:
        if is_number(instance) and not is_multiple(instance, step):
            yield jsonschema.ValidationError(f"{instance!r} is not a multiple of {step}")

    def unless_null(check: _Check) -> _Check:
        return lambda validator, value, instance, schema: (
            ()
            if instance is None and keywords.says_nullable(schema)
            else check(validator, value, instance, schema)
        )

    base: Any = {
        4: jsonschema.Draft4Validator,
        6: jsonschema.Draft6Validator,
        7: jsonschema.Draft7Validator,
        2019: jsonschema.Draft201909Validator,
        2020: jsonschema.Draft202012Validator,
    }[draft]
    checks = {**base.VALIDATORS, "pattern": pattern, "multipleOf": multiple_of}
    return jsonschema.validators.extend(  # type: ignore[no-untyped-call]
        base, {keyword: unless_null(check) for keyword, check in checks.items()}
    )


class _Normaliser:
    """Rewrites a schema in its draft's own keywords, with every reference into one table."""

    def __init__(self, index: SchemaIndex, draft: int, names: set[str]) -> None:
        self._index = index
        self._draft = draft
        self._names = sorted(names)
        self._targets: list[Keywords | bool] = []
        self._numbers: dict[int, int] = {}

    def whole(self) -> Keywords:
        root = self._refer(self._index.root)
        table: dict[str, Any] = {}
        while len(table) < len(self._targets):
            target = self._targets[len(table)]
            table[str(len(table))] = self._normalise(target)
        return {"$ref": root, "definitions": table}

    def _refer(self, target: Keywords | bool) -> str:
        if id(target) not in self._numbers:
            self._numbers[id(target)] = len(self._targets)
            self._targets.append(target)
        return f"#/definitions/{self._numbers[id(target)]}"

    def _normalise(self, schema: Keywords | bool) -> Keywords:
        if isinstance(schema, bool):
            return {} if schema else {"not": {}}
        copy: Keywords = {
            key: value.copy() if isinstance(value, dict | list) else value
            for key, value in schema.items()
            if key not in _DROPPED
        }
        for (key, *step), below in keywords.subschemas(schema):
            if step and key in copy:
                copy[str(key)][step[0]] = self._normalise(below)
            elif key in copy and not (below is False and str(key).startswith(("add", "uneval"))):
                copy[str(key)] = self._normalise(below)
        for _, target in self._index.references(schema):
            if target is not None:
                copy["$ref"] = self._refer(target)
        if "patternProperties" in copy:
            copy["patternProperties"] = {
                self._literal(pattern, number): below
                for number, (pattern, below) in enumerate(copy["patternProperties"].items())
            }
        _normalise_required(copy, schema)
        self._normalise_bounds(copy)
        self._normalise_items(copy)
        return copy

    def _literal(self, pattern: str, number: int) -> str:
        """A pattern that lists the matching names, since jsonschema's `re` has no time-out."""
        names = [re.escape(name) for name in self._names if satisfies(pattern, name)]
        return rf"(?#{number})\A(?:{'|'.join(names) if names else '(?!)'})\Z"

    def _normalise_bounds(self, schema: Keywords) -> None:
        for strict, plain in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
            is_flag = isinstance(schema.get(strict), bool)
            if self._draft > 4 and is_flag:
                if schema.pop(strict) and plain in schema:
                    schema[strict] = schema.pop(plain)
            elif self._draft == 4 and strict in schema and not is_flag:
                bound = {plain: schema.pop(strict), strict: True}
                schema["allOf"] = [*schema.get("allOf", ()), bound]

    def _normalise_items(self, schema: Keywords) -> None:
        is_tuple = isinstance(schema.get("items"), list)
        if self._draft == 2020 and is_tuple:
            schema["prefixItems"] = schema.pop("items")
            if "additionalItems" in schema:
                schema["items"] = schema.pop("additionalItems")
        elif self._draft < 2020 and "prefixItems" in schema and not is_tuple:
            schema["additionalItems"] = schema.get("items", {})
            schema["items"] = schema.pop("prefixItems")


def _normalise_required(copy: Keywords, schema: Keywords) -> None:
    """Move draft 3's `"required": true` from each property to its object."""
    names = copy.pop("required", None)
    names = names if isinstance(names, list) else []
    for name, below in schema.get("properties", {}).items():
        if isinstance(below, dict) and below.get("required") is True:
            names.append(name)
    if names:
        copy["required"] = names
