"""The keywords that tie a schema to its form."""

from collections.abc import Iterator
from typing import Any

from deg import pointers
from deg.schema.keywords import CHECKS, LOOKUP, Keywords
from deg.schema.rule_edits import drop_rules, rebring

LINK = "x-deg-form"
"""An object that says where a field is in the form. Each kind of form defines its members."""
OFF = "x-deg-off"
"""True for a field that is neither looked for nor written."""
CONSTANT = "x-deg-constant"
"""A value that is written in every record, and not looked for."""
FORMAT = "x-deg-format"
"""How a date, time or number is written: a CLDR pattern such as `MM/dd/yyyy` or `#,##0.00`."""
LOCALE = "x-deg-locale"
"""Whose month names and separators the format uses, such as `de`. English by default."""

_LONGEST_CODE = 3


def schema_to_fill(schema: Any) -> Any:
    """The schema without its constants and switched-off fields. Any schema may be given.

    A form's length limits go too, but for short codes. The model would meet one by taking a part
    of the value, where the user must be told that the whole does not fit.
    """
    return _without(schema, (OFF, CONSTANT))


def switched_on(schema: Keywords) -> Keywords:
    kept: Keywords = _without(schema, (OFF,))
    return kept


def _without(schema: Any, marks: tuple[str, ...]) -> Any:
    if not isinstance(schema, dict):
        return schema
    kept = dict(schema)
    limit = schema.get("maxLength")
    if LINK in schema and isinstance(limit, int) and limit > _LONGEST_CODE:
        del kept["maxLength"]
    if isinstance(properties := schema.get("properties"), dict):
        dropped = [name for name, below in properties.items() if _is_marked(below, marks)]
        kept["properties"] = {
            name: _without(below, marks)
            for name, below in properties.items()
            if name not in dropped
        }
        for name, below in kept["properties"].items():
            for other in dropped if isinstance(below, dict) and LOOKUP in below else ():
                kept["properties"][name] = rebring(kept["properties"][name], other, None)
        if isinstance(schema.get("required"), list):
            kept["required"] = [name for name in schema["required"] if name not in dropped]
        for names in _marked_below(schema, marks) if CHECKS in schema else ():
            drop_rules(kept, names)
    if "items" in schema:
        kept["items"] = _without(schema["items"], marks)
    return kept


def _marked_below(schema: Keywords, marks: tuple[str, ...]) -> Iterator[list[str]]:
    """The names that lead to each marked field, as a check spells them."""
    for name, below in fields_in(schema):
        step = [] if name == pointers.ANY_ITEM else [name]
        inner = [list[str]()] if _is_marked(below, marks) else _marked_below(below, marks)
        yield from ([*step, *names] for names in inner)


def _is_marked(schema: object, marks: tuple[str, ...]) -> bool:
    """Itself, or in all the fields that it holds."""
    if not isinstance(schema, dict):
        return False
    if any(mark in schema and (mark != OFF or schema[OFF] is True) for mark in marks):
        return True
    below = [each for _, each in fields_in(schema)]
    return bool(below) and all(_is_marked(each, marks) for each in below)


def holds_many_records(schema: Keywords) -> bool:
    """Whether one file takes all the records, as a sheet with a header row does."""
    link = schema.get(LINK)
    return isinstance(link, dict) and link.get("many_records") is True


def fields_in(schema: Keywords) -> Iterator[tuple[str, Keywords]]:
    """An object's properties by name, or an array's items under `*`."""
    properties = schema.get("properties")
    named = properties if isinstance(properties, dict) else {pointers.ANY_ITEM: schema.get("items")}
    return ((name, below) for name, below in named.items() if isinstance(below, dict))


def linked_fields(schema: Keywords, path: str = "") -> Iterator[tuple[str, Keywords]]:
    """Every subschema that has a link, switched off or not, with its path, such as `/rows/*/x`."""
    if isinstance(schema.get(LINK), dict):
        yield path, schema
    for name, below in fields_in(schema):
        yield from linked_fields(below, pointers.child(path, name))
