"""Tells which printed lines of a table make one row, where no rule says so."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from deg.documents.layout.phrases import Phrase
from deg.documents.layout.printed_table import Extent, PrintedCell, is_value

_OFFSET = 0.85
"""Ems. Nearer lines are of one row, whose cells are centred on one another."""
_MOST_LINES = 10


@dataclass(slots=True)
class PrintedLine:
    middle: float
    size: float
    cells: dict[int, PrintedCell] = field(default_factory=dict)
    """By column."""

    def add(self, phrase: Phrase, column: int, columns: int = 1) -> None:
        self.cells.setdefault(column, PrintedCell([], 0, column, 1, columns)).phrases.append(phrase)


Record = list[PrintedLine]
IsRuled = Callable[[float, float], bool]
"""Whether a line is drawn between two heights."""


def value_columns(lines: Sequence[PrintedLine]) -> set[int]:
    """Those of figures, dates or codes. Each row has its own, so two in one column are two rows."""
    cells = [cell for line in lines for cell in line.cells.values() if cell.columns == 1]
    filled = Counter(cell.column for cell in cells)
    values = Counter(cell.column for cell in cells if is_value(cell.text))
    return {column for column, count in values.items() if count >= 0.7 * filled[column]}


def joined_cells(record: Record, row: int) -> list[PrintedCell]:
    cells: dict[int, PrintedCell] = {}
    for line in record:
        for column, cell in line.cells.items():
            whole = cells.setdefault(column, PrintedCell([], row, column, 1, cell.columns))
            whole.phrases += cell.phrases
    ordered = [cells[column] for column in sorted(cells)]
    for cell, following in pairwise(ordered):
        cell.columns = min(cell.columns, following.column - cell.column)
    return ordered


def records(
    lines: Sequence[PrintedLine],
    columns: Sequence[Extent],
    is_ruled: IsRuled = lambda top, bottom: False,
) -> list[Record]:
    gaps = [(b.middle - a.middle) / a.size for a, b in pairwise(lines)]
    leading = min((gap for gap in gaps if gap > _OFFSET), default=1.2)
    groups = [[lines[0]]]
    for gap, (above, line) in zip(gaps, pairwise(lines), strict=True):
        if gap > min(leading + 0.25, 2.2) or is_ruled(above.middle, line.middle):
            groups.append([])
        groups[-1].append(line)
    splitter = _Splitter(lines, columns)
    # Where rules or spacing part most rows, they are trusted for all.
    is_parted = len(groups) > 1 and sum(map(splitter.is_one_row, groups)) >= 0.75 * len(groups)
    return [
        record
        for group in groups
        for record in ([group] if is_parted and splitter.is_one_row(group) else splitter(group))
    ]


class _Splitter:
    def __init__(self, lines: Sequence[PrintedLine], columns: Sequence[Extent]) -> None:
        self._columns = columns
        self._keys = value_columns(lines)
        self._is_all_text = not self._keys
        if self._is_all_text:  # then a column of names that do not wrap tells the rows apart
            cells = [cell for line in lines for cell in line.cells.values()]
            counts = Counter(cell.column for cell in cells)
            wrapping = {cell.column for cell in cells if cell.text[0].islower()}
            fewest = min(counts.values())
            usable = [at for at in counts if at not in wrapping and 4 * counts[at] > len(lines)]
            self._keys = {at for at in usable if counts[at] == fewest} or set(usable[:1])

    def _values(self, line: PrintedLine) -> set[int]:
        keys = self._keys.intersection(line.cells)
        return {at for at in keys if self._is_all_text or is_value(line.cells[at].text)}

    def is_one_row(self, lines: Record) -> bool:
        if any(cell.columns > 1 for line in lines for cell in line.cells.values()):
            return len(lines) == 1
        if not self._keys:
            return not any(self._is_full(line) for line in lines[1:])
        values = [column for line in lines for column in self._values(line)]
        return len(values) == len(set(values))

    def _is_full(self, line: PrintedLine) -> bool:
        is_new = not any(cell.text[0].islower() for cell in line.cells.values())
        return is_new and len(line.cells) == len(self._columns)

    def __call__(self, lines: Record) -> list[Record]:
        found, values = [[lines[0]]], self._values(lines[0])
        for at, line in enumerate(lines[1:], 1):
            if not self._goes_on(found[-1], values, line, lines[at + 1 : at + _MOST_LINES]):
                found.append([])
                values = set()
            found[-1].append(line)
            values |= self._values(line)
        return found

    def _goes_on(self, record: Record, values: set[int], line: PrintedLine, below: Record) -> bool:
        above, own = record[-1], self._values(line)
        if own & values:
            return False
        if line.middle - above.middle < _OFFSET * line.size:
            return True
        if own and values:  # a date on the first line, and the amounts on the last
            return max(values) < min(line.cells) and len(self._columns) - 1 not in values
        if own:
            return _runs_on(above, line)
        if values and not _runs_on(above, line) and self._leads_to_values(line, below):
            return False
        if any(cell.columns > 1 for cell in line.cells.values()):
            return False
        if 0 not in line.cells or _runs_on(above, line):
            return True
        if 0 in self._keys or 0 not in above.cells or self._is_full(line):
            return False
        return self._wraps(above.cells[0].phrases[-1], line.cells[0].phrases[0])

    def _leads_to_values(self, line: PrintedLine, below: Record) -> bool:
        """Whether it starts a cell that is set at the middle or the bottom of the next row."""
        for above, under in pairwise([line, *below]):
            if under.middle - above.middle > _OFFSET * line.size and not _runs_on(above, under):
                break
            if self._values(under):
                return True
        return False

    def _wraps(self, above: Phrase, phrase: Phrase) -> bool:
        """Whether it is more of the first column's cell, and not a section's heading."""
        if phrase.text.endswith(":") or phrase.left < above.left - 0.3 * phrase.size:
            return False
        if phrase.size < 0.93 * above.size or phrase.left > above.left + 0.3 * phrase.size:
            return True
        word = phrase.pieces[0]
        is_full = above.right + word.right - word.left > self._columns[0][1]
        return is_full and len(above.pieces) > 2


def _runs_on(above: PrintedLine, line: PrintedLine) -> bool:
    """Whether a cell goes on in mid-sentence."""
    return any(
        cell.text[0].islower() or above.cells[at].text.endswith((",", "-", "&"))
        for at, cell in line.cells.items()
        if at in above.cells and not is_value(above.cells[at].text)
    )
