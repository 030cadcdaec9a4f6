"""A compiled schema: a tree of the things to fill, free of references and combinators."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from deg.parsers.parsed_value import Form
from deg.schema.constraints import Constraints
from deg.schema.expressions import Rule


class Kind(StrEnum):
    DECIDE = "decide"
    EXTRACT = "extract"
    GENERATE = "generate"
    LOOKUP = "lookup"
    """Copied from the user's list, from the row that another field matches."""


MODES = (Kind.DECIDE, Kind.EXTRACT, Kind.GENERATE)
"""What `x-deg-mode` may choose."""


class ListName(NamedTuple):
    """One of the user's lists. It is never a path: whoever runs the fill supplies the list."""

    name: str
    sheet: str | None = None

    def is_like(self, other: ListName) -> bool:
        return (self.name.casefold(), self.sheet) == (other.name.casefold(), other.sheet)

    def __str__(self) -> str:
        return f"{self.name} ({self.sheet})" if self.sheet else self.name


@dataclass(frozen=True)
class Lookup:
    """A field's `x-deg-lookup`."""

    source: ListName
    column: str
    brought: tuple[tuple[str, str], ...] = ()
    """The name of each sibling field that is copied from the matching row, and its column."""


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
    def label(self) -> str:
        """What a sentence calls it."""
        return self.title or self.name.replace("_", " ") or "value"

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
    lookup: Lookup | None = None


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

    @cached_property
    def lookups(self) -> dict[str, Lookup]:
        """By the path of the field that is looked up."""
        return {leaf.path: leaf.lookup for leaf in self.leaves if leaf.lookup}

    @property
    def has_checks(self) -> bool:
        return bool(self.rules or self.lookups)

    @property
    def leaves(self) -> list[Leaf]:
        return [node for node in walk(self.root) if isinstance(node, Leaf)]
