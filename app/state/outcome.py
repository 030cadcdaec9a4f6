"""What the panes show of a document: its review, or a draft from a fill that is running."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from deg.api.events import Draft
from deg.api.response import ArrayAnswer
from deg.api.review import needs_review
from deg.project import Review, ReviewedArray, ReviewedField, State
from deg.schema.plan import FillPlan


def is_answered(entry: ReviewedField | ReviewedArray) -> bool:
    """Whether the model or the user has said anything about it."""
    return entry.suggestion is not None or entry.annotation is not None


def doubt_of(entry: ReviewedField | ReviewedArray) -> str | None:
    """Why the model's answer needs review at any threshold, until the user has checked it."""
    answer = entry.answer if isinstance(entry, ReviewedField) else entry.suggestion
    return answer.doubt if answer and not entry.state.is_checked else None


def is_annotated(review: Review) -> bool:
    return any(entry.annotation for entry in review.entries.values())


@dataclass(frozen=True, eq=False)
class FillOutcome:
    plan: FillPlan
    text: str
    """What its spans count into."""
    fields: Mapping[str, ReviewedField]
    arrays: Mapping[str, ArrayAnswer]
    review: Review | None = None
    """None for a draft, which is not saved and cannot be corrected."""

    @classmethod
    def of_review(cls, review: Review) -> FillOutcome | None:
        if review.plan is None:
            return None
        return cls(review.plan, review.text, review.fields, review.array_answers, review)

    @classmethod
    def of_draft(cls, draft: Draft, review: Review, threshold: float) -> FillOutcome | None:
        """None if the draft does not fit, as the text or the schema was edited during the fill."""
        if review.plan is None:
            return None
        leaves, fields = {leaf.path: leaf for leaf in review.plan.leaves}, {}
        for pointer, answer in draft.fields.items():
            has_moved = answer.span and answer.text != review.text[slice(*answer.span)]
            if has_moved or answer.field not in leaves:
                return None
            state = State.MODEL if needs_review(answer, threshold) else State.ACCEPTED
            fields[pointer] = ReviewedField(leaves[answer.field], answer, state, answer)
        return cls(review.plan, review.text, fields, draft.arrays)

    @cached_property
    def has_result(self) -> bool:
        """Whether there is any JSON to show, of the model's or of the user's."""
        return self.review is not None and (self.review.is_filled or is_annotated(self.review))

    def entry(self, pointer: str | None) -> ReviewedField | ReviewedArray | None:
        entries = self.review.entries if self.review else self.fields
        return None if pointer is None else entries.get(pointer)
