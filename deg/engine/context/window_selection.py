"""Which windows of a document the reader is asked each query about.

Rows are looked for everywhere. In a long document, a value is looked for at the start, where
documents introduce themselves, and in the windows that a search ranks best; a list is followed
for as long as it yields.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from deg.model.head import Channel
from deg.model.query import Query, Role, Scores
from deg.model.tokens import Window

READ_WHOLE = 4
"""A document of up to so many windows is not searched."""

_FIRST_LOOK = 2
_SECOND_LOOK = 2
_EMPTY_WINDOWS = 2
_UNREAD = -30.0


def is_searched(role: Role) -> bool:
    return role not in (Role.ANCHOR, Role.CELL)


class WindowSchedule:
    """The windows that one query reads. `ranked` is every window, best first, if searched."""

    def __init__(self, query: Query, tokens: int, ranked: list[int] | None) -> None:
        self.query, self._ranked = query, ranked
        blank = np.full((tokens, len(Channel)), _UNREAD, np.float32)
        self.scores = Scores(blank, np.zeros(len(query.options), np.float32))
        self._clarity: dict[int, float] = {}
        """By window read, the log odds of its best answer."""

    def record(self, number: int, window: Window, scores: Scores) -> None:
        first, last = window.core
        core = scores.tokens[first - window.start : last - window.start]
        self.scores.tokens[first:last] = core
        channel = Channel.OPENS if self.query.role is Role.ITEM else Channel.START
        self._clarity[number] = float(core[:, channel].max())
        # A choice is taken from the window that has the clearest words for it.
        if self._clarity[number] == max(self._clarity.values()):
            self.scores.options[:] = scores.options

    def next_windows(self, count: int) -> list[int]:
        ranked, read = self._ranked, self._clarity
        unread = [number for number in ranked or range(count) if number not in read]
        if ranked is None or not unread:
            return unread
        if not read:
            return sorted({0, *ranked[:_FIRST_LOOK]})
        found = {number for number, clarity in read.items() if clarity > 0}
        is_first_look = len(read) <= _FIRST_LOOK + 1
        if self.query.role is not Role.ITEM:
            return unread[:_SECOND_LOOK] if is_first_look and not found else []
        beside = [number for number in unread if found & {number - 1, number + 1}]
        still_yields = found.intersection(ranked[: ranked.index(unread[0])][-_EMPTY_WINDOWS:])
        return beside or (unread[:1] if still_yields or is_first_look else [])


def next_reads(
    schedules: Iterable[WindowSchedule], windows: int
) -> dict[int, list[WindowSchedule]]:
    """By window, in order, the queries that read it next; empty when all are done."""
    reads = defaultdict(list)
    for schedule in schedules:
        for number in schedule.next_windows(windows):
            reads[number].append(schedule)
    return dict(sorted(reads.items()))
