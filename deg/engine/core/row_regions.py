"""The stretch of a document that belongs to each item of an array."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from deg.engine.core.candidate_set import Features
from deg.engine.core.comparisons import column_under, comparisons
from deg.layout.grids import Column
from deg.layout.text_layout import TextLayout
from deg.layout.words import agreement
from deg.schema.plan import Array, Leaf
from deg.spans import Span, contains

_SHORTEST_LAST_ROW = 300
_LOOK_BACK = 200


@dataclass(frozen=True)
class RowRegion:
    anchor: Span
    own: Span
    """From the anchor, or the start of its sentence or record, up to the next item."""
    reach: Span
    """Where its values are looked for: a heading above may serve several rows."""
    passage: Span
    """The words that are surely about this item."""
    column: Column = ()
    """Its cells, if it is a column of a table. `own` and `reach` then hold other columns too."""

    @property
    def parts(self) -> list[Span]:
        return [pair.value for pair in self.column] or [self.own]

    def holds(self, span: Span) -> bool:
        return any(start <= span[0] < end for start, end in self.parts)

    def about(self, layout: TextLayout, name: str) -> "RowRegion":
        """For a field that is read from one stretch: of a column, the cell that bears its name."""
        if not self.column:
            return self
        cell = max(self.column, key=lambda pair: agreement(name, layout[pair.label])).value
        return RowRegion(self.anchor, cell, cell, cell)

    def features(self, layout: TextLayout, span: Span) -> Features:
        at = self.anchor[0]
        if self.column:
            return {
                "in the row": self.holds(span),
                "in a column": 1.0,
                "runs past the row": not any(contains(part, span) for part in self.parts),
                "at the anchor": span[0] <= at < span[1],
            }
        return {
            "in the row": self.holds(span),
            "runs past the row": span[1] > self.own[1],
            "at the anchor": span[0] <= at < span[1],
            "before the anchor": span[1] <= at,
            "on the anchor's line": layout.line_number(span[0]) == layout.line_number(at),
            "in the anchor's sentence": layout.sentence_number(span[0])
            == layout.sentence_number(at),
            "from the anchor": math.log1p(abs(span[0] - at)) / 3,
        }


def row_regions(
    layout: TextLayout, array: Array, anchors: list[Span], region: Span
) -> list[RowRegion]:
    """For anchors in document order."""
    grids, columns = comparisons(layout, array, region), {}
    for anchor in anchors if grids else ():
        if column := column_under(grids, anchor):
            extent = column[0].value[0], column[-1].value[1]
            columns[anchor] = RowRegion(anchor, extent, extent, column[0].value, column)
    rows = iter(_stretches(layout, [each for each in anchors if each not in columns], region))
    return [columns.get(anchor) or next(rows) for anchor in anchors]


def row_extents(layout: TextLayout, array: Array, anchors: list[Span], region: Span) -> list[Span]:
    """The words of each item: a scalar's own, or those that are surely about an object."""
    if isinstance(array.item, Leaf):
        return anchors
    return [place.passage for place in row_regions(layout, array, anchors, region)]


def _own_records(layout: TextLayout, offsets: list[int]) -> list[Span | None]:
    """For each anchor, the record that holds it and no other."""
    records = [layout.records.among_like(at) for at in offsets]
    anchors = Counter(records)
    return [record.span if record and anchors[record] == 1 else None for record in records]


def _stretches(layout: TextLayout, anchors: list[Span], region: Span) -> list[RowRegion]:
    if not anchors:
        return []
    offsets, starts = [at for at, _ in anchors], []
    records = _own_records(layout, offsets)
    for before, at, record in zip([-1, *offsets], offsets, records, strict=False):
        opening = record[0] if record else min(layout.sentence_at(at)[0], at)
        starts.append(max(opening, region[0]) if opening > before else at)
    usual = statistics.median([b - a for a, b in pairwise(starts)] or [0])
    last = min(anchors[-1][0] + max(round(2 * usual), _SHORTEST_LAST_ROW), region[1])
    places = []
    for anchor, start, end in zip(anchors, starts, [*starts[1:], last], strict=True):
        said = end
        if end == last:
            sentence = layout.sentence_at(start + max(round(usual * 0.7), anchor[0] - start))
            said = min(max(sentence[1], (records[-1] or sentence)[1]), end)
        reach = max(start - _LOOK_BACK, region[0]), end
        places.append(RowRegion(anchor, (start, end), reach, (start, max(said, anchor[1]))))
    return places
