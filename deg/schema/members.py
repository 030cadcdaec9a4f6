"""What an object's shape says of each property, and an array's of each item."""

from dataclasses import dataclass

from deg.parsers.patterns import satisfies
from deg.schema.keywords import DEPENDENTS
from deg.schema.shapes import Expander, Facet, Shape


@dataclass(frozen=True)
class Members:
    """`facets` holds, for each property in schema order, the subschemas that it must meet."""

    facets: dict[str, list[Facet]]
    required: frozenset[str]


def members_of(shape: Shape, expander: Expander) -> Members:
    facets = _declared(shape)
    lists = (names for names in shape.values("required") if isinstance(names, list))
    required = [name for names in lists for name in names]
    for name, own in facets.items():
        if any(facet.schema.get("required") is True for facet in own):
            required.append(name)
    for name, own in _conditional(shape, expander).items():
        facets.setdefault(name, own)
    for name in (*_listed_keys(shape, expander), *required):
        facets.setdefault(name, [])
    expander.spend(len(facets) * len(shape.facets) // 8)
    for name, own in facets.items():
        for facet in shape.facets:
            own.extend(_pattern_or_additional(facet, name))
        if not own:
            source = next(iter(shape.having("required")), shape.facets[0])
            own.append(Facet({}, (*source.loc, "required") if name in required else source.loc))
    return Members(facets, frozenset(required))


def _declared(shape: Shape) -> dict[str, list[Facet]]:
    facets: dict[str, list[Facet]] = {}
    # Those of `allOf` and `$ref` come first, as a base class's fields do.
    for facet in sorted(shape.having("properties"), key=_extends):
        for name in facet.schema["properties"]:
            facets[name] = []
    for facet in shape.having("properties"):
        for name in facet.schema["properties"]:
            facets[name].append(facet.below("properties", name))
    return facets


def _extends(facet: Facet) -> bool:
    return "allOf" in facet.schema or "$ref" in facet.schema


def _conditional(shape: Shape, expander: Expander) -> dict[str, list[Facet]]:
    """Properties under `then`, `else` and dependent schemas, which are filled as optional."""
    found: dict[str, list[Facet]] = {}
    for facet in shape.facets:
        branches = [facet.below(key) for key in ("then", "else") if key in facet.schema]
        branches += [
            facet.below(key, name)
            for key in DEPENDENTS
            for name, dependent in facet.schema.get(key, {}).items()
            if isinstance(dependent, dict)
        ]
        for branch in branches:
            for case in expander.shapes([branch]):
                for name, own in (_conditional(case, expander) | _declared(case)).items():
                    found.setdefault(name, own)
    return found


def _listed_keys(shape: Shape, expander: Expander) -> list[str]:
    """The keys of a map whose keys are an enum."""
    return [
        key
        for facet in shape.having("propertyNames")
        for keys in expander.shapes([facet.below("propertyNames")])
        for key in keys.listed or ()
        if isinstance(key, str)
    ]


def _pattern_or_additional(facet: Facet, name: str) -> list[Facet]:
    matching = [
        facet.below("patternProperties", pattern)
        for pattern in facet.schema.get("patternProperties", ())
        if satisfies(pattern, name)
    ]
    is_additional = not matching and name not in facet.schema.get("properties", ())
    if is_additional and "additionalProperties" in facet.schema:
        return [facet.below("additionalProperties")]
    return matching


def unnamed_properties(shape: Shape) -> list[Facet]:
    """The subschemas that describe properties without naming them."""
    if shape.having("propertyNames"):
        return []
    ends = [
        facet.below("patternProperties", pattern)
        for facet in shape.having("patternProperties")
        for pattern in facet.schema["patternProperties"]
    ]
    ends += [facet.below("additionalProperties") for facet in shape.having("additionalProperties")]
    return [end for end in ends if end.schema not in ({}, {"type": []})]


def _item_keys(facet: Facet) -> tuple[str, str]:
    """The keywords for the first items and for the rest, which draft 2020-12 renamed."""
    if isinstance(facet.schema.get("items"), list):
        return "items", "additionalItems"
    return "prefixItems", "items"


def prefix_length(shape: Shape) -> int:
    return max((len(f.schema.get(_item_keys(f)[0], ())) for f in shape.facets), default=0)


def item_facets(shape: Shape, index: int) -> list[Facet]:
    """The subschemas that the item at this index must meet."""
    found = []
    for facet in shape.facets:
        first, rest = _item_keys(facet)
        if index < len(facet.schema.get(first, ())):
            found.append(facet.below(first, index))
        elif rest in facet.schema:
            found.append(facet.below(rest))
    if found:
        return found
    return [f.below(key) for key in ("unevaluatedItems", "contains") for f in shape.having(key)]
