"""The field that an edit applies to, and the decorator that applies an edit to a schema's text."""

from collections.abc import Callable
from copy import deepcopy
from functools import wraps
from itertools import pairwise
from typing import Concatenate, NamedTuple, ParamSpec

from deg.authoring.errors import AuthoringError
from deg.authoring.field_types import BaseType, types_of
from deg.authoring.fields import Field, read_fields
from deg.authoring.json_document import JsonDocument
from deg.authoring.references import references_kept, target_of
from deg.schema import SchemaError, compile_schema
from deg.schema.jsontext import JsonFault
from deg.schema.keywords import CHECKS, LOOKUP, Keywords
from deg.schema.values import Loc, containers, value_at
from deg.schema.yamltext import is_yaml

P = ParamSpec("P")

_ANCHORS = ("$id", "$anchor", "$dynamicAnchor", "$schema", "$defs", "definitions")
_BLANK = '{\n  "type": "object",\n  "properties": {}\n}\n'


class Edited(NamedTuple):
    text: str
    path: str
    """Of the field afterwards; of a neighbour, if it was removed."""


class EditTarget(NamedTuple):
    schema: Keywords
    root: Field
    field: Field

    @property
    def parent(self) -> Field:
        if (parent := self.root.parent_of(self.field)) is None:
            raise AuthoringError("Select a field first.")
        return parent

    def at(self, loc: Loc) -> Keywords:
        """The schema `true` is spelled out, so that it can be given keywords."""
        if not isinstance(found := value_at(self.schema, loc), dict):
            if found is not True:
                raise AuthoringError(f"Change “{self.field.name}” in the Schema tab.")
            value_at(self.schema, loc[:-1])[loc[-1]] = found = {}
        return found

    @property
    def holders(self) -> list[Keywords]:
        """The subschemas that list the field and its siblings."""
        return [self.at(loc) for loc in self.parent.holders]

    def holder_in(self, parent: Field) -> Keywords:
        """The subschema that a new child goes in, which is that of the last child."""
        if parent.children:
            return self.at(parent.children[-1].loc[:-2])
        core = self.at(parent.core)
        is_bare = parent is self.root and not types_of(core) and parent.type.base is BaseType.TEXT
        if parent.type.base is not BaseType.GROUP and not is_bare:
            subject = f"“{parent.name}”" if parent.path else "This schema"
            raise AuthoringError(f"{subject} is not a group or a table, so it has no fields.")
        if not isinstance(core.get("properties", {}), dict):
            raise AuthoringError("Fix the error in the Schema tab first.")
        core.setdefault("type", "object")
        return core

    def unshared(self) -> "EditTarget":
        """With its own copy of each definition, so that no other field changes with it."""
        layers = self.field.layers + self.field.item_layers
        for loc, below in pairwise(layers):
            if target_of(self.schema, (holder := self.at(loc)).get("$ref")) == below:
                copy = deepcopy(self.at(below))
                del holder["$ref"]
                holder |= {k: v for k, v in copy.items() if k not in holder and k not in _ANCHORS}
                return _find_target(self.schema, self.field.path).unshared()
        return self


def _find_target(schema: Keywords, path: str) -> EditTarget:
    root = read_fields(schema)
    if (field := root.find(path)) is None:
        raise AuthoringError("That field is no longer in the schema.")
    return EditTarget(schema, root, field)


def _check_fault(schema: Keywords) -> str | None:
    """What is wrong with one of its checks or lookups."""
    if not any(CHECKS in each or LOOKUP in each for _, each in containers(schema)):
        return None
    try:
        compile_schema(schema)
    except SchemaError as error:
        return next((each.msg for each in error.problems if {CHECKS, LOOKUP} & {*each.loc}), None)
    return None


def schema_edit(
    change: Callable[Concatenate[EditTarget, P], str | None],
) -> Callable[Concatenate[str, str, P], Edited]:
    """A change returns the field's new path, if it has one."""

    @wraps(change)
    def edit(text: str, path: str, /, *args: P.args, **kwargs: P.kwargs) -> Edited:
        if is_yaml(text):
            raise AuthoringError("The table edits JSON. Convert this YAML to JSON first.")
        try:
            json_document = JsonDocument(text if text.strip() else _BLANK)
        except JsonFault:
            raise AuthoringError("Fix the error in the Schema tab first.") from None
        if not isinstance(json_document.value, dict):
            raise AuthoringError("A schema starts with {. Fix it in the Schema tab first.")
        was_sound = _check_fault(json_document.value) is None
        with references_kept(json_document.value):
            moved = change(_find_target(json_document.value, path), *args, **kwargs)
        if was_sound and (fault := _check_fault(json_document.value)):
            raise AuthoringError(
                f"That does not fit the schema's checks: {fault.partition(';')[0]}."
            )
        return Edited(json_document.written(), path if moved is None else moved)

    return edit
