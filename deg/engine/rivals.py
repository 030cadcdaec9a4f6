"""Evidence from a span's competition: other fields that want it, and other values before it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from deg.engine.ballot import Candidate, Evidence, log_softmax, scaled
from deg.engine.study import Study
from deg.model.embedder import Floats
from deg.model.head import Channel
from deg.model.query import Query, Role
from deg.spans import Span

_NOBODY = -12.0


class Rivals:
    """`queries` are all those of the plan; the study must have read them before any evidence."""

    def __init__(self, study: Study, queries: Collection[Query]) -> None:
        self._study = study
        self._queries = sorted({query for query in queries if query.role <= Role.ITEM})
        self._rows = {query: row for row, query in enumerate(self._queries)}

    @cached_property
    def _best_two(self) -> tuple[Floats, Floats, np.ndarray]:
        """For each token, the two highest scores of being in an answer, and whose the first is."""
        best, second = np.full((2, len(self._study.tokens)), _NOBODY, np.float32)
        owner = np.full(len(best), -1)
        for row, query in enumerate(self._queries):
            if query in self._study.scores:
                inside = self._study.scores[query].tokens[:, Channel.INSIDE]
                second = np.maximum(second, np.minimum(best, inside))
                owner, best = np.where(inside > best, row, owner), np.maximum(best, inside)
        return best, second, owner

    def evidence(self, query: Query, span: Span) -> Evidence:
        first, last = self._study.tokens.covering(span)
        real = np.flatnonzero(self._study.tokens.is_real[first : last + 1]) + first
        if not len(real):
            return {}
        best, second, owner = self._best_two
        rival = np.where(owner[real] == self._rows.get(query), second[real], best[real])
        own = self._study.scores[query].tokens[real, Channel.INSIDE]
        return {
            "another field wants it": scaled(rival.mean()),
            "another field wants part of it": scaled(rival.max()),
            "another field wants it more": scaled(max(rival.mean() - own.mean(), 0)),
        }


def order_evidence(candidate: Candidate, candidates: Sequence[Candidate]) -> Evidence:
    """How much of the reader's belief lies elsewhere, earlier and later: values get corrected."""
    start, end = candidate.span or (0, 0)
    found: Evidence = defaultdict(float)
    shares = np.exp(log_softmax([2 * other.evidence["reader"] for other in candidates]))
    for other, share in zip(candidates, shares.tolist(), strict=True):
        if other.span and other.value != candidate.value:
            found["rivals earlier"] += share * (other.span[1] <= start)
            found["rivals later"] += share * (other.span[0] >= end)
    return found
