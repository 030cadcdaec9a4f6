"""A result laid out as a form: runs of fields, and a table for each array of objects.

The sections depend only on the schema. An array inside an item is one table for all the items,
with rows numbered 2.1, 2.2 and so on, so that a long result costs no more widgets than a short one.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from deg import pointers
from deg.api.response import Answer
from deg.exchange import currency_of
from deg.project import Review, ReviewedArray, ReviewedField, State
from deg.schema.plan import Array, FillPlan, Leaf, Node, children, walk
from deg.wording import counted

from ..state.outcome import FillOutcome, is_answered
from .legend import legend
from .status import answer_words, confidence_words
from .wording import one_line


class FormCell(NamedTuple):
    """A leaf in the form. It has no answer until the fill gets to it."""

    label: str
    hue: int
    leaf: Leaf
    pointer: str | None = None
    field: ReviewedField | None = None
    depth: int = 0
    currency: str = ""

    @property
    def words(self) -> str:
        return f"{answer_words(self.answer)} {self.currency}".rstrip() if self.answer else ""

    @property
    def answer(self) -> Answer | None:
        return self.field.answer if self.field and is_answered(self.field) else None


@dataclass(frozen=True)
class FormHeading:
    """An object's or array's name; an array's also says how many items, and how surely."""

    label: str
    depth: int = 0
    count: str = ""
    confidence: str = ""
    state: State = State.ACCEPTED
    pointers: tuple[str, ...] = ()
    """Of the arrays that it stands for, which can be selected: several if they are in rows."""


@dataclass
class FormFields:
    lines: list[FormCell | FormHeading] = field(default_factory=list)


@dataclass
class FormTable:
    columns: list[FormCell]
    labels: list[str]
    rows: list[list[FormCell]]


Section = FormFields | FormTable


def sections_of(
    plan: FillPlan, outcome: FillOutcome | None, record: Review | None = None
) -> list[Section]:
    """`record` is what tells each amount's currency."""
    sections: list[Section] = []
    for part in _SectionBuilder(plan, outcome, record).parts(plan.root, 0):
        if isinstance(part, FormTable):
            sections.append(part)
        elif sections and isinstance(sections[-1], FormFields):
            sections[-1].lines.append(part)
        else:
            sections.append(FormFields([part]))
    return sections


def lines_of(section: Section) -> list[list[str]]:
    """The pointers that can be selected, as the arrow keys meet them."""
    if isinstance(section, FormTable):
        lines = [[cell.pointer for cell in row] for row in section.rows]
    else:
        lines = [[e.pointer] if isinstance(e, FormCell) else [*e.pointers] for e in section.lines]
    found = ([pointer for pointer in line if pointer is not None] for line in lines)
    return [line for line in found if line]


class _SectionBuilder:
    def __init__(self, plan: FillPlan, outcome: FillOutcome | None, record: Review | None) -> None:
        self._record = record
        self._hues = {path: entry.hue for path, entry in legend(plan).items()}
        self._lists: dict[str, dict[str, ReviewedArray]] = defaultdict(dict)
        for pointer, listed in outcome.review.arrays.items() if outcome and outcome.review else ():
            self._lists[listed.array.path][pointer] = listed
        self._by_field: dict[str, list[tuple[str, ReviewedField]]] = defaultdict(list)
        for pointer, each in outcome.fields.items() if outcome else ():
            self._by_field[each.leaf.path].append((pointer, each))
        self._index_steps = {
            node.item.path: len(pointers.split(node.item.path)) - 1
            for node in walk(plan.root)
            if isinstance(node, Array)
        }

    def parts(self, node: Node, depth: int) -> Iterator[FormCell | FormHeading | FormTable]:
        if isinstance(node, Leaf):
            found = self._by_field.get(node.path)
            pointer, answer = found[0] if found else (None, None)
            yield self._cell(_label(node), node, pointer, answer, depth)
        elif isinstance(node, Array):
            yield from self._array(node, _label(node), depth, ())
        else:
            if node.path:
                yield FormHeading(_label(node), depth)
            for below in children(node):
                yield from self.parts(below, depth + bool(node.path))

    def _array(
        self, array: Array, label: str, depth: int, outer: tuple[int, ...]
    ) -> Iterator[FormCell | FormHeading | FormTable]:
        """`outer` says which steps of a pointer are the indexes of the enclosing arrays."""
        steps = (*outer, self._index_steps[array.item.path])
        own = list(_own(array.item))
        leaves = [node for node in own if isinstance(node, Leaf)]
        rows: dict[tuple[int, ...], dict[str, tuple[str, ReviewedField]]] = defaultdict(dict)
        for leaf in leaves:
            for pointer, answer in self._by_field.get(leaf.path, ()):
                keys = pointer.split("/")[1:]
                rows[tuple(int(keys[step]) for step in steps)][leaf.path] = pointer, answer
        labels = {key: ".".join(str(index + 1) for index in key) for key in sorted(rows)}

        yield self._heading(array, label, depth)
        if isinstance(array.item, Leaf):
            for key, number in labels.items():
                name = "✓" if array.is_multi_select and not outer else number
                yield self._cell(name, array.item, *rows[key][array.item.path], depth + 1)
        elif leaves:
            columns = [FormCell(_within(array.item, e), self._hues[e.path], e) for e in leaves]
            body = [
                [
                    self._cell(top.label, top.leaf, *rows[key].get(top.leaf.path, (None, None)))
                    for top in columns
                ]
                for key in labels
            ]
            yield FormTable(columns, list(labels.values()), body)
        for inner in own:
            if isinstance(inner, Array):
                name = f"{label} › {_within(array.item, inner) or 'items'}"
                yield from self._array(inner, name, depth, steps)

    def _cell(
        self,
        label: str,
        leaf: Leaf,
        pointer: str | None,
        field: ReviewedField | None,
        depth: int = 0,
    ) -> FormCell:
        currency = self._record and pointer is not None and currency_of(self._record, pointer)
        return FormCell(label, self._hues[leaf.path], leaf, pointer, field, depth, currency or "")

    def _heading(self, array: Array, label: str, depth: int) -> FormHeading:
        lists = self._lists[array.path]
        found = [each for each in lists.values() if is_answered(each)]
        if not found:
            return FormHeading(label, depth, pointers=tuple(lists))
        total = sum(len(each.rows) for each in found)
        count = counted(total, "item" if isinstance(array.item, Leaf) else "row")
        if array.is_multi_select:
            count = f"{total} chosen"
        worst = min(found, key=lambda each: (not each.needs_review, each.confidence))
        state = State.MODEL if worst.needs_review else worst.state
        count = count if total else "none found"
        return FormHeading(label, depth, count, confidence_words(worst), state, tuple(lists))


def _own(node: Node) -> Iterator[Node]:
    """The leaves and arrays of an item, without what is inside those arrays."""
    if isinstance(node, Leaf | Array):
        yield node
    else:
        for below in children(node):
            yield from _own(below)


def _within(item: Node, node: Node) -> str:
    return one_line(".".join(pointers.split(node.path)[len(pointers.split(item.path)) :]))


def _label(node: Node) -> str:
    if node.name or node.title:
        return one_line(node.name or node.title)
    last = node.path.rpartition("/")[2]
    if last.isdigit():
        return str(int(last) + 1)
    return "value" if isinstance(node, Leaf) else "items"
