"""Candidate sets of spans, from what a backbone would copy."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from deg.engine.causal_lm import prompts
from deg.engine.causal_lm.prefix_cache import PrefixCache, TextWindow
from deg.engine.causal_lm.quotes import Quote, QuoteRequest, among, answer, offers
from deg.engine.context.candidates import valid_readings
from deg.engine.core.candidate_set import (
    Candidate,
    CandidateSet,
    ModelCall,
    Task,
    log_softmax,
    scaled,
)
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.values import canonical
from deg.engine.features.span_shape import SpanShapes
from deg.layout.words import share, stems
from deg.model.query import Query
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.plan import Leaf, Node
from deg.spans import Span, contains

MODEL = "language model"

_BATCH = 10  # fields
_KEPT = 8
_HINTS = 2
_LABELLED = 0.5  # of the name's words
_MENTIONS = 3
_LABEL_BONUS = 3.0  # nats, among the mentions of one text
_ROW_BONUS = 4.0


def clipped(region: Span, window: TextWindow) -> Span:
    return max(region[0], window.span[0]), min(region[1], window.span[1])


class Extraction:
    def __init__(self, prefix_cache: PrefixCache, queries: Mapping[Node, Query]) -> None:
        self._prefix_cache, self._layout, self._queries = prefix_cache, prefix_cache.layout, queries
        self._shapes = SpanShapes(prefix_cache.layout, prefix_cache.scanner)

    def _question(self, leaf: Leaf, window: TextWindow, row: RowRegion | None) -> QuoteRequest:
        prompt = prompts.value(self._queries[leaf], self._layout[row.passage] if row else "")
        return QuoteRequest(prompt, leaf, clipped(row.reach, window) if row else window.span)

    def _hinted(self, question: QuoteRequest, row: RowRegion | None) -> QuoteRequest:
        """With the values whose label has the field's name, which a taught ranker may prefer."""
        layout, query = self._layout, self._queries[question.leaf]
        spans = (layout.values(cell)[-1:] for cell in layout.cells_in(question.region))
        readings = valid_readings(self._prefix_cache, question.leaf, question.region, chain(*spans))
        fits = {
            r.span: max(self._labels(query, r.span))
            for r in readings
            if not r.fragment
            and contains(question.region, r.span)
            and (not row or row.holds(r.span))
        }
        best = sorted(fits, key=lambda span: -fits[span])[:_HINTS]
        return replace(question, hints=tuple(span for span in best if fits[span] >= _LABELLED))

    def quotes(
        self, leaves: Sequence[Leaf], window: TextWindow, row: RowRegion | None
    ) -> list[Quote]:
        """The first leaf's quotes. The next leaves are batched with it, if the model allows."""
        prefix_cache = self._prefix_cache
        key = self._question(leaves[0], window, row).key(window)
        if prefix_cache.knows(key):
            return prefix_cache.remember(key, list)
        questions = (self._question(leaf, window, row) for leaf in leaves)
        new = (each for each in questions if not prefix_cache.knows(each.key(window)))
        count = _BATCH if prefix_cache.prefix(window).can_pack else 1
        asked = [self._hinted(question, row) for question in islice(new, count)]
        found = answer(prefix_cache, window, [(q.prompt, offers(prefix_cache, q)) for q in asked])
        for question, quotes in zip(asked, found, strict=True):
            prefix_cache.remember(question.key(window), quotes.copy)
        return found[0]

    def value(
        self, leaves: Sequence[Leaf], row: RowRegion | None, also: Sequence[ParsedValue]
    ) -> CandidateSet:
        """For the first leaf; the others are those that will be wanted next."""
        prefix_cache, leaf, query = self._prefix_cache, leaves[0], self._queries[leaves[0]]
        windows = [prefix_cache.window_of(row.anchor)] if row else prefix_cache.windows
        quotes = [found for window in windows for found in self.quotes(leaves, window, row)]
        odds = self._mentions(query, quotes, row)
        ranked = sorted(odds, key=lambda reading: (-odds[reading], reading.span))
        labelled = [r for r in ranked[_KEPT:] if max(self._labels(query, r.span)) >= _LABELLED]
        kept = {reading: odds[reading] for reading in ranked[:_KEPT] + labelled[:_KEPT]}
        for reading in also:
            if all(reading.span != other.span for other in kept):
                kept[reading] = odds.get(reading) or self._odds_of(reading, leaf, row)
        candidate_set = self.candidate_set(leaf, query, kept, row)
        question = self._question(leaf, windows[0], row).prompt.question
        candidate_set.asked.append(ModelCall(MODEL, question, tuple(w.span for w in windows)))
        return candidate_set

    def _odds_of(self, reading: ParsedValue, leaf: Leaf, row: RowRegion | None) -> float:
        prefix_cache, window = self._prefix_cache, self._prefix_cache.window_of(reading.span)
        question = replace(self._question(leaf, window, row), hints=(reading.span,))
        only = iter([among(prefix_cache, question, [reading])])
        (found,) = answer(prefix_cache, window, [(question.prompt, only)])
        return float(np.logaddexp.reduce([-99.0, *(each.score for each in found)]))

    def _mentions(
        self, query: Query, quotes: Sequence[Quote], row: RowRegion | None
    ) -> dict[ParsedValue, float]:
        """A quote has words but no place, so its score is split among its mentions by label."""

        def fit(reading: ParsedValue) -> float:
            inside = row is not None and row.holds(reading.span)
            labelled = max(self._labels(query, reading.span)) + (not reading.fragment)
            return _LABEL_BONUS * labelled + _ROW_BONUS * inside

        odds: dict[ParsedValue, float] = defaultdict(lambda: -math.inf)
        for each in quotes:
            readings = sorted(each.readings, key=lambda reading: -fit(reading))[:_MENTIONS]
            for reading, part in zip(readings, log_softmax([*map(fit, readings)]), strict=True):
                odds[reading] = float(np.logaddexp(odds[reading], each.score + part))
        return dict(odds)

    def _labels(self, query: Query, span: Span) -> list[float]:
        name, at = stems(query.name or query.description), span[0]
        labels = self._layout.label(at), self._layout.above(at)
        return [share(name, stems(words)) for words in labels]

    def candidate_set(
        self, leaf: Leaf, query: Query, odds: dict[ParsedValue, float], row: RowRegion | None = None
    ) -> CandidateSet:
        """From each reading's log odds against null."""
        *shares, none = log_softmax([*odds.values(), 0.0])
        by_value: dict[Hashable, float] = defaultdict(float)
        for reading, log_share in zip(odds, shares, strict=True):
            by_value[canonical(reading.value)] += math.exp(log_share)
        candidates = []
        for (reading, log_odds), log_share in zip(odds.items(), shares, strict=True):
            label, above = self._labels(query, reading.span)
            heading = self._layout.heading(reading.span[0])
            features = share_features(log_share) | self._shapes.of(reading)
            features |= {
                "reader": scaled(log_odds),
                "reader share of the value": by_value[canonical(reading.value)],
                "label has the name": label,
                "header has the name": above,
                "heading has the name": share(stems(query.subject), stems(heading)),
            }
            features |= row.features(self._layout, reading.span) if row else {}
            candidates.append(Candidate(reading.value, reading.span, features, reading))
        shared = {
            f"is {query.role.name.lower()}": 1.0,
            "wants text": leaf.forms[0] is Form.STRING,
            "wants a number": leaf.forms[0] in (Form.NUMBER, Form.INTEGER),
            "has a description": bool(query.description),
            "windows": math.log(len(self._prefix_cache.windows)),
        }
        return CandidateSet(Task.SPAN, candidates, share_features(none), shared)


def share_features(log_share: float) -> dict[str, float]:
    """Features named as the default reader's are, so that teaching fits both in the same way.

    The log share has a wider range than the reader's, since it alone orders untaught candidates.
    """
    return {"reader log share": max(log_share, -60.0) / 4, "reader share": math.exp(log_share)}
