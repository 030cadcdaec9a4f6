"""Candidates for the places where an array's objects start."""

import math
import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from deg.engine.context.candidates import peaks, whole_words
from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import (
    Candidate,
    CandidateSet,
    Features,
    ModelCall,
    Task,
    scaled,
    sigmoid,
)
from deg.engine.core.comparisons import column_under
from deg.engine.encoder.verification import verify_items
from deg.engine.features.cues import cues_of
from deg.engine.features.records import RecordFeatures
from deg.layout.grids import Column, Grid
from deg.layout.runs import Run, Runs
from deg.layout.words import SUMS, agreement, share, stems
from deg.model.embedder import Floats
from deg.model.head import Channel
from deg.model.query import Query
from deg.spans import Span, contains

_FAINTEST, _SURE = 0.02, 0.98
_REPEATED = 0.25
_ASIDES = re.compile(r"(?i)\W*(?:(?:grand )?totals?|sum|mean|average|change|units?|notes?)\W*")


class _Anchors:
    """The reader's view of one array; places are tokens, counted from the region's first."""

    def __init__(
        self, document: EncodedDocument, query: Query, columns: Sequence[Query], region: Span
    ) -> None:
        self._layout, self._tokens, self._columns = document.layout, document.tokens, columns
        self._runs = Runs(document.layout)
        self._record_features = RecordFeatures(document.layout, columns)
        self._first, stop = document.tokens.stretch(region)
        opens = [
            document.scores[q].tokens[self._first : stop, Channel.OPENS] for q in (query, *columns)
        ]
        probabilities = sigmoid(np.array(opens)) * document.tokens.is_real[self._first : stop]
        self._anchor = probabilities[0]
        self._cells = probabilities[1:] if columns else probabilities

    def _offset(self, place: int) -> int:
        return self._tokens.span(self._first + place, self._first + place)[0]

    def _sentence(self, place: int) -> Span:
        start, stop = self._tokens.stretch(self._layout.sentence_at(self._offset(place)))
        return min(max(start - self._first, 0), place), max(stop - self._first, place + 1)

    def _found(self, start: int, stop: int) -> np.ndarray:
        """How surely each column has a value between two places."""
        return np.asarray(self._cells[:, start:stop].max(1, initial=0))

    def _repetition(self, a: int, b: int) -> float:
        """How surely some column has one value from `a` and another from `b`: two rows' mark."""
        a, b = sorted((a, b))
        stop = min(max(self._sentence(b)[1], b + 1), b + 2 * (b - a) + 4)
        return float(np.minimum(self._found(a, b), self._found(b, stop)).max())

    def _table_rows(self, prefilter_score: Floats) -> list[int]:
        """The first place of every row and record that looks wanted, so that none is dropped."""
        layout, names = self._layout, [stems(column.name) for column in self._columns]
        likely = {self._table(int(place)) for place in np.flatnonzero(prefilter_score > 0.2)}
        likely |= {h.line + 1 for h in layout.columns if stems(layout[h.span]) in names}
        lines = {
            c.line for h, cells in layout.columns.items() if h.line + 1 in likely for c in cells
        }
        spans = [layout.lines[line].cells[0].span for line in lines]
        spans += [(at, at + 1) for at in self._record_features.leads() if at < len(layout.text)]
        firsts = (self._tokens.covering(span)[0] for span in spans)
        return [at - self._first for at in firsts if 0 <= at - self._first < len(prefilter_score)]

    def _row_bounds(self, place: int) -> Span:
        """Its sentence, and its record if it is in one of a series."""
        start, stop = self._sentence(place)
        if record := self._layout.records.among_like(self._offset(place)):
            first, last = self._tokens.stretch(record.span)
            return min(start, first - self._first), max(stop, last - self._first)
        return start, stop

    def proposals(self) -> list[tuple[int, list[int]]]:
        """Likely places, each with the places near it that seem to be of the same row."""
        prefilter_score = self._anchor + 0.04 * self._cells.max(0)
        prefilter_score[self._table_rows(prefilter_score)] += _FAINTEST
        leaders: list[int] = []
        groups: dict[int, list[int]] = {}
        for place in peaks(prefilter_score, max(int((prefilter_score > _FAINTEST).sum()), 2)):
            if not self._tokens.is_real[self._first + place]:
                continue
            at, (start, stop) = bisect_left(leaders, place), self._row_bounds(place)
            in_table = self._layout.cell_at(self._offset(place)).header is not None
            same_row = [
                other
                for other in leaders[max(at - 1, 0) : at + 1]
                if start <= other < stop
                and (
                    in_table or abs(other - place) < 2 or self._repetition(other, place) < _REPEATED
                )
            ]
            if same_row:
                groups[same_row[0]].append(place)
            else:
                insort(leaders, place)
                groups[place] = [place]
        return [(leader, groups[leader]) for leader in leaders]

    def candidate_sets(self) -> list[CandidateSet]:
        proposals = self.proposals()
        masses = [min(float(self._anchor[group].sum()), 1.0) for _, group in proposals]
        strongest = max(masses, default=0)
        tables: dict[object, list[float]] = defaultdict(list)
        stacks: dict[Run | None, dict[int, float]] = defaultdict(dict)
        for (place, _), mass in zip(proposals, masses, strict=True):
            tables[self._table(place)].append(mass)
            lines, line = stacks[self._stack(place)], self._layout.line_number(self._offset(place))
            lines[line] = max(lines.get(line, 0.0), mass)
        recorded = self._record_features.features([self._offset(at) for at, _ in proposals], masses)
        candidate_sets = []
        for number, (place, group) in enumerate(proposals):
            mass = masses[number]
            around = range(max(number - 6, 0), min(number + 7, len(proposals)))
            rivals = [n for n in around if n != number and masses[n] >= min(mass, 0.4)]
            before = max((proposals[n][0] for n in rivals if n < number), default=None)
            after = min((proposals[n][0] for n in rivals if n > number), default=None)
            table = tables[self._table(place)]
            features = {
                "reader": scaled(math.log((mass + 1e-4) / (1.0001 - mass))),
                "reader chance": mass,
                "reader's strongest": strongest,
                "share of the strongest": mass / (strongest + 1e-6),
                "others in the table": sum(table) / len(table) if self._table(place) else 0.0,
            }
            if stack := self._stack(place):
                lines, line = stacks[stack], self._layout.line_number(self._offset(place))
                features |= {
                    "in a stack": 1.0,
                    "others in the stack": (sum(lines.values()) - lines[line])
                    / (len(stack.members) - 1),
                    "best of its line": mass >= lines[line],
                    "last in the stack": stack.members[-1][0] <= self._offset(place),
                }
            features |= self._contents(place, before, after) | self._position(place)
            features |= recorded[number]
            for side, other in (("before", before), ("after", after)):
                if other is not None:
                    features |= {f"{k} {side}": v for k, v in self._beside(place, other).items()}
            start = min(at for at in group if self._anchor[at] >= 0.3 * self._anchor[place])
            span = whole_words(self._layout, self._tokens.span(*[self._first + start] * 2))
            candidate_sets.append(CandidateSet(Task.ANCHOR, [Candidate(True, span, features)]))
        return candidate_sets

    def _table(self, place: int) -> int | None:
        header = self._layout.cell_at(self._offset(place)).header
        return header.line + 1 if header else None

    def _stack(self, place: int) -> Run | None:
        cells = self._layout.line_at(self._offset(place)).cells
        return self._runs.stack(cells[0]) if cells else None

    def _contents(self, place: int, before: int | None, after: int | None) -> Features:
        start, stop = self._sentence(place)
        near = self._found(place, min(stop, after or stop))
        far = self._found(place, min(after or place + 60, place + 60))
        earlier = self._found(max(start, before or 0), place)
        return {
            "a value starts here": float(self._cells[:, place].max()),
            "columns in the sentence": float(near.mean()),
            "best column in the sentence": float(near.max()),
            "columns until the next": float(far.mean()),
            "columns earlier in the sentence": float(earlier.mean()),
        }

    def _position(self, place: int) -> Features:
        layout, offset = self._layout, self._offset(place)
        cell, line = layout.cell_at(offset), layout.line_at(offset)
        headers = stems(" ".join(layout[c.header.span] for c in line.cells[:40] if c.header))
        named = [share(stems(column.name), headers) for column in self._columns]
        lead = layout.text[max(line.span[0], offset - 40) : offset]
        return {
            "under a header": cell.header is not None,
            "in a header": line.is_header,
            "headers name the columns": sum(named) / max(len(named), 1),
            "starts its line": not any(map(str.isalpha, lead)),
            "after a bullet": layout.after_bullet(cell) > cell.span[0],
            "cells in its line": math.log1p(len(line.cells)),
            "sums up": bool(
                SUMS.search(lead + layout.text[offset : min(offset + 25, line.span[1])])
            ),
        }

    def _beside(self, place: int, other: int) -> Features:
        layout = self._layout
        here, there = self._offset(place), self._offset(other)
        lines = abs(layout.line_number(here) - layout.line_number(there))
        shapes = [
            _shape(layout.text[at : layout.line_at(at).span[1]][:200]) for at in (here, there)
        ]
        return {
            "rival": float(self._anchor[other]),
            "repetition": self._repetition(place, other),
            "same line": lines == 0,
            "next line": lines == 1,
            "same sentence": self._sentence(place) == self._sentence(other),
            "same column": here - layout.line_at(here).span[0]
            == there - layout.line_at(there).span[0],
            "same shape": shapes[0] == shapes[1],
            "same opening": shapes[0][:3] == shapes[1][:3],
            "distance": math.log1p(abs(place - other)) / 3,
        }


def _shape(line: str) -> str:
    """ "2 Oat latte 4.20" and "10 Bun 12.00" both give "9a9"."""
    return re.sub(r"\d[\d.,]*", "9", re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", line)).replace(" ", "")


def _column_candidate(
    document: EncodedDocument, fields: Sequence[Query], grid: Grid, column: Column
) -> CandidateSet:
    layout, tokens, top = document.layout, document.tokens, column[0].value
    places = [at for pair in column for at in range(*tokens.stretch(pair.value))]
    found = [sigmoid(document.scores[q].tokens[places, Channel.OPENS].max()) for q in fields]
    named = [max(agreement(q.name, layout[pair.label]) for pair in column) for q in fields]
    features = {
        "is a column": 1.0,
        "column's share of the lines": len(column) / (len(grid.labels) + 1),
        "column's labels name the fields": sum(named) / max(len(named), 1),
        "column holds the fields": float(sum(found)) / max(len(found), 1),
        "column sums up": _ASIDES.fullmatch(layout[top]) is not None,
    }
    return CandidateSet(Task.ANCHOR, [Candidate(True, top, features)])


def row_candidates(
    document: EncodedDocument,
    query: Query,
    fields: Sequence[Query],
    region: Span,
    grids: list[Grid],
) -> list[CandidateSet]:
    """In document order. `fields` are the item's extracted leaves, and `grids` its comparisons."""
    fields, candidate_sets = sorted(set(fields)), []
    for candidate_set in _Anchors(document, query, fields, region).candidate_sets():
        (anchor,) = candidate_set.candidates
        if anchor.span and not column_under(grids, anchor.span):
            is_inside = any(contains(grid.span, anchor.span) for grid in grids)
            anchor.features |= {"among columns": 1.0} if is_inside else {}
            candidate_sets.append(candidate_set)
    chances = {each: each.candidates[0].features["reader chance"] for each in candidate_sets}
    doubtful = [each for each, chance in chances.items() if _FAINTEST < chance < _SURE]
    verify_items(document, query, sorted(doubtful, key=lambda each: abs(chances[each] - 0.5)))
    candidate_sets += [
        _column_candidate(document, fields, g, column) for g in grids for column in g.columns
    ]
    for candidate_set in candidate_sets:
        (anchor,) = candidate_set.candidates
        candidate_set.subject, anchor.cues = (
            query.subject,
            cues_of(document.layout, anchor.span or region),
        )
        candidate_set.asked.append(ModelCall("reader", query.text, (region,)))
    return sorted(
        candidate_sets, key=lambda candidate_set: candidate_set.candidates[0].span or (0, 0)
    )
