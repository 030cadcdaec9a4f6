"""Runs of like things: a series within a line ("S, M and L"), or a stack of bullets or cells."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import StrEnum

from deg.layout.lines import Cell, Cut, between, trim
from deg.layout.text_layout import TextLayout
from deg.spans import Span

_BRACKETED = re.compile(r"\([^()\n]*\)")
_OPENER = re.compile(r"""[:：=]["']?\s+|[\[{]""")
_JOINT = re.compile(
    r"(?:,(?!\d{3}\b)|[;、，])\s*(?:(?:and|or|&)\s+)?|\s(?:and|or|und|et|[/+])\s|[·•|]"
)
_ASIDE = re.compile(r"\s*\([^()]*\)$")
_PADDING = " \t\r\n\"'`*_.,;[]{}"
_LONGEST_BARE_LINE = 60


class Way(StrEnum):
    SERIES = "series"
    STACK = "stack"


@dataclass(frozen=True, eq=False)
class Run:
    way: Way
    members: list[Span]
    """Two or more, in order. In prose, the first and the last take in the words around."""

    def place(self, offset: int) -> int:
        """Which member holds the offset, or is the last before it."""
        return max(bisect_right(self.members, offset, key=lambda span: span[0]) - 1, 0)


class Runs:
    def __init__(self, layout: TextLayout) -> None:
        self._layout = layout
        self._series: dict[Span, list[Run]] = {}
        self._stacks: dict[Cell, Run | None] = {}

    def at(self, offset: int) -> list[Run]:
        """At most one of each way."""
        layout, cell = self._layout, self._layout.cell_at(offset)
        line = layout.lines[cell.line]
        is_walled = cell.header or (len(line.cells) > 1 and line.cut in (Cut.GAP, Cut.TAB))
        stretch = cell.span if is_walled else layout.sentence_at(offset)
        if stretch not in self._series:
            start = layout.after_bullet(cell) if stretch[0] == cell.span[0] else stretch[0]
            self._series[stretch] = self._find_series((start, stretch[1]))
        around = [r for r in self._series[stretch] if r.members[0][0] <= offset < r.members[-1][1]]
        return [*around[:1], *filter(None, [self.stack(cell)])]

    def stack(self, cell: Cell) -> Run | None:
        if cell not in self._stacks:
            cells = self._stacked_with(cell)
            spans = [(self._layout.after_bullet(each), each.span[1]) for each in cells]
            self._stacks |= dict.fromkeys(cells, self._run(Way.STACK, spans))
        return self._stacks[cell]

    def _find_series(self, stretch: Span) -> list[Run]:
        """Those in brackets come first. A label's colon starts a new one."""
        start, words = stretch[0], self._layout[stretch]
        parts = [
            (words, found.start() + 1, found.end() - 1) for found in _BRACKETED.finditer(words)
        ]
        masked = _BRACKETED.sub(lambda found: "x" * len(found[0]), words)
        parts += [(masked, *part) for part in between(_OPENER, masked, 0, len(masked))]
        runs = (
            self._run(Way.SERIES, [(start + a, start + b) for a, b in between(_JOINT, *part)])
            for part in parts
        )
        return [run for run in runs if run]

    def _stacked_with(self, cell: Cell) -> list[Cell]:
        layout = self._layout
        if cell.header:
            return layout.columns[cell.header]
        if not (marker := self._marker(cell)) or layout.lines[cell.line].cells[:1] != [cell]:
            return [cell]
        is_bulleted, found = layout.after_bullet(cell) > cell.span[0], [cell]
        for step in (-1, 1):
            number, skipped = cell.line + step, 0
            while 0 <= number < len(layout.lines) and skipped <= 2:
                other = next(iter(layout.lines[number].cells), None)
                if other and not other.header and self._marker(other) == marker:
                    found.append(other)
                    skipped = 0
                elif is_bulleted and (other is None or other.left > cell.left):
                    skipped += 1  # a blank line, or the rest of a long bullet
                else:
                    break
                number += step
        return sorted(found, key=lambda each: each.line)

    def _marker(self, cell: Cell) -> tuple[int, str] | None:
        """What the lines of one stack share. A heading, a labelled value and prose have none."""
        layout = self._layout
        if bullet := layout.text[cell.span[0] : layout.after_bullet(cell)].strip():
            return cell.left, re.sub(r"\w+", "1", bullet)
        words = layout[cell.span]
        return None if len(words) > _LONGEST_BARE_LINE or ":" in words else (cell.left, "")

    def _run(self, way: Way, spans: list[Span]) -> Run | None:
        text, members = self._layout.text, []
        for start, end in (trim(text, span, _PADDING) for span in spans):
            aside = _ASIDE.search(text, start, end)
            members.append((start, aside.start() if aside else end))
        members = [span for span in members if span[0] < span[1]]
        return Run(way, members) if len(members) > 1 else None
