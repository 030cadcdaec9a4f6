"""What each box of a form's pages stands for, and what it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from deg.documents import Box
from deg.forms import Remark
from deg.project import ReviewedField

from ..state.outcome import FillOutcome, is_answered
from .legend import legend
from .status import answer_words, confidence_words


@dataclass(frozen=True)
class FormBox:
    pointer: str
    places: Sequence[Box]
    """Several for a choice, or for a number that is split over boxes."""
    about: str
    """For its tool tip."""
    hue: int | None = None
    """None where nothing is looked for: a constant, a field that is off, or a spare row."""
    figure: str = ""
    """Its tag: the confidence, or a tick once it is checked."""
    needs_review: bool = False
    is_misfit: bool = False


def form_boxes(
    places: Mapping[str, Sequence[Box]], outcome: FillOutcome | None, misfits: Sequence[Remark]
) -> list[FormBox]:
    reasons = {remark.pointer: remark.reason for remark in misfits}
    entries, boxes = legend(outcome.plan) if outcome else {}, []
    for pointer, at in places.items():
        box = FormBox(pointer, at, reasons.get(pointer, ""), is_misfit=pointer in reasons)
        if outcome and (field := outcome.fields.get(pointer)):
            entry, about = entries[field.leaf.path], f"{field_words(outcome, pointer)}\n{box.about}"
            needs_review = is_answered(field) and field.needs_review
            box = replace(box, about=about.strip(), hue=entry.hue, needs_review=needs_review)
            box = replace(box, figure=_figure(field) if is_answered(field) else "")
        boxes.append(box)
    return boxes


def field_words(outcome: FillOutcome, pointer: str) -> str:
    """A box's tool tip. It is empty where nothing is looked for."""
    if (field := outcome.fields.get(pointer)) is None:
        return ""
    name = legend(outcome.plan)[field.leaf.path].name
    if not is_answered(field):
        return name
    state = field.state.value if field.state.is_checked else confidence_words(field)
    words = f"{name}: {answer_words(field.answer, 120)} ({state})"
    return (
        f"{words}\nIt is saved blank until you have reviewed it." if field.needs_review else words
    )


def _figure(field: ReviewedField) -> str:
    """An empty box gets no percentage, which would seem to be that of a value."""
    if field.answer.value is None:
        return "?" if field.needs_review else ""
    if field.state.is_checked:
        return "check" if field.flag else "✓"
    return confidence_words(field)
