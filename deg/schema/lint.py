"""Things that JSON Schema allows, but that the author is unlikely to have meant."""

from collections.abc import Iterator

from deg.schema import keywords
from deg.schema.formats import FORMAT_PATTERNS, PARSED
from deg.schema.keywords import Keywords, nearest
from deg.schema.plan import Problem
from deg.schema.values import Loc, is_number, shown

_FORMATS = {*PARSED, *FORMAT_PATTERNS, "hostname", "idn-hostname", "uri-reference", "iri-reference"}
_RANGES = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
_ONLY_FOR = {"properties": "object", "items": "array", "pattern": "string"}
_SYNONYMS = {
    **dict.fromkeys(("choices", "options", "values"), "enum"),
    **{"fields": "properties", "desc": "description", "regex": "pattern"},
    **{"min": "minimum", "max": "maximum"},
}


def lint(schema: object, loc: Loc = ()) -> Iterator[Problem]:
    """Safe to call on a schema that has faults."""
    if isinstance(schema, dict):
        for steps, msg in (*_unknown_keywords(schema), *_mismatches(schema)):
            yield Problem((*loc, *steps), msg)
        for steps, below in keywords.subschemas(schema):
            yield from lint(below, (*loc, *steps))


def _unknown_keywords(schema: Keywords) -> Iterator[tuple[Loc, str]]:
    for key, value in schema.items():
        if key in keywords.KNOWN:
            continue
        known = keywords.EXTENSIONS if key.startswith("x-") else keywords.KNOWN
        meant = _SYNONYMS.get(key) or nearest(key, known, cutoff=0.8)
        if isinstance(value, dict) and value.get("type") in keywords.TYPES and meant != "items":
            yield (key,), f'{shown(key)} is ignored here; a field belongs inside "properties"'
        elif meant:
            msg = f"{shown(key)} is not a keyword and is ignored; did you mean {shown(meant)}?"
            yield (key,), msg


def _mismatches(schema: Keywords) -> Iterator[tuple[Loc, str]]:
    declared, names, required = map(schema.get, ("type", "properties", "required"))
    types = declared if isinstance(declared, list) else [declared]
    for key, wanted in _ONLY_FOR.items():
        if key in schema and declared in keywords.TYPES and declared != wanted:
            yield (key,), f'"{key}" is ignored unless the type is "{wanted}"'
    is_whole = not schema.keys() & {*keywords.COMBINATORS, *keywords.REFERENCES}
    if isinstance(names, dict) and isinstance(required, list) and declared and is_whole:
        for index, name in enumerate(required):
            if isinstance(name, str) and name not in names:
                msg = f'{shown(name)} is required but is not under "properties"'
                yield ("required", index), msg + keywords.suggestion(name, names)
    choices = schema.get("enum")
    if "null" in types and isinstance(choices, list) and None not in choices:
        yield ("enum",), 'add null to these choices, or the field cannot be null despite its "type"'
    name = schema.get("format")
    if isinstance(name, str) and name not in _FORMATS and (meant := nearest(name, _FORMATS, 0.7)):
        yield ("format",), f"the format {shown(name)} is not known; did you mean {shown(meant)}?"
    for low, high in _RANGES:
        has_both = is_number(schema.get(low)) and is_number(schema.get(high))
        if has_both and schema[low] > schema[high]:
            yield (low,), f'"{low}" is above "{high}", so no value can fit'
