"""The rows of an XLSX sheet, as text."""

import io
import re
import warnings
import zipfile
from contextlib import closing
from datetime import datetime, time
from typing import Any

from openpyxl import load_workbook

from deg import limits
from deg.exchange.errors import ExchangeError

_ESCAPED = re.compile("_x(00[01][0-9A-F])_")

# It warns of features that it would lose on saving, and nothing is saved.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_sheet(name: str, data: bytes, sheet: str | None) -> tuple[list[list[str]], str, list[str]]:
    """The rows, their sheet and all the visible sheets. By default, the first that is a table."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
                most = limits.MAX_UNPACKED_BYTES >> 20
                raise ExchangeError(f"{name} unpacks to more than the limit of {most} MiB.")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        with closing(book):
            titles = [each.title for each in book.worksheets if each.sheet_state == "visible"]
            if sheet is not None:
                if sheet not in book.sheetnames:
                    raise ExchangeError(f"{name} has no sheet “{sheet}”, only {', '.join(titles)}.")
                return _rows(name, book[sheet]), sheet, titles
            best: tuple[list[list[str]], str] = [], titles[0]
            for title in titles:
                rows = _rows(name, book[title])
                if sum(sum(map(bool, row)) > 1 for row in rows) > 1:
                    return rows, title, titles
                best = max(best, (rows, title), key=lambda each: sum(map(any, each[0])))
            return *best, titles
    except ExchangeError:
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl each have their own
        raise ExchangeError(
            f"{name} is damaged, has a password or is no XLSX workbook; save it as XLSX or CSV."
        ) from error


def _rows(name: str, sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # many programs state them wrongly
    rows, count = [], 0
    for cells in sheet.iter_rows():
        if (count := count + len(cells) + 1) > limits.MAX_CELLS:
            raise ExchangeError(f"{name} has more cells than the limit of {limits.MAX_CELLS:,}.")
        rows.append([_text(cell) for cell in cells])
    return rows


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if type(value) in (int, float):
        digits = f"{value:.15g}" if isinstance(value, float) else str(value)
        form = cell.number_format or ""
        return digits if form.strip("0") else digits.zfill(len(form))
    text = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), str(value))
    return re.sub(r"\r*\n|\r", "\n", text)
