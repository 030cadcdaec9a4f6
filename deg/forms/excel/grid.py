"""A worksheet as it is before filling: its values, formats and validation rules."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from openpyxl.cell import Cell
from openpyxl.utils.cell import range_boundaries
from openpyxl.worksheet.formula import ArrayFormula

from deg.forms.office.package import Element

Position = tuple[int, int]
"""A row and a column, from 1."""

LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_REFERENCE = re.compile(r"(?:'?(.+?)'?!)?(\$?[A-Z]{1,3}\$?\d*(?::\$?[A-Z]{1,3}\$?\d*)?)")
_NARROWEST_COLUMN = 2.5
"""In characters. A narrower one is only a gap."""


@dataclass(frozen=True)
class Area:
    rows: range
    columns: range

    @classmethod
    def of(cls, reference: str) -> "Area":
        left, top, right, bottom = range_boundaries(reference)
        rows = range(top or 1, (bottom or LAST_ROW) + 1)
        return cls(rows, range(left or 1, (right or _LAST_COLUMN) + 1))

    def __contains__(self, position: Position) -> bool:
        return position[0] in self.rows and position[1] in self.columns


@dataclass(frozen=True)
class Validation:
    kind: str
    operator: str
    operands: tuple[str, ...]
    prompt: str
    options: tuple[Any, ...]
    """The values of a list, if they can be known without calculating."""


class Grid:
    def __init__(self, worksheet: Any, part: str, root: Element) -> None:
        """`worksheet` is openpyxl's, and `root` is the same sheet's XML, from `part`."""
        self.worksheet, self.part, self._root = worksheet, part, root
        self.title: str = worksheet.title
        self.values: dict[Position, Any] = {}
        self.formulas: dict[Position, str] = {}
        """One that fills several cells has an empty text, since it cannot be copied down."""
        for position, cell in sorted(worksheet._cells.items()):
            if cell.data_type == "f":
                self.formulas[position] = _formula_text(cell.value)
            elif cell.value is not None and str(cell.value).strip():
                self.values[position] = cell.value
        areas = [Area.of(each.coord) for each in worksheet.merged_cells.ranges]
        self._merged = {(r, c): area for area in areas for r in area.rows for c in area.columns}
        self.last_row = max((row for row, _ in (*self.values, *self.formulas)), default=0)

    @property
    def is_protected(self) -> bool:
        return bool(self.worksheet.protection.sheet)

    def area_at(self, position: Position) -> Area:
        """The merged cell that it is part of, or else itself."""
        row, column = position
        return self._merged.get(position) or Area(range(row, row + 1), range(column, column + 1))

    def text(self, position: Position) -> str:
        """Of the cell or the merged cell there, on one line; nothing for a number or a date."""
        area = self.area_at(position)
        value = self.values.get((area.rows[0], area.columns[0]))
        return " ".join(value.split()) if isinstance(value, str) else ""

    def is_empty(self, position: Position) -> bool:
        """False too for a cell that another is merged over."""
        area = self.area_at(position)
        is_own = position == (area.rows[0], area.columns[0])
        return is_own and position not in self.values and position not in self.formulas

    def is_gap(self, column: int) -> bool:
        dimension = self._column(column)
        return dimension is not None and (
            dimension.hidden or 0 < dimension.width < _NARROWEST_COLUMN
        )

    def style(self, position: Position) -> Any:
        """The cell, or else the row or column that gives it its format."""
        if (cell := self.worksheet._cells.get(position)) is not None and cell.has_style:
            return cell
        around = (self.worksheet.row_dimensions.get(position[0]), self._column(position[1]))
        styled = (each for each in around if cell is None and each is not None and each.has_style)
        return next(styled, self._plain)

    def validation(self, position: Position) -> Validation | None:
        found = (rule for areas, rule in self._validations if any(position in a for a in areas))
        return next(found, None)

    @cached_property
    def _plain(self) -> Any:
        return Cell(self.worksheet, 1, 1)

    def _column(self, column: int) -> Any:
        dimensions = self.worksheet.column_dimensions.values()
        return next((each for each in dimensions if each.min <= column <= each.max), None)

    @cached_property
    def _validations(self) -> list[tuple[list[Area], Validation]]:
        """From the XML, because openpyxl leaves out the lists that are on another sheet."""
        found = []
        for rule in self._root.iter("{*}dataValidation"):
            places = rule.get("sqref") or rule.findtext("{*}sqref") or ""
            formulas = rule.iterchildren("{*}formula1", "{*}formula2")
            operands = tuple("".join(map(str, each.itertext())).strip() for each in formulas)
            kind, operator = rule.get("type", ""), rule.get("operator", "between")
            options = self._options(operands[0]) if kind == "list" and operands else ()
            validation = Validation(kind, operator, operands, rule.get("prompt", ""), options)
            found.append(([Area.of(place) for place in places.split()], validation))
        return found

    def _options(self, formula: str) -> tuple[Any, ...]:
        book, formula = self.worksheet.parent, formula.removeprefix("=")
        if formula.startswith('"'):
            return tuple(filter(None, map(str.strip, formula[1:-1].replace('""', '"').split(","))))
        if name := self.worksheet.defined_names.get(formula) or book.defined_names.get(formula):
            formula = name.attr_text
        found = _REFERENCE.fullmatch(formula)
        title = (found[1] or self.title).replace("''", "'") if found else ""
        if not found or title not in book.sheetnames or not re.search(r"[\d:]", found[2]):
            return ()
        area = Area.of(found[2])
        cells = [cell for at, cell in sorted(book[title]._cells.items()) if at in area]
        if any(cell.data_type == "f" for cell in cells):
            return ()
        return tuple(cell.value for cell in cells if cell.value is not None)


def _formula_text(formula: object) -> str:
    if isinstance(formula, ArrayFormula) and ":" not in formula.ref:
        return formula.text or ""
    return formula if isinstance(formula, str) else ""
