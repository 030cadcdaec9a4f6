"""From the labels that are found in a Word or Excel form to the properties of its schema."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from deg import limits
from deg.forms.entries import Entry
from deg.forms.form import FormError
from deg.forms.keywords import FORMAT, LINK
from deg.forms.labels import field_from_label, subject_of, unique_name
from deg.schema.keywords import Keywords

SIGNATURE = re.compile(r"(?i)\b(?:signature|signed(?: by)?\W*$|sign here|initials|unterschrift)")
TOTAL = re.compile(r"(?i)\W*(?:(?:sub|grand)[ -]?)?(?:totals?|sum|summe|gesamt)\b")
ROW_NUMBER = re.compile(r"(?i)#|(?:no|nr|n°|pos|s/n|line|item no)\.?")
"""The header of a column that counts the rows."""

_ITEM_COLUMN = re.compile(r"(?i)\b(?:qty|quantity|unit price|item|product|sku)\b")
_ABBREVIATIONS = {
    r"(?<=\w)\s*#(?!\w)|(?<=\w) (?:no|nr|num)\b\.?(?=\W*$)": " number",
    r"\bqty\b\.?": "quantity",
    r"\bamt\b\.?": "amount",
    r"\bdesc\b\.?": "description",
    r"\bref\b\.?": "reference",
    r"\btel\b\.?": "phone",
}
_MONEY = re.compile(r"[$£€¥₹]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|INR)\b")
_YES_AND_NO = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"ja", "nein"}, {"oui", "non"})
_YES = {"yes", "y", "true", "ja", "oui"}


@dataclass(eq=False)
class Field:
    label: str
    keywords: Keywords = field(default_factory=dict)
    """What the form itself says about the value. A `type` here overrules the label's."""
    section: str = ""
    """The heading above it, which tells it from another field with the same label."""


_F = TypeVar("_F", bound=Field)


def named(fields: Sequence[_F], taken: Iterable[str] = ()) -> dict[str, tuple[_F, Keywords]]:
    """Each field with its schema, by a name of its own."""
    described = [(each, *_described(each.label, each.keywords)) for each in fields]
    counts = Counter(name for _, name, _ in described)
    found: dict[str, tuple[_F, Keywords]] = {}
    used = set(taken)
    for each, name, schema in described:
        if counts[name] > 1 and (subject := subject_of(each.section)):
            name, renamed = _described(f"{subject} {str(schema.get('title', '')).lower()}", {})
            schema["title"] = renamed.get("title", name)
        used.add(name := unique_name(name, used))
        found[name] = each, schema
    return found


def _described(label: str, stated: Keywords) -> tuple[str, Keywords]:
    for short, full in _ABBREVIATIONS.items():
        label = re.sub(short, full, label, flags=re.IGNORECASE)
    name, schema = field_from_label(label)
    if "type" not in stated and "format" not in schema and _MONEY.search(label):
        stated = {"type": "number"} | stated
    if "type" in stated:
        is_same = (stated["type"], stated.get("format")) == (schema["type"], schema.get("format"))
        kept = ("title", "description", *([FORMAT] if is_same else []))
        schema = {key: schema[key] for key in kept if key in schema}
    return name, schema | stated


def choice_keywords(options: Iterable[str]) -> Keywords:
    """Yes and No make a boolean, which the model answers better than a choice of those words."""
    choices = list(dict.fromkeys(filter(None, (option.strip() for option in options))))
    if {choice.casefold() for choice in choices} in _YES_AND_NO:
        return {"type": "boolean"}
    return {"type": "string", "enum": choices} if choices else {}


def chosen(entry: Entry, options: Sequence[str]) -> int | None:
    """The index of the option that the entry's value means."""
    words = [option.strip().casefold() for option in options]
    if isinstance(entry.value, bool):
        meant = _YES if entry.value else set.union(*_YES_AND_NO) - _YES
    else:
        meant = {entry.text.strip().casefold()}
    return next((index for index, word in enumerate(words) if word in meant), None)


def lists_items(headers: Iterable[str]) -> bool:
    return any(_ITEM_COLUMN.search(header) for header in headers)


def list_label(heading: str, headers: Iterable[str]) -> str:
    return subject_of(heading) or ("Line items" if lists_items(headers) else "Rows")


def object_schema(properties: Mapping[str, Keywords]) -> Keywords:
    return {"type": "object", "properties": dict(properties)}


def array_schema(schema: Keywords, columns: Mapping[str, Keywords]) -> Keywords:
    """`schema` is what its label gives, of which only the title is kept."""
    title = {"title": schema["title"]} if "title" in schema else {}
    return title | {"type": "array", "items": object_schema(columns)}


def check_count(name: str, count: int) -> None:
    if count >= limits.MAX_FIELDS:
        raise FormError(f"{name} has {count:,} fields, and the limit is {limits.MAX_FIELDS:,}.")


def stale_link(path: str, schema: Keywords) -> FormError:
    place = ", ".join(f"{key} “{value}”" for key, value in schema[LINK].items())
    return FormError(
        f"The field {path} is linked to {place}, which this form does not have; "
        "read the form's fields again."
    )
