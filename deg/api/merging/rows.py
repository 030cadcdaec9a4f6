"""Which rows of several documents are the same, and so which of their answers belong together."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from deg import pointers
from deg.api.merging.answers import LIKELY, is_given, strength, value_key
from deg.api.pins import Row, is_position
from deg.api.response import Answer, ArrayAnswer, Status
from deg.schema.plan import Array, Kind, Leaf, Node, Record
from deg.schema.values import is_number

Places = dict[str, str]
"""By source, the pointer that something has there."""

_Cell = tuple[str, Hashable]
"""A leaf's pointer within its row, and its value's key."""

_ALIKE = "Two documents have rows that are alike but not the same; check for a row listed twice."
_OVERLAP = "The documents' lists share some rows but not all; each shared row is listed once."
_EQUAL = "Two documents have the same row, which is listed once; add it if it counts twice."

_OWN_NUMBER = re.compile(
    r"(invoice|receipt|(purchase)?order|po|bill|document|booking|transaction|ticket|quote)?"
    r"(number|num|no|id|ref|reference)"
)
"""The name of a field that tells one document from the next, unlike a phone or tax number."""


@dataclass(frozen=True)
class Source:
    """One document's answers, by pointer."""

    fields: Mapping[str, Answer]
    arrays: Mapping[str, ArrayAnswer]
    corrected: Mapping[str, Answer] = field(default_factory=dict)
    """The model's answers that the user has replaced. A row is still recognised by them."""
    text: str = ""
    """Empty if it is not known."""

    @cached_property
    def identifiers(self) -> dict[str, Hashable]:
        """By pointer, the document's own numbers, such as its invoice number."""
        return {
            pointer: value_key(answer.value)
            for pointer, answer in self.fields.items()
            if not answer.rows
            and answer.status is Status.FILLED
            and strength(answer) >= LIKELY
            and _OWN_NUMBER.fullmatch(re.sub(r"[\W_]", "", pointer.casefold()))
        }

    def is_copy_of(self, other: "Source") -> bool:
        """Whether both have the same text, or plainly tell of the same invoice or the like."""
        ours, theirs = self.identifiers, other.identifiers
        agreeing = [ours[pointer] == theirs[pointer] for pointer in ours.keys() & theirs.keys()]
        has_same_text = bool(self.text) and self.text.split() == other.text.split()
        return has_same_text or (bool(agreeing) and all(agreeing))

    @cached_property
    def given_by_row(self) -> Mapping[str, list[tuple[str, Answer]]]:
        """By a row's pointer, the answers that it gives, each with its pointer within the row."""
        rows = defaultdict(list)
        for pointer, answer in (*self.fields.items(), *self.corrected.items()):
            steps = pointer.split("/")
            for end, step in enumerate(steps, 1):
                if step.isdecimal() and is_given(answer):
                    rows["/".join(steps[:end])].append(("/".join(steps[end:]), answer))
        return rows


@dataclass
class _JoinedRow:
    source: str
    """The first to have it."""
    index: int
    row: Row
    places: Places
    cells: set[_Cell]
    names: set[_Cell]
    """The cells that hold text. Unlike a quantity or a choice, one of them can identify a row."""
    is_weak: bool


class Alignment:
    """The merged record's pointers, and the pointers in each source that they stand for."""

    def __init__(self, root: Node, sources: Mapping[str, Source]) -> None:
        self._sources = sources
        self.places: dict[str, Places] = {}
        """For each leaf and array, in schema order."""
        self.row_places: dict[str, Places] = {}
        """For each anchored row."""
        self.rows: dict[str, tuple[Row, ...]] = {}
        """For each leaf and array, the rows that it is in."""
        self.arrays: dict[str, ArrayAnswer] = {}
        self.counts: dict[str, int] = {}
        """Each array's number of anchored rows."""
        self._visit(root, "", dict.fromkeys(sources, ""), ())

    def _visit(self, node: Node, pointer: str, places: Places, rows: tuple[Row, ...]) -> None:
        def below(step: str | int) -> tuple[str, Places]:
            inner = {name: pointers.child(at, step) for name, at in places.items()}
            return pointers.child(pointer, step), inner

        if isinstance(node, Record):
            for each in node.properties:
                self._visit(each, *below(each.name), rows)
            return
        fixed = () if isinstance(node, Leaf | Array) else node.items
        for index, each in enumerate(fixed):
            self._visit(each, *below(index), rows)
        self.places[pointer], self.rows[pointer] = places, rows
        if isinstance(node, Leaf):
            return
        self.arrays[pointer], joined = self._join(places, len(fixed))
        if not rows and not self.arrays[pointer].doubt and any(map(self._may_count_twice, joined)):
            self.arrays[pointer] = replace(self.arrays[pointer], doubt=_EQUAL)
        self.counts[pointer] = len(joined)
        if array := node if isinstance(node, Array) else node.rest:
            for index, row in enumerate(joined, len(fixed)):
                self.row_places[at := f"{pointer}/{index}"] = row.places
                self._visit(array.item, at, row.places, (*rows, row.row))

    def _may_count_twice(self, row: _JoinedRow) -> bool:
        """Two receipts can be equal. A name or a choice in a plain list is the same each time."""
        own = self._sources[row.source]
        given = own.given_by_row.get(row.places[row.source], ())
        if not any(within or is_number(answer.value) for within, answer in given):
            return False
        others = (self._sources[name] for name in row.places if name != row.source)
        return not all(map(own.is_copy_of, others))

    def _join(self, places: Places, first: int) -> tuple[ArrayAnswer, list[_JoinedRow]]:
        arrays = {name: self._sources[name].arrays.get(at) for name, at in places.items()}
        found = {name: array for name, array in arrays.items() if array}
        lists = {name: self._listed(name, places[name], first) for name in found}
        has_sure_row = {name: not all(row.is_weak for row in lists[name]) for name in found}
        joined: list[_JoinedRow] = []
        counted: list[ArrayAnswer] = []
        doubt = None
        for name in sorted(
            found, key=lambda n: (not has_sure_row[n], -len(lists[n]), -found[n].confidence)
        ):
            new, mismatch = _absorb(joined, lists[name])
            if any(has_sure_row.values()) and not has_sure_row[name]:
                continue  # A list of near misses adds no row to a real one.
            joined += new
            counted += [found[name]] if new else []
            doubt = doubt or mismatch
        order = {name: index for index, name in enumerate(places)}
        joined.sort(key=lambda row: (order[row.source], row.index))
        counted = counted or [*found.values()]
        positions = {
            row.id: (name, row) for name in found for row in found[name].rows if is_position(row)
        }
        rows = [*positions.values(), *((row.source, row.row) for row in joined)]
        answer = ArrayAnswer(
            tuple(row for _, row in rows),
            round(math.prod(each.confidence for each in counted), 4),
            doubt or next((each.doubt for each in counted if each.doubt), None),
            tuple(name for name, _ in rows),
        )
        return answer, joined

    def _listed(self, name: str, pointer: str, first: int) -> list[_JoinedRow]:
        source, number = self._sources[name], [*self._sources].index(name) + 1
        listed = []
        rows = (row for row in source.arrays[pointer].rows if not is_position(row))
        for index, row in enumerate(rows, first):
            given = source.given_by_row.get(at := f"{pointer}/{index}", [])
            cells = [
                ((within, value_key(each.text if each.value is None else each.value)), each)
                for within, each in given
            ]
            names = {c for c, a in cells if a.kind is Kind.EXTRACT and isinstance(a.value, str)}
            is_weak = bool(given) and all(strength(each) < LIKELY for _, each in given)
            own = Row(f"{number}:{row.id}", row.anchor)
            keys = {cell for cell, _ in cells}
            listed.append(_JoinedRow(name, index, own, {name: at}, keys, names, is_weak))
        return listed


def _absorb(
    joined: list[_JoinedRow], rows: list[_JoinedRow]
) -> tuple[list[_JoinedRow], str | None]:
    """Adds a source to the rows that it shares. Returns its other rows, and any reason to check.

    Each row is matched once at most, so two equal rows of one document stay two.
    """
    by_cell = defaultdict(list)
    for number, row in enumerate(joined):
        for cell in row.cells:
            by_cell[cell].append(number)
    columns = [{within for within, _ in row.cells} for row in joined]
    pairs = []
    for index, row in enumerate(rows):
        own = {within for within, _ in row.cells}
        for number, same in Counter(n for cell in row.cells for n in by_cell[cell]).items():
            differing = max(len(own & columns[number]) - same, 0)
            is_named = not row.names.isdisjoint(joined[number].cells)
            is_whole = not differing and (same > 1 or own == columns[number])
            if same >= differing and (is_named or is_whole or same > differing + 1):
                pairs.append((differing, -same, abs(number - index), index, number))
    free, new = set(range(len(joined))), dict(enumerate(rows))
    for differing, _, _, index, number in sorted(pairs):
        if index not in new or number not in free:
            continue
        # Two taxi receipts are alike too. A row that differs is taken for the same row only where
        # other rows show that this is the same list; its cells then go to review.
        if differing and len(new) == len(rows):
            return rows, _ALIKE
        free.remove(number)
        joined[number].places |= new.pop(index).places
    return [*new.values()], _OVERLAP if free and 0 < len(new) < len(rows) else None
