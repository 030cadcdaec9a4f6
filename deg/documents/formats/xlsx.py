"""An Excel workbook as one document: each visible sheet as a table."""

import re

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.layout.tables import Cell, joined, single_spaced, table_lines
from deg.documents.office.workbook import Sheet, SheetCell, open_workbook, read_cells
from deg.documents.omissions import Omission, omission_notes
from deg.spans import Span

# A typed cell goes through the table's layout between two characters that no cell can hold.
_MARKED = re.compile("\x02([^\x03]*)\x03")


def read(data: bytes, context: ReadContext) -> Document:
    tables: dict[str, str] = {}
    values: list[float | str] = []
    notes: list[str] = []
    omissions: set[Omission] = set()
    has_uncalculated = False
    with open_workbook(data, context) as book:
        for index, worksheet in enumerate(book.worksheets):
            context.report(f"Reading sheet {index + 1}", index / len(book.worksheets))
            title = single_spaced(worksheet.title)
            if worksheet.sheet_state != "visible":
                notes.append(f"{context.name} was read without its hidden sheet “{title}”.")
                continue
            sheet = read_cells(worksheet, context, is_document=True)
            rows = _visible_rows(sheet)
            if text := joined(table_lines([list(map(_lines, row)) for row in rows])):
                tables[title] = text
            values += (cell.typed for row in rows for cell in row if cell.typed is not None)
            context.check_length(sum(map(len, tables.values())) - 2 * len(values))
            omissions |= sheet.omissions
            has_uncalculated |= sheet.has_uncalculated
    notes += omission_notes(context.name, omissions)
    if has_uncalculated:
        why = "has formulas that were never calculated, which read as empty"
        notes.append(f"{context.name} {why}; save it from a spreadsheet program first.")
    texts = (f"{title}\n{text}" if len(tables) > 1 else text for title, text in tables.items())
    text, spans = _unmarked("\n".join(texts))
    typed = tuple(zip(spans, values, strict=True))
    return Document(context.name, text, tuple(notes), FileKind.XLSX, typed_values=typed)


def _visible_rows(sheet: Sheet) -> list[list[SheetCell]]:
    """What is left out is added to the sheet's omissions."""
    for rows, columns in sheet.merged:  # one shows for as long as any of its cells does
        top = next((at for at in rows if at not in sheet.hidden_rows), None)
        left = next((at for at in columns if at not in sheet.hidden_columns), None)
        if top and left and (cell := sheet.rows.get(rows[0], {}).pop(columns[0], None)):
            sheet.rows.setdefault(top, {})[left] = cell
    visible: list[list[SheetCell]] = []
    for number, cells in sorted(sheet.rows.items()):
        row = [SheetCell("")] * max(cells, default=0)
        for column, cell in cells.items():
            if number in sheet.hidden_rows:
                sheet.omissions.add(Omission.ROWS)
            elif column in sheet.hidden_columns:
                sheet.omissions.add(Omission.COLUMNS)
            elif cell.is_invisible and not sheet.has_other_colours:
                sheet.omissions.add(Omission.HIDDEN)
            else:
                row[column - 1] = cell
        visible.append(row)
    return visible


def _lines(cell: SheetCell) -> Cell:
    if cell.typed is not None:
        return [f"\x02{single_spaced(cell.text)}\x03"]
    return [line for line in map(single_spaced, cell.text.splitlines()) if line]


def _unmarked(text: str) -> tuple[str, list[Span]]:
    marks = enumerate(_MARKED.finditer(text))
    spans = [(mark.start() - 2 * count, mark.end() - 2 * count - 2) for count, mark in marks]
    return _MARKED.sub(r"\1", text), spans
