"""Adding and removing a schema's checks and lookups."""

from deg.authoring import retyping
from deg.authoring.edit_targets import EditTarget, schema_edit
from deg.authoring.errors import AuthoringError
from deg.authoring.field_types import BaseType, keywords_for
from deg.schema.keywords import CHECKS, LOOKUP
from deg.schema.plan import Lookup


@schema_edit
def add_rule(target: EditTarget, rule: str) -> None:
    """The field is the group or table that it is to hold in, or the whole schema."""
    rules = target.at(target.field.core).setdefault(CHECKS, [])
    if rule in rules:
        raise AuthoringError("The schema has that check already.")
    rules.append(rule)


@schema_edit
def remove_rule(target: EditTarget, rule: str) -> None:
    for holder in map(
        target.at, (*target.field.layers, *target.field.item_layers, *target.field.holders)
    ):
        if rule in holder.get(CHECKS, ()):
            holder[CHECKS] = [each for each in holder[CHECKS] if each != rule]
            if not holder[CHECKS]:
                del holder[CHECKS]


@schema_edit
def set_lookup(target: EditTarget, lookup: Lookup) -> None:
    """The siblings that it brings are added, if they are not there yet.

    A choice becomes text, since its value must no longer be forced to be one of the list.
    """
    target = target.unshared()
    own = target.at(target.field.core)
    if target.field.type.base is BaseType.CHOICE:
        retyping.set_base_type(own, BaseType.TEXT)
    (name, sheet), bring = lookup.source, dict(lookup.brought)
    given = {"list": name, "sheet": sheet, "column": lookup.column, "bring": bring}
    own[LOOKUP] = {key: value for key, value in given.items() if value}
    members, had = target.at(target.field.loc[:-1]), {f.name for f in target.parent.children}
    listed, after = list(members.items()), list(members).index(target.field.name) + 1
    listed[after:after] = [(each, keywords_for(BaseType.TEXT)) for each in bring if each not in had]
    members.clear()
    members.update(listed)


@schema_edit
def remove_lookup(target: EditTarget) -> None:
    """The fields that it brought stay, and are looked for in the document."""
    for loc in (*target.field.layers, *target.field.item_layers):
        target.at(loc).pop(LOOKUP, None)
