"""Puts settled slots together as the result, with an entry for every leaf and array."""

from dataclasses import replace
from typing import Any

from deg.api.response import Alternative, Answer, ArrayAnswer, Status
from deg.engine.answers import answer_of, blank, doubted
from deg.engine.slots import Branch, Group, Listing, Slot, slots_of
from deg.schema.plan import Kind, Node, Record, Variant


def is_found(slot: Slot) -> bool:
    """Whether the document or the user, and not merely the schema, gives the slot a value."""
    if slot.fixed:
        is_constant = slot.leaf.kind is Kind.DECIDE and not slot.fixed.pinned
        return slot.fixed.value is not None and not is_constant
    return not slot.verdict.prefers_null


def _node(branch: Branch) -> Node:
    return branch.leaf if isinstance(branch, Slot) else branch.node


class Assembly:
    def __init__(self, root: Branch, text: str) -> None:
        self._text = text
        self.fields: dict[str, Answer] = {}
        self.arrays: dict[str, ArrayAnswer] = {}
        self.result = self._value(root, required=True)

    def _value(self, branch: Branch, required: bool = False) -> Any:
        if isinstance(branch, Slot):
            self.fields[branch.pointer] = answer_of(branch, self._text, required)
            return self.fields[branch.pointer].value
        node = branch.node
        optional = bool(node.path) and (node.nullable or not (node.required or required))
        is_whole_when_empty = isinstance(branch, Listing) and not branch.node.min_items
        if optional and not is_whole_when_empty and not any(map(is_found, slots_of(branch))):
            self._leave_out(branch)
            return None
        if isinstance(branch, Listing):
            self.arrays[branch.pointer] = branch.answer
            return [self._value(item, required=True) for item in branch.items]
        if isinstance(branch.node, Record):
            return self._object(branch.node, branch.parts)
        return self._positions(branch)

    def _object(self, record: Record, parts: list[Branch]) -> dict[str, Any]:
        variant = max(record.variants, key=lambda v: _fit(v, parts), default=None)
        result = {}
        for part in parts:
            node = _node(part)
            if variant and node.name not in variant.names:
                self._leave_out(part)
                continue
            required = node.required or bool(variant and node.name in variant.required)
            value = self._value(part, required)
            if value is not None or node.nullable or required:
                result[node.name] = value
        return result

    def _positions(self, group: Group) -> list[Any]:
        values = [self._value(part) for part in group.parts]
        rest = self._value(group.rest, required=True) if group.rest else []
        while not rest and values and values[-1] is None:
            if _node(group.parts[len(values) - 1]).required:
                break
            values.pop()
        tail = self.arrays.get(group.pointer, ArrayAnswer((), 1.0))
        self.arrays[group.pointer] = group.addressed(len(values), tail)
        return values + rest

    def _leave_out(self, branch: Branch) -> None:
        match branch:
            case Slot(fixed=Answer(pinned=True) as answer):
                self.fields[branch.pointer] = answer
            case Slot():
                found = answer_of(branch, self._text)
                others = found.alternatives
                if found.value is not None and found.span:
                    others = (Alternative(found.value, found.span, found.confidence), *others)
                absent = doubted(blank(branch, Status.ABSENT, branch.verdict.null), branch.doubt)
                self.fields[branch.pointer] = replace(absent, alternatives=others)
            case Group():
                for part in branch.parts:
                    self._leave_out(part)
                if not isinstance(branch.node, Record):
                    self.arrays[branch.pointer] = branch.addressed(0, ArrayAnswer((), 1.0))
            case Listing():
                confidence = branch.answer.confidence
                self.arrays[branch.pointer] = ArrayAnswer(
                    (), 1 - confidence if branch.items else confidence, branch.answer.doubt
                )


def _fit(variant: Variant, parts: list[Branch]) -> float:
    """How much of what was found a variant keeps, less what it needs and would lack."""
    tags = dict(variant.tags)
    fit = 0.0
    for part in parts:
        name = _node(part).name
        found = [slot for slot in slots_of(part) if is_found(slot)]
        weight = sum(100 if s.fixed and s.fixed.pinned else s.verdict.confidence for s in found)
        if name in variant.names:
            fit += weight - (not found and name in variant.required) / 2
        if name in tags and isinstance(part, Slot) and (part.fixed or part.verdict.ranked):
            value = part.fixed.value if part.fixed else part.verdict.ranked[0][0].value
            fit += 1000 * (value in tags[name])
    return fit
