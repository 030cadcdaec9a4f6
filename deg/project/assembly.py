"""The result that reviewed answers add up to, by the engine's rules for what is left out."""

from collections.abc import Iterator, Mapping
from typing import Any

from deg import pointers
from deg.api.response import Answer, Status
from deg.schema.plan import Array, Kind, Leaf, Node, Positions, Record, Variant


def assemble(root: Node, answers: Mapping[str, Answer], counts: Mapping[str, int]) -> Any:
    """`counts` gives each anchored array's number of rows."""
    return _Assembly(answers, counts).value(root, "", required=True)


class _Assembly:
    def __init__(self, answers: Mapping[str, Answer], counts: Mapping[str, int]) -> None:
        self._answers, self._counts = answers, counts

    def value(self, node: Node, pointer: str, required: bool = False) -> Any:
        if isinstance(node, Leaf):
            return self._answers[pointer].value
        optional = bool(node.path) and (node.nullable or not (node.required or required))
        is_whole_when_empty = isinstance(node, Array) and not node.min_items
        if optional and not is_whole_when_empty and not any(self._found(node, pointer)):
            return None
        if isinstance(node, Record):
            return self._object(node, pointer)
        fixed = node.items if isinstance(node, Positions) else ()
        parts = enumerate(self._parts(node, pointer))
        values = [self.value(below, at, index >= len(fixed)) for index, (below, at) in parts]
        while 0 < len(values) <= len(fixed) and values[-1] is None:
            if fixed[len(values) - 1].required:
                break
            values.pop()
        return values

    def _parts(self, node: Node, pointer: str) -> list[tuple[Node, str]]:
        if isinstance(node, Leaf):
            return []
        if isinstance(node, Record):
            return [(below, pointers.child(pointer, below.name)) for below in node.properties]
        nodes = list(node.items) if isinstance(node, Positions) else []
        if array := node if isinstance(node, Array) else node.rest:
            nodes += [array.item] * self._counts[pointer]
        return [(below, f"{pointer}/{index}") for index, below in enumerate(nodes)]

    def _found(self, node: Node, pointer: str) -> Iterator[Answer]:
        """The answers that the document or the user gives, and not merely the schema."""
        if isinstance(node, Leaf):
            answer = self._answers[pointer]
            is_constant = node.kind is Kind.DECIDE and len(node.choices) + node.may_be_absent < 2
            is_given = answer.value is not None or answer.status is Status.UNPARSED
            is_guess = is_constant or answer.status is Status.DOUBTFUL
            if is_given and (answer.pinned or not is_guess):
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
                value = self.value(node, at, required)
                if value is not None or node.nullable or required:
                    result[node.name] = value
        return result

    def _fit(self, variant: Variant, parts: list[tuple[Node, str]]) -> float:
        tags, fit = dict(variant.tags), 0.0
        for node, at in parts:
            found = list(self._found(node, at))
            if node.name in variant.names:
                fit += sum(100 if answer.pinned else answer.confidence for answer in found)
                fit -= (not found and node.name in variant.required) / 2
            if node.name in tags and isinstance(node, Leaf):
                fit += 1000 * (self._answers[at].value in tags[node.name])
        return fit
