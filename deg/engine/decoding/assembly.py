"""The result of settled slots, with an entry for every leaf and array."""

from dataclasses import replace

from deg.api.assembly import Assembly
from deg.api.response import Alternative, Answer, ArrayAnswer, Status
from deg.engine.core.answers import answer_of, blank
from deg.engine.core.slots import ArraySlots, Branch, Group, Slot, branches_of, slots_of
from deg.schema.plan import Record


class SlotAssembly:
    def __init__(self, root: Branch, text: str) -> None:
        self._text = text
        slots = {each.pointer: each for each in slots_of(root)}
        self._assembly = Assembly(
            root.leaf if isinstance(root, Slot) else root.node,
            lambda pointer, required: answer_of(slots[pointer], text, required),
            {
                each.pointer: len(each.items)
                for each in branches_of(root)
                if isinstance(each, ArraySlots)
            },
        )
        self.result = self._assembly.result
        self.fields: dict[str, Answer] = {}
        self.arrays: dict[str, ArrayAnswer] = {}
        self._enter(root)

    def _enter(self, branch: Branch) -> None:
        at, length = branch.pointer, self._assembly.lengths.get(branch.pointer)
        match branch:
            case Slot():
                self.fields[at] = self._assembly.fields.get(at) or self._left_out(branch)
            case ArraySlots() if length is None:
                sure, doubt = branch.answer.confidence, branch.answer.doubt
                self.arrays[at] = ArrayAnswer((), 1 - sure if branch.items else sure, doubt)
            case ArraySlots():
                self.arrays[at] = branch.answer
                for item in branch.items:
                    self._enter(item)
            case Group():
                for part in (
                    *branch.parts,
                    *filter(None, [None if length is None else branch.rest]),
                ):
                    self._enter(part)
                if not isinstance(branch.node, Record):
                    rest = self.arrays.get(at, ArrayAnswer((), 1.0))
                    self.arrays[at] = branch.addressed(min(length or 0, len(branch.parts)), rest)

    def _left_out(self, slot: Slot) -> Answer:
        found = answer_of(slot, self._text)
        if found.pinned:
            return found
        others = found.alternatives
        if found.value is not None and found.span:
            others = (Alternative(found.value, found.span, found.confidence), *others)
        absent = blank(slot, Status.ABSENT, slot.null_confidence).doubted(slot.doubt)
        return replace(absent, alternatives=others)
