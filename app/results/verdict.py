"""What the user should make of an answer."""

from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from deg.api.response import Answer, Status
from deg.schema.plan import Kind

from ..state.outcome import Outcome
from .wording import as_printed, one_line, value_words

REVIEW_BELOW = 0.7
"""An answer that is less likely than this to be right is marked for review."""


class Verdict(Enum):
    """Each has its own word and its own shape, so that none depends on colour."""

    FILLED = "filled"
    UNSURE = "unsure"
    ABSENT = "absent"
    DOUBTFUL = "doubtful"
    UNPARSED = "unparsed"
    MISSING = "missing"


MEANINGS = {
    Verdict.UNSURE: "The model is not sure of this one. Check it against the document.",
    Verdict.ABSENT: "The document does not seem to state this.",
    Verdict.DOUBTFUL: "The schema requires a value, but the document may well not state one.",
    Verdict.UNPARSED: "The text was found, but could not be settled as a value.",
    Verdict.MISSING: "The schema requires a value, and nothing in the document fits.",
}


def verdict_of(answer: Answer) -> Verdict:
    if answer.status is Status.FILLED and answer.confidence < REVIEW_BELOW:
        return Verdict.UNSURE
    return Verdict(answer.status.value)


def needs_review(answer: Answer) -> bool:
    return answer.status not in (Status.FILLED, Status.ABSENT) or answer.confidence < REVIEW_BELOW


def answer_words(answer: Answer, limit: int = 300) -> str:
    match answer.status:
        case Status.ABSENT:
            return "not stated" if answer.kind is Kind.DECIDE else "not found"
        case Status.MISSING:
            return "required, not found"
        case Status.UNPARSED:
            return f"“{one_line(answer.text or '', limit)}”"
    return as_printed(answer.value, answer.text or "") or value_words(answer.value, limit)


@dataclass(frozen=True)
class Tally:
    filled: int
    total: int
    to_review: int


@lru_cache(maxsize=64)
def tally(outcome: Outcome) -> Tally:
    listed = list(outcome.fields.values())
    filled = sum(answer.status in (Status.FILLED, Status.DOUBTFUL) for answer in listed)
    return Tally(filled, len(listed), sum(map(needs_review, listed)))
