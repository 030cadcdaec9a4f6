"""Making room in a list, as Excel does: what refers to its rows grows, and what is below moves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from deg.forms.excel.formulas import CELL, TOKEN, sheet_of, unshare_formulas
from deg.forms.excel.grid import LAST_ROW, Area
from deg.forms.excel.lists import SheetList
from deg.forms.excel.template import sheet_parts
from deg.forms.office.package import Element, Package

_FORMULAS = ("{*}f", "{*}formula", "{*}formula1", "{*}formula2", "{*}definedName")
_APPLIED_TO_ROWS = ("conditionalFormatting", "dataValidation", "autoFilter", "table", "sqref")


@dataclass(frozen=True)
class Growth:
    rows: SheetList
    new_last: int
    """The list's last row once the records are added."""

    @property
    def inserted(self) -> int:
        """How many rows are put in above the list's limit."""
        return 0 if self.rows.limit is None else max(0, self.new_last + 1 - self.rows.limit)

    def moved(self, row: int) -> int:
        is_below = self.rows.limit is not None and row >= self.rows.limit
        return min(row + self.inserted * is_below, LAST_ROW)

    def apply(self, package: Package) -> None:
        own = self.rows.grid.part
        for part in (package.main, *sheet_parts(package).values(), *package.parts("xl/charts/")):
            root = package.read(part)
            if part == own or any(map(self._may_refer, root.iter(*_FORMULAS))):
                unshare_formulas(root)
                self._update_formulas(package.edit(part), is_own=part == own)
        for part in (own, *package.related(own, "table", "comments", "threadedComment").values()):
            self._update_places(package.edit(part))
        for part in package.parts("xl/pivotCache/pivotCacheDefinition"):
            for source in package.read(part).iter("{*}worksheetSource"):
                if source.get("sheet") == self.rows.grid.title and source.get("ref"):
                    package.edit(part)
                    source.set("ref", self._area(source.get("ref", ""), grows=True))
        if self.inserted:
            self._move_rows(package.edit(own))
            for part in package.related(own, "drawing", "vmlDrawing").values():
                for anchor in package.edit(part).iter("{*}row", "{*}Row"):  # counted from 0
                    anchor.text = str(self.moved(int(anchor.text or 0) + 1) - 1)
            for part in package.related(own, "pivotTable").values():
                for location in package.edit(part).iter("{*}location"):
                    location.set("ref", self._area(location.get("ref", ""), grows=False))

    def formula(self, text: str, *, is_own: bool = True, is_in_list: bool = False) -> str:
        """In the list itself, a range that ends at a relative row is a running total, and stays."""

        def updated(token: re.Match[str]) -> str:
            title = sheet_of(token)
            is_ours = title == self.rows.grid.title.casefold() if title else is_own
            if not token["area"] or not is_ours:
                return token[0]
            area, first = Area.of(token["area"]), self.rows.header_row + 1
            is_range = ":" in token["area"] and (len(area.rows) > 1 or len(area.columns) == 1)
            is_whole = is_range and area.rows[0] <= first <= area.rows[-1]
            is_fixed = not is_in_list or re.search(r"\$\d+$", token["area"]) is not None
            return (token["sheet"] or "") + self._area(token["area"], is_whole and is_fixed)

        return TOKEN.sub(updated, text)

    def _may_refer(self, formula: Element) -> bool:
        return self.rows.grid.title.replace("'", "''").casefold() in (formula.text or "").casefold()

    def _area(self, reference: str, grows: bool) -> str:
        area, span = Area.of(reference), self.rows.span
        is_over_list = area.columns[0] <= span[-1] and area.columns[-1] >= span[0]
        end = self.moved(area.rows[-1])
        if grows and is_over_list and self.rows.last_used <= end < self.new_last:
            start = reference.partition(":")[0]
            return f"{start}:" + re.sub(r"\d+$", str(self.new_last), reference.rpartition(":")[2])
        return re.sub(r"\d+", lambda row: str(self.moved(int(row[0]))), reference)

    def _update_formulas(self, root: Element, is_own: bool) -> None:
        for formula in root.iter(*_FORMULAS):
            cell = formula.getparent()
            place = cell.get("r", "") if cell is not None and is_own else ""
            area = Area.of(place) if re.fullmatch(CELL, place) else None
            is_in_list = area is not None and (area.rows[0], area.columns[0]) in self.rows.area
            if formula.text:
                formula.text = self.formula(formula.text, is_own=is_own, is_in_list=is_in_list)

    def _update_places(self, root: Element) -> None:
        """The ranges that formats, rules, links, comments and tables apply to."""
        for element in root.iter("{*}*"):
            tag = str(element.tag).rpartition("}")[2]
            if tag == "sqref":
                element.text = " ".join(self._places(element.text or "", tag))
            for key in ("ref", "sqref") if tag not in ("c", "row", "selection") else ():
                if places := element.get(key):
                    element.set(key, " ".join(self._places(places, tag)))
        root.attrib.pop("insertRow", "")  # A table that was empty no longer is.

    def _places(self, places: str, tag: str) -> Iterator[str]:
        for place in places.split():
            area = Area.of(place)
            has_header = tag in ("table", "autoFilter") and area.rows[0] == self.rows.header_row
            is_rule = tag not in ("table", "autoFilter") and area.rows[-1] > self.rows.header_row
            grows = tag == "dimension" or (tag in _APPLIED_TO_ROWS and (has_header or is_rule))
            yield self._area(place, grows)

    def _move_rows(self, sheet: Element) -> None:
        for element in sheet.iter("{*}row", "{*}c"):
            if place := element.get("r"):
                element.set("r", re.sub(r"\d+", lambda row: str(self.moved(int(row[0]))), place))
        for page_break in sheet.iterfind("{*}rowBreaks/{*}brk"):
            page_break.set("id", str(self.moved(int(page_break.get("id", "0")))))
