"""The user's own lists, in which a schema's `x-deg-lookup` finds a value."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from deg.schema.keywords import LOOKUP, suggestion
from deg.schema.plan import FillPlan, ListName, Lookup, Problem

_MOST_NEAR = 4
_NEAR = 70
"""The least similarity, out of 100, of a near match."""
_SHORTEST_PART = 4
_LONGEST_NEAR = 200
"""Characters. A longer value is no name, and would be slow to compare."""
_IGNORED = re.compile(
    r"[\s'’\u200b-\u200f\ufeff]+|[.,](?!\d)|(?<=[^\W\d])\s*[-‐–/]\s*(?=\w)|(?<=\d)[-‐–/](?=[^\W\d])"
)


def match_key(text: str) -> str:
    """Equal for "ACME Ltd." and "Acme Ltd", but not for "A+" and "A-", nor "1.5" and "15"."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold())


class ListError(ValueError):
    """The message is a sentence that says why a list cannot be used."""


@dataclass(frozen=True, eq=False)
class LookupTable:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]] = field(repr=False)
    """Each is as wide as `columns`."""
    origin: str = ""
    """The path that it was read from."""
    notes: Sequence[str] = ()
    """What was left out or assumed in reading it."""
    _indexes: dict[int, "ColumnIndex"] = field(default_factory=dict, init=False, repr=False)

    def column(self, name: str) -> int:
        """Raises `ListError`."""
        if name in self.columns:
            return self.columns.index(name)
        keys = [*map(match_key, self.columns)]
        if match_key(name) in keys:
            return keys.index(match_key(name))
        hint = suggestion(name, self.columns) or f"; it has {', '.join(self.columns[:12])}."
        raise ListError(f"The list has no column “{name}”{hint}")

    def index(self, name: str) -> "ColumnIndex":
        """Slow only the first time. Raises `ListError`."""
        if (column := self.column(name)) not in self._indexes:
            self._indexes[column] = ColumnIndex([row[column] for row in self.rows])
        return self._indexes[column]


class ColumnIndex:
    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells
        self._rows: dict[str, list[int]] = defaultdict(list)
        for number, cell in enumerate(cells):
            if key := match_key(cell):
                self._rows[key].append(number)
        self._keys = list(self._rows)
        self.near = lru_cache(maxsize=4_096)(self._near)
        """A project asks again at each keystroke in a document."""

    def rows(self, value: str) -> list[int]:
        """The numbers of the rows that have the value; of those that spell it alike, if any do."""
        found = self._rows.get(match_key(value), [])
        return [number for number in found if self.cells[number] == value] or found

    def _near(self, value: str) -> list[str]:
        """The cells that are most like the value, best first."""
        from rapidfuzz import fuzz, process

        key = match_key(value)
        if len(key) > _LONGEST_NEAR:
            return []
        alike = process.extract(
            key, self._keys, scorer=fuzz.ratio, limit=_MOST_NEAR, score_cutoff=_NEAR
        )
        scores = {other: score for other, score, _ in alike}
        if len(key) >= _SHORTEST_PART:  # "Acme" for "Acme Trading Ltd", and the other way round
            starts = (key[:end] for end in range(_SHORTEST_PART, len(key)))
            parts = [other for other in self._keys if key in other]
            parts += [start for start in starts if start in self._rows]
            for other in sorted(parts, key=lambda other: abs(len(other) - len(key)))[:_MOST_NEAR]:
                scores[other] = _NEAR + (100 - _NEAR) * fuzz.ratio(key, other) / 100
        best = sorted(scores, key=lambda other: -scores[other])[:_MOST_NEAR]
        return [self.cells[self._rows[other][0]] for other in best]


class Lists(Protocol):
    def table(self, name: ListName) -> LookupTable:
        """Raises `ListError`."""


@dataclass(frozen=True)
class HeldLists:
    """Lists that are in memory, so that using one reads no file."""

    tables: Mapping[ListName, LookupTable]
    advice: str
    """How to supply one that is lacking."""

    def table(self, name: ListName) -> LookupTable:
        for held, table in self.tables.items():
            if held.is_like(name):
                return table
        raise ListError(f"The list “{name}” was not given; {self.advice}.")


def table_for(lookup: Lookup, lists: Lists | None) -> LookupTable:
    """It has all the columns that the lookup names. Raises `ListError`."""
    if lists is None:
        raise ListError(f"The list “{lookup.source}” was not given.")
    table = lists.table(lookup.source)
    for column in (lookup.column, *(column for _, column in lookup.brought)):
        table.column(column)
    return table


def list_notes(plan: FillPlan, lists: Lists) -> Iterator[str]:
    """What was left out or assumed in reading the plan's lists. Raises `ListError`."""
    for name in dict.fromkeys(lookup.source for lookup in plan.lookups.values()):
        yield from (f"{name}: {note}" for note in lists.table(name).notes)


def list_faults(plan: FillPlan, lists: Lists) -> Iterator[Problem]:
    for leaf in plan.leaves if plan.lookups else ():
        try:
            if leaf.lookup:
                table_for(leaf.lookup, lists)
        except ListError as error:
            yield Problem((*leaf.loc, LOOKUP), str(error))
