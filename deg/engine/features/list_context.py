"""Features of a list item from the other members of the series or stack that it stands in.

The reader's scores fade along a list of short values, though its members stand or fall together.
"""

import math
from dataclasses import dataclass

import numpy as np

from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import Features, scaled, sigmoid
from deg.engine.features.labels import Labels
from deg.layout.runs import Run, Runs
from deg.model.embedder import Floats
from deg.model.head import Channel
from deg.model.query import Query
from deg.spans import Span

_PROMISING = -2.0
_LONGEST_MEMBER = 120  # characters
_NEAREST = 8


@dataclass(frozen=True)
class _Opinion:
    """The reader's log odds for each member of a run."""

    holds: Floats
    """That an item starts somewhere in it."""
    is_one: Floats
    """That it is an item, whole."""


class ListContext:
    def __init__(self, document: EncodedDocument, labels: Labels) -> None:
        self._document, self._labels, self._runs = document, labels, Runs(document.layout)
        self._opinions: dict[tuple[Query, Run], _Opinion] = {}

    def members(self, query: Query, region: Span) -> list[Span]:
        """Of every run in which the reader sees an item, or that the field's name heads."""
        tokens, layout = self._document.tokens, self._document.layout
        start, stop = tokens.stretch(region)
        opens = self._document.scores[query].tokens[start:stop, Channel.OPENS]
        likely = np.flatnonzero((opens > _PROMISING) & tokens.is_real[start:stop]) + start
        offsets = [tokens.span(at, at)[0] for at in likely.tolist()]
        for offset in self._labels.places(query, region):
            offsets += [span[0] for span in layout.values(layout.cell_at(offset))[-1:]]
        runs = dict.fromkeys(run for offset in offsets for run in self._runs.at(offset))
        return [
            (first, last)
            for run in runs
            for first, last in run.members
            if region[0] <= first < region[1] and last - first <= _LONGEST_MEMBER
        ]

    def swallows(self, span: Span) -> bool:
        """Whether it takes in several members of a run. A run of just two may be one item."""
        runs = (run for run in self._runs.at(span[0]) if len(run.members) > 2)
        return any(run.place(span[1] - 1) > run.place(span[0]) for run in runs)

    def features(self, query: Query, span: Span) -> Features:
        found: Features = {}
        for run in self._runs.at(span[0]):
            within = self._within(query, run, span)
            found |= {f"{run.way}: {name}": value for name, value in within.items()}
            for name in ("fills a member", "is like the others"):
                either = f"either run: {name}"
                found[either] = max(found.get(either, 0.0), within.get(name, 0.0))
        return found

    def _within(self, query: Query, run: Run, span: Span) -> Features:
        opinion, place = self._opinion(query, run), run.place(span[0])
        start, end = run.members[place]
        near = range(max(place - _NEAREST, 0), min(place + _NEAREST + 1, len(run.members)))
        others = [number for number in near if number != place]
        holds, is_one = opinion.holds[others], opinion.is_one[others]
        fills = span[0] == start and abs(span[1] - end) <= 1
        words = [len(self._document.layout[run.members[n]].split()) for n in near]
        return {
            "is in one": 1.0,
            "members": math.log(len(run.members)) / 2,
            "words of a member": math.log(float(np.median(words))) / 2,
            "is the first": place == 0,
            "is the last": place == len(run.members) - 1,
            "starts a member": span[0] == start,
            "ends a member": abs(span[1] - end) <= 1,
            "fills a member": fills,
            "covers several": run.place(span[1] - 1) > place,
            "best of the others": scaled(holds.max()) + 1,
            "share of the others": float(sigmoid(holds).mean()),
            "others are whole items": scaled(is_one.max()) + 1,
            "is like the others": fills * float(sigmoid(is_one.max() + 1)),
            "the one before": scaled(opinion.holds[place - 1]) + 1 if place else 0.0,
            "this one's best": scaled(opinion.holds[place]) + 1,
        }

    def _opinion(self, query: Query, run: Run) -> _Opinion:
        if (query, run) not in self._opinions:
            scores = self._document.scores[query].tokens
            opens, closes = scores[:, Channel.OPENS], scores[:, Channel.CLOSES]
            places = [self._document.tokens.covering(member) for member in run.members]
            self._opinions[query, run] = _Opinion(
                np.array([opens[first : last + 1].max(initial=-12) for first, last in places]),
                np.array([(opens[first] + closes[last]) / 2 for first, last in places]),
            )
        return self._opinions[query, run]
