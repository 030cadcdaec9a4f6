"""What scorecards add up to: the headline figures, each field's own, and reliability bins."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from deg.evaluation.marks import Mark, Scorecard

BINS = 10
AUTO_PRECISION = 0.95


@dataclass(frozen=True)
class Figures:
    cases: int
    errors: int
    f1: float
    """Micro F1 over the leaves that are not null."""
    precision: float
    recall: float
    invented: float
    """The share of absent things (null leaves, and surplus rows) that were filled."""
    ece: float
    """The expected calibration error of the filled leaves' confidences."""
    auto: float
    """The share of gold leaves filled right above the confidence at which precision is 95%."""
    accepted: float
    """The share of answers (values, nulls and arrays' counts) that are not sent to review."""
    slipped: float
    """The share of the accepted answers that are wrong."""

    @property
    def review_summary(self) -> str:
        if not self.accepted:
            return "No answer is accepted without review."
        return (
            f"{self.accepted:.0%} of the answers are accepted without review, "
            f"and {self.slipped:.1%} of those are wrong."
        )


@dataclass(frozen=True)
class FieldFigures:
    field: str
    count: int
    right: int
    """Nulls included."""
    wrong: int
    """Another value than the gold's."""
    missed: int
    invented: int
    accuracy: float
    null_rate: float
    """The share that the fill left null."""
    gold_null_rate: float


@dataclass(frozen=True)
class Bin:
    """The filled leaves whose confidence is from `low` up to `high`."""

    low: float
    high: float
    count: int
    confidence: float | None
    """Their mean; None, as is `accuracy`, in an empty bin."""
    accuracy: float | None


def figures(cards: Sequence[Scorecard]) -> Figures:
    marks = [each for card in cards for each in card.marks if not each.is_omitted]
    filled = [each for each in marks if each.got is not None]
    gold = sum(each.gold is not None for each in marks)
    right = sum(each.is_right for each in filled)
    paired = (m for m in marks if m.pointer is not None and m.answered_at is not None)
    absent = [each for each in paired if each.gold is None]
    surplus = sum(card.surplus_rows for card in cards)
    invented = sum(each.got is not None for each in absent) + surplus
    gaps = (b.count * abs((b.confidence or 0) - (b.accuracy or 0)) for b in reliability(cards))
    counts = [each for card in cards for each in card.counts]
    answers = [each for each in marks + counts if each.is_accepted is not None]
    accepted = [each for each in answers if each.is_accepted]
    return Figures(
        cases=len(cards),
        errors=sum(card.error is not None for card in cards),
        f1=_share(2 * right, gold + len(filled)),
        precision=_share(right, len(filled)),
        recall=_share(right, gold),
        invented=_share(invented, len(absent) + surplus),
        ece=_share(sum(gaps), len(filled)),
        auto=_share(_right_above_threshold(filled), gold),
        accepted=_share(len(accepted), len(answers)),
        slipped=_share(sum(not each.is_right for each in accepted), len(accepted)),
    )


def by_field(cards: Iterable[Scorecard]) -> list[FieldFigures]:
    """In the order in which the fields first appear."""
    groups: dict[str, list[Mark]] = defaultdict(list)
    for card in cards:
        for each in card.marks:
            groups[each.field].append(each)
    # An object or array that is null on both sides is marked as one leaf, but is no field.
    parents = {name[:at] for name in groups for at, c in enumerate(name) if c == "/"}
    return [_field_figures(name, marks) for name, marks in groups.items() if name not in parents]


def reliability(cards: Iterable[Scorecard]) -> list[Bin]:
    """All `BINS` of them, lowest first. Calibrated confidences match their bins' accuracy."""
    groups: list[list[Mark]] = [[] for _ in range(BINS)]
    for card in cards:
        for each in card.marks:
            if each.got is not None:
                groups[min(int(each.confidence * BINS), BINS - 1)].append(each)
    return [
        Bin(
            *(number / BINS, (number + 1) / BINS, len(marks)),
            confidence=fmean(each.confidence for each in marks) if marks else None,
            accuracy=fmean(each.is_right for each in marks) if marks else None,
        )
        for number, marks in enumerate(groups)
    ]


def _field_figures(name: str, marks: list[Mark]) -> FieldFigures:
    faults = [each for each in marks if not each.is_right]
    missed = sum(each.got is None for each in faults)
    invented = sum(each.gold is None for each in faults)
    return FieldFigures(
        field=name,
        count=len(marks),
        right=len(marks) - len(faults),
        wrong=len(faults) - missed - invented,
        missed=missed,
        invented=invented,
        accuracy=fmean(each.is_right for each in marks),
        null_rate=fmean(each.got is None for each in marks),
        gold_null_rate=fmean(each.gold is None for each in marks),
    )


def _right_above_threshold(filled: list[Mark]) -> int:
    """The right answers above the lowest threshold that is precise enough."""
    most = taken = right = 0
    surest_first = sorted(filled, key=lambda each: -each.confidence)
    for _, tied in groupby(surest_first, key=lambda each: each.confidence):
        for each in tied:
            taken += 1
            right += each.is_right
        if right >= AUTO_PRECISION * taken:
            most = right
    return most


def _share(part: float, whole: int) -> float:
    return part / whole if whole else 0.0
