"""The review verdict: whether a person must look at an answer before it is trusted."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deg.api.response import Answer, ArrayAnswer

DEFAULT_THRESHOLD = 0.95

SOME_ROWS = "The list may ask for only some of the rows."
"""Opens the doubt of a list with a condition, which a checked layout does not settle."""
UNTESTED_CONDITION = f"{SOME_ROWS} Remove those that do not belong, or describe it as “Every row”."
"""The doubt of such a list and of all its values, where the engine cannot tell which rows."""


def always_needs_review(answer: Answer | ArrayAnswer) -> bool:
    """True where no threshold would accept the answer."""
    return answer.doubt is not None or not answer.is_settled


def needs_review(answer: Answer | ArrayAnswer, threshold: float = DEFAULT_THRESHOLD) -> bool:
    """The one verdict that the window, the exports, the commands and the server give."""
    return always_needs_review(answer) or answer.confidence < threshold
