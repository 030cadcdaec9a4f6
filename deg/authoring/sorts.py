"""The types of the field table, named for people who know no JSON Schema."""

from copy import deepcopy
from enum import Enum
from typing import Any, NamedTuple

from deg.parsers.reading import Form
from deg.schema.formats import PARSED
from deg.schema.keywords import MODE, Keywords


class Sort(Enum):
    """Each value is the type's label, and the label of a list of it."""

    TEXT = "Text", "List of texts"
    NUMBER = "Number", "List of numbers"
    INTEGER = "Whole number", "List of whole numbers"
    BOOLEAN = "Yes or no", "List of yes or no"
    CHOICE = "Choice", "Several choices"
    DATE = "Date", "List of dates"
    TIME = "Time", "List of times"
    DATE_TIME = "Date and time", "List of dates and times"
    DURATION = "Duration", "List of durations"
    EMAIL = "Email", "List of emails"
    URI = "Web address", "List of web addresses"
    WRITTEN = "Written text", "List of written texts"
    GROUP = "Group", "Table"
    OTHER = "Other", "Other list"
    """More than the table can say, such as a union."""


class FieldType(NamedTuple):
    sort: Sort
    is_list: bool = False

    def __str__(self) -> str:
        return self.sort.value[self.is_list]


NEW_NAME = "new_field"
BY_FORM: dict[Form, Sort] = {form: Sort[form.name] for form in Form if form is not Form.STRING}
_PLAIN = {"number": Sort.NUMBER, "integer": Sort.INTEGER, "boolean": Sort.BOOLEAN}
_KEYWORDS: dict[Sort, Keywords] = {
    **{sort: {"type": "string", "format": form.value} for form, sort in BY_FORM.items()},
    **{sort: {"type": name} for name, sort in _PLAIN.items()},
    Sort.TEXT: {"type": "string"},
    Sort.CHOICE: {"type": "string", "enum": ["option 1", "option 2"]},
    Sort.WRITTEN: {"type": "string", MODE: "generate"},
    Sort.GROUP: {"type": "object", "properties": {NEW_NAME: {"type": "string"}}},
}


def keywords_for(sort: Sort) -> Keywords:
    """Enough to compile: a choice has options, and a group a field."""
    return deepcopy(_KEYWORDS[sort])


def types_of(schema: Keywords) -> list[Any]:
    """Without null."""
    declared = schema.get("type", [])
    return [
        name for name in (declared if isinstance(declared, list) else [declared]) if name != "null"
    ]


def is_null(schema: Any) -> bool:
    return isinstance(schema, dict) and (
        schema.get("type") == "null"
        or schema.get("enum") == [None]
        or schema.get("const", 0) is None
    )


def is_list(schema: Keywords) -> bool:
    is_array = types_of(schema) == ["array"] or ("items" in schema and "type" not in schema)
    return is_array and "prefixItems" not in schema and isinstance(schema.get("items", {}), dict)


def titled_choices(schema: Keywords) -> list[Keywords] | None:
    """The branches of a `oneOf` or `anyOf` that are each one value."""
    branches = schema.get("oneOf", schema.get("anyOf"))
    if isinstance(branches, list) and not all(map(is_null, branches)):
        is_each = all(is_null(b) or (isinstance(b, dict) and "const" in b) for b in branches)
        return branches if is_each else None
    return None


def choices_of(schema: Keywords) -> list[Any]:
    """Without null."""
    values = schema.get("enum", [schema.get("const")])
    if branches := titled_choices(schema):
        values = [branch.get("const") for branch in branches]
    return [value for value in values if value is not None] if isinstance(values, list) else []


def sort_of(schema: Keywords) -> Sort:
    """Of a schema whose references and null branch have been followed."""
    types, spelling = types_of(schema), schema.get("format")
    if choices_of(schema):
        return Sort.CHOICE
    if types == ["object"] or (not types and "properties" in schema):
        return Sort.GROUP
    if schema.keys() & {"$ref", "$dynamicRef", "$recursiveRef", "items", "prefixItems"}:
        return Sort.OTHER
    if len(types) > 1 or (not types and schema.keys() & {"allOf", "anyOf", "oneOf"}):
        return Sort.OTHER
    if types and types != ["string"]:
        return _PLAIN.get(str(types[0]), Sort.OTHER)
    if schema.get(MODE) == "generate":
        return Sort.WRITTEN
    return (
        BY_FORM[PARSED[spelling]] if isinstance(spelling, str) and spelling in PARSED else Sort.TEXT
    )


def type_keywords(schema: Keywords) -> list[str]:
    """The keywords that give its type, and are replaced when the type changes."""
    sort = sort_of(schema)
    if sort is Sort.CHOICE:
        branches = ["oneOf", "anyOf"] if titled_choices(schema) else []
        return ["type", "enum", "const", "enumNames", "enumDescriptions", *branches]
    if sort is Sort.GROUP:
        return ["type", "properties", "required"]
    return list(_KEYWORDS.get(sort, ()))
