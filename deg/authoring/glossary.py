"""The keywords and values that completion offers, most useful first, each with what it does."""

from deg.schema.keywords import CHECKS, LOOKUP, MODE

_NUMBERS = "number integer"

KEYWORDS: dict[str, tuple[str, str, str]] = {
    # The types that it is for, its value with a bar for the caret, and what it does.
    "type": ("", '"|"', "The type of value"),
    "description": ("", '"|"', "Tells the model what to look for"),
    "properties": ("object", "{|}", "The fields of a group"),
    "required": ("object", "[|]", "Fields that every document has"),
    "items": ("array", "{|}", "What each item of a list is"),
    "format": ("string", '"|"', "A date, a time, an email…"),
    "enum": ("string number integer", "[|]", "The choices to decide among"),
    "pattern": ("string", '"|"', "A regular expression to match"),
    MODE: ("string number integer boolean array", '"|"', "Extract, decide or generate"),
    CHECKS: ("object", '["|"]', "Rules that its values should obey"),
    LOOKUP: ("string", '{"list": "|", "column": ""}', "Finds the value in a list of yours"),
    "title": ("", '"|"', "A short name"),
    "minimum": (_NUMBERS, "", "The lowest value"),
    "maximum": (_NUMBERS, "", "The highest value"),
    "minLength": ("string", "", "The fewest characters"),
    "maxLength": ("string", "", "The most characters"),
    "minItems": ("array", "", "The fewest items"),
    "maxItems": ("array", "", "The most items"),
    "uniqueItems": ("array", "true", "No item comes twice"),
    "prefixItems": ("array", "[|]", "A schema for each position"),
    "exclusiveMinimum": (_NUMBERS, "", "Values must be above this"),
    "exclusiveMaximum": (_NUMBERS, "", "Values must be below this"),
    "multipleOf": (_NUMBERS, "", "Values must be a multiple of this"),
    "const": ("string number integer boolean", "", "The only value allowed"),
    "enumNames": ("string number integer", "[|]", "Words for choices that are codes"),
    "not": ("", "{|}", "Values to rule out"),
    "anyOf": ("", "[|]", "Fits any of these schemas"),
    "oneOf": ("", "[|]", "Fits exactly one of these schemas"),
    "allOf": ("", "[|]", "Fits all of these schemas"),
    "additionalProperties": ("object", "false", "Whether other fields are valid"),
    "$ref": ("", '"|"', "Uses a definition"),
    "$defs": ("object array", "{|}", "Definitions to use again"),
    "$comment": ("", '"|"', "A note that the model never reads"),
}

VALUES: dict[str, dict[str, str]] = {
    "type": {
        "string": "Text; with a format, a date or the like",
        "number": "An amount or a measure",
        "integer": "A whole number",
        "boolean": "Yes or no",
        "object": "A group of fields",
        "array": "A list or a table",
        "null": "In a list of types: it may be absent",
    },
    "format": {
        "date": "2025-01-31",
        "time": "14:30:00Z",
        "date-time": "2025-01-31T14:30:00Z",
        "duration": "P30D",
        "email": "An email address",
        "uri": "A web address",
        "uuid": "Taken as written",
        "hostname": "Taken as written",
        "ipv4": "Taken as written",
        "ipv6": "Taken as written",
    },
    MODE: {
        "extract": "Copied from the document",
        "decide": "Chosen among the allowed values",
        "generate": "Written by a language model",
    },
}
