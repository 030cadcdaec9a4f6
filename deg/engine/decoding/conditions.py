"""A list that wants only some of a document's like items, such as the overdue invoices.

The reader and the verifier take items that look alike together, so the row filter is asked of each.
"""

import re
from collections.abc import Generator
from dataclasses import dataclass

from deg.api.review import ROWS_LEFT_OUT, UNSURE_ROWS
from deg.engine.context.queries import list_words
from deg.engine.core.candidate_set import CandidateSet, Task
from deg.engine.core.row_regions import row_extents
from deg.engine.core.scorer import Scorer
from deg.engine.ranking.ranker import Ranker
from deg.schema.plan import Array
from deg.spans import Span

_EVERY_ROW = re.compile(r"(?i)(?:all|every)(?: the)? rows?(?: of the table)?(?:\.|$)")
_UNWANTED, _WANTED = 0.2, 0.98
"""A row with a lower probability is left out, and one between the two needs review."""
_FEW = 0.1
"""If a greater share of the rows is in doubt, the list has a condition, and no row is trusted."""


@dataclass(frozen=True)
class Filtered:
    candidate_sets: list[CandidateSet]
    unsure: set[CandidateSet]
    """Those of them that the list may not want."""
    doubt: str | None


def filter_items(
    array: Array, found: list[CandidateSet], region: Span, scorer: Scorer, ranker: Ranker
) -> Generator[Array, None, Filtered]:
    """From ranked candidate sets, one for each possible item. Yields the array after each row."""
    anchors = {
        each: span
        for each in found
        if each.task is not Task.CHOICE and each.presence > 0.5 and (span := each.leader.span)
    }
    if not anchors or _EVERY_ROW.match(list_words(array)):
        return Filtered(found, set(), None)
    likely = sorted(anchors, key=anchors.__getitem__)
    rows = row_extents(scorer.layout, array, sorted(anchors.values()), region)
    chances = {}
    for each, chance in zip(likely, scorer.wanted(array, rows), strict=True):
        chances[each] = chance
        yield array
    unsure = [each for each in likely if chances[each] < _WANTED]
    left_out = {
        each: ranker.capped(each, chances[each]) for each in unsure if chances[each] < _UNWANTED
    }
    doubted = likely if len(unsure) > _FEW * len(likely) else unsure
    return Filtered(
        [left_out.get(each, each) for each in found],
        {left_out.get(each, each) for each in doubted},
        ROWS_LEFT_OUT if left_out else UNSURE_ROWS if unsure else None,
    )
