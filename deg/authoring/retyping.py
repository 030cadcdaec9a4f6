"""Changing a field's type or choices, and none of its other keywords."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from deg.authoring import field_types
from deg.authoring.field_types import BaseType
from deg.authoring.fields import choice_word
from deg.schema.keywords import MODE, Keywords
from deg.schema.values import is_number, type_of

_OF_THE_FIELD = {
    *("title", "description", "default", "examples", "example", "deprecated", "nullable"),
    *("readOnly", "writeOnly", "minItems", "maxItems", "uniqueItems", "definitions", "id"),
}
"""These, and keywords that begin with $ or x-, stay on a field when it becomes a list."""
_PARALLEL = ("enumNames", "enumDescriptions")


def set_base_type(schema: Keywords, base: BaseType) -> None:
    if base is field_types.base_type_of(schema):
        return
    new, takes_null = field_types.keywords_for(base), _takes_null(schema)
    for key in field_types.type_keywords(schema):
        is_own_flag = key == "required" and isinstance(schema.get(key), bool)
        if key not in new and not is_own_flag:
            schema.pop(key, None)
    if schema.get(MODE) in ("decide", "extract") and base in (BaseType.GROUP, BaseType.TEXT):
        del schema[MODE]  # It would be an error there.
    _put(schema, new, takes_null)


def wrap_in_list(schema: Keywords) -> Keywords:
    """Returns the item."""

    def stays(key: str) -> bool:
        is_extension = key.startswith(("$", "x-")) and key != MODE
        return key in _OF_THE_FIELD or is_extension or (key == "required" and schema[key] is True)

    takes_null = _takes_null(schema)
    item = {key: schema[key] for key in schema if not stays(key)}
    for key in item.keys() - {"type"}:
        del schema[key]
    if takes_null and (types := field_types.types_of(item)):
        item["type"] = types[0]
    if isinstance(item.get("enum"), list):
        item["enum"] = field_types.choices_of(item)
    _put(schema, {"type": "array", "items": item}, takes_null)
    return item


def unwrap_list(schema: Keywords, layers: Sequence[Keywords]) -> None:
    """`layers` lead from its `items` to their type. The list's title and description are kept."""
    takes_null, item = _takes_null(schema), dict(layers[-1] if layers else {})
    for layer in layers[:-1]:
        item = {k: v for k, v in layer.items() if k not in ("anyOf", "oneOf", "allOf")} | item
    schema.pop("items", None)
    if "type" not in item:
        schema.pop("type", None)
    _put(schema, {k: v for k, v in item.items() if k == "type" or k not in schema}, takes_null)


def set_choices(schema: Keywords, words: Sequence[str]) -> None:
    """A value that is there already keeps its JSON type and its title."""
    if not words:
        if field_types.choices_of(schema):
            set_base_type(schema, BaseType.TEXT)
        return
    old = {choice_word(value): value for value in field_types.choices_of(schema)}
    is_numeric = field_types.base_type_of(schema) in (BaseType.NUMBER, BaseType.INTEGER)
    is_numeric |= bool(old) and all(map(is_number, old.values()))
    values = [old.get(word, _number(word) if is_numeric else word) for word in words]
    if branches := field_types.titled_choices(schema):
        had = {choice_word(b["const"]): b for b in branches if not field_types.is_null(b)}
        kept = [had.get(choice_word(value), {"const": value}) for value in values]
        branches[:] = [*kept, *filter(field_types.is_null, branches)]
    else:
        before = schema.get("enum") if isinstance(schema.get("enum"), list) else []
        listed = values + [None] * _takes_null(schema)
        for key in _PARALLEL:
            if isinstance(schema.get(key), list):
                said = dict(zip(map(choice_word, before or ()), schema[key], strict=False))
                schema[key] = [said.get(word, word) for word in map(choice_word, listed)]
        schema.pop("const", None)
        schema["enum"] = listed
    _widen_type(schema, values)


def _widen_type(schema: Keywords, values: Sequence[Any]) -> None:
    """Widen `type`, if there is one, to hold all the values."""
    declared, needed = field_types.types_of(schema), list(dict.fromkeys(map(type_of, values)))
    allowed = declared + ["integer"] * ("number" in declared)
    if declared and any(name not in allowed for name in needed):
        needed += ["null"] * (isinstance(schema["type"], list) and "null" in schema["type"])
        schema["type"] = needed if needed[1:] else needed[0]


def _number(word: str) -> Any:
    with suppress(ValueError, RecursionError):
        if is_number(value := json.loads(word)) and abs(value) < 1e300:
            return value
    return word


def _takes_null(schema: Keywords) -> bool:
    types, values = schema.get("type"), schema.get("enum")
    if branches := field_types.titled_choices(schema):
        return any(map(field_types.is_null, branches))
    if isinstance(values, list):
        return None in values
    return isinstance(types, list) and "null" in types


def _put(schema: Keywords, new: Keywords, takes_null: bool) -> None:
    schema.update(new)
    if takes_null and "type" in new:
        schema["type"] = [*field_types.types_of(new), "null"]
    if takes_null and isinstance(new.get("enum"), list) and None not in new["enum"]:
        schema["enum"] = [*new["enum"], None]
