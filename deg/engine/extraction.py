"""Ballots of spans: the shortlist for a value or a cell, and the evidence for any span."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from deg.engine.ballot import Asked, Ballot, Candidate, Contest, Evidence, log_softmax, scaled
from deg.engine.candidates import peaks, pointed_spans, valid_readings
from deg.engine.cues import cues_of
from deg.engine.entries import Entries
from deg.engine.labels import Labels
from deg.engine.places import RowPlace
from deg.engine.ranges import range_ends, range_evidence
from deg.engine.register import cell_evidence
from deg.engine.rivals import Rivals, order_evidence
from deg.engine.shapes import Shapes
from deg.engine.statements import box_evidence, ticked
from deg.engine.study import Study
from deg.engine.twins import Twins
from deg.engine.values import canonical
from deg.layout.lines import Cell
from deg.model.head import Channel
from deg.model.query import Query, Role
from deg.model.tokens import WINDOW
from deg.parsers.reading import Form, Reading
from deg.schema.plan import Leaf
from deg.spans import Span

_KEPT = {Role.VALUE: 12, Role.CELL: 9}
_KEPT_FOR_LABELS = 2


class Extractor:
    def __init__(self, study: Study, queries: Collection[Query]) -> None:
        self.study = study
        self.labels = Labels(study, queries)
        self._entries = Entries(study.page, queries)
        self._twins = Twins(study.page, queries)
        self._rivals = Rivals(study, queries)
        self._shapes = Shapes(study.page, study.scanner)
        self._columns: dict[tuple[Query, Cell], float] = {}

    def value(
        self, leaf: Leaf, query: Query, row: RowPlace | None = None, also: Sequence[Reading] = ()
    ) -> Ballot:
        study, page = self.study, self.study.page
        region = row.reach if row else (0, len(page.text))
        parts = row.parts if row else [region]
        readings = [reading for part in parts for reading in self.readings(leaf, query, part)]
        if row and not row.column:
            readings += self.readings(leaf, query, (region[0], row.own[0]), count=2)
        # A field whose constraints rule out the likely spans may still have a valid one.
        if not readings and Form.STRING in leaf.forms:
            parts = parts if row and row.column else [region]
            readings = [r for p in parts for r in valid_readings(study, leaf, p, page.words(p))]
        strength = {r.span: self.promise(query, r, row) for r in readings}
        readings.sort(key=lambda reading: (-strength[reading.span], reading.span))
        kept, rest = readings[: _KEPT[query.role]], readings[_KEPT[query.role] : 300]
        column = row.column if row else ()
        labelled = [(self.labels.likeness(query, r.span, column), r) for r in rest]
        labelled = [(x, r) for x, r in labelled if x > 0 and (not row or row.holds(r.span))]
        kept += [r for _, r in sorted(labelled, key=lambda pair: -pair[0])[:_KEPT_FOR_LABELS]]
        for reading in (*([] if row else self._entered(leaf, query)), *also):
            kept += [reading] * all(reading.span != other.span for other in kept)
        return self.ballot(leaf, query, kept, row)

    def _entered(self, leaf: Leaf, query: Query) -> list[Reading]:
        """What stands against the field's own label, whatever the reader makes of it."""
        found = []
        for entry in self._entries.of(query)[:_KEPT_FOR_LABELS]:
            if entry.values:
                found += valid_readings(self.study, leaf, entry.values[-1], entry.values)[:4]
        for span in ticked(self.study, query)[:_KEPT_FOR_LABELS]:
            found += valid_readings(self.study, leaf, span, [span])[:1]
        return found

    def readings(self, leaf: Leaf, query: Query, region: Span, count: int = 14) -> list[Reading]:
        """What the reader points at, and what the layout sets off in the likeliest sentences."""
        study, page, spans = self.study, self.study.page, []
        if Form.STRING in leaf.forms and region[0] < region[1]:
            start, stop = study.tokens.stretch(region)
            scores = study.scores[query].tokens[start:stop]
            starts, ends = (scores[:, channel] for channel in _channels(query))
            spans = pointed_spans(study, range(start, stop), starts, ends, count)
            hot = [start + at for at in peaks(scores[:, Channel.INSIDE], count)]
            offsets = [study.tokens.span(at, at)[0] for at in hot if study.tokens.is_real[at]]
            offsets += [region[0], *self.labels.places(query, region)]
            for sentence in dict.fromkeys(map(page.sentence_at, offsets)):
                spans += [span for cell in page.cells_in(sentence) for span in page.values(cell)]
                spans += [*page.phrases(sentence), *range_ends(page, query, sentence)]
            if query.role is Role.VALUE:
                spans += page.blocks(offsets[0])
        return valid_readings(study, leaf, region, dict.fromkeys(spans))

    def promise(self, query: Query, reading: Reading, row: RowPlace | None = None) -> float:
        """For the shortlist: the reader's score, less for shapes that are seldom right."""
        page, (start, end) = self.study.page, reading.span
        cell = page.cell_at(start)
        is_block = start == cell.span[0] and end >= page.line_at(end - 1).span[1] - 1
        odd = 2.0 * (page.sentence_number(start) != page.sentence_number(end - 1) and not is_block)
        odd += 3.0 * (cell.span[1] < end and cell.span[1] < page.lines[cell.line].span[1] - 2)
        odd += 1.0 * reading.fragment - 1.5 * (reading.span in page.values(cell)[-1:])
        odd += 4.0 * (row is not None and not row.holds(reading.span))
        return self.strength(query, reading.span) - odd

    def _column(self, query: Query, span: Span) -> Evidence:
        """What the reader makes of the other cells under the same header."""
        page = self.study.page
        header = page.cell_at(span[0]).header
        if header is None or query.role is Role.VALUE:
            return {}
        if (query, header) not in self._columns:
            scores, tokens = self.study.scores[query].tokens, self.study.tokens
            places = (tokens.covering(cell.span) for cell in page.columns[header])
            best = [scores[first : last + 1, Channel.OPENS].max() for first, last in places]
            self._columns[query, header] = scaled(sum(best) / len(best))
        return {"reader on the column": self._columns[query, header] + 1}

    def strength(self, query: Query, span: Span) -> float:
        """The reader's log odds of the span, against no answer."""
        first, last = self.study.tokens.covering(span)
        scores = self.study.scores[query].tokens
        opens, closes = _channels(query)
        strength = float(scores[first, opens] + scores[last, closes]) / 2
        if query.role is Role.VALUE:
            return strength
        # Where there are many answers, one's start and the next one's end make no span.
        inside = scores[first : last + 1, Channel.INSIDE][
            self.study.tokens.is_real[first : last + 1]
        ]
        again = scores[first + 1 : last + 1, Channel.OPENS].max(initial=0)
        return strength + min(float(inside.min(initial=0)), 0) / 2 - float(again)

    def ballot(
        self, leaf: Leaf, query: Query, readings: list[Reading], row: RowPlace | None = None
    ) -> Ballot:
        strengths = [self.strength(query, reading.span) for reading in readings]
        *shares, none = log_softmax([*strengths, 0.0])
        by_value: dict[Hashable, list[float]] = defaultdict(list)
        for reading, log_share in zip(readings, shares, strict=True):
            by_value[canonical(reading.value)].append(log_share)
        candidates = []
        for reading, strength, log_share in zip(readings, strengths, shares, strict=True):
            same = by_value[canonical(reading.value)]
            evidence = {
                "reader": scaled(strength),
                "reader log share": scaled(log_share),
                "reader share": math.exp(log_share),
                "reader share of the value": float(np.exp(same).sum()),
                "mentions": math.log(len(same)),
            }
            evidence |= self._tags(query, reading.span) | self._shapes.of(reading)
            evidence |= {} if row and row.column else self._column(query, reading.span)
            evidence |= range_evidence(self.study.page, query, reading.span)
            evidence |= self._rivals.evidence(query, reading.span)
            evidence |= self._placing(query, reading.span, row)
            cues = cues_of(self.study.page, reading.span)
            candidates.append(Candidate(reading.value, reading.span, evidence, reading, cues))
        self.labels.add_evidence(query, candidates, row.column if row else ())
        for candidate in candidates:
            candidate.evidence |= order_evidence(candidate, candidates)
        form = leaf.forms[0]
        shared = {
            f"is {query.role.name.lower()}": 1.0,
            "wants text": form is Form.STRING,
            "wants a number": form in (Form.NUMBER, Form.INTEGER),
            "wants a time": form in (Form.DATE, Form.TIME, Form.DATE_TIME),
            "has a pattern": bool(leaf.constraints.patterns),
            "has a description": bool(query.description),
            "windows": math.log(max(len(self.study.tokens) / WINDOW, 1)),
            "few candidates": 1 / max(len(by_value), 1),
            "conversation": self.study.page.is_conversation,
        } | ({} if row else self._entries.shared(query))
        null = {"reader log share": scaled(none), "reader share": math.exp(none)}
        asked = Asked("reader", query.text, (row.reach if row else (0, len(self.study.page.text)),))
        return Ballot(Contest.SPAN, candidates, null, shared, asked=[asked], subject=query.subject)

    def _placing(self, query: Query, span: Span, row: RowPlace | None) -> Evidence:
        if row is None:
            found = self._entries.evidence(query, span) | self._twins.evidence(query, span[0])
            return found | box_evidence(self.study, query, span)
        page, records = self.study.page, self.study.records.at(row.anchor[0])
        pairs = row.column or [pair for record in records for pair in record.pairs]
        return row.evidence(page, span) | cell_evidence(page, pairs, query, span)

    def _tags(self, query: Query, span: Span) -> Evidence:
        tokens, scores = self.study.tokens, self.study.scores[query].tokens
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
