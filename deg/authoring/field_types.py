"""The types of the field table, named for people who know no JSON Schema."""

from copy import deepcopy
from enum import Enum
from typing import Any, NamedTuple

from deg.exchange.money import MONEY
from deg.parsers.parsed_value import Form
from deg.schema.formats import PARSED
from deg.schema.keywords import MODE, Keywords


class BaseType(Enum):
    """Each value is the type's label, and the label of a list of it."""

    TEXT = "Text", "List of texts"
    NUMBER = "Number", "List of numbers"
    MONEY = "Money", "List of amounts of money"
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
    base: BaseType
    is_list: bool = False

    def __str__(self) -> str:
        return self.base.value[self.is_list]


NEW_NAME = "new_field"
BY_FORM: dict[Form, BaseType] = {
    form: BaseType[form.name] for form in Form if form is not Form.STRING
}
_PLAIN = {"number": BaseType.NUMBER, "integer": BaseType.INTEGER, "boolean": BaseType.BOOLEAN}
_KEYWORDS: dict[BaseType, Keywords] = {
    **{base: {"type": "string", "format": form.value} for form, base in BY_FORM.items()},
    **{base: {"type": name} for name, base in _PLAIN.items()},
    BaseType.MONEY: {"type": "number", "format": MONEY},
    BaseType.TEXT: {"type": "string"},
    BaseType.CHOICE: {"type": "string", "enum": ["option 1", "option 2"]},
    BaseType.WRITTEN: {"type": "string", MODE: "generate"},
    BaseType.GROUP: {"type": "object", "properties": {NEW_NAME: {"type": "string"}}},
}


def keywords_for(base: BaseType) -> Keywords:
    """Enough to compile: a choice has options, and a group a field."""
    return deepcopy(_KEYWORDS[base])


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


def base_type_of(schema: Keywords) -> BaseType:
    """Of a schema whose references and null branch have been followed."""
    types, spelling = types_of(schema), schema.get("format")
    if choices_of(schema):
        return BaseType.CHOICE
    if types == ["object"] or (not types and "properties" in schema):
        return BaseType.GROUP
    if schema.keys() & {"$ref", "$dynamicRef", "$recursiveRef", "items", "prefixItems"}:
        return BaseType.OTHER
    if len(types) > 1 or (not types and schema.keys() & {"allOf", "anyOf", "oneOf"}):
        return BaseType.OTHER
    if types == ["number"] and spelling == MONEY:
        return BaseType.MONEY
    if types and types != ["string"]:
        return _PLAIN.get(str(types[0]), BaseType.OTHER)
    if schema.get(MODE) == "generate":
        return BaseType.WRITTEN
    return (
        BY_FORM[PARSED[spelling]]
        if isinstance(spelling, str) and spelling in PARSED
        else BaseType.TEXT
    )


def type_keywords(schema: Keywords) -> list[str]:
    """The keywords that give its type, and are replaced when the type changes."""
    base = base_type_of(schema)
    if base is BaseType.CHOICE:
        branches = ["oneOf", "anyOf"] if titled_choices(schema) else []
        return ["type", "enum", "const", "enumNames", "enumDescriptions", *branches]
    if base is BaseType.GROUP:
        return ["type", "properties", "required"]
    return list(_KEYWORDS.get(base, ()))
