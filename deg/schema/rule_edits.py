"""Keeps a schema's checks and lookups in step with a field that is renamed or taken out."""

import re
from collections.abc import Sequence
from typing import Any

from deg.schema.keywords import CHECKS, LOOKUP, Keywords
from deg.schema.rules import RESERVED, TOKEN


def spelled(name: str) -> str:
    """A field's name as a rule has it."""
    return name if name.isidentifier() and name not in RESERVED else f"`{name}`"


def rename_in_rules(schema: Keywords, names: Sequence[str], new: str) -> None:
    """`names` lead from this object to the field, with no step for a list's rows."""
    if not isinstance(rules := schema.get(CHECKS), list):
        return
    for index, rule in enumerate(rules):
        for word in reversed(_mentions(rule, names)):
            rules[index] = rule = rule[: word.start()] + spelled(new) + rule[word.end() :]


def drop_rules(schema: Keywords, names: Sequence[str]) -> None:
    """Replaces its list of rules with one that does not name the field, or anything inside it."""
    if isinstance(rules := schema.get(CHECKS), list):
        schema[CHECKS] = [rule for rule in rules if not _mentions(rule, names)]


def rebring(schema: Keywords, old: str, new: str | None) -> Keywords:
    """A field's schema, whose lookup brings `new` in place of its sibling `old`, or neither."""
    lookup = schema.get(LOOKUP)
    if not (isinstance(lookup, dict) and isinstance(brought := lookup.get("bring"), dict)):
        return schema
    renamed = {new if name == old else name: column for name, column in brought.items()}
    renamed.pop(None, None)
    return schema | {LOOKUP: lookup | {"bring": renamed}}


def without_checks(schema: Any) -> Any:
    """Without its rules, its lookups and the fields that those bring."""
    if not isinstance(schema, dict):
        return [*map(without_checks, schema)] if isinstance(schema, list) else schema
    lookups = (each.get(LOOKUP) for each in schema.values() if isinstance(each, dict))
    brought = (each.get("bring") for each in lookups if isinstance(each, dict))
    dropped = {CHECKS, LOOKUP}.union(*(each for each in brought if isinstance(each, dict)))
    return {key: without_checks(value) for key, value in schema.items() if key not in dropped}


def _mentions(rule: object, names: Sequence[str]) -> list[re.Match[str]]:
    """The field's own name, wherever the rule has it."""
    tokens = [*TOKEN.finditer(rule)] if isinstance(rule, str) else []
    words = ["", *(token[0].strip("`") for token in tokens), ""]
    wanted = [word for name in names for word in (".", name)][1:]
    return [
        tokens[end - 2]
        for end in range(len(wanted) + 1, len(words))
        if words[end - len(wanted) : end] == wanted
        and words[end - len(wanted) - 1] != "."
        and words[end] != "("
    ]
