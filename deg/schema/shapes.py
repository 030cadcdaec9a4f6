"""Expands subschemas into alternatives that have no references or combinators left."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deg.limits import MAX_BRANCHES, MAX_EXPANSIONS, MAX_RECURSION
from deg.schema.errors import SchemaError
from deg.schema.index import SchemaIndex
from deg.schema.keywords import BOUNDS, Keywords, says_nullable
from deg.schema.plan import Problem
from deg.schema.values import Loc, identity, shown, value_at

_IMPLIED = {
    "object": {"properties", "patternProperties", "additionalProperties", "propertyNames"},
    "array": {"items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems"},
    "number": {*BOUNDS, "multipleOf"},
}


@dataclass(frozen=True, eq=False)
class Facet:
    """A subschema, its place, and the targets of the references that led to it."""

    schema: Keywords
    loc: Loc
    trail: tuple[int, ...] = ()

    def below(self, *steps: str | int) -> Facet:
        return Facet(_as_object(value_at(self.schema, steps)), (*self.loc, *steps), self.trail)


def _as_object(schema: Keywords | bool) -> Keywords:
    if isinstance(schema, bool):
        return {} if schema else {"type": []}
    return schema


@dataclass(frozen=True, eq=False)
class Shape:
    """Facets that all hold at once, outermost first. `obstacle` is why it cannot be filled."""

    facets: tuple[Facet, ...] = ()
    obstacle: Problem | None = None

    def having(self, keyword: str) -> list[Facet]:
        return [facet for facet in self.facets if keyword in facet.schema]

    def values(self, keyword: str) -> list[Any]:
        return [facet.schema[keyword] for facet in self.having(keyword)]

    @cached_property
    def types(self) -> frozenset[str] | None:
        """The types that every facet allows; None where none names a type."""
        allowed = None
        for value in self.values("type"):
            names = frozenset([value] if isinstance(value, str) else value)
            names |= {"integer"} if "number" in names else set()
            allowed = names if allowed is None else allowed & names
        return allowed

    @cached_property
    def listed(self) -> tuple[Any, ...] | None:
        """The values that every `enum` and `const` allows; None where there is neither."""
        lists = self.values("enum") + [[value] for value in self.values("const")]
        if not lists:
            return None
        common = set.intersection(*({identity(value) for value in each} for each in lists))
        return tuple(value for value in distinct(lists[0]) if identity(value) in common)

    @cached_property
    def likely_types(self) -> frozenset[str]:
        """Its types, or else the one that its keywords imply."""
        if self.types is not None:
            return self.types
        used = {keyword for facet in self.facets for keyword in facet.schema}
        if any(isinstance(names, list) for names in self.values("required")):
            used.add("properties")
        implied = (name for name, telling in _IMPLIED.items() if used & telling)
        return frozenset([next(implied, "string")])

    @property
    def is_impossible(self) -> bool:
        never = any(value is True or value == {} for value in self.values("not"))
        return never or self.types == frozenset() or self.listed == ()


def distinct(values: Iterable[Any]) -> Iterator[Any]:
    seen = set()
    for value in values:
        if (key := identity(value)) not in seen:
            seen.add(key)
            yield value


class Expander:
    def __init__(self, index: SchemaIndex) -> None:
        self._index = index
        self._spent = 0

    def shapes(self, facets: Sequence[Facet]) -> list[Shape]:
        """The ways in which a value can meet all of these facets."""
        shapes = [Shape()]
        for facet in facets:
            shapes = self._both(shapes, self._expand(facet), facet.loc)
        return shapes

    def spend(self, steps: int) -> None:
        self._spent += steps
        if self._spent > MAX_EXPANSIONS:
            msg = f"the schema's references expand to more than {MAX_EXPANSIONS:,} parts"
            raise SchemaError([Problem((), msg)])

    def _expand(self, facet: Facet) -> list[Shape]:
        self.spend(1)
        shapes = [Shape((facet,))]
        for key, target in self._index.references(facet.schema):
            shapes = self._both(shapes, self._follow(facet, key, target), facet.loc)
        for index in range(len(facet.schema.get("allOf", ()))):
            branch = self._expand(facet.below("allOf", index))
            shapes = self._both(shapes, branch, (*facet.loc, "allOf"))
        for key in ("anyOf", "oneOf"):
            if key in facet.schema:
                branches = (facet.below(key, index) for index in range(len(facet.schema[key])))
                either = [shape for branch in branches for shape in self._expand(branch)]
                shapes = self._both(shapes, either, (*facet.loc, key))
        if says_nullable(facet.schema):
            shapes.append(Shape((Facet({"type": "null"}, facet.loc),)))
        return shapes

    def _follow(self, facet: Facet, key: str, target: Keywords | bool | None) -> list[Shape]:
        loc = (*facet.loc, key)
        if target is None:
            why = f"{shown(facet.schema[key])} is in another file, and those are never fetched"
            return [Shape(obstacle=Problem(loc, why))]
        if isinstance(target, bool):
            return [Shape((Facet(_as_object(target), loc),))]
        trail = (*facet.trail, id(target))
        # Repeats of all targets count together, or types that hold each other would multiply.
        if len(trail) - len(set(trail)) >= MAX_RECURSION:
            why = f"a recursive reference is followed only {MAX_RECURSION} levels deep"
            return [Shape((Facet({"type": ["object", "array"]}, loc),), Problem(loc, why))]
        return self._expand(Facet(target, self._index.loc(target), trail))

    def _both(self, left: list[Shape], right: list[Shape], loc: Loc) -> list[Shape]:
        if len(left) * len(right) > MAX_BRANCHES:
            msg = f"this gives one field more than {MAX_BRANCHES:,} alternatives"
            raise SchemaError([Problem(loc, msg)])
        joined = [Shape(a.facets + b.facets, a.obstacle or b.obstacle) for a in left for b in right]
        self.spend(sum(len(shape.facets) for shape in joined) // 8)
        return [shape for shape in joined if not shape.is_impossible]
