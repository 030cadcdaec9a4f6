"""Features from labelled records, matched with the columns of an array."""

import math
from collections.abc import Sequence

from deg.engine.core.candidate_set import Features
from deg.layout.records import LabelledRecord
from deg.layout.structure import Pair
from deg.layout.text_layout import TextLayout
from deg.layout.words import agreement
from deg.model.query import Query
from deg.spans import Span, contains

_NAMED = 0.45


class RecordFeatures:
    """One array's view of the records."""

    def __init__(self, layout: TextLayout, columns: Sequence[Query]) -> None:
        self._layout, self._records = layout, layout.records
        self._names = [column.name for column in columns]

    def naming(self, record: LabelledRecord) -> float:
        """How much of the columns its labels name."""
        best = (max(agreement(label, name) for label in record.labels) for name in self._names)
        return sum(best) / max(len(self._names), 1)

    def at(self, offset: int) -> LabelledRecord | None:
        found = self._records.at(offset)
        series = self._records.series
        return max(found, key=lambda r: (self.naming(r), len(series[r])), default=None)

    def lead(self, record: LabelledRecord) -> int:
        """Where its first wanted value starts."""
        filled = [pair for pair in record.pairs if pair.value[0] < pair.value[1]] or record.pairs
        return next(filter(self._is_named, filled), filled[0]).value[0]

    def leads(self) -> list[int]:
        """Of every record that names a column and is not alone."""
        series = self._records.series
        return [self.lead(r) for r in series if len(series[r]) > 1 and self.naming(r) > 0]

    def features(self, offsets: Sequence[int], probabilities: Sequence[float]) -> list[Features]:
        """For the places that might start a row, given the reader's chance of each."""
        records = [self.at(offset) for offset in offsets]
        best: dict[LabelledRecord, float] = {}
        nearest: dict[LabelledRecord, tuple[tuple[bool, int], int]] = {}
        for offset, probability, record in zip(offsets, probabilities, records, strict=True):
            if record:
                best[record] = max(best.get(record, 0.0), probability)
                entry = self._distance(offset, self.lead(record)), offset
                nearest[record] = min(nearest.get(record, entry), entry)
        sums: dict[LabelledRecord, float] = {}
        for record, probability in best.items():
            first = self._records.series[record][0]
            sums[first] = sums.get(first, 0.0) + probability
        found: list[Features] = []
        for offset, record in zip(offsets, records, strict=True):
            series = self._records.series[record] if record else []
            if not record or (len(series) == 1 and not self.naming(record)):
                found.append({})
                continue
            sign = 1 if nearest[record][1] == offset else -1
            others = (sums[series[0]] - best[record]) / max(len(series) - 1, 1)
            found.append({
                "in a record": 1.0,
                "leads its record": sign,
                "record names the columns": sign * self.naming(record),
                "like records": sign * math.log(min(len(series), 8)) / 2,
                "reader on like records": sign * others,
                "reader on its record": sign * best[record],
            })  # fmt: skip
        return found

    def _distance(self, offset: int, lead: int) -> tuple[bool, int]:
        layout = self._layout
        return layout.sentence_number(offset) != layout.sentence_number(lead), abs(offset - lead)

    def _is_named(self, pair: Pair) -> bool:
        return any(agreement(self._layout[pair.label], name) > _NAMED for name in self._names)


def cell_features(layout: TextLayout, pairs: Sequence[Pair], query: Query, span: Span) -> Features:
    """How a span stands to the value that a row's own pairs give under the field's name."""
    naming, pair = max(
        ((agreement(layout[pair.label], query.name), pair) for pair in pairs),
        key=lambda each: each[0],
        default=(0.0, None),
    )
    if pair is None or not naming:
        return {}
    return {
        "record has the name": naming,
        "in the record's value": naming * contains(pair.value, span),
        "is the record's value": naming * (pair.value == span),
    }
