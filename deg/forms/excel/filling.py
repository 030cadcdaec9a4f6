"""Writing records into a workbook."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, time

from openpyxl.formula.translate import Translator
from openpyxl.utils.datetime import to_excel

from deg.forms.entries import Entry, Record
from deg.forms.excel.cell_types import CellType
from deg.forms.excel.duplicates import KnownRows, Row, comparable
from deg.forms.excel.editing import (
    SheetEditor,
    Styles,
    X,
    number_cells,
    set_formula,
    set_value,
)
from deg.forms.excel.formulas import drop_outdated_results, recalculate_on_opening
from deg.forms.excel.grid import LAST_ROW, Grid, Position
from deg.forms.excel.growth import Growth
from deg.forms.excel.labelled import LabelledCell
from deg.forms.excel.lists import Column, SheetList
from deg.forms.excel.shown import shown_text
from deg.forms.excel.template import address, template_of
from deg.forms.excel.values import CellValue, Misfit, cell_value
from deg.forms.form import FormError, Remark
from deg.forms.keywords import CONSTANT, LINK, linked_fields
from deg.forms.office.fields import stale_link
from deg.forms.office.package import Package
from deg.schema.keywords import Keywords

_NewRow = dict[Column, tuple[Entry, CellValue]]


class Filling:
    def __init__(self, data: bytes) -> None:
        self.template = template_of(data)
        self.package = Package(data, "The form")
        self.places: dict[tuple[str, Position], str] = {}
        """The pointer of each value, by the title of its sheet and its place in the saved file."""
        self.misfits: list[Remark] = []
        self._styles = Styles(self.package)
        self._editors: dict[str, SheetEditor] = {}
        self._cells = {
            (cell.grid.title, address(cell.position), cell.label): cell
            for cell in self.template.cells.values()
        }

    def write(self, schema: Keywords, records: Sequence[Record], *, as_new: bool = False) -> None:
        """With `as_new`, a record gets its row even if it is empty or in the list already."""
        self._check_links(schema)
        rows = self.template.list
        for grid in {cell.grid for cell in self._cells.values()} | ({rows.grid} if rows else set()):
            number_cells(self.package.edit(grid.part))
        growth = None
        if rows is not None:
            new = [(record, row) for record in records for row in self._rows_of(record)]
            if self.template.is_register and not as_new:
                new = self._unseen(rows, new)
            growth = self._append(rows, [row for _, row in new]) if new else None
        for entry in (entry for record in records for entry in record.entries):
            if (cell := self._cell_of(entry.link)) is not None:
                row, column = cell.position
                if growth is not None and cell.grid is growth.rows.grid:
                    row = growth.moved(row)
                self._put(cell.grid, (row, column), cell.type, entry, self._value(entry, cell.type))
        drop_outdated_results(self.package, {(title, row) for title, (row, _) in self.places})
        recalculate_on_opening(self.package)

    def _check_links(self, schema: Keywords) -> None:
        for path, linked in linked_fields(schema):
            link = linked[LINK]
            is_column = str(link.get("column")) in self.template.columns
            is_fitting = is_column or self._cell_of(link) is not None
            if not (is_fitting if path else self.template.is_register):
                raise stale_link(path or "list", linked)

    def _cell_of(self, link: Mapping[str, object]) -> LabelledCell | None:
        sheet, cell, label = (str(link.get(key)) for key in ("sheet", "cell", "label"))
        return self._cells.get((sheet, cell, label))

    def _value(self, entry: Entry, kind: CellType) -> CellValue:
        try:
            return cell_value(entry, kind)
        except Misfit as misfit:
            self.misfits.append(entry.remark(str(misfit)))
            return CellValue()

    def _rows_of(self, record: Record) -> list[_NewRow]:
        """A value from outside the array, or a record with no array, is in each row."""
        rows: defaultdict[tuple[int, ...], _NewRow] = defaultdict(dict)
        for entry in record.entries:
            if (column := self.template.columns.get(str(entry.link.get("column")))) is not None:
                rows[entry.rows][column] = entry, self._value(entry, column.type)
        shared = rows.pop((), {})
        return [shared | row for row in rows.values()] or [shared] * bool(shared)

    def _unseen(
        self, rows: SheetList, new: Sequence[tuple[Record, _NewRow]]
    ) -> list[tuple[Record, _NewRow]]:
        known, kept = KnownRows(rows), list[tuple[Record, _NewRow]]()
        for record, cells in new:
            row = _comparable_row(record, cells)
            if not any(
                cell.value is not None and CONSTANT not in e.schema for e, cell in cells.values()
            ):
                reason = "No row was added, since no value can be written."
            elif (number := known.find(row)) is not None and _is_other(record, number, rows, kept):
                reason = f"It is in row {number} already, so it was not added again."
            else:
                kept.append((record, cells))
                known.add(rows.last_used + len(kept), row)
                continue
            self.misfits.append(Remark(record.index, "", "The record", reason))
        return kept

    def _append(self, rows: SheetList, new: Sequence[_NewRow]) -> Growth:
        growth = Growth(rows, rows.last_used + len(new))
        if growth.new_last + growth.inserted > LAST_ROW:
            raise FormError(
                f"The sheet “{rows.grid.title}” has no room for {len(new):,} more rows."
            )
        growth.apply(self.package)
        editor = self._editor(rows.grid)
        for number, cells in enumerate(new, rows.last_used + 1):
            if rows.model_row not in (number, rows.limit):
                editor.copy_look(rows.model_row, number, rows.span)
            editor.row(number).attrib.pop("hidden", "")
            self._calculate(growth, number)
            for column, (entry, value) in cells.items():
                self._put(rows.grid, (number, column.number), column.type, entry, value)
        return growth

    def _calculate(self, growth: Growth, number: int) -> None:
        """Gives a new row its number and its formulas, where it was not prepared with them."""
        rows = growth.rows
        editor = self._editor(rows.grid)
        for column, (row, formula) in rows.formulas.items():
            if formula and not len(cell := editor.cell((number, column))):
                grown = growth.formula(formula, is_in_list=True)
                translator = Translator(grown, address((row, column)))
                copied = translator.translate_formula(address((number, column)))
                set_formula(cell, copied, editor.cell((row, column)))
        if rows.counter is not None and not len(cell := editor.cell((number, rows.counter))):
            last = rows.grid.values.get((rows.last_used, rows.counter))
            start = last if isinstance(last, int) else rows.last_used - rows.header_row
            set_value(cell, start + number - rows.last_used)

    def _editor(self, grid: Grid) -> SheetEditor:
        if grid.part not in self._editors:
            self._editors[grid.part] = SheetEditor(self.package.edit(grid.part))
        return self._editors[grid.part]

    def _put(
        self, grid: Grid, position: Position, kind: CellType, entry: Entry, stored: CellValue
    ) -> None:
        editor, value = self._editor(grid), stored.value
        cell = editor.cell(position)
        self.places[grid.title, position] = entry.pointer
        if isinstance(value, str):
            if value.lstrip().startswith(tuple("=+-@")):
                cell.set("s", self._styles.variant(cell.get("s", "0"), None))
        elif value is not None:
            number_format = stored.number_format or kind.number_format
            if stored.number_format:
                cell.set("s", self._styles.variant(cell.get("s", "0"), number_format))
            if len(grid.area_at((min(position[0], grid.last_row), position[1])).columns) == 1:
                editor.widen(position[1], len(shown_text(value, number_format)))
        if isinstance(value, date | time):
            value = to_excel(value, self.template.epoch)  # type: ignore[no-untyped-call]
        if value is not None or cell.find(X + "f") is None:
            set_value(cell, value)


def _comparable_row(record: Record, cells: _NewRow) -> Row:
    doubts = {remark.pointer: remark.text for remark in record.left_blank if remark.text}
    sure, withheld = {}, {}
    for column, (entry, stored) in cells.items():
        if stored.value is not None:
            sure[column.number] = comparable(stored.value)
        elif entry.pointer in doubts and not (column.type.is_percent or column.type.options):
            withheld[column.number] = comparable(doubts[entry.pointer])
    return Row(sure, withheld)


def _is_other(
    record: Record, number: int, rows: SheetList, kept: Sequence[tuple[Record, _NewRow]]
) -> bool:
    """Whether the row is another record's. Two equal items of one document are two rows."""
    return number <= rows.last_used or kept[number - rows.last_used - 1][0] is not record
