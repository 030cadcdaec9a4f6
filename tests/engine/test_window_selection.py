import numpy as np
import pytest

from deg.engine.context.window_selection import WindowSchedule, is_searched, next_reads
from deg.model.query import Query, Role, Scores
from deg.model.tokens import Window
from deg.parsers.parsed_value import Form

RANKED = [7, 3, 9, 5, 1, 11, 10, 8, 6, 4, 2, 0]


@pytest.mark.parametrize(
    ("role", "answers", "read"),
    [
        (Role.VALUE, {3}, {0, 3, 7}),
        (Role.VALUE, set(), {0, 3, 5, 7, 9}),
        (Role.ITEM, {5, 6, 7}, {0, 1, 3, 4, 5, 6, 7, 8, 9, 11}),
        (Role.ITEM, set(range(12)), set(range(12))),
        (Role.ANCHOR, set(), set(range(12))),
    ],
)
def test_which_windows_are_read(role, answers, read):
    schedule = WindowSchedule(
        Query(role, Form.STRING, "x"), 12, RANKED if is_searched(role) else None
    )
    visited = []
    while reads := next_reads([schedule], 12):
        for number in reads:
            scores = Scores(np.full((1, 5), 3.0 if number in answers else -3.0), np.zeros(0))
            schedule.record(number, Window(number, number + 1, (number, number + 1)), scores)
            visited.append(number)
    assert sorted(visited) == sorted(read)
    assert set(np.flatnonzero(schedule.scores.tokens[:, 0] > 0)) == answers
