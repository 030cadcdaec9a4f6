"""Keeps a schema's `x-deg-checks` in step with a field that is renamed or taken out."""

import re
from collections.abc import Sequence

from deg.schema.keywords import CHECKS, Keywords
from deg.schema.rules import RESERVED, TOKEN


def rename_in_rules(schema: Keywords, names: Sequence[str], new: str) -> None:
    """`names` lead from this object to the field, with no step for a list's rows."""
    spelled = new if new.isidentifier() and new not in RESERVED else f"`{new}`"
    if not isinstance(rules := schema.get(CHECKS), list):
        return
    for index, rule in enumerate(rules):
        for word in reversed(_mentions(rule, names)):
            rules[index] = rule = rule[: word.start()] + spelled + rule[word.end() :]


def drop_rules(schema: Keywords, names: Sequence[str]) -> None:
    """Replaces its list of rules with one that does not name the field, or anything inside it."""
    if isinstance(rules := schema.get(CHECKS), list):
        schema[CHECKS] = [rule for rule in rules if not _mentions(rule, names)]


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
