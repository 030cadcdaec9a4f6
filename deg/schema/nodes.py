"""From shapes to the plan's tree, skipping with a warning what cannot be filled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypedDict

from deg import pointers
from deg.limits import MAX_COUNT, MAX_DEPTH, MAX_FIELDS
from deg.schema.errors import SchemaError
from deg.schema.keywords import CHECKS, LOOKUP, MODE
from deg.schema.leaves import Option, complete_leaf
from deg.schema.lookups import with_brought, with_lookup
from deg.schema.members import Members, item_facets, members_of, prefix_length, unnamed_properties
from deg.schema.plan import Array, Kind, Leaf, Node, Positions, Problem, Record, Variant
from deg.schema.rules import RuleError, parse_rule
from deg.schema.shapes import Expander, Facet, Shape, distinct
from deg.schema.values import Loc, identity

Ways = Sequence[Sequence[Facet]]
"""A value meets every facet of any one of these."""


@dataclass(frozen=True)
class NodeContext:
    path: str = ""
    name: str = ""
    required: bool = True
    depth: int = 0
    marked: Facet | None = None
    """The `x-deg-mode` of the array that holds it."""

    def below(self, key: str | int, name: str = "", required: bool = True) -> "NodeContext":
        return NodeContext(pointers.child(self.path, key), name, required, self.depth + 1)


class _Common(TypedDict):
    path: str
    name: str
    title: str
    description: str
    required: bool
    nullable: bool
    loc: Loc


class NodeBuilder:
    def __init__(self, expander: Expander) -> None:
        self.faults: list[Problem] = []
        self.warnings: list[Problem] = []
        self._expander = expander
        self._count = 0

    def build(self, ways: Ways, place: NodeContext) -> Node | None:
        loc = ways[0][0].loc
        self._count += 1
        if self._count > MAX_FIELDS:
            raise SchemaError([Problem((), f"the schema has more than {MAX_FIELDS:,} fields")])
        if place.depth > MAX_DEPTH:
            raise SchemaError([Problem(loc, f"fields are nested more than {MAX_DEPTH} deep")])
        shapes = [shape for way in ways for shape in self._expander.shapes(way)]
        blocked = [s.obstacle for s in shapes if s.obstacle and not _has_own_properties(s)]
        usable = [shape for shape in shapes if not shape.obstacle or _has_own_properties(shape)]
        options = [Option.of(shape, self._expander) for shape in usable]
        scalars = [option for option in options if option.choices != ()]
        common = _common(options, place, loc)
        marked = next((f for shape in usable for f in shape.having(MODE)), place.marked)
        place = replace(place, marked=marked)

        # Where several types are allowed, an object is preferred, then an array, then a scalar.
        objects, arrays = _of_type(usable, "object"), _of_type(usable, "array")
        if scalars:
            arrays = [shape for shape in arrays if item_facets(shape, 0)]
        before = len(self.warnings)
        node: Node | None = self._record(objects, place, common) if objects else None
        node = node or (self._array(arrays, place, common) if arrays else None)
        is_only_null = common["nullable"] and not (objects or arrays or blocked)
        if node is None and (scalars or is_only_null):
            node = self._leaf(scalars or options, marked, common)
        if node and (facet := next((f for s in usable for f in s.having(LOOKUP)), None)):
            node = with_lookup(node, facet, self.faults)
        if isinstance(node, Record):
            node = self._with_rules(with_brought(node, self.faults), objects)
        elif node is not None:
            msg = f'"{CHECKS}" belongs on the object that has the fields; for rows, inside "items"'
            misplaced = (f for shape in usable for f in shape.having(CHECKS) if f.schema[CHECKS])
            self.faults += [Problem((*facet.loc, CHECKS), msg) for facet in misplaced]
        if node is not None:
            for obstacle in dict.fromkeys(shape.obstacle for shape in shapes if shape.obstacle):
                self._skip(obstacle, place, "part of ")
        elif blocked:
            self._skip(blocked[0], place)
        elif len(self.warnings) == before and not self.faults:
            why = 'it is a free-form object, with no "properties" to look for'
            self._skip(Problem(loc, why if objects else "it allows no value"), place)
        return node

    def _skip(self, why: Problem, place: NodeContext, part: str = "") -> None:
        subject = place.path or "the top level"
        self.warnings.append(Problem(why.loc, f"{part}{subject} is skipped: {why.msg}"))

    def _leaf(self, options: list[Option], marked: Facet | None, common: _Common) -> Leaf:
        blank = Leaf(kind=Kind.EXTRACT, **common)
        try:
            leaf = complete_leaf(blank, options, marked)
        except SchemaError as error:
            self.faults.extend(error.problems)
            return blank
        if leaf.choice_titles:  # then a branch's words are about its choice, not about the field
            title, description = _words([option.shape for option in options], shared_only=True)
            return replace(leaf, title=title, description=description)
        return leaf

    def _record(self, shapes: list[Shape], place: NodeContext, common: _Common) -> Record | None:
        branches = [members_of(shape, self._expander) for shape in shapes]
        properties = []
        for name in dict.fromkeys(name for branch in branches for name in branch.facets):
            ways = {
                tuple(facet.loc for facet in branch.facets[name]): branch.facets[name]
                for branch in branches
                if name in branch.facets
            }
            required = all(name in branch.required for branch in branches)
            if node := self.build(list(ways.values()), place.below(name, name, required)):
                properties.append(node)
        if not properties:
            return None
        if place.marked is not None:
            msg = f'"{MODE}" belongs on a single value, not on an object'
            self.faults.append(Problem((*place.marked.loc, MODE), msg))
        for end in (end for shape in shapes for end in unnamed_properties(shape)):
            why = 'only keys that are named under "properties" are filled'
            self._skip(Problem(end.loc, why), place, "part of ")
        variants = self._variants(branches, [node.name for node in properties])
        return Record(properties=tuple(properties), variants=variants, **common)

    def _with_rules(self, record: Record, shapes: list[Shape]) -> Record:
        by_shape = [
            {
                text: (*facet.loc, CHECKS, index)
                for facet in shape.having(CHECKS)
                for index, text in enumerate(facet.schema[CHECKS])
            }
            for shape in shapes
        ]
        rules = []
        for text, loc in {text: loc for own in by_shape for text, loc in own.items()}.items():
            if not all(text in own for own in by_shape):
                msg = "a rule cannot hold for only some alternatives; move it to the whole object"
                self.faults.append(Problem(loc, msg))
                continue
            try:
                rules.append(parse_rule(text, record))
            except RuleError as error:
                self.faults.append(Problem(loc, str(error)))
        return replace(record, rules=tuple(rules)) if rules else record

    def _variants(self, branches: list[Members], names: list[str]) -> tuple[Variant, ...]:
        if len(branches) == 1:
            return ()
        allowed: list[set[str]] = [set() for _ in branches]
        tags: list[dict[str, tuple[object, ...]]] = [{} for _ in branches]
        for name in names:
            for index, branch in enumerate(branches):
                if name in branch.facets and (shapes := self._expander.shapes(branch.facets[name])):
                    allowed[index].add(name)
                    lists = [Option.of(shape, self._expander).choices for shape in shapes]
                    if None not in lists and any(lists):
                        tags[index][name] = tuple(distinct(v for each in lists for v in each or ()))
            if len({identity(each.get(name)) for each in tags}) == 1:
                for each in tags:  # the same in every branch, so it tells none apart
                    each.pop(name, None)
        variants = {
            (frozenset(own), branch.required, identity(tagged)): Variant(
                frozenset(own), branch.required, tuple(tagged.items())
            )
            for branch, own, tagged in zip(branches, allowed, tags, strict=True)
        }
        return tuple(variants.values()) if len(variants) > 1 else ()

    def _array(self, shapes: list[Shape], place: NodeContext, common: _Common) -> Node | None:
        anchored = [shape for shape in shapes if not prefix_length(shape)]
        if anchored:
            return self._anchored(anchored, 0, place, common)
        shape = max(shapes, key=prefix_length)
        fewest, most = _item_range(shape)
        length = prefix_length(shape) if most is None else min(most, prefix_length(shape))
        items: list[Node] = []
        for index in range(min(length, MAX_COUNT)):
            below = replace(place.below(index, required=index < fewest), marked=place.marked)
            if (item := self.build([item_facets(shape, index)], below)) is None:
                break
            items.append(item)
        if len(items) == MAX_COUNT < length:
            why = f"only the first {MAX_COUNT} positions are filled"
            self._skip(Problem(common["loc"], why), place, "part of ")
        more = item_facets(shape, length) if len(items) == length != most else []
        rest = None
        if any(facet.schema for facet in more) and self._expander.shapes(more):
            rest = self._anchored([shape], length, place, common)
        return Positions(items=tuple(items), rest=rest, **common) if items else None

    def _anchored(
        self, shapes: list[Shape], start: int, place: NodeContext, common: _Common
    ) -> Array | None:
        ways = [item_facets(shape, start) or [Facet({}, common["loc"])] for shape in shapes]
        item = self.build(ways, replace(place.below(pointers.ANY_ITEM), marked=place.marked))
        if item is None:
            return None
        ranges = [_item_range(shape) for shape in shapes]
        caps = [most - start for _, most in ranges if most is not None]
        return Array(
            item=item,
            min_items=max(0, min(fewest for fewest, _ in ranges) - start),
            max_items=max(caps) if len(caps) == len(ranges) else None,
            unique=all(any(shape.values("uniqueItems")) for shape in shapes),
            **common,
        )


def _has_own_properties(shape: Shape) -> bool:
    """Such a shape can be filled even if one of its references cannot be followed."""
    return bool(shape.having("properties"))


def _of_type(shapes: list[Shape], name: str) -> list[Shape]:
    return [shape for shape in shapes if shape.listed is None and name in shape.likely_types]


def _item_range(shape: Shape) -> tuple[int, int | None]:
    fewest = max(map(int, shape.values("minItems")), default=0)
    return fewest, min(map(int, shape.values("maxItems")), default=None)


def _common(options: list[Option], place: NodeContext, loc: Loc) -> _Common:
    def takes_null(option: Option) -> bool:
        shape = option.shape
        if shape.types is None and shape.listed is None:
            # JSON Schema lets anything untyped be null, but nobody means that of an object, an
            # array or an item.
            is_property = bool(place.name) and option.choices is None
            return is_property and not option.constraints.rejects(None)
        return not option.constraints.rejects(None)

    title, description = _words([option.shape for option in options], shared_only=False)
    return _Common(
        path=place.path,
        name=place.name,
        title=title,
        description=description,
        required=place.required,
        nullable=any(map(takes_null, options)),
        loc=loc,
    )


def _words(shapes: list[Shape], shared_only: bool) -> tuple[str, str]:
    """The outermost title and description, from what all alternatives share where possible."""
    shapes = [shape for shape in shapes if shape.types != frozenset({"null"})] or shapes
    if not shapes:
        return "", ""
    shared = set.intersection(*({facet.loc for facet in shape.facets} for shape in shapes))
    facets = [facet for facet in shapes[0].facets if facet.loc in shared]
    if not shared_only:
        facets += [facet for shape in shapes for facet in shape.facets]
    title, description = (
        next((facet.schema[key] for facet in facets if facet.schema.get(key)), "")
        for key in ("title", "description")
    )
    return title, description
