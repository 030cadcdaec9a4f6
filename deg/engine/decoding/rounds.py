"""Settles the leaves in rounds: the surest first, and the rest in the light of those."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

from deg.api.trace import Proposal, Revision, Round, Trace
from deg.engine.core.candidate_set import Candidate
from deg.engine.core.slots import Slot
from deg.engine.core.values import canonical
from deg.engine.decoding.conflicts import SpanConflicts, span_taken_by
from deg.layout.text_layout import TextLayout

ACCEPT_ABOVE = 0.8
_MOST_REVISIONS = 2  # for one leaf, so that two cannot trade a span for ever
_SINGLE_ROUNDS = 24  # after so many, a block of hundreds of doubtful leaves settles by halves


class Rounds:
    def __init__(
        self, slots: Sequence[Slot], layout: TextLayout, weights: Mapping[str, float]
    ) -> None:
        self._weights, self._conflicts = weights, SpanConflicts(layout)
        self._blocks: dict[str, list[Slot]] = defaultdict(list)
        self._watching: dict[Hashable, set[Slot]] = defaultdict(set)
        self._accepted: dict[Slot, Candidate | None] = {}
        self._revised: Counter[Slot] = Counter()
        self._rounds: list[Round] = []
        self._revisions: list[Revision] = []
        # Sorted, so that the order of a schema's properties breaks no tie.
        for slot in sorted(slots, key=lambda slot: slot.pointer):
            self._blocks[slot.block] += [] if slot.fixed else [slot]
            for candidate in slot.candidate_set.candidates:
                if candidate.span:
                    for key in self._conflicts.keys(
                        slot, candidate.span, canonical(candidate.value)
                    ):
                        self._watching[key].add(slot)
        self._first = {slot: slot.prediction for slot in slots}
        self._predictions = dict(self._first)
        self._stale = set(slots)
        for slot in slots:
            if slot.fixed:
                self._conflicts.hold(slot, span_taken_by(slot))

    def settle(self) -> Trace:
        """Leaves each slot's `rescored` as it was when its block was committed."""
        number = 0
        while self._blocks:
            number += 1
            changed = []
            for block, slots in list(self._blocks.items()):
                changed += self._round(block, slots, number)
            # Claims change only between rounds, so that no block goes before another.
            for slot in changed:
                for key in self._conflicts.hold(slot, span_taken_by(slot)):
                    self._stale |= self._watching[key]
        return Trace(tuple(self._rounds), tuple(self._revisions))

    def _round(self, block: str, slots: list[Slot], number: int) -> list[Slot]:
        for slot in slots:
            if slot in self._stale and self._revised[slot] < _MOST_REVISIONS:
                self._rescore(slot)
        predictions = self._predictions
        open_ones = [slot for slot in slots if slot not in self._accepted]
        ranked = sorted(open_ones, key=lambda slot: -predictions[slot].confidence)
        taken = [slot for slot in ranked if predictions[slot].confidence > ACCEPT_ABOVE]
        taken = taken or ranked[: 1 if number <= _SINGLE_ROUNDS else (len(ranked) + 1) // 2]
        revised = [
            slot
            for slot in slots
            if slot in self._accepted and self._accepted[slot] is not predictions[slot].choice
        ]
        for slot in revised:
            old, new = self._accepted[slot], predictions[slot].choice
            self._revisions.append(
                Revision(slot.pointer, number, old and old.value, new and new.value)
            )
            self._revised[slot] += 1
        changed = taken + revised
        self._accepted |= {slot: predictions[slot].choice for slot in changed}
        proposals = tuple(self._proposal(slot) for slot in open_ones + revised)
        pointers = tuple(slot.pointer for slot in open_ones)
        self._rounds.append(
            Round(block, number, pointers, proposals, "open" if changed else "committed")
        )
        if not changed:
            del self._blocks[block]
        return changed

    def _rescore(self, slot: Slot) -> None:
        self._stale.discard(slot)
        logits = slot.candidate_set.logits.copy()
        for index, candidate in enumerate(slot.candidate_set.candidates):
            features = self._conflicts.features(slot, candidate, self._first[slot].confidence)
            logits[index] += sum(self._weights[name] * x for name, x in sorted(features.items()))
        slot.rescored = logits
        self._predictions[slot] = slot.prediction

    def _proposal(self, slot: Slot) -> Proposal:
        prediction, first = self._predictions[slot], self._first[slot]
        choice, accepted = prediction.choice, slot in self._accepted
        if choice is None:
            return Proposal(slot.pointer, None, None, first.null, prediction.null, accepted)
        before = max(
            p for other, p in first.ranked if canonical(other.value) == canonical(choice.value)
        )
        return Proposal(
            slot.pointer, choice.value, choice.span, before, prediction.confidence, accepted
        )
