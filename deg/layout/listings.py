"""Like items one after another, seen as rows and columns: a table, records or lines."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from deg.layout.records import Records
from deg.layout.runs import Runs
from deg.layout.table_rows import data_rows, row_span
from deg.layout.text_layout import TextLayout
from deg.spans import Span


@dataclass(frozen=True)
class Listing:
    span: Span
    starts: list[int]
    """Of each row."""
    columns: list[tuple[str, list[str]]]
    """Each one's header, and its words in every row. Lines are one column with no header."""
    is_bare: bool = False
    """Lines with no bullets."""

    def holds(self, offset: int) -> bool:
        return self.span[0] <= offset < self.span[1]

    def row_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1


class Listings:
    def __init__(self, layout: TextLayout) -> None:
        self._layout, self._runs = layout, Runs(layout)
        self._last: Listing | None = None
        """Kept because the list inside each of its rows asks for it again."""

    def around(self, offsets: Iterable[int]) -> Iterator[Listing]:
        """Each once, in document order."""
        given = None
        if self._last and self._last.is_bare:  # Where it starts depends on the list that found it.
            self._last = None
        for at in sorted(offsets):
            if not (self._last and self._last.holds(at)):
                self._last = self._table(at) or self._series(at) or self._lines(at)
            if self._last and self._last is not given:
                yield (given := self._last)

    @cached_property
    def _records(self) -> Records:
        return Records(self._layout)

    def _table(self, at: int) -> Listing | None:
        text = self._layout.text
        for table in self._layout.structure.tables:
            if table.header_rows and table.span[0] <= at < table.span[1]:
                rows = data_rows(table, text)
                columns = [
                    (table.header(n, text), [c.words(text) if (c := r[n]) else "" for r in rows])
                    for n in range(len(table.grid[0]))
                ]
                return Listing(table.span, [row_span(row)[0] for row in rows], columns)
        return None

    def _series(self, at: int) -> Listing | None:
        layout, records = self._layout, self._records
        series = max((records.series[each] for each in records.at(at)), key=len, default=[])
        if len(series) < 2:
            return None
        rows = [{layout[pair.label]: layout[pair.value] for pair in each.pairs} for each in series]
        labels = dict.fromkeys(label for row in rows for label in row)
        columns = [(label, [row.get(label, "") for row in rows]) for label in labels]
        starts = [each.span[0] for each in series]
        return Listing((starts[0], series[-1].span[1]), starts, columns)

    def _lines(self, at: int) -> Listing | None:
        """The rest of the paragraph if an item opens a bare line, or else the line's stack."""
        layout = self._layout
        if not (cell := next(iter(layout.line_at(at).cells), None)):
            return None
        is_bare, stack = layout.after_bullet(cell) == cell.span[0], self._runs.stack(cell)
        if is_bare and at == cell.span[0]:
            below = takewhile(lambda line: line.cells, islice(layout.lines, cell.line, None))
            lines = [line.span for line in below]
        else:
            lines = [layout.line_at(start).span for start, _ in stack.members] if stack else []
        if len(lines) < 2:
            return None
        starts, column = [start for start, _ in lines], ("", [layout[line] for line in lines])
        return Listing((starts[0], lines[-1][1]), starts, [column], is_bare)
