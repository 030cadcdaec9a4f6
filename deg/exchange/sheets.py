"""Results as tables: a row for each document, and a child table for each array."""

import csv
import re
from dataclasses import dataclass, field
from typing import Any

from deg import pointers
from deg.exchange.batch import ExportBatch, readable_pointer
from deg.exchange.output import OutputFiles
from deg.exchange.wording import as_text, distinct, dotted, encodable
from deg.project import Review
from deg.schema.plan import Array, Leaf, Node, children

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_CHILD_HEADER = re.compile(
    rb'\xef\xbb\xbf"_*document","_*file",("_*parent_row_\d+",)*"_*row",[^\r]*"_*unreviewed"\r\n'
)
_UNFIT_IN_NAMES = re.compile(r"""[\x00-\x1f<>:"/\\|?*\[\]']""")


@dataclass(frozen=True, slots=True)
class CellValue:
    value: Any
    needs_review: bool = False


@dataclass
class ResultSheet:
    name: str
    array: Array | None
    depth: int
    """How many arrays its rows are in."""
    leaves: list[Leaf] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    columns: list[Leaf | None] = field(default_factory=list)
    """For each column its leaf, or None for one that says where a row belongs."""
    rows: list[list[CellValue]] = field(default_factory=list)


def tabulate(batch: ExportBatch) -> list[ResultSheet]:
    sheets = [ResultSheet("documents", None, 0)]
    _lay_out(batch.plan.root, sheets[0], sheets)
    names = (_UNFIT_IN_NAMES.sub("_", encodable(sheet.name)) for sheet in sheets)
    # Excel's rules for a sheet's name, which also make a safe file name.
    for sheet, name in zip(sheets, distinct(names, ("history", "review"), 31), strict=True):
        sheet.name = name
        _name_columns(sheet)
    for review in batch:
        _add_rows(review, sheets)
    return sheets


def write_csv(batch: ExportBatch, output: OutputFiles) -> None:
    for sheet in tabulate(batch):
        path = output.beside(f"{sheet.name}.csv", _CHILD_HEADER) if sheet.array else None
        # Without the byte-order mark, Excel takes UTF-8 for a Windows code page.
        with output.text(path, "utf-8-sig") as out:
            # All text is quoted, or a semicolon in it could start a formula in some locales.
            writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(map(_csv_cell, sheet.header))
            writer.writerows([_csv_cell(cell.value) for cell in row] for row in sheet.rows)


def _csv_cell(value: Any) -> str | float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    text = encodable(as_text(value))
    return f"'{text}" if _FORMULA.match(text) else text


def _lay_out(node: Node, sheet: ResultSheet, sheets: list[ResultSheet]) -> None:
    if isinstance(node, Leaf):
        sheet.leaves.append(node)
    elif isinstance(node, Array):
        sheet = ResultSheet(dotted(node.path, "items"), node, sheet.depth + 1)
        sheets.append(sheet)
    for below in children(node):
        _lay_out(below, sheet, sheets)


def _name_columns(sheet: ResultSheet) -> None:
    above = sheet.array.item.path if sheet.array else ""
    fields = distinct(dotted(leaf.path.removeprefix(above)) for leaf in sheet.leaves)
    places = [f"parent_row_{depth}" for depth in range(1, sheet.depth)] + ["row"] * bool(
        sheet.depth
    )
    before, after = ["document", "file", *places], ["status"] * (not sheet.depth) + ["unreviewed"]
    taken = {name.casefold() for name in fields}

    def own(name: str) -> str:
        """A field keeps its name, so an added column of that name gets a leading underscore."""
        return own(f"_{name}") if name in taken else name

    sheet.header = [*map(own, before), *fields, *map(own, after)]
    sheet.columns = [*[None] * len(before), *sheet.leaves, *[None] * len(after)]


def _add_rows(review: Review, sheets: list[ResultSheet]) -> None:
    assert review.assembly
    values = {at: answer.value for at, answer in review.assembly.fields.items()}
    pointer_of = {each.key[:2]: pointer for pointer, each in review.fields.items()}
    for sheet in sheets:
        rows: list[tuple[tuple[str, ...], list[int]]] = [] if sheet.array else [((), [])]
        for pointer, entry in review.arrays.items():
            if entry.array is sheet.array:
                above = _row_numbers(entry.array.path, pointer)
                ids = entry.key.row_ids
                rows += [
                    ((*ids, r.id), [*above, n]) for n, r in enumerate(entry.rows, entry.first + 1)
                ]
        for ids, place in rows:
            found = [pointer_of[leaf.path, ids] for leaf in sheet.leaves]
            cells = [CellValue(values.get(at), review.fields[at].needs_review) for at in found]
            if sheet.array:
                names = sheet.header[2 + len(place) :]
                tail = [", ".join(n for n, c in zip(names, cells, strict=False) if c.needs_review)]
            else:
                left = review.pending if review.is_filled else ()
                tail = [review.status.value, ", ".join(readable_pointer(review, p) for p in left)]
            head = [review.document, review.name, *place]
            sheet.rows.append([*map(CellValue, head), *cells, *map(CellValue, tail)])


def _row_numbers(path: str, pointer: str) -> list[int]:
    steps = zip(pointers.split(path), pointers.split(pointer), strict=True)
    return [int(index) + 1 for step, index in steps if step != index]
