"""A compiled schema: a tree of the things to fill, free of references and combinators."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from deg.parsers.parsed_value import Form
from deg.schema.constraints import Constraints
from deg.schema.expressions import Rule


class Kind(StrEnum):
    DECIDE = "decide"
    EXTRACT = "extract"
    GENERATE = "generate"


@dataclass(frozen=True)
class Problem:
    """A complaint or warning, and the path to what it is about."""

    loc: tuple[str | int, ...]
    msg: str

    def to_dict(self) -> dict[str, Any]:
        return {"loc": list(self.loc), "msg": self.msg}


@dataclass(frozen=True, kw_only=True, eq=False)
class _Node:
    path: str
    """A JSON Pointer with `*` for each anchored array's index; empty at the root."""
    name: str
    """The property's name; empty for the root and for an array's items."""
    title: str = ""
    description: str = ""
    required: bool = True
    nullable: bool = False
    loc: tuple[str | int, ...] = ()
    """Where the schema defines it."""

    @property
    def may_be_absent(self) -> bool:
        return self.nullable or not self.required


@dataclass(frozen=True, kw_only=True, eq=False)
class Leaf(_Node):
    kind: Kind
    forms: tuple[Form, ...] = (Form.STRING,)
    """What its text may be parsed to, most specific first."""
    choices: tuple[Any, ...] = ()
    """The allowed values, without null; (True, False) for a boolean; none if only null fits."""
    choice_titles: tuple[str, ...] = ()
    """The schema's own words for each choice (`oneOf` of titled `const`s), or empty."""
    constraints: Constraints = field(default_factory=Constraints)


@dataclass(frozen=True)
class Variant:
    """One branch of an `anyOf` or `oneOf` of objects."""

    names: frozenset[str]
    """The properties that it allows."""
    required: frozenset[str]
    tags: tuple[tuple[str, tuple[Any, ...]], ...] = ()
    """Properties that it limits to certain values, with those values."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Record(_Node):
    """An object. With `variants`, `properties` is their union and one variant is kept."""

    properties: tuple[Node, ...]
    variants: tuple[Variant, ...] = ()
    rules: tuple[Rule, ...] = ()
    """Its `x-deg-checks`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Array(_Node):
    """An array whose items are found by their anchors, or a multi-select."""

    item: Node
    min_items: int = 0
    max_items: int | None = None
    unique: bool = False

    @property
    def is_multi_select(self) -> bool:
        return isinstance(self.item, Leaf) and self.item.kind is Kind.DECIDE


@dataclass(frozen=True, kw_only=True, eq=False)
class Positions(_Node):
    """An array addressed by index; `rest` describes the items after those, if any."""

    items: tuple[Node, ...]
    rest: Array | None = None


Node = Leaf | Record | Array | Positions


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Record():
            return node.properties
        case Array():
            return (node.item,)
        case Positions():
            return node.items if node.rest is None else (*node.items, node.rest)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in schema order."""
    yield node
    for below in children(node):
        yield from walk(below)


@dataclass(frozen=True, eq=False)
class FillPlan:
    root: Node
    schema: Any
    """The schema as it was given."""
    warnings: tuple[Problem, ...] = ()

    @cached_property
    def rules(self) -> tuple[tuple[str, Rule], ...]:
        """Each with the path of its object."""
        records = (node for node in walk(self.root) if isinstance(node, Record))
        return tuple((record.path, rule) for record in records for rule in record.rules)

    @property
    def leaves(self) -> list[Leaf]:
        return [node for node in walk(self.root) if isinstance(node, Leaf)]
