"""Puts the leaves' answers together as the result, leaving out what the document does not give."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from deg import pointers
from deg.api.response import Answer, Status
from deg.schema.plan import Array, Kind, Leaf, Node, Positions, Record, Variant

# What counts when a variant is chosen; one of the model's answers counts as its confidence.
_PIN_WEIGHT, _TAG_WEIGHT = 100, 1000


class Assembly:
    def __init__(
        self, root: Node, answer: Callable[[str, bool], Answer], counts: Mapping[str, int]
    ) -> None:
        """`answer` is given a leaf's pointer, and whether the chosen variant requires that leaf.

        `counts` has each anchored array's number of rows.
        """
        self._answer, self._counts = answer, counts
        self.fields: dict[str, Answer] = {}
        """The answers that the result was made from; none from a part that was left out."""
        self.lengths: dict[str, int] = {}
        """Of each array that was not left out."""
        self.result = self._value(root, "", required=True)

    def _value(self, node: Node, pointer: str, required: bool) -> Any:
        if isinstance(node, Leaf):
            self.fields[pointer] = self._answer(pointer, required)
            return self.fields[pointer].value
        optional = bool(node.path) and (node.nullable or not (node.required or required))
        is_whole_when_empty = isinstance(node, Array) and not node.min_items
        if optional and not is_whole_when_empty and not any(self._found(node, pointer)):
            return None
        if isinstance(node, Record):
            return self._object(node, pointer)
        fixed = node.items if isinstance(node, Positions) else ()
        parts = enumerate(self._parts(node, pointer))
        values = [self._value(below, at, index >= len(fixed)) for index, (below, at) in parts]
        while 0 < len(values) <= len(fixed) and values[-1] is None:
            if fixed[len(values) - 1].required:
                break
            values.pop()
        self.lengths[pointer] = len(values)
        return values

    def _parts(self, node: Node, pointer: str) -> list[tuple[Node, str]]:
        if isinstance(node, Leaf):
            return []
        if isinstance(node, Record):
            return [(below, pointers.child(pointer, below.name)) for below in node.properties]
        nodes = list(node.items) if isinstance(node, Positions) else []
        if array := node if isinstance(node, Array) else node.rest:
            nodes += [array.item] * self._counts.get(pointer, 0)
        return [(below, f"{pointer}/{index}") for index, below in enumerate(nodes)]

    def _found(self, node: Node, pointer: str) -> Iterator[Answer]:
        """The answers that the document or the user gives, and not merely the schema."""
        if isinstance(node, Leaf):
            answer = self._answer(pointer, False)
            is_constant = node.kind is Kind.DECIDE and len(node.choices) + node.may_be_absent < 2
            is_given = answer.value is not None or answer.status is Status.UNPARSED
            is_item = node.path.endswith(f"/{pointers.ANY_ITEM}")  # It was chosen, however unsure.
            is_forced = not is_item and (is_constant or answer.status is Status.DOUBTFUL)
            if is_given and (answer.pinned or not is_forced):
                yield answer
        for below, at in self._parts(node, pointer):
            yield from self._found(below, at)

    def _object(self, record: Record, pointer: str) -> dict[str, Any]:
        parts = self._parts(record, pointer)
        variant = max(record.variants, key=lambda each: self._fit(each, parts), default=None)
        result = {}
        for node, at in parts:
            if variant is None or node.name in variant.names:
                required = node.required or bool(variant and node.name in variant.required)
                value = self._value(node, at, required)
                if value is not None or node.nullable or required:
                    result[node.name] = value
        return result

    def _fit(self, variant: Variant, parts: list[tuple[Node, str]]) -> float:
        """How much of what was found a variant keeps, less what it needs and would lack."""
        tags, fit = dict(variant.tags), 0.0
        for node, at in parts:
            found = list(self._found(node, at))
            if node.name in variant.names:
                fit += sum(_PIN_WEIGHT if each.pinned else each.confidence for each in found)
                fit -= (not found and node.name in variant.required) / 2
            if node.name in tags and isinstance(node, Leaf):
                fit += _TAG_WEIGHT * (self._answer(at, True).value in tags[node.name])
        return fit
