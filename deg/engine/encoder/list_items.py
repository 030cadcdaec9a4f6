"""Candidate sets for a list of values: one for each place that may hold an item."""

import math
from collections.abc import Container
from dataclasses import dataclass, field

from deg.engine.context.candidates import valid_readings
from deg.engine.core.candidate_set import CandidateSet, scaled
from deg.engine.core.values import canonical
from deg.engine.encoder.spans import Extractor
from deg.engine.encoder.verification import verify_items
from deg.engine.features.list_context import ListContext
from deg.layout.words import stems
from deg.model.head import Channel
from deg.model.query import Query
from deg.parsers.parsed_value import ParsedValue
from deg.schema.plan import Leaf
from deg.spans import Span, overlap

_KEPT = 4
_FAINTEST = -4.5
_MOST_COMPARED = 20
_BESIDE = 7  # characters


@dataclass(eq=False)
class _Place:
    """The readings that overlap its leader."""

    leader: ParsedValue
    others: list[ParsedValue] = field(default_factory=list)
    outdone_by: float = 0.0
    """How much the reader prefers a reading that takes in this place and another."""

    def shortlist(self, members: Container[Span]) -> list[ParsedValue]:
        """The best, and one that is a member of a run."""
        rest = [each for each in self.others[_KEPT - 1 :] if each.span in members]
        return [self.leader, *self.others[: _KEPT - 1], *rest[:1]]


class ListItems:
    def __init__(self, extractor: Extractor) -> None:
        self._extractor, self._document = extractor, extractor.document
        self._list_context = ListContext(extractor.document, extractor.labels)

    def candidate_sets(self, leaf: Leaf, query: Query, region: Span) -> list[CandidateSet]:
        """In document order."""
        members = {
            reading.span: reading
            for span in self._list_context.members(query, region)
            for reading in valid_readings(self._document, leaf, span, [span])[:2]
        }
        owners = self._places(leaf, query, region, members)
        places = list(dict.fromkeys(owners.values()))
        candidate_sets, seen = [], set()
        worded: list[frozenset[str]] = []
        shortlists = [place.shortlist(members) for place in places]
        self._extractor.labels.prepare(each.span for kept in shortlists for each in kept)
        for rank, (place, kept) in enumerate(zip(places, shortlists, strict=True)):
            leader, candidate_set = place.leader, self._extractor.candidate_set(leaf, query, kept)
            for candidate, reading in zip(candidate_set.candidates, kept, strict=True):
                candidate.features |= self._list_context.features(query, reading.span)
            value, words = canonical(leader.value), stems(self._document.layout[leader.span])
            candidate_set.shared |= {
                "repeats an item": value in seen,
                "best item": rank == 0,
                "next to an item": self._neighbour(query, leader.span, owners),
                "part of an item": any(words < other for other in worded[:_MOST_COMPARED]),
                "part of an item that the reader prefers": scaled(place.outdone_by),
                "stronger items": math.log1p(rank) / 2,
            }
            seen.add(value)
            worded.append(words)
            candidate_sets.append(candidate_set)
        verify_items(
            self._document,
            query,
            [s for s in candidate_sets if s.candidates[0].features["reader"] > scaled(_FAINTEST)],
        )
        return sorted(
            candidate_sets, key=lambda candidate_set: candidate_set.candidates[0].span or (0, 0)
        )

    def _places(
        self, leaf: Leaf, query: Query, region: Span, members: dict[Span, ParsedValue]
    ) -> dict[int, _Place]:
        """By the offsets of its leader, each place; the best comes first."""
        start, stop = self._document.tokens.stretch(region)
        opens = self._document.scores[query].tokens[start:stop, Channel.OPENS]
        room = int((opens > _FAINTEST).sum()) + 3
        pointed = self._extractor.readings(leaf, query, region, 6 * room)
        readings = members | {reading.span: reading for reading in pointed}
        prefilter_score = {
            span: self._extractor.prefilter_score(query, each) for span, each in readings.items()
        }
        owners: dict[int, _Place] = {}
        for span in sorted(
            readings, key=lambda s: (self._list_context.swallows(s), -prefilter_score[s], s)
        ):
            near = dict.fromkeys(owners[at] for at in range(*span) if at in owners)
            if near:
                place = max(near, key=lambda each: overlap(each.leader.span, span))
                place.others.append(readings[span])
                place.others.sort(key=lambda other: -prefilter_score[other.span])
            elif room > 0 or span in members:
                owners |= dict.fromkeys(range(*span), _Place(readings[span]))
                room -= 1
            for place in near:
                place.outdone_by = max(
                    place.outdone_by, prefilter_score[span] - prefilter_score[place.leader.span]
                )
        return owners

    def _neighbour(self, query: Query, span: Span, owners: dict[int, _Place]) -> float:
        around = [*range(span[0] - _BESIDE, span[0]), *range(span[1], span[1] + _BESIDE)]
        near = {owners[at].leader.span for at in around if at in owners}
        return scaled(max((self._extractor.strength(query, other) for other in near), default=-8))
