"""What is written against a label that spells out a field's own name, as on a form."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from deg.engine.core.candidate_set import Features
from deg.layout.headers import cell_above
from deg.layout.lines import Cell, trim
from deg.layout.text_layout import TextLayout
from deg.layout.words import agreement, located_stems
from deg.model.query import Query
from deg.spans import Span, overlap

_LONGEST_LABEL = 14  # words
_MOST_PRINTS = 4
_MOST_CELLS = 5
_LINES_BELOW = 3
_CLOSING = re.compile(r"""[ .)\]?#%*'"]*(?:\([^()\n]{1,30}\) *)?(?P<colon>[:：=])""")
_FILLER = re.compile(r"""[.)\]?"]*(?: ?#(?=\s))?""")
_LEADER = re.compile(r"(?:[ \t]|_+|\.{2,}|[-–—](?= ))*")
_NEXT_LABEL = re.compile(r"(?<= )[A-Z][^\s:]*(?: [A-Za-z#][^\s:]*)? ?:(?!\S)")
_WRAPPED = re.compile(r"""[(<\["“](?=[^\W\d])(?P<inside>.+)[)>\]"”][.,;]?""")
"""Brackets or quotes round a whole entry are no part of it, unless it is a negative amount."""
_OPENS_WITH_LABEL = re.compile(r"[^\W\d][^:]{0,45}:(?!\S)")


@dataclass(frozen=True)
class KeyValue:
    label: Span
    firmness: float
    """How much the words look like a label, and not like part of a sentence."""
    values: tuple[Span, ...]
    """Each reaches further than the last, up to the next label; none where it was left blank."""
    is_below: bool = False


class KeyValues:
    """`queries` are all those of the plan: one field's label ends another's entry."""

    def __init__(self, layout: TextLayout, queries: Collection[Query]) -> None:
        self._layout, self._queries = layout, queries
        self._entries: dict[Query, list[KeyValue]] = {}

    def of(self, query: Query) -> list[KeyValue]:
        if query not in self._entries:
            prints = sorted(self._prints(query).items(), key=lambda pair: (-pair[1], pair[0]))
            given = list(self._given(query))[:_MOST_PRINTS]
            prints = [each for each in prints if not any(overlap(each[0], g.label) for g in given)]
            found = [self._entry(*each) for each in prints[: _MOST_PRINTS - len(given)]]
            self._entries[query] = given + found
        return self._entries[query]

    def _given(self, query: Query) -> Iterator[KeyValue]:
        """Where the file itself says which value a label has."""
        for pair in (each for each in self._layout.structure.pairs if each.is_certain):
            label = self._layout[pair.label]
            if any(agreement(name, label) == 1 for name in (query.subject, query.description)):
                yield KeyValue(pair.label, 1.0, (pair.value,) * (pair.value[0] < pair.value[1]))

    def shared(self, query: Query) -> Features:
        entries = self.of(query)
        if not entries:
            return {}
        return {
            "label is printed": entries[0].firmness,
            "label is printed again": len(entries) > 1,
            "label is left blank": entries[0].firmness * (not entries[0].values),
            "label is in a header": self._layout.line_at(entries[0].label[0]).is_header,
            "label has nothing beside it": entries[0].firmness * entries[0].is_below,
        }

    def features(self, query: Query, span: Span) -> Features:
        found: Features = defaultdict(float)
        for entry in self.of(query):
            for name, holds in (self._relations(entry, span) | self._place(entry, span)).items():
                found[name] = max(found[name], entry.firmness * holds)
        at = bisect_right(self._labels, (span[1], 0))
        inside = sum(overlap(span, label) for label in self._labels[max(at - 6, 0) : at])
        found["holds a field's label"] = inside > 0
        found["is a field's label"] = min(inside / (span[1] - span[0]), 1.0)
        return found

    def _place(self, entry: KeyValue, span: Span) -> Features:
        """Where the span stands from the label, for boxes whose text has lost its alignment."""
        layout = self._layout
        label, cell = layout.cell_at(entry.label[0]), layout.cell_at(span[0])
        down = cell.line - label.line
        if not -1 <= down <= _LINES_BELOW or overlap(span, entry.label):
            return {}
        is_after = span[0] >= entry.label[1]
        start, end = (entry.label[1], span[0]) if is_after else (span[1], entry.label[0])
        between = bisect_right(self._labels, (end, 0)) - bisect_right(self._labels, (start, 0))
        level = 1 - abs(self._across(label) - self._across(cell))
        return {
            "after the label on its line": is_after and not down,
            "on the line below the label": down == 1,
            "further below the label": 1 / (down - 1) if down > 1 else 0.0,
            "in line below the label": level**3 / math.sqrt(down) if down > 0 else 0.0,
            "in line above the label": level**3 * (down == -1),
            "no label between": is_after / (1 + between),
            "in capitals like the label": layout[span].isupper() and layout[label.span].isupper(),
        }

    def _across(self, cell: Cell) -> float:
        """How far along its line the cell is, by count, from 0 to 1."""
        cells = self._layout.lines[cell.line].cells
        return (bisect_right(cells, cell.span[0], key=lambda c: c.span[0]) - 0.5) / len(cells)

    def _relations(self, entry: KeyValue, span: Span) -> Features:
        if not entry.values:
            return {}
        first, whole = entry.values[0], entry.values[-1]
        wrapped = _WRAPPED.fullmatch(self._layout.text, *first)
        if wrapped and wrapped.span("inside") == span:
            span = first
        starts = span[0] <= first[0] + 2 and span[1] > first[0] and not overlap(span, entry.label)
        starts = starts and (span[0] >= entry.label[1] or first[1] <= entry.label[0])
        ends = [abs(span[1] - value[1]) <= 1 for value in entry.values]
        return {
            "in the entry": overlap(span, whole) > 0,
            "starts the entry": starts,
            "is the entry's first part": starts and ends[0] and not entry.is_below,
            "is the entry below": starts and any(ends) and entry.is_below,
            "is the whole entry": starts and ends[-1],
            "stops short in the entry": starts and span[1] < first[1] - 1,
            "runs past the entry": starts and span[1] > whole[1] + 1,
        }

    @cached_property
    def _words(self) -> tuple[list[tuple[int, int, str]], dict[str, list[int]]]:
        words, places = located_stems(self._layout.text), defaultdict(list)
        for number, (_, _, stem) in enumerate(words):
            places[stem].append(number)
        return words, places

    @cached_property
    def _labels(self) -> list[Span]:
        return sorted({span for query in self._queries for span in self._prints(query)})

    def _prints(self, query: Query) -> dict[Span, float]:
        """Where the name or the description stands word for word, with its firmness."""
        layout, (words, places) = self._layout, self._words
        found = {}
        for spelling in (query.name, query.description):
            wanted = [stem for _, _, stem in located_stems(spelling)]
            for at in places.get(wanted[0], ()) if 0 < len(wanted) <= _LONGEST_LABEL else ():
                there = words[at : at + len(wanted)]
                if [stem for _, _, stem in there] == wanted:
                    span = there[0][0], there[-1][1]
                    cell = layout.cell_at(span[0])
                    opens = not any(map(str.isalpha, layout.text[cell.span[0] : span[0]][-40:]))
                    has_colon = _CLOSING.match(layout.text, span[1]) is not None
                    rest = layout.text[span[1] : layout.cell_at(span[1] - 1).span[1]][:40]
                    closes = has_colon or not any(map(str.isalnum, rest))
                    in_table = cell.header and layout.lines[cell.header.line].is_header
                    if has_colon or (opens and (closes or not in_table)):
                        found[span] = 0.3 * opens + 0.3 * closes + 0.4 * (opens and closes)
        return found

    def _entry(self, label: Span, firmness: float) -> KeyValue:
        layout, text = self._layout, self._layout.text
        closing = _CLOSING.match(text, label[1]) or _FILLER.match(text, label[1])
        leader = _LEADER.match(text, closing.end() if closing else label[1])
        start = leader.end() if leader else label[1]
        own = layout.cell_at(label[1] - 1)
        beside = [cell for cell in layout.lines[own.line].cells if cell.span[1] > start]
        if beside and (values := self._values(max(start, beside[0].span[0]), beside)):
            return KeyValue(label, firmness, values)
        below = layout.lines[own.line + 1].cells if own.line + 1 < len(layout.lines) else []
        under = [cell for cell in below if cell_above(cell, layout.lines[own.line]) is own]
        cells = under[:1] if beside else under[:1] or below
        return KeyValue(
            label, firmness, self._values(cells[0].span[0], cells) if cells else (), True
        )

    def _values(self, start: int, cells: list[Cell]) -> tuple[Span, ...]:
        ends: list[int] = []
        for cell in self._onward(cells):
            begin = max(start, cell.span[0])
            at = bisect_right(self._labels, (begin, 0))
            stops = [span[0] for span in self._labels[at : at + 1] if span[0] < cell.span[1]]
            is_label = _OPENS_WITH_LABEL.match(self._layout.text, begin, cell.span[1])
            if stops == [begin] or (is_label and begin == cell.span[0]):
                break
            inner = _NEXT_LABEL.search(self._layout.text, begin + 1, cell.span[1])
            stops += [inner.start()] if inner else []
            ends.append(min(stops, default=cell.span[1]))
            if stops or len(ends) == _MOST_CELLS:
                break
        spans = (trim(self._layout.text, (start, end), " \t_") for end in ends)
        return tuple(span for span in spans if span[0] < span[1])

    def _onward(self, cells: list[Cell]) -> Iterator[Cell]:
        """The cells, and then the lines of one cell each that may carry them on."""
        yield from cells
        for line in self._layout.lines[cells[0].line + 1 : cells[0].line + _MOST_CELLS]:
            if len(line.cells) != 1:
                return
            yield line.cells[0]
