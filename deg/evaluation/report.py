"""All that is measured of a run, as JSON and as text."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from deg.evaluation.comparison import Comparison, Difference, compare
from deg.evaluation.figures import Bin, FieldFigures, Figures, by_field, figures, reliability
from deg.evaluation.marks import Scorecard
from deg.wording import counted

FORMAT_VERSION = 1

_MOST_FIELDS, _MOST_CHANGES, _LONGEST_VALUE = 25, 25, 40


@dataclass(frozen=True)
class Mistake:
    case: str
    name: str
    pointer: str
    """As a `Difference` has it."""
    gold: Any
    got: Any
    confidence: float
    is_accepted: bool
    """True if it would not have been sent to review."""


@dataclass(frozen=True)
class EvalReport:
    figures: Figures
    fields: list[FieldFigures]
    reliability: list[Bin]
    mistakes: list[Mistake]
    comparison: Comparison | None

    @classmethod
    def of(cls, cards: Sequence[Scorecard], earlier: Sequence[Scorecard] = ()) -> "EvalReport":
        mistakes = [
            Mistake(
                *(card.case.id, card.case.name or card.case.id),
                *(m.field if m.pointer is None else m.pointer, m.gold, m.got, m.confidence),
                bool(m.is_accepted),
            )
            for card in cards
            for m in card.marks
            if not m.is_right
        ]
        comparison = compare(earlier, cards) if earlier else None
        return cls(figures(cards), by_field(cards), reliability(cards), mistakes, comparison)

    def to_dict(self) -> dict[str, Any]:
        return {"version": FORMAT_VERSION, **asdict(self)}

    def lines(self, baseline: str = "the earlier run") -> Iterator[str]:
        """For a terminal. Long lists are cut, and the worst fields come first."""
        found = self.figures
        failed = f", {found.errors:,} of which failed" if found.errors else ""
        yield counted(found.cases, "case") + failed
        yield f"F1 {found.f1:.3f}   precision {found.precision:.3f}   recall {found.recall:.3f}"
        yield f"invented {found.invented:.3f}   ece {found.ece:.3f}   auto {found.auto:.3f}"
        yield f"accepted {found.accepted:.3f}   slipped {found.slipped:.3f}"
        yield found.review_summary
        yield ""
        yield from _field_table(self.fields)
        if any(each.count for each in self.reliability):
            yield ""
            yield from _bin_table(self.reliability)
        if self.comparison:
            yield ""
            yield from _changes(self.comparison, baseline)


def _field_table(fields: list[FieldFigures]) -> Iterator[str]:
    worst = sorted(fields, key=lambda each: (each.right - each.count, each.accuracy))
    yield "count  accuracy  wrong  missed  invented  null  gold null  field"
    for f in worst[:_MOST_FIELDS]:
        faults = f"{f.wrong:5}  {f.missed:6}  {f.invented:8}"
        nulls = f"{f.null_rate:4.0%}  {f.gold_null_rate:9.0%}"
        yield f"{f.count:5}  {f.accuracy:8.0%}  {faults}  {nulls}  {f.field or '(the result)'}"
    yield from _more(len(worst) - _MOST_FIELDS)


def _bin_table(bins: list[Bin]) -> Iterator[str]:
    yield "confidence  count  claimed  right"
    for b in bins:
        if b.count:
            shares = f"{b.confidence:7.0%}  {b.accuracy:5.0%}"
            yield f"{b.low:.1f} to {b.high:.1f}  {b.count:5}  {shares}"


def _changes(comparison: Comparison, baseline: str) -> Iterator[str]:
    before, after = comparison.before, comparison.after
    yield f"Against {baseline}: {comparison.summary} (F1 {before.f1:.3f} -> {after.f1:.3f})"
    for verb, changes in (("broke", comparison.broken), ("fixed", comparison.fixed)):
        yield from (f"  {verb}  {_change(each)}" for each in changes[:_MOST_CHANGES])
        yield from _more(len(changes) - _MOST_CHANGES)


def _change(change: Difference) -> str:
    return f"{change.name}  {change.pointer}: {_brief(change.before)} -> {_brief(change.after)}"


def _brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."


def _more(count: int) -> Iterator[str]:
    if count > 0:
        yield f"  and {count:,} more, which --json lists"
