"""From a scalar's shapes to how it is filled: its kind, forms, choices and constraints."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from deg.limits import MAX_RANGE_CHOICES
from deg.parsers.parsed_value import Form
from deg.schema.constraints import Constraints
from deg.schema.errors import SchemaError
from deg.schema.formats import FORMAT_PATTERNS, PARSED
from deg.schema.keywords import MODE
from deg.schema.plan import Kind, Leaf, Problem
from deg.schema.shapes import Expander, Facet, Shape, distinct
from deg.schema.values import identity, is_number, type_of

SCALARS = frozenset({"string", "number", "integer", "boolean"})

_SPECIFIC_FIRST = (
    *(Form.DATE_TIME, Form.DATE, Form.TIME, Form.DURATION, Form.EMAIL, Form.URI),
    *(Form.INTEGER, Form.NUMBER, Form.BOOLEAN, Form.STRING),
)
_CHOICE_TITLES = ("enumNames", "x-enumNames", "enumDescriptions", "x-enum-descriptions")


@dataclass(frozen=True)
class Option:
    """One shape that a leaf may take. `choices` is None where its values cannot be listed."""

    shape: Shape
    constraints: Constraints
    choices: tuple[Any, ...] | None

    @classmethod
    def of(cls, shape: Shape, expander: Expander) -> "Option":
        constraints = constraints_of(shape, expander)
        listed = shape.listed
        if listed is None and shape.likely_types & SCALARS <= {"boolean"}:
            listed = (True, False) if "boolean" in shape.likely_types else ()
        if listed is not None:
            listed = tuple(v for v in listed if v is not None and not constraints.rejects(v))
        return cls(shape, constraints, listed)

    @property
    def forms(self) -> set[Form]:
        types = self.shape.likely_types if self.choices is None else map(type_of, self.choices)
        forms = {Form(name) for name in types if name in SCALARS}
        parsed = [PARSED[name] for name in self.constraints.formats if name in PARSED]
        if parsed and Form.STRING in forms:
            return forms - {Form.STRING} | {parsed[0]}
        return forms


def constraints_of(shape: Shape, expander: Expander) -> Constraints:
    formats = tuple(dict.fromkeys(shape.values("format")))
    implied = [FORMAT_PATTERNS[name] for name in formats if name in FORMAT_PATTERNS]
    return Constraints(
        patterns=tuple(dict.fromkeys(shape.values("pattern") + implied)),
        max_length=min(map(int, shape.values("maxLength")), default=None),
        min_length=max(map(int, shape.values("minLength")), default=0),
        formats=formats,
        minimum=max(shape.values("minimum"), default=None),
        maximum=min(shape.values("maximum"), default=None),
        exclusive_minimum=max(_exclusive(shape, "exclusiveMinimum", "minimum"), default=None),
        exclusive_maximum=min(_exclusive(shape, "exclusiveMaximum", "maximum"), default=None),
        multiples=tuple(shape.values("multipleOf")),
        types=shape.types,
        allowed=None if shape.listed is None else frozenset(map(identity, shape.listed)),
        excluded=tuple(
            constraints_of(negated, expander)
            for facet in shape.having("not")
            for negated in expander.shapes([facet.below("not")])
            if negated.obstacle is None and not negated.having("if")
        ),
    )


def _exclusive(shape: Shape, keyword: str, inclusive: str) -> list[float]:
    """Draft 4 writes `true` here, and the bound under the inclusive keyword."""
    bounds = (
        facet.schema.get(inclusive) if facet.schema[keyword] is True else facet.schema[keyword]
        for facet in shape.having(keyword)
    )
    return [bound for bound in bounds if bound is not None and is_number(bound)]


def complete_leaf(blank: Leaf, options: Sequence[Option], marked: Facet | None) -> Leaf:
    """`marked` is the subschema whose `x-deg-mode` applies to it, if any."""
    mode = None if marked is None else Kind(marked.schema[MODE])
    if mode is Kind.DECIDE:
        options = [_with_range_as_choices(option) for option in options]
    closed = all(option.choices is not None for option in options)
    kind = mode or (Kind.DECIDE if closed else Kind.EXTRACT)
    if kind is Kind.EXTRACT and _is_decimal(options):
        options = [option for option in options if Form.NUMBER in option.forms]
    forms = set[Form]().union(*(option.forms for option in options))
    if Form.NUMBER in forms:
        forms.discard(Form.INTEGER)
    if kind is Kind.GENERATE:
        forms -= {Form.NUMBER, Form.INTEGER, Form.BOOLEAN}
    if marked is not None and (msg := _mode_fault(kind, closed, forms)):
        raise SchemaError([Problem((*marked.loc, MODE), msg)])
    choices = tuple(distinct(v for option in options for v in option.choices or ()))
    return replace(
        blank,
        kind=kind,
        forms=tuple(form for form in _SPECIFIC_FIRST if form in forms) or (Form.STRING,),
        choices=choices if closed else (),
        choice_titles=_choice_titles(options, choices) if closed else (),
        constraints=Constraints.either([option.constraints for option in options]),
    )


def _mode_fault(kind: Kind, closed: bool, forms: set[Form]) -> str | None:
    if kind is Kind.DECIDE and not closed:
        return (
            '"decide" needs choices: an "enum", a boolean, or an integer whose "minimum" and '
            f'"maximum" allow at most {MAX_RANGE_CHOICES} values'
        )
    if kind is Kind.GENERATE and (closed or not forms):
        return '"generate" is only for a string that has no "enum" or "const"'
    if kind is Kind.EXTRACT and not forms:
        return '"extract" is only for text, numbers and booleans'
    return None


def _with_range_as_choices(option: Option) -> Option:
    """A short range of integers as choices, such as a rating from 1 to 5."""
    limits = option.constraints
    lows = [low for low in (limits.minimum, limits.exclusive_minimum) if low is not None]
    highs = [high for high in (limits.maximum, limits.exclusive_maximum) if high is not None]
    if option.choices is not None or option.forms != {Form.INTEGER} or not (lows and highs):
        return option
    low, high = math.ceil(max(lows)), math.floor(min(highs))
    if high - low > MAX_RANGE_CHOICES + 1:
        return option
    choices = tuple(n for n in range(low, high + 1) if not limits.rejects(n))
    return replace(option, choices=choices) if 0 < len(choices) <= MAX_RANGE_CHOICES else option


def _is_decimal(options: Sequence[Option]) -> bool:
    """Pydantic writes a Decimal as a number or else a string, which stands for that number."""
    if [option.forms - {Form.INTEGER} for option in options] != [{Form.NUMBER}, {Form.STRING}]:
        return False
    text = options[1].constraints
    return text.allowed is None and any(not text.rejects(digits) for digits in ("1", "0.1"))


def _choice_titles(options: Sequence[Option], choices: tuple[Any, ...]) -> tuple[str, ...]:
    words: dict[Hashable, str] = {}
    for option in options:
        for facet in option.shape.facets:
            schema = facet.schema
            values = [schema["const"]] if "const" in schema else schema.get("enum", [])
            names = next((schema[key] for key in _CHOICE_TITLES if key in schema), None)
            if names is None and len(values) == 1 and len(options) > 1:
                names = [": ".join(schema[k] for k in ("title", "description") if schema.get(k))]
            if isinstance(names, list) and len(names) == len(values):
                for value, name in zip(values, names, strict=True):
                    if name and isinstance(name, str):
                        words.setdefault(identity(value), name)
    # One title on every branch names the field, as with the tag of a Pydantic union.
    if not words or len(set(words.values())) == 1 < len(words):
        return ()
    return tuple(words.get(identity(choice), str(choice)) for choice in choices)
