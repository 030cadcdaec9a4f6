"""The places in the document that are highlighted."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from deg.api.response import Answer
from deg.schema.plan import Kind
from deg.spans import Span

from ..state.buffer import Edit
from ..state.document import Document
from .legend import Entry, legend
from .verdict import Verdict, verdict_of
from .wording import one_line, percent, value_words

_SIGNS = {Verdict.UNSURE: "!", Verdict.DOUBTFUL: "doubtful", Verdict.UNPARSED: "unparsed"}


class Mark(NamedTuple):
    span: Span
    pointer: str
    answer: Answer
    entry: Entry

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
        return percent(self.answer.confidence)

    @property
    def sign(self) -> str:
        return _SIGNS.get(verdict_of(self.answer), "")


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

    def after(self, edit: Edit) -> "Marks":
        return Marks.of(
            Mark(span, *mark[1:]) for mark in self.all if (span := edit.move(mark.span))
        )


def marks_of(document: Document) -> Marks:
    if document.outcome is None:
        return Marks()
    entries = legend(document.outcome.question.plan)
    return Marks.of(
        Mark(span, pointer, answer, entries[answer.field])
        for pointer, answer in document.outcome.fields.items()
        if (span := document.locate(answer.span)) and span[0] < span[1]
    )
