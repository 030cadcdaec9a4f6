"""A workbook as a form: a list that takes a row for each record, or cells for one record."""

import io
from functools import lru_cache
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.cell import get_column_letter

from deg.documents.library_warnings import ignoring_warnings
from deg.forms.excel.grid import Area, Grid, Position
from deg.forms.excel.labelled import LabelledCell, labelled_cells
from deg.forms.excel.lists import Column, SheetList, find_list
from deg.forms.form import FormError
from deg.forms.keywords import LINK
from deg.forms.office.fields import (
    Field,
    array_schema,
    check_count,
    list_label,
    lists_items,
    named,
    object_schema,
)
from deg.forms.office.package import Package
from deg.schema.keywords import Keywords

_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_MOST_CELLS = 2_000_000


def sheet_parts(package: Package) -> dict[str, str]:
    """The part that holds each worksheet, by its title."""
    parts = package.related(package.main, "worksheet")
    sheets = package.read(package.main).iterfind("{*}sheets/{*}sheet")
    ids = {sheet.get("name", ""): sheet.get(_RELATIONSHIP, "") for sheet in sheets}
    return {title: parts[key] for title, key in ids.items() if key in parts}


def load_book(package: Package) -> Any:
    """For reading only: openpyxl warns of the features that it would lose on saving."""
    count = 0
    for part in sheet_parts(package).values():
        root = package.read(part)
        areas = (Area.of(each.get("ref", "")) for each in root.iter("{*}mergeCell"))
        count += sum(len(area.rows) * len(area.columns) for area in areas)
        count += sum(len(row) for row in root.iter("{*}row"))
    if count > _MOST_CELLS:
        raise FormError(f"{package.name} has more cells than a form's limit of {_MOST_CELLS:,}.")
    with ignoring_warnings("openpyxl"):
        return load_workbook(io.BytesIO(package.transitional), keep_links=False)


def address(position: Position) -> str:
    return f"{get_column_letter(position[1])}{position[0]}"


class Template:
    """The sheet that the workbook opens on is tried first."""

    def __init__(self, data: bytes, name: str) -> None:
        package = Package(data, name)
        book = load_book(package)
        self.epoch = book.epoch
        grids = [
            Grid(book[title], part, package.read(part))
            for title, part in sheet_parts(package).items()
            if book[title].sheet_state == "visible"
        ]
        self.is_protected = any(grid.is_protected for grid in grids)
        self.sheet_count = len(grids)
        self.list: SheetList | None = None
        self.cells: dict[str, LabelledCell] = {}
        self.columns: dict[str, Column] = {}
        cells = self._choose(sorted(grids, key=lambda grid: grid.worksheet is not book.active))
        check_count(name, len(cells) + (len(self.list.columns) if self.list else 0))
        self.schema = self._schema(cells)

    @property
    def is_register(self) -> bool:
        """Whether each record is one row."""
        return self.list is not None and not self.cells

    def _choose(self, grids: list[Grid]) -> list[LabelledCell]:
        """Sets the list, and returns the labelled cells."""
        found: list[LabelledCell] = []
        plain: list[LabelledCell] = []
        for grid in grids:
            rows = _unlocked(find_list(grid))
            cells = labelled_cells(grid, rows.area if rows else None)
            if rows and _is_row_of_labels(rows, cells):
                rows, cells = None, labelled_cells(grid, None)
            if rows and not found:
                has_items = lists_items(column.label for column in rows.columns)
                if len(cells) < (1 if has_items and not rows.has_rows else 2):
                    self.list = rows
                    return []
            if rows and self.list is None and (cells or not rows.has_rows):
                self.list = rows
            # A sheet of plain texts may be instructions, or the entries of a drop-down list.
            if any(cell.is_marked for cell in cells):
                found += cells
            else:
                plain = plain or cells
        return found or plain

    def _schema(self, cells: list[LabelledCell]) -> Keywords:
        properties, columns = {}, {}
        for name, (cell, schema) in named(cells).items():
            self.cells[name] = cell
            link = {"sheet": cell.grid.title, "cell": address(cell.position), "label": cell.label}
            properties[name] = schema | {LINK: link}
        if self.list is None:
            return object_schema(properties)
        for name, (column, schema) in named(self.list.columns).items():
            self.columns[name] = column
            columns[name] = schema | {LINK: {"column": name}}
        if not cells:
            return object_schema(columns) | {LINK: {"many_records": True}}
        label = list_label("", (column.label for column in self.list.columns))
        ((name, (_, schema)),) = named([Field(label)], taken=properties).items()
        return object_schema(properties | {name: array_schema(schema, columns)})


@lru_cache(maxsize=2)
def template_of(data: bytes) -> Template:
    """Shared between the records of a batch, so it must not be changed."""
    return Template(data, "The form")


def _unlocked(rows: SheetList | None) -> SheetList | None:
    """On a protected sheet, only the columns that a person could type in."""
    if rows is not None and rows.grid.is_protected:
        row = rows.last_used + 1
        styles = {each: rows.grid.style((row, each.number)) for each in rows.columns}
        rows.columns = [each for each in rows.columns if not styles[each].protection.locked]
    return rows if rows and rows.columns else None


def _is_row_of_labels(rows: SheetList, cells: list[LabelledCell]) -> bool:
    """Among labels, texts side by side may label the next row, or be a label and its value."""
    grid, first = rows.grid, (rows.header_row, rows.span[0])
    has_totals = any((rows.limit, column) in grid.formulas for column in rows.span)
    if has_totals or lists_items(column.label for column in rows.columns):
        return False
    is_cramped = rows.limit is not None and rows.limit <= rows.header_row + 2 and not rows.has_rows
    if cells:
        return len(rows.span) < 3 or is_cramped
    is_under_labels = all(grid.text((first[0] - step, first[1])) for step in (1, 2))
    is_pair = len(rows.span) == 2 and not grid.style((first[0], first[1] + 1)).font.b
    return is_pair and is_under_labels and not rows.has_rows
