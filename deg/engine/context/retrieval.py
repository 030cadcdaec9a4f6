"""Ranks a long document's windows for a query, by words and by meaning, to read the best first."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from deg.engine.context.passages import Passages
from deg.model.embedder import Embedder, Floats
from deg.model.query import Query
from deg.model.tokens import Tokens, Window
from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner

_WEIGHT_OF_WORDS = 0.25
_LACKS_THE_FORM = -1.0
_EMBEDDED_AT_ONCE = 16


class Retriever:
    def __init__(
        self, tokens: Tokens, passages: Passages, scanner: Scanner, embedder: Embedder
    ) -> None:
        self._tokens, self._layout, self._passages = tokens, tokens.layout, passages
        self._scanner, self._embedder = scanner, embedder
        self._meanings: list[Floats] = []
        self._scores: dict[Query, Floats] = {}

    def prepare(self) -> float:
        """Embed some more sentences, and return the share that is done."""
        done, sentences = len(self._meanings), self._layout.sentences
        texts = [self._layout[span] for span in sentences[done : done + _EMBEDDED_AT_ONCE]]
        self._meanings += [embedding.whole for embedding in self._embedder.embed(texts)]
        return len(self._meanings) / len(sentences)

    @cached_property
    def _table(self) -> Floats:
        while self.prepare() < 1:
            pass
        return np.array(self._meanings)

    def scores(self, query: Query) -> Floats:
        """How promising each sentence is."""
        if query not in self._scores:
            scores = self._table @ self._embedder.phrases([query.text])[0]
            likeness = self._passages.likeness(query.text)
            for number, shared in likeness.items():
                scores[number] += _WEIGHT_OF_WORDS * shared / max(*likeness.values(), 1.0)
            self._scores[query] = scores
        return self._scores[query]

    def sentences(self, query: Query, count: int) -> list[int]:
        """Where the most promising sentences start."""
        best = np.argsort(-self.scores(query), kind="stable")[:count]
        return [self._layout.sentences[number][0] for number in best]

    def windows(self, query: Query, windows: Sequence[Window]) -> list[int]:
        """The windows' indexes, best first."""
        edges = [window.core[0] for window in windows[1:]]

        def window_at(offset: int) -> int:
            token = self._tokens.covering((offset, offset + 1))[0]
            return int(np.searchsorted(edges, token, "right"))

        best = np.full(len(windows), -1.0)
        np.maximum.at(best, [window_at(s) for s, _ in self._layout.sentences], self.scores(query))
        if query.form not in (Form.STRING, Form.BOOLEAN):
            having = {window_at(reading.span[0]) for reading in self._scanner.scan(query.form)}
            best += [_LACKS_THE_FORM * (number not in having) for number in range(len(windows))]
        return [int(number) for number in np.argsort(-best, kind="stable")]
