"""What each box of a form's pages stands for, and what it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from deg.documents import Box
from deg.forms import Remark
from deg.project import ReviewedArray, ReviewedField

from ..state.outcome import FillOutcome, is_answered
from .legend import legend
from .status import answer_words, confidence_words


@dataclass(frozen=True)
class FormBox:
    pointer: str
    places: Sequence[Box]
    """Several for a choice, or for a number that is split over boxes. The tag is by the last."""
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
    boxes = []
    for pointer, at in places.items():
        box = FormBox(pointer, at, reasons.get(pointer, ""), is_misfit=pointer in reasons)
        entry = outcome.entry(pointer) if outcome else None
        if outcome and isinstance(entry, ReviewedField):
            box = _for_field(box, entry, outcome)
        elif outcome and isinstance(entry, ReviewedArray):
            box = _for_list(box, entry, outcome)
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


def _for_field(box: FormBox, field: ReviewedField, outcome: FillOutcome) -> FormBox:
    about = f"{field_words(outcome, box.pointer)}\n{box.about}".strip()
    box = replace(box, about=about, hue=legend(outcome.plan)[field.leaf.path].hue)
    if not is_answered(field):
        return box
    choices, value = field.leaf.choices, field.answer.value
    if len(choices) == len(box.places) and value in choices:
        chosen = box.places[choices.index(value)]
        box = replace(box, places=sorted(box.places, key=lambda place: place is chosen))
    return _with_figure(box, [field], is_empty=value is None)


def _for_list(box: FormBox, array: ReviewedArray, outcome: FillOutcome) -> FormBox:
    """A list of plain values that has one place, such as a set of check boxes."""
    entry = legend(outcome.plan).get(array.array.item.path)
    if entry is None:
        return box
    box = replace(box, about=f"{entry.name}\n{box.about}".strip(), hue=entry.hue)
    items = filter(None, (outcome.entry(f"{box.pointer}/{n}") for n in range(len(array.rows))))
    return (
        _with_figure(box, [array, *items], is_empty=not array.rows) if is_answered(array) else box
    )


def _with_figure(
    box: FormBox, entries: Sequence[ReviewedField | ReviewedArray], *, is_empty: bool
) -> FormBox:
    """An empty box gets no percentage, which would seem to be that of a value."""
    needs_review = any(each.needs_review for each in entries)
    if is_empty:
        figure = "?" if needs_review else ""
    elif unchecked := [each for each in entries if not each.state.is_checked]:
        figure = confidence_words(*unchecked)
    else:
        figure = "check" if needs_review else "✓"
    return replace(box, figure=figure, needs_review=needs_review)
