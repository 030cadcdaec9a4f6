"""An Excel workbook as one document: each visible sheet as a table."""

from typing import Any

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.layout.tables import Cell, joined, single_spaced, table_lines
from deg.documents.office.workbook import open_workbook, sheet_rows


def read(data: bytes, context: ReadContext) -> Document:
    sheets: dict[str, str] = {}
    notes: list[str] = []
    length = 0
    with open_workbook(data, context) as book, open_workbook(data, context, True) as formulas:
        for index, sheet in enumerate(book.worksheets):
            context.report(f"Reading sheet {index + 1}", index / len(book.worksheets))
            if sheet.sheet_state != "visible":
                notes.append(f"{context.name} was read without its hidden sheet “{sheet.title}”.")
                continue
            rows: list[list[Cell]] = []
            for cells in sheet_rows(sheet, context):
                context.check_length(length := length + sum(map(len, cells)))
                rows.append([list(map(single_spaced, cell.splitlines())) for cell in cells])
            if text := joined(table_lines(rows)):
                sheets[sheet.title] = text
            if _has_uncalculated(sheet, formulas[sheet.title]):
                why = "has formulas that were never calculated, which read as empty"
                notes.append(f"{context.name} {why}; save it from a spreadsheet program first.")
    texts = (f"{title}\n{text}" if len(sheets) > 1 else text for title, text in sheets.items())
    return Document(
        context.name, "\n".join(texts), tuple(sorted(set(notes), reverse=True)), FileKind.XLSX
    )


def _has_uncalculated(values: Any, formulas: Any) -> bool:
    formulas.reset_dimensions()
    rows = zip(values.iter_rows(), formulas.iter_rows(), strict=True)
    pairs = (pair for row in rows for pair in zip(*row, strict=True))
    return any(a.value is None and a.data_type == "n" and b.data_type == "f" for a, b in pairs)
