"""Ballots of spans, from what a backbone would copy."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from deg.engine.backbone import prompts
from deg.engine.backbone.quotes import Question, Quote, among, answer, offers
from deg.engine.backbone.sitting import Sitting, Window
from deg.engine.ballot import Asked, Ballot, Candidate, Contest, log_softmax, scaled
from deg.engine.candidates import valid_readings
from deg.engine.places import RowPlace
from deg.engine.shapes import Shapes
from deg.engine.values import canonical
from deg.layout.words import share, stems
from deg.model.query import Query
from deg.parsers.reading import Form, Reading
from deg.schema.plan import Leaf, Node
from deg.spans import Span, contains

MODEL = "language model"

_TOGETHER = 10  # fields
_KEPT = 8
_HINTS = 2
_LABELLED = 0.5  # of the name's words
_MENTIONS = 3
_LABEL_PULL = 3.0  # nats, among the mentions of one text
_ROW_PULL = 4.0


def clipped(region: Span, window: Window) -> Span:
    return max(region[0], window.span[0]), min(region[1], window.span[1])


class Extraction:
    def __init__(self, sitting: Sitting, queries: Mapping[Node, Query]) -> None:
        self._sitting, self._page, self._queries = sitting, sitting.page, queries
        self._shapes = Shapes(sitting.page, sitting.scanner)

    def _question(self, leaf: Leaf, window: Window, row: RowPlace | None) -> Question:
        prompt = prompts.value(self._queries[leaf], self._page[row.passage] if row else "")
        return Question(prompt, leaf, clipped(row.reach, window) if row else window.span)

    def _hinted(self, question: Question, row: RowPlace | None) -> Question:
        """With the values whose label has the field's name, which a taught ranker may prefer."""
        page, query = self._page, self._queries[question.leaf]
        spans = (page.values(cell)[-1:] for cell in page.cells_in(question.region))
        readings = valid_readings(self._sitting, question.leaf, question.region, chain(*spans))
        fits = {
            r.span: max(self._labels(query, r.span))
            for r in readings
            if not r.fragment
            and contains(question.region, r.span)
            and (not row or row.holds(r.span))
        }
        best = sorted(fits, key=lambda span: -fits[span])[:_HINTS]
        return replace(question, hints=tuple(span for span in best if fits[span] >= _LABELLED))

    def quotes(self, leaves: Sequence[Leaf], window: Window, row: RowPlace | None) -> list[Quote]:
        """Of the first leaf. Those after it share its passes, if the model allows."""
        sitting = self._sitting
        key = self._question(leaves[0], window, row).key(window)
        if not sitting.knows(key):
            questions = (self._question(leaf, window, row) for leaf in leaves)
            new = (question for question in questions if not sitting.knows(question.key(window)))
            count = _TOGETHER if sitting.prefix(window).can_pack else 1
            asked = [self._hinted(question, row) for question in islice(new, count)]
            found = answer(sitting, window, [(q.prompt, offers(sitting, q)) for q in asked])
            for question, quotes in zip(asked, found, strict=True):
                sitting.remember(question.key(window), quotes.copy)
            return found[0]
        return sitting.remember(key, list)

    def value(
        self, leaves: Sequence[Leaf], row: RowPlace | None, also: Sequence[Reading]
    ) -> Ballot:
        """For the first leaf; the others are those that will be wanted next."""
        sitting, leaf, query = self._sitting, leaves[0], self._queries[leaves[0]]
        windows = [sitting.window_of(row.anchor)] if row else sitting.windows
        quotes = [found for window in windows for found in self.quotes(leaves, window, row)]
        odds = self._mentions(query, quotes, row)
        ranked = sorted(odds, key=lambda reading: (-odds[reading], reading.span))
        labelled = [r for r in ranked[_KEPT:] if max(self._labels(query, r.span)) >= _LABELLED]
        kept = {reading: odds[reading] for reading in ranked[:_KEPT] + labelled[:_KEPT]}
        for reading in also:
            if all(reading.span != other.span for other in kept):
                kept[reading] = odds.get(reading) or self._odds_of(reading, leaf, row)
        ballot = self.ballot(leaf, query, kept, row)
        question = self._question(leaf, windows[0], row).prompt.question
        ballot.asked.append(Asked(MODEL, question, tuple(window.span for window in windows)))
        return ballot

    def _odds_of(self, reading: Reading, leaf: Leaf, row: RowPlace | None) -> float:
        sitting, window = self._sitting, self._sitting.window_of(reading.span)
        question = replace(self._question(leaf, window, row), hints=(reading.span,))
        only = iter([among(sitting, question, [reading])])
        (found,) = answer(sitting, window, [(question.prompt, only)])
        return float(np.logaddexp.reduce([-99.0, *(each.score for each in found)]))

    def _mentions(
        self, query: Query, quotes: Sequence[Quote], row: RowPlace | None
    ) -> dict[Reading, float]:
        """The model says the words but not where; the labels share its score among their places."""

        def fit(reading: Reading) -> float:
            inside = row is not None and row.holds(reading.span)
            whole = not reading.fragment
            return (
                _LABEL_PULL * (max(self._labels(query, reading.span)) + whole) + _ROW_PULL * inside
            )

        odds: dict[Reading, float] = defaultdict(lambda: -math.inf)
        for each in quotes:
            readings = sorted(each.readings, key=lambda reading: -fit(reading))[:_MENTIONS]
            for reading, part in zip(readings, log_softmax([*map(fit, readings)]), strict=True):
                odds[reading] = float(np.logaddexp(odds[reading], each.score + part))
        return dict(odds)

    def _labels(self, query: Query, span: Span) -> list[float]:
        name, at = stems(query.name or query.description), span[0]
        return [share(name, stems(words)) for words in (self._page.label(at), self._page.above(at))]

    def ballot(
        self, leaf: Leaf, query: Query, odds: dict[Reading, float], row: RowPlace | None = None
    ) -> Ballot:
        """From each reading's log odds against null."""
        *shares, none = log_softmax([*odds.values(), 0.0])
        by_value: dict[Hashable, float] = defaultdict(float)
        for reading, log_share in zip(odds, shares, strict=True):
            by_value[canonical(reading.value)] += math.exp(log_share)
        candidates = []
        for (reading, strength), log_share in zip(odds.items(), shares, strict=True):
            label, above = self._labels(query, reading.span)
            evidence = opinion(log_share) | self._shapes.of(reading)
            evidence |= {
                "reader": scaled(strength),
                "reader share of the value": by_value[canonical(reading.value)],
                "label has the name": label,
                "header has the name": above,
                "heading has the name": share(
                    stems(query.subject), stems(self._page.heading(reading.span[0]))
                ),
            }
            evidence |= row.evidence(self._page, reading.span) if row else {}
            candidates.append(Candidate(reading.value, reading.span, evidence, reading))
        shared = {
            f"is {query.role.name.lower()}": 1.0,
            "wants text": leaf.forms[0] is Form.STRING,
            "wants a number": leaf.forms[0] in (Form.NUMBER, Form.INTEGER),
            "has a description": bool(query.description),
            "windows": math.log(len(self._sitting.windows)),
        }
        return Ballot(Contest.SPAN, candidates, opinion(none), shared)


def opinion(log_share: float) -> dict[str, float]:
    """Under the names that the default reader's scores have, so that one fitting serves both.

    The log share is not cut off as theirs is: untaught, it alone orders the candidates.
    """
    return {"reader log share": max(log_share, -60.0) / 4, "reader share": math.exp(log_share)}
