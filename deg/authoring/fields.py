"""A schema read as the rows of a table. It need not compile."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from deg import pointers
from deg.authoring import field_types
from deg.authoring.field_types import BaseType, FieldType
from deg.authoring.references import target_of
from deg.limits import MAX_DEPTH, MAX_FIELDS
from deg.schema.keywords import COMBINATORS, Keywords
from deg.schema.values import Loc, value_at

_QUOTED = re.compile(r'(?:^|(?<=,)) *"(?:[^"]|"")*+" *(?=,|\Z)')
_SHOWN = {"description", "$ref", "items", "type", *COMBINATORS}


@dataclass(frozen=True)
class Field:
    name: str
    path: str
    """As in a plan; empty for the root, which stands for the whole schema."""
    layers: tuple[Loc, ...]
    """Where it is written, then each `$ref` target or non-null branch down to its type."""
    item_layers: tuple[Loc, ...]
    """The same for its items, if it is a list."""
    type: FieldType
    description: str
    is_required: bool
    allows_null: bool
    choices: tuple[Any, ...]
    others: tuple[str, ...]
    """The keywords that the table does not show."""
    holders: tuple[Loc, ...]
    """The objects whose `properties` are its children; several under `allOf` and the like."""
    children: tuple[Field, ...]

    @property
    def loc(self) -> Loc:
        return self.layers[0]

    @property
    def core(self) -> Loc:
        """The subschema that gives the type of its value, or of each item."""
        return (self.item_layers or self.layers)[-1]

    @property
    def definition(self) -> str | None:
        """The name of the definition that gives its type, which other fields may use too."""
        is_own = self.core[: len(self.loc)] == self.loc
        return None if is_own else str(self.core[-1]) if self.core else "the whole schema"

    def walk(self) -> Iterator[Field]:
        yield self
        for child in self.children:
            yield from child.walk()

    def find(self, path: str) -> Field | None:
        """The path of a list's items finds the list."""
        return next((each for each in self.walk() if path in (each.path, each.inside)), None)

    def parent_of(self, field: Field) -> Field | None:
        return next((each for each in self.walk() if any(c is field for c in each.children)), None)

    @property
    def inside(self) -> str:
        """The prefix of its children's paths."""
        return pointers.child(self.path, pointers.ANY_ITEM) if self.type.is_list else self.path


def read_fields(schema: Keywords) -> Field:
    return _FieldReader(schema).field("", "", (), is_required=True, above=())


def choice_word(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def choices_text(values: Iterable[Any]) -> str:
    """With commas between them, and in quotes any that would not come back the same."""

    def quoted(word: str) -> str:
        is_plain = word and word == word.strip() and not {*word} & {*',"\r\n'}
        return word if is_plain else '"' + word.replace('"', '""') + '"'

    return ", ".join(quoted(choice_word(value)) for value in values)


def pasted_choices(text: str) -> list[str]:
    """One a line. Of several columns of a spreadsheet, the first."""
    lines = (line.strip().partition("\t")[0].strip() for line in text.splitlines())
    words = (w[1:-1].replace('""', '"') if _QUOTED.fullmatch(w) else w for w in lines)
    return [word for word in dict.fromkeys(words) if word]


def choice_words(text: str) -> list[str]:
    """Several lines, as when a column is pasted, are a choice each, commas and all."""
    if len(f"{_QUOTED.sub('', text)}.".splitlines()) > 1:
        return pasted_choices(text)
    rows = csv.reader(text.splitlines(keepends=True), skipinitialspace=True)
    words = (word if f'"{word}"' in text else word.strip() for row in rows for word in row)
    return [word for word in dict.fromkeys(words) if word or '""' in text.replace(",", " ").split()]


class _FieldReader:
    def __init__(self, root: Keywords) -> None:
        self._root = root
        self._count = 0

    def field(
        self, name: str, path: str, loc: Loc, *, is_required: bool, above: tuple[Loc, ...]
    ) -> Field:
        self._count += 1
        layers = self._layers(loc)
        outer = [self._at(each) for each in layers]
        is_list = field_types.is_list(outer[-1])
        items = self._layers((*layers[-1], "items")) if is_list and "items" in outer[-1] else ()
        inner = [self._at(each) for each in items]
        core, own = (items or layers)[-1], (inner or [{}] if is_list else outer)[-1]
        is_object = isinstance(value_at(self._root, core), dict)
        base = field_types.base_type_of(own) if is_object else BaseType.OTHER
        is_open = base in (BaseType.GROUP, BaseType.OTHER) and core not in above
        holders = self._holders(core) if is_open and len(above) < MAX_DEPTH else ()
        inside = pointers.child(path, pointers.ANY_ITEM) if is_list else path
        shown = _SHOWN.union(field_types.type_keywords(own))
        words = (each.get("description") for each in outer)
        return Field(
            name,
            path,
            layers,
            items,
            FieldType(base, is_list),
            next((each for each in words if each and isinstance(each, str)), ""),
            is_required or outer[0].get("required") is True,
            any(map(_allows_null, outer)),
            tuple(field_types.choices_of(own)),
            tuple(dict.fromkeys(key for each in outer + inner for key in each if key not in shown)),
            holders,
            tuple(self._children(holders, inside, (*above, core))),
        )

    def _at(self, loc: Loc) -> Keywords:
        found = value_at(self._root, loc)
        return found if isinstance(found, dict) else {}

    def _layers(self, loc: Loc) -> tuple[Loc, ...]:
        layers = [loc]
        while (below := self._below(layers[-1])) is not None and below not in layers:
            layers.append(below)
        return tuple(layers)

    def _below(self, loc: Loc) -> Loc | None:
        schema = self._at(loc)
        if schema.keys() & {"type", "properties", "items", "enum"} and "$ref" not in schema:
            return None
        ways = [way for way in self._branches(loc) if not field_types.is_null(self._at(way))]
        has_own = "properties" in schema or field_types.titled_choices(schema)
        return ways[0] if len(ways) == 1 and not has_own else None

    def _branches(self, loc: Loc) -> Iterator[Loc]:
        schema = self._at(loc)
        if (target := target_of(self._root, schema.get("$ref"))) is not None:
            yield target
        for key in COMBINATORS:
            if isinstance(schema.get(key), list):
                yield from ((*loc, key, number) for number in range(len(schema[key])))

    def _holders(self, loc: Loc) -> tuple[Loc, ...]:
        found, seen = [loc], {loc}
        for each in found:
            ways = [*self._branches(each)]
            ways += [(*each, key) for key in ("then", "else") if key in self._at(each)]
            found += [way for way in dict.fromkeys(ways) if way not in seen]
            seen.update(ways)
        return tuple(each for each in found if isinstance(value_at(self._root, each), dict))

    def _children(
        self, holders: tuple[Loc, ...], path: str, above: tuple[Loc, ...]
    ) -> Iterator[Field]:
        lists = (self._at(holder).get("required") for holder in holders)
        required = {str(name) for names in lists if isinstance(names, list) for name in names}
        seen = set()
        for holder in holders:
            members = self._at(holder).get("properties")
            for name in members if isinstance(members, dict) else ():
                if name not in seen and self._count <= MAX_FIELDS:
                    seen.add(name)
                    at, loc = pointers.child(path, name), (*holder, "properties", name)
                    yield self.field(name, at, loc, is_required=name in required, above=above)


def _allows_null(schema: Keywords) -> bool:
    types, values = schema.get("type"), schema.get("enum")
    branches = schema.get("anyOf", schema.get("oneOf"))
    return (
        schema.get("nullable") is True
        or (isinstance(types, list) and "null" in types)
        or (isinstance(values, list) and None in values)
        or (isinstance(branches, list) and any(map(field_types.is_null, branches)))
    )
