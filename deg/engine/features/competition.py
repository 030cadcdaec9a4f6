"""Features of a span that other fields want too, or that other values come before."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import Candidate, Features, log_softmax, scaled
from deg.model.embedder import Floats
from deg.model.head import Channel
from deg.model.query import Query, Role
from deg.spans import Span

_NOBODY = -12.0


class Competition:
    """`queries` are all those of the plan; the document must have read them before any features."""

    def __init__(self, document: EncodedDocument, queries: Collection[Query]) -> None:
        self._document = document
        self._queries = sorted({query for query in queries if query.role <= Role.ITEM})
        self._rows = {query: row for row, query in enumerate(self._queries)}

    @cached_property
    def _best_two(self) -> tuple[Floats, Floats, np.ndarray]:
        """For each token, the two highest scores of being in an answer, and whose the first is."""
        best, second = np.full((2, len(self._document.tokens)), _NOBODY, np.float32)
        owner = np.full(len(best), -1)
        for row, query in enumerate(self._queries):
            if query in self._document.scores:
                inside = self._document.scores[query].tokens[:, Channel.INSIDE]
                second = np.maximum(second, np.minimum(best, inside))
                owner, best = np.where(inside > best, row, owner), np.maximum(best, inside)
        return best, second, owner

    def features(self, query: Query, span: Span) -> Features:
        first, last = self._document.tokens.covering(span)
        real = np.flatnonzero(self._document.tokens.is_real[first : last + 1]) + first
        if not len(real):
            return {}
        best, second, owner = self._best_two
        rival = np.where(owner[real] == self._rows.get(query), second[real], best[real])
        own = self._document.scores[query].tokens[real, Channel.INSIDE]
        return {
            "another field wants it": scaled(rival.mean()),
            "another field wants part of it": scaled(rival.max()),
            "another field wants it more": scaled(max(rival.mean() - own.mean(), 0)),
        }


def order_features(candidate: Candidate, candidates: Sequence[Candidate]) -> Features:
    """How much of the reader's belief lies elsewhere, earlier and later: values get corrected."""
    start, end = candidate.span or (0, 0)
    found: Features = defaultdict(float)
    shares = np.exp(log_softmax([2 * other.features["reader"] for other in candidates]))
    for other, share in zip(candidates, shares.tolist(), strict=True):
        if other.span and other.value != candidate.value:
            found["rivals earlier"] += share * (other.span[1] <= start)
            found["rivals later"] += share * (other.span[0] >= end)
    return found
