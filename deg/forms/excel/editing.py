"""Writing cells into a workbook's XML, which keeps everything that openpyxl's saving would lose."""

import re
from bisect import bisect
from copy import deepcopy

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple

from deg.forms.excel.grid import Area, Position
from deg.forms.excel.template import address
from deg.forms.office.package import XML_SPACE, Element, Package, xml_text

X = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"

_FIRST_CUSTOM_FORMAT = 164
_DEFAULT_WIDTH = 8.43


class Styles:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._variants: dict[tuple[str, str | None], str] = {}

    def variant(self, style: str, number_format: str | None) -> str:
        """The style with that format, or with None, marked to stay text when it is edited."""
        part = next(iter(self._package.related(self._package.main, "styles").values()), None)
        if part is None:
            return style
        if (style, number_format) not in self._variants:
            root = self._package.edit(part)
            styles = root.findall(X + "cellXfs")[0]
            styles.append(copy := deepcopy(styles[int(style)]))
            styles.set("count", str(len(styles)))
            if number_format is None:
                copy.set("quotePrefix", "1")
            else:
                copy.set("numFmtId", _add_format(root, number_format))
                copy.set("applyNumberFormat", "1")
            self._variants[style, number_format] = str(len(styles) - 1)
        return self._variants[style, number_format]


def _add_format(root: Element, code: str) -> str:
    if (formats := root.find(X + "numFmts")) is None:
        root.insert(0, formats := etree.Element(X + "numFmts"))
    used = (int(each.get("numFmtId", "0")) + 1 for each in root.iter(X + "numFmt"))
    number = str(max([_FIRST_CUSTOM_FORMAT, *used]))
    etree.SubElement(formats, X + "numFmt", numFmtId=number, formatCode=code)
    formats.set("count", str(len(formats)))
    return number


def number_cells(sheet: Element) -> None:
    """Some programs leave out a row's or a cell's place, which then follows the one before."""
    number = 0
    for row in sheet.iterfind(f"{X}sheetData/{X}row"):
        row.set("r", str(number := int(row.get("r", number + 1))))
        if any(cell.get("r") is None for cell in row):
            column = 0
            for cell in row.iterfind(X + "c"):
                column = _column_of(cell) if cell.get("r") else column + 1
                cell.set("r", address((number, column)))


def _column_of(cell: Element) -> int:
    return coordinate_to_tuple(cell.get("r", ""))[1]


class SheetEditor:
    def __init__(self, root: Element) -> None:
        self._root, self._data = root, root.findall(X + "sheetData")[0]
        self._rows = {int(row.get("r", "0")): row for row in self._data.iterfind(X + "row")}
        self._numbers = sorted(self._rows)

    def row(self, number: int) -> Element:
        if number not in self._rows:
            self._rows[number] = etree.Element(X + "row", r=str(number))
            self._numbers.insert(at := bisect(self._numbers, number), number)
            self._data.insert(at, self._rows[number])
        self._rows[number].attrib.pop("spans", "")
        return self._rows[number]

    def cell(self, position: Position) -> Element:
        """A new one has the style of its row or column, as it would in Excel."""
        row = self.row(position[0])
        cells = row.findall(X + "c")
        at = bisect(cells, position[1], key=_column_of)
        if at and _column_of(cells[at - 1]) == position[1]:
            return cells[at - 1]
        row.insert(at, cell := etree.Element(X + "c", r=address(position)))
        column = self._column(position[1])
        if style := row.get("s") or (column is not None and column.get("style")):
            cell.set("s", style)
        return cell

    def copy_look(self, model: int, row: int, columns: range) -> None:
        """Gives a row the model's height, merged cells and styles, where it has none of its own."""
        source, target = self.row(model), self.row(row)
        is_ready = any(_column_of(cell) in columns and cell.get("s", "0") != "0" for cell in target)
        if "customHeight" in source.attrib and "ht" not in target.attrib:
            target.attrib.update({key: source.get(key, "") for key in ("ht", "customHeight")})
        for cell in source.findall(X + "c"):
            if _column_of(cell) in columns and (style := cell.get("s")):
                copy = self.cell((row, _column_of(cell)))
                if not is_ready or copy.get("s", "0") == "0":
                    copy.set("s", style)
        for merges in self._root.iterfind(X + "mergeCells"):
            areas = {each.get("ref", ""): Area.of(each.get("ref", "")) for each in merges}
            if not any(row in area.rows for area in areas.values()):
                for place, area in areas.items():
                    if area.rows == range(model, model + 1) and area.columns[0] in columns:
                        etree.SubElement(
                            merges, X + "mergeCell", ref=re.sub(r"\d+", str(row), place)
                        )
                merges.set("count", str(len(merges)))

    def widen(self, number: int, characters: int) -> None:
        """Excel shows #### for a date or a number that is wider than its column."""
        column, defaults = self._column(number), self._root.find(X + "sheetFormatPr")
        default = (
            _DEFAULT_WIDTH if defaults is None else defaults.get("defaultColWidth", _DEFAULT_WIDTH)
        )
        if float(default if column is None else column.get("width", default)) >= characters + 0.5:
            return
        if column is None:
            if (columns := self._root.find(X + "cols")) is None:
                self._data.addprevious(columns := etree.Element(X + "cols"))
            at = sum(int(each.get("min", "0")) < number for each in columns)
            columns.insert(at, column := etree.Element(X + "col", min=str(number), max=str(number)))
        if int(column.get("min", "0")) < number:
            column.addprevious(before := deepcopy(column))
            before.set("max", str(number - 1))
        if int(column.get("max", "0")) > number:
            column.addnext(after := deepcopy(column))
            after.set("min", str(number + 1))
        width = str(characters + 1.5)
        column.attrib.update(
            {"min": str(number), "max": str(number), "width": width, "customWidth": "1"}
        )

    def _column(self, number: int) -> Element | None:
        columns = self._root.iterfind(f"{X}cols/{X}col")
        found = (c for c in columns if int(c.get("min", "0")) <= number <= int(c.get("max", "0")))
        return next(found, None)


def set_value(cell: Element, value: str | float | None) -> None:
    """A text is stored as one whatever it starts with, so it is never a formula."""
    del cell[:]
    for key in ("t", "cm", "vm"):
        cell.attrib.pop(key, "")
    if isinstance(value, str):
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, X + "is"), X + "t", {XML_SPACE: "preserve"})
        text.text = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", xml_text(value))
    elif value is not None:
        if isinstance(value, bool):
            cell.set("t", "b")
        etree.SubElement(cell, X + "v").text = repr(value * 1)


def set_formula(cell: Element, formula: str, model: Element) -> None:
    """It is an array formula if the `model` cell has one, as Excel stores many ordinary lookups."""
    is_array = model.find(f"{X}f[@t='array']") is not None
    set_value(cell, None)
    kind = {"t": "array", "ref": cell.get("r", "")} if is_array else {}
    etree.SubElement(cell, X + "f", kind).text = formula.removeprefix("=")
    if is_array and (metadata := model.get("cm")):  # It marks the array as dynamic.
        cell.set("cm", metadata)
