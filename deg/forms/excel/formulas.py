"""The references in formulas, and the stored results that writing a cell makes wrong."""

import re
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree
from openpyxl.formula.translate import Translator

from deg.forms.excel.editing import X, number_cells
from deg.forms.excel.grid import Area
from deg.forms.excel.template import sheet_parts
from deg.forms.office.package import Element, Package, remove

CELL = r"\$?[A-Z]{1,3}\$?\d+"
TOKEN = re.compile(
    r'"(?:[^"]|"")*"'
    r"|(?<![\w.$])(?P<sheet>'(?:[^']|'')+'!|(?:\[\d+\])?[\w.]+!)?"
    rf"(?P<area>{CELL}(?::{CELL})?|\$?\d+:\$?\d+)(?![\w.(\[!])"
    r"|'(?:[^']|'')+'!|\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
)
"""A reference to cells or rows. The other branches pass over what only looks like one."""

_THIS_ROW = re.compile(r"[\w.]+\[\[#This Row\],(?:[^\[\]]|\[[^\[\]]*\])*\]")
_UNTRACEABLE = re.compile(r"\b(?:INDIRECT|OFFSET)\(|\b(?!TRUE|FALSE)[^\W\d][\w.]*+(?!\()")
"""What is left of a name, a table or a whole column once the references are taken out."""
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def sheet_of(token: re.Match[str]) -> str:
    """In lower case, as Excel compares titles; nothing for the formula's own sheet."""
    return (token["sheet"] or "").removesuffix("!").strip("'").replace("''", "'").casefold()


def unshare_formulas(root: Element) -> None:
    """Excel stores a formula that was filled down only once. This gives each cell its own."""
    sources: dict[str, Translator] = {}
    for cell, formula in _formula_cells(root):
        if formula.get("t") == "shared":
            if formula.text:
                sources[formula.get("si", "")] = Translator(f"={formula.text}", cell.get("r", ""))
            else:
                formula.text = sources[formula.get("si", "")].translate_formula(cell.get("r"))[1:]
            for key in ("t", "si", "ref"):
                formula.attrib.pop(key, "")


@dataclass(frozen=True)
class _Calculation:
    part: str
    sheet: str
    cell: Element
    rows: range
    inputs: list[tuple[str, range]] | None
    """The sheets and rows that it reads, or None if they cannot be told."""


def drop_outdated_results(package: Package, written: Iterable[tuple[str, int]]) -> None:
    """`written` has sheet titles and rows. Some programs show a stored result unchecked."""
    waiting = list(_calculations(package))
    changed: dict[str, list[int]] = {each.sheet: [] for each in waiting}
    for title, row in written:
        insort(changed.setdefault(title.casefold(), []), row)

    def is_changed(sheet: str, rows: range) -> bool:
        known = changed.get(sheet, [])
        return bisect_left(known, rows.start) < bisect_left(known, rows.stop)

    while waiting:
        unchanged = []
        for each in waiting:
            if each.inputs is not None and not any(is_changed(*read) for read in each.inputs):
                unchanged.append(each)
                continue
            for row in each.rows:
                insort(changed[each.sheet], row)
            for result in each.cell.findall(X + "v"):
                package.edit(each.part)
                remove(result)
        # Turning round finds in one pass a chain of formulas that runs up a sheet.
        waiting = unchanged[::-1] if len(unchanged) < len(waiting) else []


def recalculate_on_opening(package: Package) -> None:
    package.drop(package.main, "calcChain")
    book = package.edit(package.main)
    if (settings := book.find(X + "calcPr")) is None:
        *_, last = book.iterchildren(*(X + tag for tag in _BEFORE_CALCULATION))
        last.addnext(settings := etree.Element(X + "calcPr"))
    settings.set("fullCalcOnLoad", "1")


def _calculations(package: Package) -> Iterator[_Calculation]:
    for title, part in sheet_parts(package).items():
        number_cells(root := package.read(part))
        unshare_formulas(root)
        for cell, formula in _formula_cells(root):
            sheet, place = title.casefold(), cell.get("r", "")
            text = _THIS_ROW.sub(place, formula.text or "")
            tokens = (token for token in TOKEN.finditer(text) if token["area"])
            inputs = [(sheet_of(token) or sheet, Area.of(token["area"]).rows) for token in tokens]
            is_traced = text and not _UNTRACEABLE.search(TOKEN.sub(" ", text))
            rows = Area.of(formula.get("ref", place)).rows
            yield _Calculation(part, sheet, cell, rows, inputs if is_traced else None)


def _formula_cells(root: Element) -> Iterator[tuple[Element, Element]]:
    for formula in root.iter(X + "f"):
        if (cell := formula.getparent()) is not None:
            yield cell, formula
