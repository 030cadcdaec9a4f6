"""What was asked of the engine about a document, and what it has answered."""

from collections.abc import Mapping
from dataclasses import dataclass

from deg.api import FillOptions
from deg.api.response import Answer, ArrayAnswer, Response
from deg.schema.plan import FillPlan


@dataclass(frozen=True)
class Question:
    text: str
    revision: int
    """Of the document's buffer, so that spans can follow later edits."""
    plan: FillPlan
    model: str
    options: FillOptions


@dataclass(frozen=True, eq=False)
class Outcome:
    question: Question
    fields: Mapping[str, Answer]
    arrays: Mapping[str, ArrayAnswer]
    response: Response | None = None
    """None while the fill runs, and for ever if it was stopped."""
