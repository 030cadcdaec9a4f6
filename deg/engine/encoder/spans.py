"""Candidate spans for a value or a cell: the shortlist, and the features of each."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from deg.engine.context.candidates import peaks, pointed_spans, valid_readings
from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import (
    Candidate,
    CandidateSet,
    Features,
    ModelCall,
    Task,
    log_softmax,
    scaled,
)
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.values import canonical
from deg.engine.features.absence import model_share
from deg.engine.features.checkboxes import box_features, ticked
from deg.engine.features.competition import Competition, order_features
from deg.engine.features.cues import cues_of
from deg.engine.features.key_value import KeyValues
from deg.engine.features.labels import Labels
from deg.engine.features.qualifiers import Qualifiers
from deg.engine.features.ranges import range_ends, range_features
from deg.engine.features.records import cell_features
from deg.engine.features.span_shape import SpanShapes
from deg.layout.lines import Cell
from deg.model.head import Channel
from deg.model.query import Query, Role
from deg.model.tokens import WINDOW
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.plan import Leaf
from deg.spans import Span

_KEPT = {Role.VALUE: 12, Role.CELL: 9}
_KEPT_FOR_LABELS = 2


class Extractor:
    def __init__(self, document: EncodedDocument, queries: Collection[Query]) -> None:
        self.document = document
        self.labels = Labels(document, queries)
        self._entries = KeyValues(document.layout, queries)
        self._qualifiers = Qualifiers(document.layout, queries)
        self._rivals = Competition(document, queries)
        self._shapes = SpanShapes(document.layout, document.scanner)
        self._columns: dict[tuple[Query, Cell], float] = {}

    def value(
        self,
        leaf: Leaf,
        query: Query,
        row: RowRegion | None = None,
        also: Sequence[ParsedValue] = (),
    ) -> CandidateSet:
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
        for reading in (*([] if row else self._entered(leaf, query)), *also):
            kept += [reading] * all(reading.span != other.span for other in kept)
        return self.candidate_set(leaf, query, kept, row)

    def _entered(self, leaf: Leaf, query: Query) -> list[ParsedValue]:
        """What stands against the field's own label, whatever the reader makes of it."""
        found = []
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

    def _column(self, query: Query, span: Span) -> Features:
        """What the reader makes of the other cells under the same header."""
        layout = self.document.layout
        header = layout.cell_at(span[0]).header
        if header is None or query.role is Role.VALUE:
            return {}
        if (query, header) not in self._columns:
            scores, tokens = self.document.scores[query].tokens, self.document.tokens
            places = (tokens.covering(cell.span) for cell in layout.columns[header])
            best = [scores[first : last + 1, Channel.OPENS].max() for first, last in places]
            self._columns[query, header] = scaled(sum(best) / len(best))
        return {"reader on the column": self._columns[query, header] + 1}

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
                "mentions": math.log(len(same)),
            }
            features |= self._tags(query, reading.span) | self._shapes.of(reading)
            features |= {} if row and row.column else self._column(query, reading.span)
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
            "few candidates": 1 / max(len(by_value), 1),
            "conversation": self.document.layout.is_conversation,
        } | ({} if row else self._entries.shared(query))
        null = model_share("reader", none)
        asked = ModelCall(
            "reader", query.text, (row.reach if row else (0, len(self.document.layout.text)),)
        )
        return CandidateSet(
            Task.SPAN, candidates, null, shared, asked=[asked], subject=query.subject
        )

    def _placing(self, query: Query, span: Span, row: RowRegion | None) -> Features:
        if row is None:
            found = self._entries.features(query, span) | self._qualifiers.features(query, span[0])
            return found | box_features(self.document, query, span)
        layout, records = self.document.layout, self.document.records.at(row.anchor[0])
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
