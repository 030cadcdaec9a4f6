"""What can be done to a schema from its table of fields.

Each takes the schema's text and a field's path, changes only the keywords that it must, and
raises `AuthoringError` where it cannot be done.
"""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from deg import pointers
from deg.authoring import retyping
from deg.authoring.errors import AuthoringError
from deg.authoring.fields import Field, choice_words
from deg.authoring.manuscript import value_at
from deg.authoring.references import unused_name
from deg.authoring.sites import Site, schema_edit
from deg.authoring.sorts import FieldType, Sort
from deg.schema.keywords import DEPENDENTS, Keywords
from deg.schema.values import Loc

_CHOOSABLE = (Sort.CHOICE, Sort.TEXT, Sort.NUMBER, Sort.INTEGER)


@schema_edit
def add(site: Site, fields: Mapping[str, Keywords], *, inside: bool = False) -> str:
    """After the field, or last inside it. A name that is taken is numbered."""
    inside = inside or site.field is site.root
    parent = site.field if inside else site.parent
    holder = site.holder_in(parent) if inside else site.at(site.field.loc[:-2])
    members = holder.setdefault("properties", {})
    taken: Keywords = dict.fromkeys(child.name for child in parent.children)
    place, name = len(members) if inside else list(members).index(site.field.name) + 1, ""
    for number, (wanted, schema) in enumerate(fields.items()):
        taken[name := unused_name(wanted, taken)] = None
        _insert(members, place + number, name, deepcopy(schema))
    return pointers.child(parent.inside, name)


@schema_edit
def remove(site: Site) -> str:
    siblings = [child.path for child in site.parent.children]
    place = siblings.index(site.field.path)
    _take_out(site)
    return [*siblings[place + 1 :], *siblings[:place][::-1], site.parent.path][0]


@schema_edit
def rename(site: Site, name: str) -> str:
    old, name = site.field.name, name.strip()
    if not name:
        raise AuthoringError("A field needs a name.")
    if name != old:
        _check_free(site.parent, name)
    for holder in site.holders:
        for part in (holder, holder.get("if"), holder.get("not")):
            if isinstance(part, dict):
                _rename_in(part, old, name)
    return pointers.child(site.parent.inside, name)


@schema_edit
def describe(site: Site, words: str) -> None:
    """Words that it borrows from a definition are overridden here, for this field alone."""
    layers = [site.at(loc) for loc in site.field.layers]
    own = [s for s, loc in zip(layers, site.field.layers, strict=True) if _is_own(site.field, loc)]
    said = [layer for layer in layers if layer.get("description")]
    if words.strip():
        next((each for each in own if each.get("description")), own[0])["description"] = (
            words.strip()
        )
    elif said:
        del said[0]["description"]


@schema_edit
def require(site: Site, is_required: bool) -> None:
    if is_required and not site.field.is_required:
        _require(site.at(site.field.loc[:-2]), site.field.name)
    elif not is_required:
        _release(site)
        own = value_at(site.schema, site.field.loc)
        if isinstance(own, dict) and own.get("required") is True:
            del own["required"]


@schema_edit
def retype(site: Site, wanted: FieldType) -> None:
    if wanted == site.field.type:
        return
    if Sort.OTHER in (wanted.sort, site.field.type.sort):
        raise AuthoringError(f"Change the type of “{site.field.name}” in the Schema tab.")
    site = site.unshared()
    field = site.field
    outer, core = site.at(field.layers[-1]), site.at(field.core)
    if field.type.is_list and not wanted.is_list:
        retyping.unwrap_list(outer, [site.at(loc) for loc in field.item_layers])
        core = outer
    elif wanted.is_list and not field.type.is_list:
        core = retyping.wrap_in_list(outer)
    elif wanted.is_list and not field.item_layers:
        core = outer["items"] = {"type": "string"}
    retyping.set_sort(core, wanted.sort)


@schema_edit
def choose(site: Site, text: str) -> None:
    """The choices, with commas between them. With none it is plain text again."""
    field = site.field
    if field.type.sort not in _CHOOSABLE:
        raise AuthoringError(f"Make “{field.name}” a Choice first.")
    core = site.at(field.core)
    if field.type.is_list and not field.item_layers:
        core = core.setdefault("items", {"type": "string"})
    retyping.set_choices(core, choice_words(text))


@schema_edit
def move(site: Site, step: int) -> None:
    """Up or down among the fields that are written with it."""
    members, name = site.at(site.field.loc[:-1]), site.field.name
    _insert(members, max(0, list(members).index(name) + step), name, members.pop(name))


@schema_edit
def nest(site: Site) -> str:
    """Into the nearest group or table above it."""
    above = site.parent.children[: site.parent.children.index(site.field)]
    groups = [each for each in above if each.type.sort is Sort.GROUP]
    if not groups:
        raise AuthoringError("There is no group or table above it to move it into.")
    return _carry(site, groups[-1], site.holder_in(groups[-1]), None)


@schema_edit
def unnest(site: Site) -> str:
    """Out of its group or table, to just after that."""
    if (outer := site.root.parent_of(site.parent)) is None:
        raise AuthoringError("It is not inside a group or table.")
    return _carry(site, outer, site.at(site.parent.loc[:-2]), site.parent.name)


def _carry(site: Site, parent: Field, holder: Keywords, after: str | None) -> str:
    name = site.field.name
    _check_free(parent, name)
    schema, members = _take_out(site), holder.setdefault("properties", {})
    _insert(members, list(members).index(after) + 1 if after else len(members), name, schema)
    if site.field.is_required:
        _require(holder, name)
    return pointers.child(parent.inside, name)


def _check_free(parent: Field, name: str) -> None:
    if any(child.name == name for child in parent.children):
        raise AuthoringError(f"There is already a field called “{name}” there.")


def _insert(members: Keywords, place: int, name: str, schema: Any) -> None:
    listed = list(members.items())
    listed.insert(place, (name, schema))
    members.clear()
    members.update(listed)


def _take_out(site: Site) -> Any:
    schema, holders = value_at(site.schema, site.field.loc), site.holders
    _release(site)
    for members in (holder.get("properties") for holder in holders):
        if isinstance(members, dict):
            members.pop(site.field.name, None)
    return schema


def _require(holder: Keywords, name: str) -> None:
    if not isinstance(holder.setdefault("required", []), list):
        raise AuthoringError("Its group has a “required” that is not a list; see the Schema tab.")
    holder["required"].append(name)


def _release(site: Site) -> None:
    for holder in site.holders:
        if isinstance(names := holder.get("required"), list) and site.field.name in names:
            names[:] = [name for name in names if name != site.field.name]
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


def _is_own(field: Field, loc: Loc) -> bool:
    return loc[: len(field.loc)] == field.loc
