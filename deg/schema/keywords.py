"""JSON Schema's keywords: where they hold subschemas, and what their values must be.

The drafts' metaschemas are not used for this. They refuse spellings that people mix freely, such
as a draft-4 `exclusiveMinimum` with no `$schema`, and their messages are hard to understand.
"""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from deg.parsers.patterns import check_pattern
from deg.schema.plan import MODES, Problem
from deg.schema.values import Loc, is_number, shown, type_of

Keywords = dict[str, Any]

MODE = "x-deg-mode"
CHECKS = "x-deg-checks"
LOOKUP = "x-deg-lookup"
_OF_FORMS = ("x-deg-form", "x-deg-off", "x-deg-constant", "x-deg-format", "x-deg-locale")
EXTENSIONS = (MODE, CHECKS, LOOKUP, *_OF_FORMS)
"""The product's own keywords."""
TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
DEFINITIONS = ("$defs", "definitions")
DEPENDENTS = ("dependentSchemas", "dependencies")
COMBINATORS = ("allOf", "anyOf", "oneOf")
CONDITIONS = ("not", "if", "then", "else")

SINGLE = frozenset(
    {*CONDITIONS, "items", "additionalItems", "unevaluatedItems", "contains"}
    | {"additionalProperties", "unevaluatedProperties", "propertyNames"}
)
LISTED = frozenset({*COMBINATORS, "prefixItems"})
NAMED = frozenset({*DEFINITIONS, *DEPENDENTS, "properties", "patternProperties"})
COUNTS = frozenset(
    bound + what
    for bound in ("min", "max")
    for what in ("Length", "Items", "Properties", "Contains")
)
BOUNDS = frozenset({"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"})
_TEXTS = frozenset({*REFERENCES, "$schema", "title", "description", "format", "pattern"})
_FLAGS = frozenset({"uniqueItems", "nullable", "x-nullable"})
KNOWN = (
    (SINGLE | LISTED | NAMED | COUNTS | BOUNDS | _TEXTS | _FLAGS)
    | {*EXTENSIONS, "type", "enum", "const", "required", "dependentRequired", "multipleOf"}
    | {"id", "$id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$comment", "$vocabulary"}
    | {"default", "example", "examples", "deprecated", "readOnly", "writeOnly", "discriminator"}
    | {"contentEncoding", "contentMediaType", "contentSchema", "enumNames", "enumDescriptions"}
)

_TYPE_WORDS = {
    word: advice
    for advice, words in {
        '"string"': "text str varchar char",
        '"number"': "float double decimal numeric money currency amount",
        '"integer"': "int long",
        '"boolean"': "bool checkbox",
        '"array"': "list table",
        '"object"': "dict map record",
        '"null"': "none nil",
        '"string" with "format": "date"': "date",
        '"string" with "format": "time"': "time",
        '"string" with "format": "date-time"': "datetime date-time timestamp",
        '"string" with "format": "email"': "email",
        '"string" with "format": "uri"': "url uri",
        '"string" with an "enum" list of the choices': "enum choice",
    }.items()
    for word in words.split()
}


def nearest(word: str, known: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The known word that this one is probably a typo of."""
    spellings = {name.lower(): name for name in sorted(known)}
    close = get_close_matches(word[:80].lower(), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word; empty where nothing is close."""
    return f"; did you mean {shown(meant)}?" if (meant := nearest(word, known)) else ""


def says_nullable(schema: Keywords) -> bool:
    """OpenAPI's and Swagger's way to allow null."""
    return schema.get("nullable") is True or schema.get("x-nullable") is True


def subschemas(schema: Keywords) -> Iterator[tuple[Loc, Any]]:
    """What stands where a subschema should, with the steps that lead to it."""
    for key, value in schema.items():
        if isinstance(value, list) and (key in LISTED or key == "items"):
            yield from (((key, index), item) for index, item in enumerate(value))
        elif key in SINGLE:
            yield (key,), value
        elif key in NAMED and isinstance(value, dict):
            for name, item in value.items():
                if not (key == "dependencies" and _is_names(item)):
                    yield (key, name), item


def not_a_schema(value: object) -> str:
    """What to say of a value that stands where a subschema should."""
    if isinstance(value, list):
        example = '{"type": "array", "items": {"type": "string"}}'
    else:
        example = shown({"type": value if value in TYPES else type_of(value)})
    return f"{shown(value)} is not a schema; describe the field in braces, as in {example}"


def faults(schema: Keywords, loc: Loc) -> Iterator[Problem]:
    """What is wrong with this object's own keywords."""
    for key, value in schema.items():
        if key == "type" and isinstance(value, list) and value:
            for index, name in enumerate(value):
                if msg := _type_fault(name):
                    yield Problem((*loc, key, index), msg)
        elif key == "patternProperties" and isinstance(value, dict):
            for pattern in value:
                if msg := _fault("pattern", pattern):
                    yield Problem((*loc, key, pattern), msg)
        elif msg := _fault(key, value):
            yield Problem((*loc, key), msg)


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _is_lookup(value: object) -> bool:
    if not (isinstance(value, dict) and isinstance(brought := value.get("bring", {}), dict)):
        return False
    names = [*(value[key] for key in value if key != "bring"), *brought.values()]
    has_keys = {"list", "column"} <= value.keys() <= {"list", "column", "sheet", "bring"}
    return has_keys and _is_names(names) and all(names)


def _type_fault(name: object) -> str | None:
    if name in TYPES:
        return None
    if name is None:
        return 'the type "null" is written in quotes'
    if isinstance(name, str):
        if advice := _TYPE_WORDS.get(name.lower()):
            return f"{shown(name)} is not a type; use {advice}"
        if hint := suggestion(name, TYPES):
            return f"{shown(name)} is not a type{hint}"
    return f"{shown(name)} is not a type; use one of {', '.join(TYPES)}"


def _fault(key: str, value: Any) -> str | None:
    if key == "type":
        return _type_fault(value)
    if key == "pattern" and isinstance(value, str):
        why = check_pattern(value)
        return why and f"{shown(value)} is not a valid regular expression: {why}"
    if wanted := _wanted(key, value):
        return f'"{key}" must be {wanted}, not {shown(value)}'
    return None


def _wanted(key: str, value: Any) -> str | None:
    """What the keyword's value should have been, where it is something else."""
    if key in ("title", "description") and value is None:  # as serialisers write an unset one
        return None
    if key in _TEXTS and not isinstance(value, str):
        return "text in double quotes"
    if key in _FLAGS and not isinstance(value, bool):
        return "true or false"
    if key in COUNTS and not (type_of(value) == "integer" and value >= 0):
        return "a whole number, 0 or more"
    if key in BOUNDS and not is_number(value):
        return None if key.startswith("exclusive") and isinstance(value, bool) else "a number"
    if key == "multipleOf" and not (is_number(value) and value > 0):
        return "a number above 0"
    if key in NAMED and not isinstance(value, dict):
        return 'names and their schemas in braces, as in {"total": {"type": "number"}}'
    if key in LISTED and not (isinstance(value, list) and (value or key == "prefixItems")):
        return "a list of one or more schemas in square brackets"
    if key == "enum" and not (isinstance(value, list) and value):
        return 'a list of one or more choices, as in ["paid", "unpaid"]'
    # A boolean is draft 3's spelling, on the property itself, and is still often written.
    if key == "required" and not (_is_names(value) or isinstance(value, bool)):
        return 'a list of field names, as in ["total"]'
    if key == "dependentRequired" and not (
        isinstance(value, dict) and all(map(_is_names, value.values()))
    ):
        return "field names in braces, each with a list of field names"
    if key == CHECKS and not _is_names(value):
        return 'a list of rules, as in ["sum(items.amount) == total"]'
    if key == LOOKUP and not _is_lookup(value):
        example = '{"list": "suppliers", "column": "Name"}'
        return f'like {example}, perhaps with a "sheet", and "bring": {{"field": "Column"}}'
    if key == MODE and value not in MODES:
        return '"extract", "decide" or "generate"'
    return None
