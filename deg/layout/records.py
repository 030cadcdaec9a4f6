"""Records that are no table: labelled values that recur, as in YAML, JSON, a log or an index."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deg.layout.structure import Pair
from deg.spans import Span

if TYPE_CHECKING:
    from deg.layout.text_layout import TextLayout

_MOST_PAIRS = 60


@dataclass(frozen=True, eq=False)
class LabelledRecord:
    span: Span
    pairs: list[Pair]
    labels: frozenset[str]

    def is_like(self, other: LabelledRecord) -> bool:
        shared = len(self.labels & other.labels)
        return shared > 0 and 2 * shared >= max(len(self.labels), len(other.labels))


class Records:
    """Two columns are read both ways: as labels beside values, and as rows under their tops."""

    def __init__(self, layout: TextLayout) -> None:
        self._layout = layout
        self._ways = [list(self._labelled()), list(self._under_tops())]
        self.series: dict[LabelledRecord, list[LabelledRecord]] = {}
        """By record, the unbroken run of like records that it is in."""
        for records in self._ways:
            for before, record in zip([None, *records], records, strict=False):
                series = self.series[before] if before and before.is_like(record) else []
                series.append(record)
                self.series[record] = series

    def at(self, offset: int) -> list[LabelledRecord]:
        """Those around the offset. A longer run of labels is a form, and not one record."""
        found = []
        for records in self._ways:
            place = bisect_right(records, offset, key=lambda record: record.span[0])
            found += [r for r in records[max(place - 1, 0) : place] if _holds(r.span, offset)]
        return [record for record in found if len(record.pairs) <= _MOST_PAIRS]

    def among_like(self, offset: int) -> LabelledRecord | None:
        """The one of a series that has the offset in a label or a value."""
        like = (record for record in self.at(offset) if len(self.series[record]) > 1)
        return next(
            (r for r in like if any(p.label[0] <= offset < p.value[1] for p in r.pairs)), None
        )

    def _record(self, start: int, pairs: list[Pair]) -> LabelledRecord:
        labels = frozenset(self._layout[pair.label] for pair in pairs)
        return LabelledRecord((start, pairs[-1].value[1]), pairs, labels)

    def _under_tops(self) -> Iterator[LabelledRecord]:
        for line in self._layout.lines:
            if pairs := [Pair(cell.top.span, cell.span) for cell in line.cells if cell.top]:
                yield self._record(line.span[0], pairs)

    def _labelled(self) -> Iterator[LabelledRecord]:
        """A record ends where a label comes again, or at a blank line, a brace or an outdent."""
        layout, start = self._layout, 0
        held: dict[str, Pair] = {}
        last: Pair | None = None
        for pair in layout.structure.pairs:
            if last and (layout[pair.label] in held or self._is_break(last, pair)):
                yield self._record(start, [*held.values()])
                held = {}
            if not held:
                start = max(layout.line_at(pair.label[0]).span[0], last.value[1] if last else 0)
            held[layout[pair.label]] = last = pair
        if held:
            yield self._record(start, [*held.values()])

    def _is_break(self, last: Pair, pair: Pair) -> bool:
        layout = self._layout
        above, below = (layout.line_number(each.label[0]) for each in (last, pair))
        if "{" in layout.text[last.value[1] : pair.label[0]]:
            return True
        if any(not line.cells for line in layout.lines[above + 1 : below]) or below - above > 3:
            return True
        return layout.lines[below].cells[0].left < layout.lines[above].cells[0].left


def _holds(span: Span, offset: int) -> bool:
    return span[0] <= offset < span[1]
