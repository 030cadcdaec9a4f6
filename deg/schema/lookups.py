"""Compiles `x-deg-lookup`: the field that is looked up, and the siblings that it brings along."""

from dataclasses import replace

from deg.parsers.parsed_value import Form
from deg.schema.keywords import LOOKUP, suggestion
from deg.schema.plan import Kind, Leaf, ListName, Lookup, Node, Problem, Record
from deg.schema.shapes import Facet
from deg.schema.values import shown

_TEXTS = ((Form.STRING,), (Form.EMAIL,), (Form.URI,))


def can_be_looked_up(node: Node) -> bool:
    return isinstance(node, Leaf) and node.kind is Kind.EXTRACT and node.forms in _TEXTS


def with_lookup(node: Node, facet: Facet, faults: list[Problem]) -> Node:
    """`facet` is the subschema that has the keyword."""
    given, loc = facet.schema[LOOKUP], (*facet.loc, LOOKUP)
    brought = tuple(given.get("bring", {}).items())
    if not (isinstance(node, Leaf) and can_be_looked_up(node)):
        msg = "only text that is copied from the document can be looked up in a list"
        faults.append(Problem(loc, msg))
        return node
    if brought and not node.name:
        faults.append(Problem(loc, "only a field of an object can bring other fields along"))
    source = ListName(given["list"], given.get("sheet"))
    return replace(node, lookup=Lookup(source, given["column"], brought))


def with_brought(record: Record, faults: list[Problem]) -> Record:
    """Its fields that a sibling's lookup brings are no longer looked for in the document."""
    fields = {node.name: node for node in record.properties}
    for key in record.properties:
        for name, _ in key.lookup.brought if isinstance(key, Leaf) and key.lookup else ():
            field, msg = fields.get(name), None
            if field is None:
                msg = f"there is no field {shown(name)} beside this one{suggestion(name, fields)}"
            elif not isinstance(field, Leaf):
                msg = f"{shown(name)} is not a single value, so a column cannot fill it"
            elif field.lookup or field.kind is Kind.LOOKUP:
                msg = f"{shown(name)} is already filled by a lookup"
            else:
                fields[name] = replace(field, kind=Kind.LOOKUP)
            if msg:
                faults.append(Problem((*key.loc, LOOKUP, "bring", name), msg))
    return replace(record, properties=tuple(fields.values()))
