"""Tables whose columns are told only by how their cells line up."""

from collections.abc import Iterator
from itertools import pairwise

from deg.documents.layout.phrases import Phrase, Row
from deg.documents.layout.printed_table import (
    Extent,
    PrintedCell,
    PrintedTable,
    has_value,
    is_value,
    overlapping,
)
from deg.documents.layout.records import (
    IsRuled,
    PrintedLine,
    Record,
    joined_cells,
    records,
    value_columns,
)
from deg.documents.layout.ruling import Ruling
from deg.documents.layout.table_columns import TableColumns, cut_at
from deg.documents.layout.tables import is_figure

_MOST_WRAPPED = 12
"""Lines of one cell between two rows."""
_PAGE_TOP = 15
"""Lines within which a table from the page before goes on."""


def with_aligned_tables(
    rows: list[Row], ruling: Ruling, before: PrintedTable | None
) -> Iterator[list[Row] | PrintedTable]:
    """The tables, and the rows between them. `before` is one that may go on in these rows."""
    done = start = 0
    while start < len(rows):
        carried = before if not done and start < _PAGE_TOP else None
        draft = _draft(rows, start, carried)
        table = draft.table(ruling, rows[done:start]) if draft else None
        if draft and table:
            yield rows[done : start - draft.lines_above]
            yield table
            done = start = start + len(draft.rows)
        else:  # a long stretch that is no table is not tried again from each of its lines
            start += max(1, len(draft.rows) - 2 * _PAGE_TOP if draft else 0)
    yield rows[done:]


def _texts(row: Row) -> list[str]:
    return [phrase.text for phrase in row]


def _extents(row: Row) -> list[Extent]:
    return [(phrase.left, phrase.right) for phrase in row]


def _drop(above: Row, row: Row) -> float:
    """In ems."""
    return (row[0].middle - above[0].middle) / row[0].size


def _is_labelled(row: Row) -> bool:
    return any(text.endswith(":") or ": " in text for text in _texts(row))


def _draft(rows: list[Row], start: int, before: PrintedTable | None) -> "_Draft | None":
    first, below = rows[start], rows[start + 1] if start + 1 < len(rows) else []
    if any(phrase.is_field for phrase in first):
        return None
    is_record = has_value(_texts(first))
    if before and _goes_on(before, rows[start : start + 4]):
        draft = _Draft(cut_at(before.columns, first), before.columns, is_carried=True)
    elif (
        not below
        or len(first) < 2
        or _is_labelled(first)
        or (is_record and len(first) < 3)
        or max(phrase.size for phrase in first) > 1.35 * min(phrase.size for phrase in first)
    ):
        return None
    elif len(below) > len(first) and not has_value(_texts(below)) and not is_record:
        return None  # the header's fuller line comes next
    else:
        first = cut_at(_extents(below), first)
        draft = _Draft(first, _extents(first), is_carried=False)
    draft.grow(rows, start + 1)
    return draft


def _goes_on(before: PrintedTable, rows: list[Row]) -> bool:
    """Whether they start with a record in its columns, whose first lines may have only one cell."""
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        cells = cut_at(before.columns, row)
        places = [overlapping(before.columns, *extent) for extent in _extents(cells)]
        if any(len(place) != 1 for place in places) or any(a >= b for a, b in pairwise(places)):
            return False
        if len(cells) > 1:
            texts = _texts(cells)
            is_record = has_value(texts) if before.has_values else texts[0] not in before.header
            # A page's header may be a name at the left and a number at the right.
            is_furniture = len(cells) == 2 < len(before.columns) and places[0] == [0]
            is_furniture &= row is rows[0] and not is_value(texts[0])
            return is_record and not is_furniture and not _is_labelled(cells)
        if below is None or _drop(row, below) > 1.4:
            return False
    return False


class _Draft:
    """Rows that line up, which may turn out to be a table."""

    def __init__(self, first: Row, extents: list[Extent], is_carried: bool) -> None:
        self.rows = [first]
        self.lines_above = 0
        """Lines of the header that stand above the first row."""
        self._columns = TableColumns(extents)
        self._is_carried = is_carried
        self._has_header = not is_carried and not has_value(_texts(first))

    def grow(self, rows: list[Row], start: int) -> None:
        columns, end, misses, has_records = self._columns, 1, 0, has_value(_texts(self.rows[0]))
        for at in range(start, len(rows)):
            row = cut_at(columns.extents, rows[at])
            drop, is_record = _drop(self.rows[-1], row), has_value(_texts(row))
            is_header = has_records and not is_record and len(row) > 2 and drop > 1.8
            is_far = drop > (4.5 if len(row) > 2 and is_record else 3.2)
            if is_far or is_header or any(phrase.is_field for phrase in row):
                break
            fits, is_narrow = columns.fits(row), all(len(columns.under(p)) < 2 for p in row)
            misses = 0 if fits else misses + (1 if is_narrow and len(row) == 1 else 7)
            if misses > _MOST_WRAPPED:
                break
            self.rows.append(row)
            if fits or (is_narrow and end == len(self.rows) - 1 and drop < 2.2):
                is_wrapped = drop < 1.5 and end < 4 and row[0].left > columns.extents[0][1]
                columns.add(row, is_header=is_wrapped and not (has_records or is_record))
                end = len(self.rows)
            has_records |= is_record
        del self.rows[end:]

    def table(self, ruling: Ruling, above: list[Row]) -> PrintedTable | None:
        """`rows` is left with those that the table has taken."""
        self._columns.settle()
        columns = self._columns.extents
        lines = [self._line(row) for row in self.rows]

        def is_ruled(top: float, bottom: float) -> bool:
            return ruling.divides(top, bottom, columns[0][0], columns[-1][1])

        count = self._header_lines(lines, is_ruled) if self._has_header else 0
        if count == len(lines):
            return None
        keys = value_columns(lines[count:])
        body = records(lines[count:], columns, is_ruled)
        figures = value_columns([line for line in lines[count:] if len(line.cells) > 2])
        while body and (not _is_record(body[-1], keys) or _is_total(body[-1], figures)):
            body.pop()
        if not body or not (self._is_carried or self._is_table(body, keys)):
            return None
        del self.rows[count + sum(map(len, body)) :]
        header = self._header(lines[:count], above, is_ruled) if count else []
        rows = [joined_cells(record, at) for at, record in enumerate([*header, *body])]
        return PrintedTable(rows, columns)

    def _line(self, row: Row) -> PrintedLine:
        line = PrintedLine(row[0].middle, row[0].size)
        for phrase in row:
            place = self._columns.under(phrase) or [self._columns.nearest(phrase)]
            if len(place) > 1 and (is_value(phrase.text) or place[0] in line.cells):
                place = place[-1:]  # figures are set right
            line.add(phrase, place[0], len(place))
        return line

    def _header_lines(self, lines: list[PrintedLine], is_ruled: IsRuled) -> int:
        keys, count = value_columns(lines[1:]) | value_columns(lines[3:]), 1
        for above, line in pairwise(lines[:4]):
            texts = [cell.text for cell in line.cells.values()]
            is_near = line.middle - above.middle < 1.5 * line.size
            is_more = not keys.isdisjoint(line.cells) or all(text[0].islower() for text in texts)
            if has_value(texts) or not (is_near and is_more) or is_ruled(above.middle, line.middle):
                break
            count += 1
        return count

    def _is_table(self, body: list[Record], keys: set[int]) -> bool:
        """Addresses side by side, and labels beside values, line up too."""
        width, count = len(self._columns.extents), sum(_is_record(each, keys) for each in body)
        wide = [row for row in self.rows if len(row) > 1]
        if width < 2 or sum(map(_is_labelled, wide)) > 0.4 * len(wide):
            return False
        filled = [{at for line in record for at in line.cells} for record in body]
        if not self._has_header:
            return len(keys) > 1 and sum(len(each) >= max(3, width - 1) for each in filled) > 2
        if 2 * max(map(len, filled)) < width:
            return False
        if not keys:
            return width > 2 and count > (2 if any(len(record) > 1 for record in body) else 4)
        if width == 2:
            return 1 in keys and count > 1 + (len(body) > count)
        return count > 1 or (len(keys) > 1 and width - 1 in keys and len(body[0][0].cells) > 2)

    def _header(self, lines: Record, above: list[Row], is_ruled: IsRuled) -> list[Record]:
        """Lines above may be the tops of wrapped headers, or headers over groups of columns."""
        header = [lines]
        for row in reversed(above[-2:]):
            top = header[0][0]
            is_near = top.middle - row[0].middle < 3 * top.size
            is_alike = 0.85 < row[0].size / top.size < 1.2
            if not (is_near and is_alike) or _is_labelled(row) or has_value(_texts(row)):
                break
            if (line := self._line_above(row, joined_cells(header[-1], 0))) is None:
                break
            if any(cell.columns > 1 for cell in line.cells.values()):
                header.insert(0, [line])
            elif top.middle - line.middle < 1.5 * top.size and not is_ruled(
                line.middle, top.middle
            ):
                header[0].insert(0, line)
            else:
                break
            self.lines_above += 1
        return header

    def _line_above(self, row: Row, header: list[PrintedCell]) -> PrintedLine | None:
        line = PrintedLine(row[0].middle, row[0].size)
        columns = self._columns.extents
        groups = [phrase for phrase in row if phrase.left > columns[0][1]]
        if not groups or any(self._columns.under(p) != [0] for p in row if p not in groups):
            return None
        for phrase in row[: len(row) - len(groups)]:
            line.add(phrase, 0)
        period = _period([cell.text for cell in header], len(groups))
        for at, phrase in enumerate(groups):
            if period:
                line.add(phrase, len(columns) - (len(groups) - at) * period, period)
            elif place := _centred_over(phrase, columns, max(line.cells, default=0) + 1):
                line.add(phrase, *place)
            else:
                return None
        return line


def _is_record(record: Record, keys: set[int]) -> bool:
    filled = {column for line in record for column in line.cells}
    return len(filled) > 1 and (not keys or not keys.isdisjoint(filled))


def _is_total(record: Record, figures: set[int]) -> bool:
    """A label among the figures' columns reads better beside its amount than in a row."""
    cells = joined_cells(record, 0)
    is_misplaced = cells[0].column in figures or cells[0].columns > 1
    return len(cells) == 2 and is_misplaced and not is_figure(cells[0].text)


def _period(headers: list[str], groups: int) -> int:
    """The columns in each group, where the last headers repeat as "Q1 Q2 Q1 Q2" does."""
    for period in range(len(headers) // groups, 1, -1) if groups > 1 else ():
        if headers[-period * groups :] == headers[-period:] * groups:
            return period
    return 0


def _centred_over(phrase: Phrase, columns: list[Extent], first: int) -> tuple[int, int] | None:
    """The first and the count of the columns that it is set over."""
    place = overlapping(columns, phrase.left, phrase.right)
    single = (place[0], 1) if len(place) == 1 and place[0] >= first else None
    if single:
        left, right = phrase.left - columns[place[0]][0], phrase.right - columns[place[0]][1]
        if min(abs(left), abs(right), abs(left + right)) < 0.5 * phrase.size or left > 0 > right:
            return single
    choices = [
        (abs(columns[a][0] + columns[b][1] - phrase.left - phrase.right) / 2, a, b - a + 1)
        for a in range(first, len(columns))
        for b in range(a + 1, len(columns))
    ]
    near = [(count, a) for offset, a, count in choices if offset < 2.5 * phrase.size]
    return min(near)[::-1] if near else single
