"""The keywords that a leaf's value must meet."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from deg.parsers.parsed_value import Scalar
from deg.parsers.patterns import satisfies
from deg.schema.formats import conforms
from deg.schema.values import identity, type_of


@dataclass(frozen=True)
class Constraints:
    """As in JSON Schema, a keyword for strings says nothing about a number, and the reverse."""

    patterns: tuple[str, ...] = ()
    max_length: int | None = None
    min_length: int = 0
    formats: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    exclusive_minimum: float | None = None
    exclusive_maximum: float | None = None
    multiples: tuple[float, ...] = ()
    types: frozenset[str] | None = None
    allowed: frozenset[Hashable] | None = None
    """The `identity` of each value of an `enum`."""
    excluded: tuple[Constraints, ...] = ()
    """From `not`: the value must meet none of these."""
    alternatives: tuple[Constraints, ...] = ()
    """The value must meet one of these; `patterns` and `max_length` then only sum them up."""

    @classmethod
    def either(cls, options: Sequence[Constraints]) -> Constraints:
        options = tuple(dict.fromkeys(options))
        if len(options) == 1:
            return options[0]
        lengths = [option.max_length for option in options if option.max_length is not None]
        return cls(
            patterns=tuple(dict.fromkeys(p for option in options for p in option.patterns)),
            max_length=max(lengths) if lengths and len(lengths) == len(options) else None,
            alternatives=options,
        )

    def rejects(self, value: Scalar | None) -> str | None:
        """The first keyword that the value breaks, or None where it is valid."""
        if self.alternatives:
            return None if any(not c.rejects(value) for c in self.alternatives) else "anyOf"
        if self.types is not None and type_of(value) not in self.types:
            return "type"
        if self.allowed is not None and identity(value) not in self.allowed:
            return "enum"
        broken = None
        if isinstance(value, str):
            broken = self._rejects_text(value)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            broken = self._rejects_number(value)
        if broken is None and any(not c.rejects(value) for c in self.excluded):
            return "not"
        return broken

    def _rejects_text(self, text: str) -> str | None:
        if len(text) < self.min_length:
            return "minLength"
        if self.max_length is not None and len(text) > self.max_length:
            return "maxLength"
        if not all(conforms(text, name) for name in self.formats):
            return "format"
        if not all(satisfies(pattern, text) for pattern in self.patterns):
            return "pattern"
        return None

    def _rejects_number(self, number: float) -> str | None:
        if isinstance(number, float) and not math.isfinite(number):
            return "type"
        if self.minimum is not None and number < self.minimum:
            return "minimum"
        if self.maximum is not None and number > self.maximum:
            return "maximum"
        if self.exclusive_minimum is not None and number <= self.exclusive_minimum:
            return "exclusiveMinimum"
        if self.exclusive_maximum is not None and number >= self.exclusive_maximum:
            return "exclusiveMaximum"
        if not all(is_multiple(number, step) for step in self.multiples):
            return "multipleOf"
        return None


def is_multiple(number: float, step: float) -> bool:
    """By the decimals as written: in binary, 19.99 is no multiple of 0.01."""
    return Fraction(str(number)) % Fraction(str(step)) == 0
