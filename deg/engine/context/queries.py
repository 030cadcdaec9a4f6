"""Turns each part of a plan into the query that the models are asked."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from deg.layout.words import split_name
from deg.model.query import Query, Role
from deg.parsers.parsed_value import Form
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, Positions, children, walk

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_CONDITION = re.compile(r"(?i)(?:whether|true|false|yes|if|set|tick|check|indicates?|flags?)\b")


def queries_of(plan: FillPlan) -> dict[Node, Query]:
    """A query for every leaf and array; an array of scalars shares its item's."""
    return dict(_queries(plan.root, _name(plan.root), "", in_array=False))


def columns_of(array: Array, queries: Mapping[Node, Query]) -> list[Query]:
    """The queries of an item's extracted leaves, without those of lists inside it if it can be."""
    leaves = [n for n in walk(array.item) if isinstance(n, Leaf) and n.kind is Kind.EXTRACT]
    nested = {n for inner in walk(array.item) if isinstance(inner, Array) for n in walk(inner)}
    return [queries[leaf] for leaf in [n for n in leaves if n not in nested] or leaves]


def question_of(query: Query) -> str:
    """The query as a person would ask it."""
    about = query.description.rstrip(".?")[:400]
    if query.form is Form.BOOLEAN and query.options:
        taken_span = re.sub(r"(?i)^(?:whether|true (?:if|when))\s+", "Is it true that ", about)
        return f"{taken_span}?" if len(about.split()) > 3 else f"{query.text.rstrip('.?')}?"
    if query.role in (Role.ITEM, Role.ANCHOR):
        every = "every" if query.role is Role.ITEM else "the rows of"
        return f"List {every} {query.subject}: {about}".rstrip(": ")
    if query.description.endswith("?") or not query.subject:
        return f"{about}?"
    return f"What is the {query.subject}{f' ({about})' if about else ''}?"


def list_words(array: Array) -> str:
    """All that the schema says of a list and of its items, apart from the list's name."""
    said = (node.description or node.title for node in (array, array.item))
    own = (" ".join(words.split()) for words in said if split_name(words) != _name(array))
    return ". ".join(dict.fromkeys(words.rstrip(".") for words in own if words))


def filter_question(subject: str, description: str) -> str:
    return f"List every {subject}: {description.rstrip('.')}".rstrip(": ")


def is_statement(query: Query) -> bool:
    """Whether a yes-or-no field's description is a sentence that is either true or false."""
    about = query.description
    is_sentence = about.endswith(".") and len(about.split()) > 3 and not _CONDITION.match(about)
    return query.form is Form.BOOLEAN and is_sentence


def option_words(leaf: Leaf) -> tuple[str, ...]:
    """Each of a leaf's choices as a person would say it."""
    titles = leaf.choice_titles or ("",) * len(leaf.choices)
    return tuple(title or _say(choice) for choice, title in zip(leaf.choices, titles, strict=True))


def _say(choice: object) -> str:
    if isinstance(choice, bool):
        return "yes" if choice else "no"
    if not isinstance(choice, str):
        return json.dumps(choice, ensure_ascii=False)
    is_code = choice.isidentifier() and ("_" in choice or choice[1:] != choice[1:].lower())
    return split_name(choice) if is_code and len(choice) > 4 else choice or "empty"


def _name(node: Node) -> str:
    return split_name(node.name) or split_name(node.title) or node.name


def _description(node: Node) -> str:
    """The description, or a title that says more than the name; nothing that repeats the name."""
    titled = node.title if isinstance(node, Leaf) and node.kind is not Kind.DECIDE else ""
    words = " ".join((node.description or titled).split())
    return "" if split_name(words) == _name(node) else words


def _queries(node: Node, name: str, parent: str, in_array: bool) -> Iterator[tuple[Node, Query]]:
    match node:
        case Leaf():
            yield node, _leaf_query(node, name, parent, Role.CELL if in_array else Role.VALUE)
        case Array(item=Leaf() as item):
            query = _leaf_query(item, name, parent, Role.ITEM)
            query = replace(
                query,
                role=Role.CHOICES if node.is_multi_select else Role.ITEM,
                description=_description(node) or query.description,
            )
            yield from ((node, query), (item, query))
        case Array():
            columns = sorted(_name(below) for below in walk(node.item) if isinstance(below, Leaf))
            about = f"{_description(node)} ({', '.join(columns)})".strip()
            yield node, Query(Role.ANCHOR, Form.STRING, name or "items", about, parent)
            yield from _queries(node.item, name, parent, in_array=True)
        case _:
            # The root's title names the whole document, which says nothing about one field.
            around = " ".join(f"{parent} {name}".split()[-4:]) if node.path.strip("/*") else ""
            for place, below in enumerate(children(node)):
                label = _name(below)
                if isinstance(node, Positions) and not label:
                    label = _ORDINALS[place] if place < len(_ORDINALS) else f"number {place + 1}"
                yield from _queries(below, label, around, in_array)


def _leaf_query(leaf: Leaf, name: str, parent: str, role: Role) -> Query:
    description = _description(leaf)
    name = name or ("" if description else "value")
    if leaf.kind is Kind.DECIDE:
        form = Form.BOOLEAN if {type(c) for c in leaf.choices} == {bool} else Form.STRING
        return Query(Role.CHOICE, form, name, description, parent, option_words(leaf))
    return Query(role, leaf.forms[0], name, description, parent)
