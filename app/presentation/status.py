"""An answer's status, value and confidence as the window words them."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from deg.api.response import Answer, Status
from deg.project import Review, ReviewedArray, ReviewedField, State
from deg.schema.plan import Kind
from deg.wording import percent

from ..state.outcome import FillOutcome, doubt_of
from .readings import has_readings
from .wording import as_printed, one_line, value_words


class DisplayStatus(Enum):
    """Each has its own word and its own shape, so that none depends on colour."""

    FILLED = "filled"
    UNSURE = "unsure"
    ABSENT = "absent"
    DOUBTFUL = "doubtful"
    UNPARSED = "unclear"
    MISSING = "missing"


MEANINGS = {
    DisplayStatus.UNSURE: "The model is not sure of this one. Check it against the document.",
    DisplayStatus.ABSENT: "The document does not seem to state this.",
    DisplayStatus.DOUBTFUL: "This field is required, but the document may well not state one.",
    DisplayStatus.UNPARSED: "The text was found, but it is not clear what value it stands for.",
    DisplayStatus.MISSING: "This field is required, and nothing in the document fits.",
}


_OPTION_OFFERS = {
    "date_order": "Set Date Order…",
    "decimal_mark": "Set Decimal Mark…",
    "default_offset": "Set Time Zone…",
    "max_new_tokens": "Set Length…",
}
_PLAIN_WORDS = {
    "set date_order to MDY or DMY": "set the date order to say which",
    "date_order": "the date order",
    "decimal_mark": "the decimal mark",
    "default_offset (Z)": "UTC",
    "default_offset": "the zone in Settings",
    "max_new_tokens": "the length limit",
    "max_items": "the row limit",
    " is MDY": " is month first",
    " is DMY": " is day first",
}


def display_status(answer: Answer, state: State = State.ACCEPTED) -> DisplayStatus:
    if answer.status is Status.FILLED and state is State.MODEL:
        return DisplayStatus.UNSURE
    return DisplayStatus[answer.status.name]


def option_offer(answer: Answer) -> tuple[str, str] | None:
    """The option that one of the answer's notes names, and the label of a button that sets it."""
    notes = " ".join(answer.notes)
    return next((offer for offer in _OPTION_OFFERS.items() if offer[0] in notes), None)


def plain_note(note: str) -> str:
    """A response names options as a request spells them. The window has them in Settings."""
    plain = note
    for term, words in _PLAIN_WORDS.items():
        plain = plain.replace(term, words)
    return one_line(plain.replace("the", "The", plain[:1] != note[:1]), 400)


def answer_words(answer: Answer, limit: int = 300) -> str:
    match answer.status:
        case Status.ABSENT:
            return "not stated" if answer.kind is Kind.DECIDE else "not found"
        case Status.MISSING:
            return "required, not stated" if answer.pinned else "required, not found"
        case Status.UNPARSED:
            return f"“{one_line(answer.text or '', limit)}”"
    # As printed, 1.250 would not show which way it was read.
    printed = None if has_readings(answer) else as_printed(answer.value, answer.text or "")
    return printed or value_words(answer.value, limit)


def confidence_words(*entries: ReviewedField | ReviewedArray) -> str:
    """The lowest confidence among them. A doubt takes its place, as the figure would mislead."""
    if any(map(doubt_of, entries)):
        return "check"
    answers = (each.answer if isinstance(each, ReviewedField) else each for each in entries)
    return percent(min(each.confidence for each in answers))


def shared_doubts(review: Review) -> dict[str, int]:
    """Each doubt that several answers have, such as one about the language, and how many."""
    counts = Counter(filter(None, map(doubt_of, review.entries.values())))
    return {doubt: count for doubt, count in counts.most_common() if count > 1}


@dataclass(frozen=True)
class FieldCounts:
    filled: int
    total: int
    to_review: int


@lru_cache(maxsize=1)
def count_fields(outcome: FillOutcome) -> FieldCounts:
    found = (Status.FILLED, Status.DOUBTFUL)
    filled = sum(field.answer.status in found for field in outcome.fields.values())
    to_review = len(outcome.review.pending) if outcome.review else 0
    return FieldCounts(filled, len(outcome.fields), to_review)
