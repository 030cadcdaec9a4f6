"""The places in the document that are highlighted."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from deg.api.response import Answer
from deg.project import State
from deg.schema.plan import Kind
from deg.spans import Span
from deg.wording import percent

from ..state.outcome import FillOutcome
from .legend import LegendEntry, legend
from .status import DisplayStatus, display_status
from .wording import one_line, told_apart

_SIGNS = {
    DisplayStatus.UNSURE: "!",
    DisplayStatus.DOUBTFUL: "doubtful",
    DisplayStatus.UNPARSED: "unclear",
}


class Highlight(NamedTuple):
    span: Span
    pointer: str
    answer: Answer
    entry: LegendEntry
    state: State = State.ACCEPTED

    @property
    def is_continuation(self) -> bool:
        """A further line of a wrapped cell. Only the first line has a tag."""
        return self.span != self.answer.span

    @property
    def is_passage(self) -> bool:
        """It supports a decision, and is not the value itself."""
        return self.answer.kind is Kind.DECIDE

    @property
    def name(self) -> str:
        name = one_line(self.entry.name, 28)
        if self.is_passage and self.answer.value is not None:
            values = [self.answer.value, *(each.value for each in self.answer.alternatives)]
            return f"{name}: {told_apart(values, 20)[0]}"
        return name

    @property
    def confidence(self) -> str:
        if self.state.is_checked:
            return "✓"
        return "check" if self.answer.doubt else percent(self.answer.confidence)

    @property
    def sign(self) -> str:
        return _SIGNS.get(display_status(self.answer, self.state), "")


@dataclass(frozen=True)
class Highlights:
    """Sorted by place, so that those on screen are found without looking at the rest."""

    all: tuple[Highlight, ...] = ()
    _reach: tuple[int, ...] = ()
    """For each highlight, the furthest end among it and those before it."""

    @classmethod
    def of(cls, highlights: Iterable[Highlight]) -> "Highlights":
        ordered = tuple(sorted(highlights, key=attrgetter("span")))
        return cls(ordered, tuple(accumulate((highlight.span[1] for highlight in ordered), max)))

    def within(self, span: Span) -> list[Highlight]:
        first = bisect_left(self._reach, span[0] + 1)
        last = bisect_left(self.all, span[1], key=lambda highlight: highlight.span[0])
        return [highlight for highlight in self.all[first:last] if highlight.span[1] > span[0]]


def highlights_of(outcome: FillOutcome | None) -> Highlights:
    if outcome is None:
        return Highlights()
    entries = legend(outcome.plan)
    return Highlights.of(
        Highlight(span, pointer, field.answer, entries[field.answer.field], field.state)
        for pointer, field in outcome.fields.items()
        for span in _value_spans(field.answer, outcome.text)
    )


def _value_spans(answer: Answer, text: str) -> list[Span]:
    """The answer's span, and the support that is the rest of its value and not just context."""
    if answer.span is None or answer.span[0] >= answer.span[1]:
        return []
    if not answer.support or answer.kind is not Kind.EXTRACT or not isinstance(answer.value, str):
        return [answer.span]
    later = (span for span in answer.support if span[0] >= answer.span[1])
    return [answer.span, *(span for span in later if text[slice(*span)] in answer.value)]
