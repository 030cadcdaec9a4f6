"""A suggested edit of the schema with what it was seen to do, and that in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from deg.api.response import Answer
from deg.authoring.advice import Fix
from deg.schema import FillPlan
from deg.wording import counted, percent

from .explanation import ExplanationLine, heading, sentence
from .wording import told_apart

_MOST_LINES = 40


class Verdict(Enum):
    BROKE = "breaks"
    FIXED = "fixes"
    CHANGED = "changes"
    """Nobody has checked the value, or it is wrong either way."""


@dataclass(frozen=True)
class Effect:
    """On one value of another document."""

    verdict: Verdict
    document: str
    field: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Suggestion:
    fix: Fix
    plan: FillPlan
    """With the fix made."""
    before: Answer
    after: Answer
    """The model's answers for the selected field."""
    effects: tuple[Effect, ...] = ()
    more_to_review: int = 0
    """In the other documents; below 0 if fewer values would need review."""

    @property
    def breaks(self) -> bool:
        return any(each.verdict is Verdict.BROKE for each in self.effects)


def here_words(suggestion: Suggestion) -> str:
    before, after = suggestion.before, suggestion.after
    if before.value == after.value:
        sure = f"{percent(after.confidence)} sure, up from {percent(before.confidence)}"
        return f"Here the model is then {sure}."
    old, new = told_apart((before.value, after.value), 40)
    gives = "leaves it blank" if after.value is None else f"gives {new}"
    instead = "" if before.value is None else f" in place of {old}"
    return f"Here the model then {gives}{instead} ({percent(after.confidence)} sure)."


def elsewhere_words(suggestion: Suggestion, tried: int, due: int, total: int) -> str:
    """It has been `tried` on that many of the `total` other documents, and `due` are to come."""
    if not (tried or due):
        return "There is no other document to try it on."
    if not tried:
        return f"Trying it on {counted(due, 'other document')}…"
    counts = Counter(each.verdict for each in suggestion.effects)
    nouns = {Verdict.FIXED: "wrong value", Verdict.BROKE: "right value"}
    nouns[Verdict.CHANGED] = "other value" if counts.keys() & nouns else "value"
    parts = [f"{v.value} {counted(counts[v], noun)}" for v, noun in nouns.items() if counts[v]]
    does = " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:]))) or "changes no value"
    if more := suggestion.more_to_review:
        does += f", and leaves {abs(more):,} {'more' if more > 0 else 'fewer'} to review"
    where = counted(total, "other document")
    where = where if tried == total else f"{tried:,} of the {where}"
    return f"In {where} it {does}." + " Trying more…" * bool(due)


def effect_lines(suggestion: Suggestion) -> Iterator[ExplanationLine]:
    """What would break comes first."""
    effects = sorted(suggestion.effects, key=lambda each: [*Verdict].index(each.verdict))
    if effects:
        yield heading("In the other documents, that fix")
    for each in effects[:_MOST_LINES]:
        values = " → ".join(told_apart((each.before, each.after), 40))
        yield sentence(f"{each.verdict.value} {each.field} in {each.document}: {values}")
    if more := len(effects[_MOST_LINES:]):
        yield sentence(f"And {more:,} more.")
