"""The review verdict: whether a person must look at an answer before it is trusted."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deg.api.response import Answer, ArrayAnswer

DEFAULT_THRESHOLD = 0.95

UNSURE_ROWS = (
    "The list may ask for only some of the rows. "
    "Remove those that do not belong, or describe it as “Every row”."
)
"""The doubt of a list that may have a condition, and of its rows' values."""
ROWS_LEFT_OUT = (
    "The list seems to ask for only some of the rows, so the others were left out. "
    "If it wants them all, describe it as “Every row”."
)


def always_needs_review(answer: Answer | ArrayAnswer) -> bool:
    """True where no threshold would accept the answer."""
    return answer.doubt is not None or not answer.is_settled


def needs_review(answer: Answer | ArrayAnswer, threshold: float = DEFAULT_THRESHOLD) -> bool:
    """The one verdict that the window, the exports, the commands and the server give."""
    return always_needs_review(answer) or answer.confidence < threshold
