"""What a table says about its blanks: their labels, the empty cells, and the rows that repeat."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from deg.documents.office.word_styles import W, setting
from deg.forms.office.fields import ROW_NUMBER, TOTAL, lists_items
from deg.forms.office.package import Element
from deg.forms.word.blank import Blank
from deg.forms.word.paragraphs import empty_paragraph_blank, is_after_colon
from deg.forms.word.runs import nearest, text_of, within

COUNTER = re.compile(r"\d{1,3}(?=[.)]?$)")
"""A cell that holds its row's number."""

_ITEM_FIELD = re.compile(r"(?i)(?:\w*[^\Ws]s|\w*(?:item|row|line)|\w)\.")
"""A placeholder such as `guests.name` or `item.price`, but not `client.name`."""
_NARROWEST_CELL = 400
"""In twentieths of a point. A narrower empty cell is only a gap."""
_LONGEST_LABEL = 120


@dataclass(eq=False)
class Cell:
    element: Element
    column: int
    text: str
    blanks: list[Blank]
    is_empty: bool
    """Whether it has room for a value, and nothing in it."""

    @property
    def is_label(self) -> bool:
        is_marked = any(not is_after_colon(blank) for blank in self.blanks)
        is_short = len(self.text) <= _LONGEST_LABEL
        return is_short and not is_marked and any(map(str.isalpha, self.text))

    @property
    def is_input(self) -> bool:
        """Whether it holds nothing but the room for a value."""
        around = "".join(blank.before + blank.after for blank in self.blanks)
        return self.is_empty or (bool(self.blanks) and not any(map(str.isalpha, around)))


@dataclass(frozen=True)
class RowGroup:
    """Rows that each hold one item of a list."""

    rows: list[Element]
    headers: list[str]


class Table:
    """Reading one adds the blanks of its empty cells to `blanks`, which is keyed by paragraph."""

    def __init__(self, table: Element, blanks: dict[Element, list[Blank]]) -> None:
        self._blanks = blanks
        self._rows = {row: _cells(row, blanks) for row in within(table, "tr")}
        self.labels: dict[Element, str] = {}
        """Of the cells that take a value."""
        self.options: dict[Element, tuple[str, str]] = {}
        """For a cell with nothing but a check box: its row's question, and the answer it gives."""
        self.groups: list[RowGroup] = []
        rows = list(self._rows)
        header: list[Cell] = []
        while rows:
            cells = self._rows[row := rows.pop(0)]
            if len(cells) > 1 and all(_is_header(cell) for cell in cells) and _has_label(cells):
                header = cells
                if repeated := self._repeated(row, rows):
                    del rows[: len(repeated)]
                    header = []
                    self._add_group(cells, repeated)
                    continue
            self._read_row(cells, header if header is not cells else [])
            if rows and any(cell.is_label for cell in cells):
                self._read_below(cells, self._rows[rows[0]])

    def _repeated(self, header_row: Element, below: Sequence[Element]) -> list[Element]:
        header, rows = self._rows[header_row], []
        if any(cell.text.endswith(":") for cell in header):
            return []
        for row in below:
            cells = self._rows[row]
            is_aligned = [cell.column for cell in cells] == [cell.column for cell in header]
            inputs = cells[1:] if cells and COUNTER.match(cells[0].text) else cells
            if not is_aligned or not all(cell.is_input or not cell.text for cell in inputs):
                break
            rows.append(row)
        titles = [[each.title for cell in self._rows[row] for each in cell.blanks] for row in rows]
        rows = rows[: sum(each == titles[0] or not any(each) for each in titles)]
        if len(rows) == 1 and len(titles) == 1:
            after = self._rows[below[1]] if len(below) > 1 else []
            is_list = (
                lists_items(cell.text for cell in header)
                or header_row.find(f"{W}trPr/{W}tblHeader") is not None
                or any(TOTAL.match(cell.text) for cell in after)
                or nearest(rows[0], "sdt") is not nearest(header_row, "sdt")
                or (len(titles[0]) > 1 and all(map(_ITEM_FIELD.match, titles[0])))
            )
            return rows if is_list else []
        return rows if len(rows) > 1 else []

    def _add_group(self, header: Sequence[Cell], rows: list[Element]) -> None:
        self.groups.append(RowGroup(rows, [cell.text for cell in header]))
        for row in rows:
            for title, cell in zip(header, self._rows[row], strict=True):
                is_counter = cell is self._rows[row][0] and ROW_NUMBER.fullmatch(title.text)
                if title.text and cell.is_input and not (is_counter and cell.is_empty):
                    self._label(cell, title.text)

    def _read_row(self, cells: Sequence[Cell], header: Sequence[Cell]) -> None:
        """A value goes after its label. Several in a row are told apart by their headers."""
        headers = {cell.column: cell.text for cell in header}
        for at, cell in enumerate(cells):
            inputs = _inputs_from(cells, at + 1) if cell.is_label else []
            if len(inputs) > 1 and all(headers.get(each.column) for each in inputs):
                for each in inputs:
                    self._label(each, f"{cell.text.rstrip(': ')} {headers[each.column].lower()}")
                    self.options[each.element] = cell.text, headers[each.column]
            elif inputs:
                # A total stands under the last column.
                is_total = TOTAL.match(cell.text) and all(each.is_empty for each in inputs)
                self._label(inputs[-1 if is_total else 0], cell.text)
            if inputs:
                self._drop_gaps(cell)
            if at and cell.is_label and _is_lone_box(cells[at - 1]):
                is_box_first = _is_lone_box(cells[0]) or cells[at - 1].element not in self.labels
                if is_box_first:
                    self.labels[cells[at - 1].element] = cell.text

    def _read_below(self, cells: Sequence[Cell], below: Sequence[Cell]) -> None:
        """In a row of nothing but inputs, each belongs to the label above it."""
        if not all(cell.is_input or not cell.text for cell in below):
            return
        if any(cell.element in self.labels for cell in cells):
            return
        under = {cell.column: cell for cell in below if cell.is_input}
        for cell in cells:
            if cell.is_label and cell.column in under:
                self._label(under[cell.column], cell.text)
                self._drop_gaps(cell)

    def _label(self, cell: Cell, label: str) -> None:
        self.labels[cell.element] = label
        if cell.is_empty:
            paragraph = next(within(cell.element, "p"))
            self._blanks[paragraph] = [empty_paragraph_blank(paragraph)]

    def _drop_gaps(self, label: Cell) -> None:
        """The label's value has a cell of its own, so it does not follow the colon."""
        for paragraph in within(label.element, "p"):
            self._blanks[paragraph] = []


def _cells(row: Element, blanks: Mapping[Element, list[Blank]]) -> list[Cell]:
    cells, column = [], int(setting(row, "trPr", "gridBefore") or 0)
    for element in within(row, "tc"):
        own = [blank for paragraph in within(element, "p") for blank in blanks[paragraph]]
        text = text_of(element)
        is_empty = not text and not own and has_room(element)
        cells.append(Cell(element, column, text, own, is_empty))
        column += int(setting(element, "tcPr", "gridSpan") or 1)
    return cells


def has_room(cell: Element) -> bool:
    merged, width = cell.find(f"{W}tcPr/{W}vMerge"), cell.find(f"{W}tcPr/{W}tcW")
    if merged is not None and merged.get(W + "val") != "restart":
        return False
    if width is not None and width.get(W + "type") == "dxa":
        twips = width.get(W + "w", "")
        if twips.isdecimal() and 0 < int(twips) < _NARROWEST_CELL:
            return False
    other = (
        W + tag
        for tag in ("numPr", "tbl", "drawing", "pict", "object", "fldChar", "fldSimple", "sdt")
    )
    return next(cell.iter(*other), None) is None and cell.find(W + "p") is not None


def _is_header(cell: Cell) -> bool:
    return (
        cell.is_label
        or bool(ROW_NUMBER.fullmatch(cell.text))
        or (cell.is_empty and not cell.column)
    )


def _has_label(cells: Sequence[Cell]) -> bool:
    return any(cell.is_label for cell in cells)


def _is_lone_box(cell: Cell) -> bool:
    return cell.is_input and len(cell.blanks) == 1 and cell.blanks[0].is_box


def _inputs_from(cells: Sequence[Cell], start: int) -> list[Cell]:
    """Passes over a gap, or a cell with only a colon or a currency sign."""
    inputs = []
    for cell in cells[start:]:
        if cell.is_input and cell.text != ":":
            inputs.append(cell)
        elif any(map(str.isalnum, cell.text)):
            break
    return inputs
