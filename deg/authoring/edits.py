"""What can be done to a schema from its table of fields.

Each takes the schema's text and a field's path, changes only the keywords that it must, and
raises `AuthoringError` where it cannot be done.
"""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from deg import pointers
from deg.authoring import retyping
from deg.authoring.edit_targets import EditTarget, schema_edit
from deg.authoring.errors import AuthoringError
from deg.authoring.field_types import NEW_NAME, BaseType, FieldType
from deg.authoring.fields import Field, choice_words
from deg.authoring.guessing import guess_base_type
from deg.authoring.references import unused_name
from deg.schema.keywords import DEPENDENTS, Keywords
from deg.schema.rule_edits import drop_rules, rebring, rename_in_rules
from deg.schema.values import value_at

_CHOOSABLE = (BaseType.CHOICE, BaseType.TEXT, BaseType.NUMBER, BaseType.INTEGER)


@schema_edit
def add(target: EditTarget, fields: Mapping[str, Keywords], *, inside: bool = False) -> str:
    """After the field, or last inside it. A name that is taken is numbered."""
    inside = inside or target.field is target.root
    parent = target.field if inside else target.parent
    holder = target.holder_in(parent) if inside else target.at(target.field.loc[:-2])
    members = holder.setdefault("properties", {})
    taken: Keywords = dict.fromkeys(child.name for child in parent.children)
    place, name = len(members) if inside else list(members).index(target.field.name) + 1, ""
    for number, (wanted, schema) in enumerate(fields.items()):
        taken[name := unused_name(wanted, taken)] = None
        _insert(members, place + number, name, deepcopy(schema))
    return pointers.child(parent.inside, name)


@schema_edit
def remove(target: EditTarget) -> str:
    siblings = [child.path for child in target.parent.children]
    place = siblings.index(target.field.path)
    for holder, names in _objects_above(target):
        drop_rules(holder, names)
    _rebring(target, None)
    _take_out(target)
    return [*siblings[place + 1 :], *siblings[:place][::-1], target.parent.path][0]


@schema_edit
def rename(target: EditTarget, name: str) -> str:
    old, name = target.field.name, name.strip()
    if not name:
        raise AuthoringError("A field needs a name.")
    if name != old:
        _check_free(target.parent, name)
    for holder, names in _objects_above(target):
        rename_in_rules(holder, names, name)
    _rebring(target, name)
    _type_by_name(target, name)
    for holder in target.holders:
        for part in (holder, holder.get("if"), holder.get("not")):
            if isinstance(part, dict):
                _rename_in(part, old, name)
    return pointers.child(target.parent.inside, name)


@schema_edit
def describe(target: EditTarget, words: str) -> None:
    """A description that comes from a `$ref` is overridden for this field alone."""
    field = target.field
    own = [target.at(loc) for loc in field.layers if loc[: len(field.loc)] == field.loc]
    said = [layer for layer in map(target.at, field.layers) if layer.get("description")]
    if words := words.strip():
        next((each for each in own if each.get("description")), own[0])["description"] = words
    elif said:
        del said[0]["description"]


@schema_edit
def require(target: EditTarget, is_required: bool) -> None:
    if is_required and not target.field.is_required:
        _require(target.at(target.field.loc[:-2]), target.field.name)
    elif not is_required:
        _make_optional(target)
        own = value_at(target.schema, target.field.loc)
        if isinstance(own, dict) and own.get("required") is True:
            del own["required"]


@schema_edit
def constrain(target: EditTarget, keyword: str, value: Any) -> None:
    """Set a keyword such as `pattern` for this field alone. None removes it."""
    target = target.unshared()
    field = target.field
    for loc in field.item_layers or field.layers:
        target.at(loc).pop(keyword, None)
    if value is not None:
        target.at(field.core)[keyword] = value


@schema_edit
def retype(target: EditTarget, wanted: FieldType) -> None:
    if wanted == target.field.type:
        return
    if BaseType.OTHER in (wanted.base, target.field.type.base):
        raise AuthoringError(f"Change the type of “{target.field.name}” in the Schema tab.")
    target = target.unshared()
    field = target.field
    outer, core = target.at(field.layers[-1]), target.at(field.core)
    if field.type.is_list and not wanted.is_list:
        retyping.unwrap_list(outer, [target.at(loc) for loc in field.item_layers])
        core = outer
    elif wanted.is_list and not field.type.is_list:
        core = retyping.wrap_in_list(outer)
    elif wanted.is_list and not field.item_layers:
        core = outer["items"] = {"type": "string"}
    retyping.set_base_type(core, wanted.base)


@schema_edit
def choose(target: EditTarget, text: str) -> None:
    """The choices, one a line or with commas between them. With none it is plain text again."""
    field = target.field
    if field.type.base not in _CHOOSABLE:
        raise AuthoringError(f"Make “{field.name}” a Choice first.")
    core = target.at(field.core)
    if field.type.is_list and not field.item_layers:
        core = core.setdefault("items", {"type": "string"})
    retyping.set_choices(core, choice_words(text))


@schema_edit
def move(target: EditTarget, step: int) -> None:
    """Up or down among the fields that are written with it."""
    members, name = target.at(target.field.loc[:-1]), target.field.name
    _insert(members, max(0, list(members).index(name) + step), name, members.pop(name))


@schema_edit
def nest(target: EditTarget) -> str:
    """Into the nearest group or table above it."""
    above = target.parent.children[: target.parent.children.index(target.field)]
    groups = [each for each in above if each.type.base is BaseType.GROUP]
    if not groups:
        raise AuthoringError("There is no group or table above it to move it into.")
    return _move_into(target, groups[-1], target.holder_in(groups[-1]), None)


@schema_edit
def unnest(target: EditTarget) -> str:
    """Out of its group or table, to just after that."""
    if (outer := target.root.parent_of(target.parent)) is None:
        raise AuthoringError("It is not inside a group or table.")
    return _move_into(target, outer, target.at(target.parent.loc[:-2]), target.parent.name)


def _move_into(target: EditTarget, parent: Field, holder: Keywords, after: str | None) -> str:
    name = target.field.name
    _check_free(parent, name)
    schema, members = _take_out(target), holder.setdefault("properties", {})
    _insert(members, list(members).index(after) + 1 if after else len(members), name, schema)
    if target.field.is_required:
        _require(holder, name)
    return pointers.child(parent.inside, name)


def _type_by_name(target: EditTarget, name: str) -> None:
    """A new field that is named "Start date" is a date, unless its type was chosen first."""
    own = value_at(target.schema, target.field.loc)
    is_new = re.fullmatch(rf"{NEW_NAME}(?:_?\d+)?", target.field.name)
    if is_new and isinstance(own, dict) and target.field.type == FieldType(BaseType.TEXT):
        retyping.set_base_type(own, guess_base_type(name, ()))


def _check_free(parent: Field, name: str) -> None:
    if any(child.name == name for child in parent.children):
        raise AuthoringError(f"There is already a field called “{name}” there.")


def _insert(members: Keywords, place: int, name: str, schema: Any) -> None:
    listed = list(members.items())
    listed.insert(place, (name, schema))
    members.clear()
    members.update(listed)


def _objects_above(target: EditTarget) -> Iterator[tuple[Keywords, list[str]]]:
    """Each subschema whose checks can name the field, and the names that lead from it."""
    field, names = target.field, list[str]()
    while parent := target.root.parent_of(field):
        field, names = parent, [field.name, *names]
        yield from ((target.at(loc), names) for loc in parent.holders)


def _rebring(target: EditTarget, name: str | None) -> None:
    """In the lookups of the field's siblings."""
    for loc in (loc for sibling in target.parent.children for loc in sibling.layers):
        if isinstance(layer := value_at(target.schema, loc), dict):
            layer |= rebring(layer, target.field.name, name)


def _take_out(target: EditTarget) -> Any:
    schema, holders = value_at(target.schema, target.field.loc), target.holders
    _make_optional(target)
    for members in (holder.get("properties") for holder in holders):
        if isinstance(members, dict):
            members.pop(target.field.name, None)
    return schema


def _require(holder: Keywords, name: str) -> None:
    if not isinstance(holder.setdefault("required", []), list):
        raise AuthoringError("Its group has a “required” that is not a list; see the Schema tab.")
    holder["required"].append(name)


def _make_optional(target: EditTarget) -> None:
    for holder in target.holders:
        if isinstance(names := holder.get("required"), list) and target.field.name in names:
            names[:] = [name for name in names if name != target.field.name]
            if not names:  # Draft 4 does not allow an empty one.
                del holder["required"]


def _rename_in(holder: Keywords, old: str, new: str) -> None:
    lists = [holder.get("required")]
    for key in ("properties", "dependentRequired", *DEPENDENTS):
        if isinstance(members := holder.get(key), dict):
            lists += members.values()
            if old in members:
                _insert(members, list(members).index(old), new, members.pop(old))
    for names in lists:
        if isinstance(names, list):
            names[:] = [new if name == old else name for name in names]
