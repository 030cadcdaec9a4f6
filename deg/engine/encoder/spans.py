"""Candidate spans for a value or a cell: the shortlist, and the features of each."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from deg.engine.context.candidates import cell_reading, peaks, pointed_spans, valid_readings
from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import (
    Candidate,
    CandidateSet,
    Features,
    ModelCall,
    Task,
    log_softmax,
    scaled,
    softmax,
)
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.values import canonical
from deg.engine.encoder.verification import Verdict, value_passage
from deg.engine.features.absence import model_share
from deg.engine.features.checkboxes import box_features, ticked
from deg.engine.features.competition import Competition, order_features
from deg.engine.features.cues import cues_of
from deg.engine.features.familiarity import Familiarity
from deg.engine.features.key_value import KeyValues
from deg.engine.features.labels import Labels
from deg.engine.features.qualifiers import Qualifiers
from deg.engine.features.ranges import range_ends, range_features
from deg.engine.features.records import cell_features
from deg.engine.features.span_shape import SpanShapes
from deg.engine.features.table_cells import TableCells
from deg.model.head import Channel
from deg.model.query import Query, Role
from deg.model.tokens import WINDOW
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.plan import Leaf
from deg.spans import Span

_KEPT = {Role.VALUE: 12, Role.CELL: 9}
_KEPT_FOR_LABELS = 2
_SURE = 0.99
_SURE_OF_A_CELL = 0.8
"""Where the reader is surer than this, the verifier is not asked."""


class Extractor:
    def __init__(self, document: EncodedDocument, queries: Collection[Query]) -> None:
        self.document = document
        self.labels = Labels(document, queries)
        self._entries = KeyValues(document.layout, queries)
        self._familiarity = Familiarity(document)
        self._cells = TableCells(document.layout)
        self._qualifiers = Qualifiers(document.layout, queries)
        self._rivals = Competition(document, queries)
        self._shapes = SpanShapes(document.layout, document.scanner)

    def value(
        self,
        leaf: Leaf,
        query: Query,
        row: RowRegion | None = None,
        also: Sequence[ParsedValue] = (),
    ) -> CandidateSet:
        readings = self.shortlist(leaf, query, row, also)
        if not self.is_doubtful(query, readings, row):
            return self.candidate_set(leaf, query, readings, row)
        places = value_passage(self.document, query, [each.span for each in readings], row)
        verdict = Verdict(self.document, query, places)
        readings += verdict.readings(leaf, readings)
        candidate_set = self.candidate_set(leaf, query, readings, row)
        verdict.add_features(candidate_set)
        return candidate_set

    def is_doubtful(
        self, query: Query, readings: Sequence[ParsedValue], row: RowRegion | None
    ) -> bool:
        """Headers and a record's labels say more than the verifier can, and rows are many."""
        if not readings or (
            row and (row.column or self.document.layout.cell_at(row.anchor[0]).header)
        ):
            return False
        placings = (self._placing(query, each.span, row) for each in readings if row)
        if any(each.get("is the record's value") == 1 for each in placings):
            return False
        *shares, none = softmax([*(self.strength(query, each.span) for each in readings), 0.0])
        by_value: dict[Hashable, float] = defaultdict(float)
        for reading, share in zip(readings, shares, strict=True):
            by_value[canonical(reading.value)] += share
        return bool(max(none, *by_value.values()) < (_SURE_OF_A_CELL if row else _SURE))

    def shortlist(
        self, leaf: Leaf, query: Query, row: RowRegion | None, also: Sequence[ParsedValue] = ()
    ) -> list[ParsedValue]:
        """The likeliest readings first."""
        document, layout = self.document, self.document.layout
        region = row.reach if row else (0, len(layout.text))
        parts = row.parts if row else [region]
        readings = [reading for part in parts for reading in self.readings(leaf, query, part)]
        if row and not row.column:
            readings += self.readings(leaf, query, (region[0], row.own[0]), count=2)
        # A field whose constraints rule out the likely spans may still have a valid one.
        if not readings and Form.STRING in leaf.forms:
            parts = parts if row and row.column else [region]
            readings = [
                r for p in parts for r in valid_readings(document, leaf, p, layout.words(p))
            ]
        strength = {r.span: self.prefilter_score(query, r, row) for r in readings}
        readings.sort(key=lambda reading: (-strength[reading.span], reading.span))
        kept, rest = readings[: _KEPT[query.role]], readings[_KEPT[query.role] : 300]
        column = row.column if row else ()
        labelled = [(self.labels.likeness(query, r.span, column), r) for r in rest]
        labelled = [(x, r) for x, r in labelled if x > 0 and (not row or row.holds(r.span))]
        kept += [r for _, r in sorted(labelled, key=lambda pair: -pair[0])[:_KEPT_FOR_LABELS]]
        labelled_values = [] if row else self._entered(leaf, query)
        by_span = {each.span: each for each in (*kept[:1], *labelled_values[:1], *kept)}
        return list((by_span | {each.span: each for each in (*labelled_values, *also)}).values())

    def _entered(self, leaf: Leaf, query: Query) -> list[ParsedValue]:
        """What stands against the field's own label or headers, whatever the reader makes of it."""
        cells = (cell_reading(self.document, leaf, cell) for _, cell in self._cells.named(query))
        found = [reading for reading in cells if reading]
        for entry in self._entries.of(query)[:_KEPT_FOR_LABELS]:
            if entry.values:
                found += valid_readings(self.document, leaf, entry.values[-1], entry.values)[:4]
        for span in ticked(self.document, query)[:_KEPT_FOR_LABELS]:
            found += valid_readings(self.document, leaf, span, [span])[:1]
        return found

    def readings(
        self, leaf: Leaf, query: Query, region: Span, count: int = 14
    ) -> list[ParsedValue]:
        """What the reader points at, and what the layout sets off in the likeliest sentences."""
        document, layout, spans = self.document, self.document.layout, []
        if Form.STRING in leaf.forms and region[0] < region[1]:
            start, stop = document.tokens.stretch(region)
            scores = document.scores[query].tokens[start:stop]
            starts, ends = (scores[:, channel] for channel in _channels(query))
            spans = pointed_spans(document, range(start, stop), starts, ends, count)
            hot = [start + at for at in peaks(scores[:, Channel.INSIDE], count)]
            offsets = [document.tokens.span(at, at)[0] for at in hot if document.tokens.is_real[at]]
            offsets += [region[0], *self.labels.places(query, region)]
            for sentence in dict.fromkeys(map(layout.sentence_at, offsets)):
                spans += [
                    span for cell in layout.cells_in(sentence) for span in layout.values(cell)
                ]
                spans += [*layout.phrases(sentence), *range_ends(layout, query, sentence)]
            if query.role is Role.VALUE:
                spans += layout.blocks(offsets[0])
        return valid_readings(document, leaf, region, dict.fromkeys(spans))

    def prefilter_score(
        self, query: Query, reading: ParsedValue, row: RowRegion | None = None
    ) -> float:
        """For the shortlist: the reader's score, less for shapes that are seldom right."""
        layout, (start, end) = self.document.layout, reading.span
        cell = layout.cell_at(start)
        is_block = start == cell.span[0] and end >= layout.line_at(end - 1).span[1] - 1
        odd = 2.0 * (
            layout.sentence_number(start) != layout.sentence_number(end - 1) and not is_block
        )
        odd += 3.0 * (cell.span[1] < end and cell.span[1] < layout.lines[cell.line].span[1] - 2)
        odd += 1.0 * reading.fragment - 1.5 * (reading.span in layout.values(cell)[-1:])
        odd += 4.0 * (row is not None and not row.holds(reading.span))
        return self.strength(query, reading.span) - odd

    def strength(self, query: Query, span: Span) -> float:
        """The reader's log odds of the span, against no answer."""
        first, last = self.document.tokens.covering(span)
        scores = self.document.scores[query].tokens
        opens, closes = _channels(query)
        strength = float(scores[first, opens] + scores[last, closes]) / 2
        if query.role is Role.VALUE:
            return strength
        # Where there are many answers, one's start and the next one's end make no span.
        inside = scores[first : last + 1, Channel.INSIDE][
            self.document.tokens.is_real[first : last + 1]
        ]
        again = scores[first + 1 : last + 1, Channel.OPENS].max(initial=0)
        return strength + min(float(inside.min(initial=0)), 0) / 2 - float(again)

    def candidate_set(
        self, leaf: Leaf, query: Query, readings: list[ParsedValue], row: RowRegion | None = None
    ) -> CandidateSet:
        strengths = [self.strength(query, reading.span) for reading in readings]
        *shares, none = log_softmax([*strengths, 0.0])
        by_value: dict[Hashable, list[float]] = defaultdict(list)
        for reading, log_share in zip(readings, shares, strict=True):
            by_value[canonical(reading.value)].append(log_share)
        candidates = []
        for reading, strength, log_share in zip(readings, strengths, shares, strict=True):
            same = by_value[canonical(reading.value)]
            features = {
                "reader": scaled(strength),
                "reader log share": scaled(log_share),
                "reader share": math.exp(log_share),
                "reader share of the value": float(np.exp(same).sum()),
            }
            features |= self._tags(query, reading.span) | self._shapes.of(reading)
            features |= range_features(self.document.layout, query, reading.span)
            features |= self._rivals.features(query, reading.span)
            features |= self._placing(query, reading.span, row)
            cues = cues_of(self.document.layout, reading.span)
            candidates.append(Candidate(reading.value, reading.span, features, reading, cues))
        self.labels.add_features(query, candidates, row.column if row else ())
        for candidate in candidates:
            candidate.features |= order_features(candidate, candidates)
        form = leaf.forms[0]
        shared = {
            f"is {query.role.name.lower()}": 1.0,
            "wants text": form is Form.STRING,
            "wants a number": form in (Form.NUMBER, Form.INTEGER),
            "wants a time": form in (Form.DATE, Form.TIME, Form.DATE_TIME),
            "has a pattern": bool(leaf.constraints.patterns),
            "has a description": bool(query.description),
            "windows": math.log(max(len(self.document.tokens) / WINDOW, 1)),
            "conversation": self.document.layout.is_conversation,
        }
        shared |= self._familiarity.features(query) | ({} if row else self._entries.shared(query))
        null = model_share("reader", none) | ({} if row else self._cells.null(query))
        asked = ModelCall(
            "reader", query.text, (row.reach if row else (0, len(self.document.layout.text)),)
        )
        return CandidateSet(
            Task.SPAN, candidates, null, shared, asked=[asked], subject=query.subject
        )

    def _placing(self, query: Query, span: Span, row: RowRegion | None) -> Features:
        if row is None:
            found = self._entries.features(query, span) | self._qualifiers.features(query, span[0])
            return (
                found | self._cells.features(query, span) | box_features(self.document, query, span)
            )
        layout = self.document.layout
        records = layout.records.at(row.anchor[0])
        pairs = row.column or [pair for record in records for pair in record.pairs]
        return row.features(layout, span) | cell_features(layout, pairs, query, span)

    def _tags(self, query: Query, span: Span) -> Features:
        tokens, scores = self.document.tokens, self.document.scores[query].tokens
        first, last = tokens.covering(span)
        inside = scores[first : last + 1, Channel.INSIDE][tokens.is_real[first : last + 1]]
        inside = inside if len(inside) else scores[first, Channel.INSIDE :]
        return {
            "reader opens": scaled(scores[first, Channel.OPENS]),
            "reader closes": scaled(scores[last, Channel.CLOSES]),
            "reader inside": scaled(inside.mean()),
            "reader weakest inside": scaled(inside.min()),
            "reader before": scaled(
                scores[max(first - 2, 0) : first, Channel.INSIDE].max(initial=-9)
            ),
            "reader around": scaled(
                scores[max(first - 8, 0) : first, Channel.INSIDE].max(initial=-9)
            )
            + scaled(scores[last + 1 : last + 9, Channel.INSIDE].max(initial=-9)),
            "reader after": scaled(scores[last + 1 : last + 3, Channel.INSIDE].max(initial=-9)),
        }


def _channels(query: Query) -> tuple[Channel, Channel]:
    if query.role is Role.VALUE:
        return Channel.START, Channel.END
    return Channel.OPENS, Channel.CLOSES
