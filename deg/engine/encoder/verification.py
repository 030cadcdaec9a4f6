"""Puts the reader's doubtful candidates to the verifier, and turns its answers into features."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from deg.engine.context.candidates import pointed_spans, valid_readings
from deg.engine.context.document import EncodedDocument
from deg.engine.context.queries import question_of
from deg.engine.core.candidate_set import CandidateSet, ModelCall, log_softmax, scaled
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.values import canonical
from deg.engine.features.absence import model_share
from deg.model.query import Query, Role
from deg.model.verifier import Output
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.plan import Leaf
from deg.spans import Span, overlap

_NEW_SPANS = 3
_SLACK = 2  # tokens of currency or unit that the model may take in with a typed value
_ITEMS_AT_ONCE = 4
_MOST_ITEMS = 24


def value_passage(
    document: EncodedDocument, query: Query, spans: Sequence[Span], row: RowRegion | None
) -> list[int]:
    """The tokens that are shown for a value. `spans` are its candidates, best first."""
    if row:
        return document.passages.places([row.passage])
    alike = [document.layout.sentence_at(at) for at in document.passages.most_alike(query.text, 1)]
    return document.passages.around([*spans[:1], *alike, *spans[1:]])


def item_passages(
    document: EncodedDocument, spans: Sequence[Span]
) -> Iterator[tuple[list[Span], list[int]]]:
    """Possible items or rows in groups, each with the tokens that are shown for it."""
    waiting = sorted(spans[:_MOST_ITEMS])
    while waiting:
        places = document.passages.around(waiting[:_ITEMS_AT_ONCE], equally=True)
        shown = set(places)
        rest = [
            span
            for span in waiting[_ITEMS_AT_ONCE:]
            if not shown.issuperset(document.passages.margins(span))
        ]
        yield [span for span in waiting if span not in rest], places
        waiting = rest


class Verdict:
    """What the verifier says of one passage."""

    def __init__(self, document: EncodedDocument, query: Query, places: list[int]) -> None:
        self._document, self._places = document, places
        self._index = {place: number for number, place in enumerate(places)}
        self._slack = 0 if query.form is Form.STRING else _SLACK
        self._odds = document.verify(question_of(query), places).tokens
        self._starts, self._ends = self._odds[:, Output.START], self._odds[:, Output.END]
        self.call = ModelCall("verifier", question_of(query), document.passages.spans(places))

    def readings(self, leaf: Leaf, known: Sequence[ParsedValue]) -> list[ParsedValue]:
        """Its own best answers, where they are not known already."""
        found = {reading.span: reading for reading in known}
        for span in self._pointed(_NEW_SPANS):
            new = (
                r for r in valid_readings(self._document, leaf, span, [span]) if r.span not in found
            )
            found |= {reading.span: reading for reading in list(new)[:2]}
        return list(found.values())[len(known) :]

    def _pointed(self, count: int) -> list[Span]:
        return pointed_spans(self._document, self._places, self._starts, self._ends, count)

    def _ends_of(self, span: Span | None) -> tuple[int, int] | None:
        covering = self._document.tokens.covering(span) if span else (-1, -1)
        first, last = (self._index.get(at) for at in covering)
        return None if first is None or last is None else (first, last)

    def _score(self, first: int, last: int) -> float:
        start = self._starts[max(first - self._slack, 0) : first + 1].max()
        return float(start + self._ends[last : last + self._slack + 1].max()) / 2

    def add_features(self, candidate_set: CandidateSet) -> None:
        """To the candidates of one value, or of one item of a list."""
        seen = {c: ends for c in candidate_set.candidates if (ends := self._ends_of(c.span))}
        scores = [self._score(*ends) for ends in seen.values()]
        *shares, none = log_softmax([*scores, 0.0])
        top = max(scores, default=0.0)
        is_item = candidate_set.shared.get("is item")
        best = [] if is_item else self._pointed(1)
        by_value: dict[Hashable, float] = defaultdict(float)
        for candidate, log_share in zip(seen, shares, strict=True):
            by_value[canonical(candidate.value)] += math.exp(log_share)
        for (candidate, (first, last)), score, log_share in zip(
            seen.items(), scores, shares, strict=True
        ):
            candidate.features |= model_share("verifier", log_share, shift=1) | {
                "verifier": scaled(score),
                "verifier saw it": 1.0,
                "verifier share of the value": by_value[canonical(candidate.value)],
                "verifier behind the best": scaled(score - top),
                "verifier's weaker end": scaled(min(self._starts[first], self._ends[last])),
            }
            if is_item:
                inside = self._odds[first : last + 1, Output.INSIDE]
                candidate.features["verifier inside"] = scaled(inside.mean())
            else:
                is_best = best and candidate.span and overlap(best[0], candidate.span)
                candidate.features["verifier overlaps"] = bool(is_best)
        candidate_set.null |= model_share("verifier", none, shift=1)
        candidate_set.shared |= {"verifier asked": 1.0, "verifier's best": scaled(top)}
        candidate_set.asked.append(self.call)

    def add_row_features(self, candidate_set: CandidateSet) -> None:
        (anchor,) = candidate_set.candidates
        if ends := self._ends_of(anchor.span):
            odds = self._odds[ends[0] : ends[1] + 1, Output.INSIDE].mean()
            anchor.features |= {"verifier saw it": 1.0, "verifier inside": scaled(odds)}
            candidate_set.asked.append(self.call)


def verify_items(document: EncodedDocument, query: Query, doubtful: Sequence[CandidateSet]) -> None:
    """Adds the verifier's features to possible items or rows, which come most doubtful first."""
    by_span = {span: each for each in doubtful if (span := each.candidates[0].span)}
    for spans, places in item_passages(document, list(by_span)):
        verdict = Verdict(document, query, places)
        add = verdict.add_row_features if query.role is Role.ANCHOR else verdict.add_features
        for span in spans:
            add(by_span[span])
