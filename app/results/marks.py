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

from ..state.outcome import Outcome
from .legend import Entry, legend
from .verdict import Verdict, verdict_of
from .wording import one_line, percent, value_words

_SIGNS = {Verdict.UNSURE: "!", Verdict.DOUBTFUL: "doubtful", Verdict.UNPARSED: "unparsed"}


class Mark(NamedTuple):
    span: Span
    pointer: str
    answer: Answer
    entry: Entry
    state: State = State.ACCEPTED

    @property
    def is_passage(self) -> bool:
        """It supports a decision, and is not the value itself."""
        return self.answer.kind is Kind.DECIDE

    @property
    def name(self) -> str:
        name = one_line(self.entry.name, 28)
        if self.is_passage and self.answer.value is not None:
            return f"{name}: {value_words(self.answer.value, 20)}"
        return name

    @property
    def confidence(self) -> str:
        return "✓" if self.state.is_checked else percent(self.answer.confidence)

    @property
    def sign(self) -> str:
        return _SIGNS.get(verdict_of(self.answer, self.state), "")


@dataclass(frozen=True)
class Marks:
    """Sorted by place, so that those on screen are found without looking at the rest."""

    all: tuple[Mark, ...] = ()
    _reach: tuple[int, ...] = ()
    """For each mark, the furthest end among it and those before it."""

    @classmethod
    def of(cls, marks: Iterable[Mark]) -> "Marks":
        ordered = tuple(sorted(marks, key=attrgetter("span")))
        return cls(ordered, tuple(accumulate((mark.span[1] for mark in ordered), max)))

    def within(self, span: Span) -> list[Mark]:
        first = bisect_left(self._reach, span[0] + 1)
        last = bisect_left(self.all, span[1], key=lambda mark: mark.span[0])
        return [mark for mark in self.all[first:last] if mark.span[1] > span[0]]


def marks_of(outcome: Outcome | None) -> Marks:
    if outcome is None:
        return Marks()
    entries = legend(outcome.plan)
    return Marks.of(
        Mark(span, pointer, field.answer, entries[field.answer.field], field.state)
        for pointer, field in outcome.fields.items()
        if (span := field.answer.span) and span[0] < span[1]
    )
