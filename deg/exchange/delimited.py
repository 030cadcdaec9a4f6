"""The tables as CSV files, and rows as text to paste into a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

from deg.exchange.batch import ExportBatch
from deg.exchange.output import OutputFiles
from deg.exchange.sheets import tabulate
from deg.exchange.wording import as_text, encodable

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A spreadsheet that saves the file again quotes only what it must.
_CHILD_HEADER = re.compile(
    rb'\xef\xbb\xbf(?="_*document",|[^\r]*"_*file")("([^"\r]|"")*",)+"([^"\r]|"")*"\r\n'
)


def write_csv(batch: ExportBatch, output: OutputFiles) -> None:
    for sheet in tabulate(batch):
        path = output.beside(f"{sheet.name}.csv", _CHILD_HEADER) if sheet.level.array else None
        # Without the byte-order mark, Excel takes UTF-8 for a Windows code page.
        with output.text(path, "utf-8-sig") as out:
            # All text is quoted, or a semicolon in it could start a formula in some locales.
            writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(map(_cell, sheet.header))
            writer.writerows([_cell(cell.value) for cell in row] for row in sheet.rows)


def tab_separated(rows: Iterable[Iterable[object]]) -> str:
    """Numbers stay numbers, and no text becomes a formula."""
    out = io.StringIO()
    csv.writer(out, "excel-tab", lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def _cell(value: object) -> str | float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    text = encodable(as_text(value))
    return f"'{text}" if _FORMULA.match(text) else text
