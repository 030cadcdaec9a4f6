"""Fields proposed from an example of the result, or from a spreadsheet's columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from deg.authoring.errors import AuthoringError
from deg.authoring.field_types import BaseType, FieldType, keywords_for
from deg.authoring.fields import choice_word
from deg.authoring.guessing import guess_base_type
from deg.authoring.json_document import JsonDocument
from deg.authoring.references import unused_name
from deg.exchange import ExchangeError, read_table
from deg.limits import MAX_DEPTH, MAX_FIELDS
from deg.schema.jsontext import JsonFault, line_of, read_json
from deg.schema.keywords import Keywords

_ROWS_READ = 200
_MOST_CHOICES = 6


@dataclass(frozen=True)
class FieldProposal:
    name: str
    type: FieldType
    sample: str = ""
    """A value that it was guessed from. It is shown, and never put in the schema."""
    children: tuple[FieldProposal, ...] = ()
    choices: tuple[str, ...] = ()
    allows_null: bool = False

    @property
    def keywords(self) -> Keywords:
        schema = keywords_for(self.type.base)
        if self.children:
            schema["properties"] = properties_of(self.children)
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.type.is_list:
            return {"type": "array", "items": schema}
        return schema | {"type": [schema["type"], "null"]} if self.allows_null else schema


def properties_of(proposals: Iterable[FieldProposal]) -> dict[str, Keywords]:
    members: dict[str, Keywords] = {}
    for proposal in proposals:
        members[unused_name(proposal.name, members)] = proposal.keywords
    return members


def schema_text(root: FieldProposal) -> str:
    """Nothing is required, since one example cannot show what every document has."""
    json_document = JsonDocument("{}\n")
    json_document.value |= root.keywords
    return json_document.written()


def group_of(
    children: Sequence[FieldProposal], name: str = "", *, is_list: bool = False
) -> FieldProposal:
    if len(children) > MAX_FIELDS:
        raise AuthoringError(f"That would make more than {MAX_FIELDS:,} fields.")
    return FieldProposal(name, FieldType(BaseType.GROUP, is_list), children=tuple(children))


def from_example(text: str) -> FieldProposal:
    """The root of a schema that this JSON would fit: a group, or a table for a list."""
    try:
        value = read_json(text).value
    except JsonFault as fault:
        message = str(fault)
        where = f"Line {line_of(text, fault.span[0])}"
        raise AuthoringError(f"{where}: {message[:1].upper()}{message[1:]}.") from None
    has_properties = isinstance(value, dict) and isinstance(value.get("properties"), dict)
    if has_properties and (value.get("type") == "object" or "$schema" in value):
        raise AuthoringError("This is a schema already. Paste it into the Schema tab.")
    root = _merged("", [value], 0)
    if root is None or not root.children:
        raise AuthoringError('An example names its values, as in {"total": 12.5}.')
    return root


def from_spreadsheet(path: str | PathLike[str]) -> FieldProposal:
    """A field for each column, named exactly as it is, so that an export has the same columns."""
    rows: Sequence[Sequence[str]]
    try:
        table = read_table(path)
        columns, rows = table.columns, table.rows[:_ROWS_READ]
        if all(name == f"Column {n}" for n, name in enumerate(columns, 1)):
            raise AuthoringError(f"{table.path.name} has no header row to name the fields.")
    except ExchangeError as error:
        try:  # A blank template has a header, and nothing under it.
            lines = read_table(path, header_row=0).rows
        except ExchangeError:
            raise AuthoringError(str(error)) from None
        header = max(lines, key=lambda line: sum(map(bool, line)))
        columns, rows = tuple(" ".join(cell.split()) for cell in header if cell), ()
    return group_of([_column(name, [row[n] for row in rows]) for n, name in enumerate(columns)])


def sampled(name: str, samples: Sequence[str]) -> FieldProposal:
    first = next((each for each in samples if each.strip()), "")
    return FieldProposal(name, FieldType(guess_base_type(name, samples)), first)


def _column(name: str, cells: Sequence[str]) -> FieldProposal:
    """A few words that each come again and again are choices."""
    proposal, cells = sampled(name, cells), [cell for cell in cells if cell]
    words = tuple(dict.fromkeys(cells))
    is_few = 2 <= len(words) <= _MOST_CHOICES and len(cells) >= 4 * len(words)
    if proposal.type.base is BaseType.TEXT and is_few and all(len(w.split()) <= 2 for w in words):
        return replace(proposal, type=FieldType(BaseType.CHOICE), choices=words)
    return proposal


def _merged(name: str, values: Sequence[Any], depth: int) -> FieldProposal | None:
    """One field for all the values that it has, as the items of a list give several."""
    if depth >= MAX_DEPTH:
        raise AuthoringError(f"The example is nested more than {MAX_DEPTH} deep.")
    if objects := [value for value in values if isinstance(value, dict)]:
        keys = dict.fromkeys(key for each in objects for key in each)
        found = (_merged(k, [each[k] for each in objects if k in each], depth + 1) for k in keys)
        children = [child for child in found if child]
        return group_of(children, name) if children else None
    if lists := [value for value in values if isinstance(value, list)]:
        items = [item for each in lists for item in each[:_ROWS_READ]]
        item = _merged(name, items, depth + 1)
        return item and replace(item, type=FieldType(item.type.base, True), allows_null=False)
    given = [value for value in values if value is not None]
    proposal = sampled(name, [value for value in given if isinstance(value, str)])
    base = proposal.type.base
    if given and all(isinstance(value, bool) for value in given):
        base = BaseType.BOOLEAN
    elif given and not any(isinstance(value, str) for value in given):
        is_whole = base is not BaseType.NUMBER and all(isinstance(value, int) for value in given)
        base = BaseType.INTEGER if is_whole else BaseType.NUMBER
    elif given and base in (BaseType.NUMBER, BaseType.INTEGER, BaseType.BOOLEAN):
        base = BaseType.TEXT  # The example has it in quotes.
    sample = choice_word(given[0]) if given else ""
    return FieldProposal(name, FieldType(base), sample, allows_null=len(given) < len(values))
