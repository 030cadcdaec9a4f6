"""A record's rows, and the cell that each has in a column."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deg.exchange.money import currency_of, is_money, printed_currency
from deg.exchange.wording import as_text
from deg.project import Review, ReviewedArray
from deg.schema.plan import Array, Leaf, Node, children
from deg.schema.values import is_number


@dataclass(frozen=True, slots=True)
class CellValue:
    value: Any = None
    needs_review: bool = False
    currency: str | None = None
    link: Path | None = None


@dataclass(eq=False)
class Level:
    """The record itself, or the items of one array."""

    array: Array | None = None
    above: tuple[Level, ...] = ()
    """From the record's level down."""
    leaves: list[Leaf] = field(default_factory=list)
    below: list[Level] = field(default_factory=list)

    @classmethod
    def of(cls, root: Node) -> Level:
        top = cls()
        top._add(root)
        return top

    def _add(self, node: Node) -> None:
        level = self
        if isinstance(node, Leaf):
            self.leaves.append(node)
        elif isinstance(node, Array):
            self.below.append(level := Level(node, (*self.above, self)))
        for each in children(node):
            level._add(each)

    def walk(self) -> Iterator[Level]:
        yield self
        for each in self.below:
            yield from each.walk()

    @property
    def fits_one_cell(self) -> bool:
        """Whether a flat sheet joins its items: it is a field that lists plain values."""
        return bool(self.array and self.array.path and isinstance(self.array.item, Leaf))


@dataclass(frozen=True, slots=True)
class SheetRow:
    record: RecordCells
    level: Level
    ids: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()
    """Its place in each array that it is in, from 1."""

    def rows_in(self, level: Level) -> list[SheetRow]:
        """Its rows in an array right below it."""
        entry = self.record.array(level, self.ids)
        numbered = enumerate(entry.rows, entry.first + 1) if entry else ()
        return [
            SheetRow(self.record, level, (*self.ids, row.id), (*self.numbers, number))
            for number, row in numbered
        ]

    def is_in(self, level: Level) -> bool:
        return level is self.level or level in self.level.above

    def pointers_to(self, leaf: Leaf, level: Level) -> list[str]:
        """One for a field of its own or of what it is in, and several for a list beside those."""
        depth = len(level.above)
        if self.is_in(level):
            return [self.record.pointers[leaf.path, self.ids[:depth]]]
        if not (level.fits_one_cell and self.is_in(level.above[-1])):
            return []
        holder = SheetRow(self.record, level.above[-1], self.ids[: depth - 1])
        return [self.record.pointers[leaf.path, row.ids] for row in holder.rows_in(level)]

    def cell(self, leaf: Leaf, level: Level) -> CellValue:
        cells = [self.record.cell(pointer) for pointer in self.pointers_to(leaf, level)]
        if self.is_in(level):
            return cells[0]
        if not (level.fits_one_cell and self.is_in(level.above[-1])):
            return CellValue()
        entry = self.record.array(level, self.ids[: len(level.above) - 1])
        words = (
            f"{as_text(each.value)} {each.currency}"
            if each.currency and is_money(leaf)
            else as_text(each.value)
            for each in cells
        )
        needs_review = any(each.needs_review for each in cells) or bool(
            entry and entry.needs_review
        )
        return CellValue("; ".join(filter(None, words)) or None, needs_review)


class RecordCells:
    def __init__(self, review: Review, links: dict[int, Path]) -> None:
        """`links` has the source files that cells are to lead to, by document."""
        assert review.assembly
        self.review, self.links = review, links
        self.pointers = {each.key[:2]: pointer for pointer, each in review.fields.items()}
        self._arrays = {each.key[:2]: each for each in review.arrays.values()}
        self._kept = review.assembly.fields
        self._cells: dict[str, CellValue] = {}

    def array(self, level: Level, ids: tuple[str, ...]) -> ReviewedArray | None:
        return self._arrays.get((level.array.path, ids)) if level.array else None

    def cell(self, pointer: str) -> CellValue:
        if pointer not in self._cells:
            review, field = self.review, self.review.fields[pointer]
            value = self._kept[pointer].value if pointer in self._kept else None
            currency, link = None, None
            if is_number(value):
                currency = (currency_of if is_money(field.leaf) else printed_currency)(
                    review, pointer
                )
            if value is not None and field.answer.source:
                link = self.links.get(review.source_of(field.answer).document)
            self._cells[pointer] = CellValue(value, field.needs_review, currency, link)
        return self._cells[pointer]
