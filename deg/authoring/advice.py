"""What is likely to make a valid schema fill badly, and how to fix it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deg import pointers
from deg.authoring import edits
from deg.authoring.absences import FEWEST_DOCUMENTS, Absences
from deg.authoring.edit_targets import Edited
from deg.authoring.field_types import BaseType, FieldType
from deg.authoring.guessing import base_type_by_name
from deg.layout.words import spelled_out, split_name
from deg.parsers.parsed_value import Form
from deg.schema.plan import FillPlan, Kind, Leaf, Node, walk

if TYPE_CHECKING:
    from deg.model.query import Query

_OFTEN = 0.3
_LONGEST_QUESTION = 30
"""Words. The reader stops at about this many tokens."""
_MEANINGLESS = re.compile(r"(?:new )?(?:field|column|col|value|val|data|[a-z])(?: \d+)*|[\d ]*")
_PLACEHOLDER = re.compile(r"option \d+")
_CODE = re.compile(r"\d+|[A-Za-z]")
_LISTED = re.compile(r"(?i)\b(?:one of|either)\b:?\s+(.+?)\.?$")
_ANY_TEXT = "has no format, so any text can fill it"
_ANY_WORDS = "is text, so any words can fill it"
_QUOTATION = "is text, so it can only be a quotation"
_BETTER_TYPES = {
    BaseType.DATE: ("a date", "has no format, so it is copied as printed", "Make It a Date"),
    BaseType.DATE_TIME: ("a date and time", "has no format", "Make It a Date and Time"),
    BaseType.EMAIL: ("an email address", _ANY_TEXT, "Make It an Email"),
    BaseType.URI: ("a web address", _ANY_TEXT, "Make It a Web Address"),
    BaseType.NUMBER: ("a number", _ANY_WORDS, "Make It a Number"),
    BaseType.INTEGER: ("a count", _ANY_WORDS, "Make It a Whole Number"),
    BaseType.BOOLEAN: ("a yes or no", _QUOTATION, "Make It Yes or No"),
    BaseType.WRITTEN: ("something to write", "can only be a quotation", "Have It Written"),
}


@dataclass(frozen=True)
class Fix:
    label: str
    apply: Callable[[str], Edited]
    """Is given the schema's text."""


@dataclass(frozen=True)
class Advice:
    rule: str
    node: Node
    message: str
    fix: Fix | None = None

    @property
    def key(self) -> str:
        """Identifies this advice on this field, so that it can stay dismissed."""
        return f"{self.rule} {self.node.path}"


def advise(plan: FillPlan, absences: Absences | None = None) -> list[Advice]:
    """In the schema's order."""
    # Imported late, since NumPy would hold up the window's launch.
    from deg.engine.context.queries import queries_of

    queries, nodes = queries_of(plan), list(walk(plan.root))
    leaves = [leaf for leaf in plan.leaves if leaf.kind is not Kind.LOOKUP]
    found = list(_repeats({leaf: queries[leaf] for leaf in leaves}))
    for leaf in leaves:
        found += [*_wording(leaf, queries[leaf]), *_typing(leaf)]
        found += _absence(leaf, absences or Absences())
    order = {node: place for place, node in enumerate(nodes)}
    return sorted(found, key=lambda advice: order[advice.node])


def _named(node: Node) -> str:
    keys = [key for key in pointers.split(node.path) if key != pointers.ANY_ITEM]
    return f"“{'.'.join(keys[-2:]) or 'value'}”"


def _meaning(words: str) -> frozenset[str]:
    return frozenset(map(spelled_out, split_name(words).split())) - {"the", "a", "an", "of"}


def _repeats(queries: Mapping[Leaf, Query]) -> Iterator[Advice]:
    first: dict[object, Leaf] = {}
    for leaf, query in queries.items():
        asked = query.role, query.form, query.options
        described = _meaning(query.description)
        sibling_key = asked, leaf.path.rpartition("/")[0], described
        earlier = first.setdefault((asked, _meaning(query.subject), described), leaf)
        if earlier is not leaf and leaf.name:
            words = f"{_named(leaf)} asks the same question as {_named(earlier)}."
            yield Advice("twin", leaf, f"{words} Describe what sets it apart, or remove one.")
        elif described and (sibling := first.setdefault(sibling_key, leaf)) is not leaf:
            words = f"{_named(leaf)} has the same description as {_named(sibling)}."
            yield Advice("twin", leaf, f"{words} Say what sets it apart.")


def _wording(leaf: Leaf, query: Query) -> Iterator[Advice]:
    name = _named(leaf)
    if leaf.name and not query.description and _MEANINGLESS.fullmatch(split_name(leaf.name)):
        words = f"{name} does not tell the model what to look for. Rename it or describe it."
        yield Advice("unnamed", leaf, words)
    if leaf.kind is Kind.EXTRACT and len(query.text.split()) > _LONGEST_QUESTION:
        words = f"Only the start of the description of {name} is read. Keep it to about 20 words."
        yield Advice("wordy", leaf, words)
    if any(map(_PLACEHOLDER.fullmatch, query.options)):
        yield Advice("placeholder", leaf, f"{name} has “option 1” or the like among its choices.")
    if query.options[1:] and not query.description and all(map(_CODE.fullmatch, query.options)):
        words = f"The choices of {name} are codes. Say what they mean in its description."
        yield Advice("codes", leaf, words)


def _typing(leaf: Leaf) -> Iterator[Advice]:
    limits = leaf.constraints
    is_free = leaf.kind is Kind.EXTRACT and leaf.forms == (Form.STRING,) and not leaf.choices
    if not (is_free and leaf.name) or limits.patterns or limits.formats or leaf.lookup:
        return
    listed = _LISTED.search(leaf.description)
    words = re.split(r"\s*(?:,\s*or\s|,|\sor\s|\|)\s*", listed[1]) if listed else []
    words = [word.strip("'\"“”‘’ ") for word in words]
    if words[1:] and all(0 < len(word.split()) <= 2 for word in words):
        message = f"{_named(leaf)} names choices in its description, but is plain text."
        choices = ", ".join(words)
        fix = Fix("Make It a Choice", lambda text: edits.choose(text, leaf.path, choices))
        yield Advice("type", leaf, message, fix)
    elif base := base_type_by_name(leaf.name):
        like, fault, label = _BETTER_TYPES[base]
        fix = Fix(label, lambda text: edits.retype(text, leaf.path, FieldType(base)))
        yield Advice("type", leaf, f"{_named(leaf)} sounds like {like}, but {fault}.", fix)


def _absence(leaf: Leaf, absences: Absences) -> Iterator[Advice]:
    asked, lacking = absences.asked[leaf.path], absences.lacking[leaf.path]
    if asked < FEWEST_DOCUMENTS or not leaf.name:
        return
    if not leaf.may_be_absent and lacking >= max(2, _OFTEN * asked):
        words = f"{_named(leaf)} is required, but seems absent from {lacking} of {asked} documents"
        fix = Fix("Make It Optional", lambda text: edits.require(text, leaf.path, False))
        yield Advice("absent", leaf, f"{words}, where it gets a guess.", fix)
    elif lacking == asked >= 2 * FEWEST_DOCUMENTS:
        words = f"{_named(leaf)} was found in none of {asked} documents."
        yield Advice("never", leaf, f"{words} If they state it, describe it in their words.")
