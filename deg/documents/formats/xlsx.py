"""An Excel workbook as one document: each visible sheet as a table."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.layout.blocks import Block, Cell, Grid, Heading
from deg.documents.layout.tables import single_spaced
from deg.documents.layout.writing import write
from deg.documents.office.workbook import Sheet, open_workbook, read_cells
from deg.documents.omissions import Omission, omission_notes


def read(data: bytes, context: ReadContext) -> Document:
    with open_workbook(data, context) as book:
        return workbook_document(_sheets(book, context), context, FileKind.XLSX)


def _sheets(book: Any, context: ReadContext) -> Iterator[tuple[str, Sheet | None]]:
    for index, worksheet in enumerate(book.worksheets):
        context.report(f"Reading sheet {index + 1}", index / len(book.worksheets))
        is_shown = worksheet.sheet_state == "visible"
        yield (
            worksheet.title,
            read_cells(worksheet, context, is_document=True) if is_shown else None,
        )


def workbook_document(
    sheets: Iterable[tuple[str, Sheet | None]], context: ReadContext, kind: FileKind
) -> Document:
    """From each sheet's title and cells. None is a hidden sheet."""
    grids: list[tuple[str, Grid]] = []
    notes: list[str] = []
    omissions: set[Omission] = set()
    has_uncalculated, length = False, 0
    for name, sheet in sheets:
        title = single_spaced(name)
        if sheet is None:
            notes.append(f"{context.name} was read without its hidden sheet “{title}”.")
            continue
        if (grid := _visible_grid(sheet)).cells:
            grids.append((title, grid))
        length += sum(len(str(line)) for cell in grid.cells for line in cell.blocks)
        context.check_length(length)
        omissions |= sheet.omissions
        has_uncalculated |= sheet.has_uncalculated
    notes += omission_notes(context.name, omissions)
    if has_uncalculated:
        why = "has formulas that were never calculated, which read as empty"
        notes.append(f"{context.name} {why}; save it from a spreadsheet program first.")
    blocks: list[Block] = []
    for title, grid in grids:
        blocks += ["", Heading(title), grid] if len(grids) > 1 else [grid]
    return write(blocks).document(context.name, kind, notes)


def _visible_grid(sheet: Sheet) -> Grid:
    """What is left out is added to the sheet's omissions."""
    hidden = sorted(sheet.hidden_rows)

    def shown_above(row: int) -> int:
        return row - 1 - bisect_left(hidden, row)

    visible: list[Cell] = []
    extents: dict[tuple[int, int], tuple[int, int]] = {}
    for rows, columns in sheet.merged:  # one shows for as long as any of its cells does
        top = next((at for at in rows if at not in sheet.hidden_rows), None)
        left = next((at for at in columns if at not in sheet.hidden_columns), None)
        if top and left and (cell := sheet.rows.get(rows[0], {}).pop(columns[0], None)):
            sheet.rows.setdefault(top, {})[left] = cell
            extents[top, left] = shown_above(rows.stop) - shown_above(top), columns.stop - left
    for row, cells in sheet.rows.items():
        for column, cell in cells.items():
            if row in sheet.hidden_rows:
                sheet.omissions.add(Omission.ROWS)
            elif column in sheet.hidden_columns:
                sheet.omissions.add(Omission.COLUMNS)
            elif cell.is_invisible and not sheet.has_other_colours:
                sheet.omissions.add(Omission.HIDDEN)
            elif lines := [line for line in map(single_spaced, cell.text.splitlines()) if line]:
                height, width = extents.get((row, column), (1, 1))
                visible.append(Cell(lines, shown_above(row), column - 1, height, width, cell.typed))
    headers = sheet.header_rows and shown_above(sheet.header_rows + 1)
    return Grid(visible, headers, may_be_layout=False)
