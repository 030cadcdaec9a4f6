"""From a JSON Schema to a plan."""

from typing import Any

from deg.limits import MAX_SCHEMA_VALUES
from deg.schema import keywords
from deg.schema.errors import SchemaError
from deg.schema.index import SchemaIndex
from deg.schema.nodes import NodeBuilder, NodeContext
from deg.schema.plan import FillPlan, Problem
from deg.schema.shapes import Expander, Facet
from deg.schema.values import NotJson, plain_copy, shown

NOTHING_TO_FILL = "there is nothing to fill"
EXAMPLE_DATA = "this looks like example data, not a schema"

_EXAMPLE = '{"type": "object", "properties": {"total": {"type": "number"}}}'
_STRUCTURE = {*keywords.REFERENCES, *keywords.COMBINATORS, "properties", "enum", "const", "$schema"}


def compile_schema(schema: object) -> FillPlan:
    """Raises `SchemaError` with all the faults found. The plan keeps a copy of the schema."""
    try:
        root = plain_copy(schema, MAX_SCHEMA_VALUES)
    except NotJson as error:
        raise SchemaError([Problem(error.loc, f"schema {error}")]) from None
    if msg := _mistaken(root):
        raise SchemaError([Problem((), msg)])
    index = SchemaIndex(root)
    if index.faults:
        raise SchemaError(index.faults)
    builder = NodeBuilder(Expander(index))
    try:
        node = builder.build([[Facet(root, (), (id(root),))]], NodeContext())
    except SchemaError as error:
        raise SchemaError([*builder.faults, *error.problems]) from None
    if builder.faults:
        raise SchemaError(builder.faults)
    if node is None:
        raise SchemaError(
            Problem(warning.loc, f"{NOTHING_TO_FILL}, since {warning.msg}")
            for warning in builder.warnings
        )
    return FillPlan(node, root, tuple(dict.fromkeys(builder.warnings)))


def _mistaken(root: Any) -> str | None:
    """What to say where something else was given in a schema's place."""
    if not isinstance(root, dict):
        if isinstance(root, list) and root:
            return f"{EXAMPLE_DATA}; a schema reads like {_EXAMPLE}"
        return f"schema must be a JSON object, such as {_EXAMPLE}"
    silent = {"$schema", "$id", "id", "$comment", *keywords.DEFINITIONS}
    if root.keys() <= silent - {"id"}:
        return f"the schema describes nothing to fill; a schema reads like {_EXAMPLE}"
    declared = root.get("type")
    names = declared if isinstance(declared, list) else [declared]
    unknown = [key for key in root if key not in keywords.KNOWN and not key.startswith("x-")]
    if root.keys() & _STRUCTURE or any(name in keywords.TYPES for name in names) or not unknown:
        return None
    for key in ("schema", "parameters", "input_schema", "json_schema"):
        if isinstance(root.get(key), dict) and root[key].keys() & {"properties", "schema"}:
            return f"the schema is wrapped in something else; give only the value of {shown(key)}"
    if all(isinstance(value, dict) and "type" in value for value in root.values()):
        return f'these fields belong inside "properties", as in {_EXAMPLE}'
    if len(unknown) == 1 and (hint := keywords.suggestion(unknown[0], keywords.KNOWN)):
        return f"{shown(unknown[0])} is not a schema keyword{hint}"
    return f"{EXAMPLE_DATA}; a schema names each field and its type, as in {_EXAMPLE}"
