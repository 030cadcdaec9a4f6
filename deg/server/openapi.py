"""The shapes of requests and replies, for /openapi.json. `deg.api` does the checking, not these."""

from collections.abc import Iterable
from typing import Any

from deg.api import ArrayDecode, FillOptions
from deg.api.response import Status
from deg.parsers.parsed_value import DateOrder
from deg.schema.plan import Kind

Json = dict[str, Any]

_TEXT, _FLAG, _COUNT = {"type": "string"}, {"type": "boolean"}, {"type": "integer", "minimum": 0}
_PROBABILITY = {"type": "number", "minimum": 0, "maximum": 1}
_NEEDS_REVIEW = _FLAG | {"description": "Whether a person must check it before it is trusted."}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _list(item: Json) -> Json:
    return {"type": "array", "items": item}


def _table(entry: Json) -> Json:
    return {"type": "object", "description": "By JSON Pointer.", "additionalProperties": entry}


def _record(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _or_null(shape: Json) -> Json:
    return {"anyOf": [shape, {"type": "null"}]}


def _choice(values: Iterable[object]) -> Json:
    return {"type": "string", "enum": [str(value) for value in values]}


_OPTIONS: dict[str, Json] = {
    "max_new_tokens": {"type": "integer", "minimum": 1},
    "max_items": _or_null({"type": "integer", "minimum": 1}),
    "date_order": _or_null(_choice(DateOrder)),
    "decimal_mark": _or_null(_choice(".,")),
    "default_offset": _TEXT | {"pattern": "^(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$"},
    "temperature": {"type": "number", "minimum": 0, "description": "Above 0 needs a seed."},
    "seed": _or_null({"type": "integer"}),
    "array_decode": _choice(ArrayDecode),
    "null_margin": _or_null({"type": "number"}),
}
_SCHEMAS: dict[str, Json] = {
    "FillRequest": {
        "type": "object",
        "properties": {
            "context": {"description": "A string, or any other JSON value; not null or empty."},
            "schema": {"type": "object", "description": "The JSON Schema to fill."},
            "model": _or_null(_TEXT) | {"description": "An id from /v1/models."},
            "options": _or_null(_ref("FillOptions")),
        },
        "required": ["context", "schema"],
        "additionalProperties": False,
        "examples": [{"context": "Total due: £1,468.68", "schema": {"type": "number"}}],
    },
    "FillOptions": {
        "type": "object",
        "properties": {
            name: _OPTIONS[name] | {"default": default}
            for name, default in FillOptions().to_dict().items()
        },
        "additionalProperties": False,
    },
    "Span": _list(_COUNT)
    | {"minItems": 2, "maxItems": 2, "description": "Code points, with the end exclusive."},
    "Problem": _record(loc=_list({"type": ["string", "integer"]}), msg=_TEXT),
    "Field": _record(
        kind=_choice(Kind),
        status=_choice(Status),
        confidence=_PROBABILITY,
        needs_review=_NEEDS_REVIEW,
        span=_or_null(_ref("Span")),
        text=_or_null(_TEXT),
        support=_list(_ref("Span")),
        notes=_list(_TEXT),
        alternatives=_list(_record(value={}, span=_or_null(_ref("Span")), confidence=_PROBABILITY)),
    ),
    "Array": _record(
        count=_COUNT,
        confidence=_PROBABILITY,
        needs_review=_NEEDS_REVIEW,
        anchors=_list(_or_null(_ref("Span"))),
        row_ids=_list(_TEXT),
    ),
    "Check": _record(
        rule=_TEXT,
        passed=_or_null(_FLAG) | {"description": "Null where a value is absent."},
        fields=_list(_TEXT) | {"description": "The pointers of the fields and arrays it reads."},
    ),
    "FillResponse": _record(
        model=_TEXT,
        binding=_TEXT,
        result={"description": "The filled value."},
        fields=_table(_ref("Field")),
        arrays=_table(_ref("Array")),
        checks=_list(_ref("Check")),
        valid=_FLAG,
        problems=_list(_ref("Problem")),
        warnings=_list(_ref("Problem")),
        usage=_record(context_tokens=_COUNT, seconds={"type": "number"}, device=_TEXT),
    ),
    "Error": _record(error=_record(type=_TEXT, status=_COUNT, detail=_list(_ref("Problem")))),
}
_FAILURES = {
    413: "The body is too large.",
    422: "The request is invalid; all its faults are listed.",
    429: "The queue is full. Retry-After says how many seconds to wait.",
    500: "The fill failed.",
    503: "The model is not on this machine, or cannot be loaded.",
}


def _content(shape: Json) -> Json:
    return {"content": {"application/json": {"schema": shape}}}


FILL: Json = {
    "requestBody": {"required": True} | _content(_ref("FillRequest")),
    "responses": {"200": _content(_ref("FillResponse"))}
    | {
        str(code): {"description": why} | _content(_ref("Error")) for code, why in _FAILURES.items()
    },
}
_MODEL = _record(id=_TEXT, object=_TEXT, default=_FLAG, downloaded=_FLAG)
MODELS: Json = {"responses": {"200": _content(_record(object=_TEXT, data=_list(_MODEL)))}}
HEALTH: Json = {
    "security": [],
    "responses": {"200": _content(_record(status=_TEXT, queued=_COUNT))},
}


def complete(document: Json, needs_token: bool) -> None:
    """Adds what the routes refer to."""
    components = document.setdefault("components", {})
    components["schemas"] = _SCHEMAS
    if needs_token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
