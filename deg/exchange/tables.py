"""CSV, workbooks and JSONL read as tables, for the user to choose the column of texts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from statistics import median_high
from typing import Any

from deg.documents import DocumentError, FileKind
from deg.documents.files import read_file
from deg.documents.kinds import kind_of
from deg.documents.plaintext import read_plain_text
from deg.exchange.errors import ExchangeError
from deg.exchange.json_lines import read_values
from deg.exchange.separated import TEXT_NAMES, read_rows
from deg.exchange.wording import as_text, distinct, some_of
from deg.project import SUFFIX

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson")

_NAME_NAMES = re.compile(r"(?:.*[\W_])?(?:id|file|filename|name|title|subject|ref|no|number)", re.I)
_FIGURES = re.compile(r"[\W_]*\d[\d\W_TZ]*")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_LOOKED_AT = 200
_MOST_TITLES = 12
_DEEPEST_KEY = 4

_Numbered = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    path: Path
    columns: tuple[str, ...]
    rows: Sequence[Sequence[str]]
    """Each as wide as `columns`, without the header, title rows and empty rows."""
    numbers: Sequence[int]
    """Each row's number in the file, from 1."""
    notes: tuple[str, ...] = ()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def index(self, column: str) -> int:
        for names in (self.columns, [name.casefold() for name in self.columns]):
            for wanted in (column, column.strip().casefold()):
                if wanted in names:
                    return names.index(wanted)
        raise ExchangeError(
            f"{self.path.name} has no column “{column}”; it has {some_of(self.columns)}."
        )

    @property
    def text_column(self) -> str:
        """A guess: the column that is called so, or else the one with the most to say."""
        sizes = {
            name: sum(len(row[index]) for row in self.rows[:_LOOKED_AT])
            for index, name in enumerate(self.columns)
        }
        return max(sizes, key=lambda n: (n.casefold() in TEXT_NAMES and sizes[n] > 0, sizes[n]))

    @property
    def name_column(self) -> str | None:
        """A guess: the first that is called like a name, and tells all the rows apart."""
        text_column = self.text_column
        texts = self.columns.index(text_column)
        for index, name in enumerate(self.columns):
            if name != text_column and _NAME_NAMES.fullmatch(name):
                cells = [row[index] for row in self.rows if row[texts]]
                if all(cells) and len(set(cells)) == len(cells):
                    return name
        return None


def is_table(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() in TABLE_SUFFIXES


def read_table(
    path: str | PathLike[str],
    sheet: str | None = None,
    *,
    encoding: str | None = None,
    header_row: int | None = None,
) -> Table:
    """Its content, not its name, says how. Raises `ExchangeError`.

    `header_row` counts from 1 and is 0 for none; by default the header is looked for.
    """
    path, notes = Path(path), list[str]()
    data, sheets = read_bytes(path), list[str]()
    if kind_of(data) in (FileKind.OFFICE, FileKind.ARCHIVE):
        from deg.exchange.spreadsheet import read_sheet  # openpyxl is slow to import

        grid, sheet, sheets = read_sheet(path.name, data, sheet)
        columns, rows = _under_header(grid, header_row, notes, is_ruled=True)
    else:
        text, sheet = decoded(path.name, data, encoding, notes), None
        if _JSON_START.match(text) or path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
            columns, rows = _records(read_values(path.name, text, notes))
        else:
            columns, rows = _under_header(read_rows(path.name, text), header_row, notes)
    if not rows or not columns:
        raise ExchangeError(" ".join([f"{path.name} has no rows to import.", *notes]))
    cells, numbers = [row for _, row in rows], [number for number, _ in rows]
    return Table(path, tuple(columns), cells, numbers, tuple(notes), sheet, tuple(sheets))


def read_bytes(path: Path) -> bytes:
    if path.suffix.lower() == SUFFIX:
        raise ExchangeError(f"{path.name} is a project; open it instead.")
    try:
        return read_file(path)
    except DocumentError as error:
        raise ExchangeError(str(error)) from None


def decoded(name: str, data: bytes, encoding: str | None, notes: list[str]) -> str:
    if (kind := kind_of(data)) is not FileKind.TEXT:
        raise ExchangeError(f"{name} is {kind}, not a table or JSON.")
    try:
        document = read_plain_text(name, data, encoding)
    except DocumentError as error:
        raise ExchangeError(str(error)) from None
    notes += document.notes
    return document.text


def _records(values: list[tuple[int, Any]]) -> tuple[list[str], _Numbered]:
    records = [
        (line, dict(_flattened(value, ())) if isinstance(value, dict) else {"text": value})
        for line, value in values
    ]
    columns = list(dict.fromkeys(name for _, record in records for name in record))
    return columns, [(n, [as_text(record.get(c)) for c in columns]) for n, record in records]


def _flattened(record: dict[str, Any], above: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and 0 < len(value) <= 50 and len(above) < _DEEPEST_KEY:
            yield from _flattened(value, (*above, key))
        else:
            yield ".".join((*above, key)), value


def _under_header(
    grid: list[list[str]], header_row: int | None, notes: list[str], is_ruled: bool = False
) -> tuple[list[str], _Numbered]:
    """In a sheet, which `is_ruled`, a cell past the header is just a column with no name."""
    rows = [(n, [cell.strip() for cell in row]) for n, row in enumerate(grid, 1)]
    rows = [(n, row) for n, row in rows if any(row)]
    if not rows:
        return [], []
    if header_row is None:
        first, has_header = _start(rows)
        if titles := [n for n, _ in rows if n < first]:
            notes.append(f"Rows above the table were left out: {some_of(titles)}.")
    else:
        first, has_header = header_row, header_row > 0
    header = next((row for n, row in rows if n == first), []) if has_header else []
    rows = [(n, row) for n, row in rows if n >= first and row != header]
    wide = [n for n, row in rows if any(row[len(header) :])]
    if wide and header and not is_ruled:
        why = "have more cells than the header, perhaps for want of quotation marks"
        notes.append(f"Rows that {why}, were left out: {some_of(wide)}.")
        rows = [(n, row) for n, row in rows if not any(row[len(header) :])]
    used = sorted({at for _, row in [(0, header), *rows] for at, cell in enumerate(row) if cell})

    def cut(row: list[str]) -> list[str]:
        return [row[at] if at < len(row) else "" for at in used]

    names = (" ".join(name.split()) or f"Column {n}" for n, name in enumerate(cut(header), 1))
    return distinct(names), [(n, cut(row)) for n, row in rows]


def _start(rows: _Numbered) -> tuple[int, bool]:
    """The number of the table's first row, and whether that is a header."""
    top = rows[:_LOOKED_AT]
    counts = [sum(map(bool, row)) for _, row in top]
    several = [count for count in counts if count > 1]
    usual = median_high(several) if len(several) > 1 or len(top) == 1 == len(several) else 1
    for number, row in top[:_MOST_TITLES]:
        cells = [cell.casefold() for cell in row if cell]
        if _FIGURES.fullmatch(cells[0]):
            break
        if len(cells) >= usual and set(cells) & {*TEXT_NAMES} and _is_heading(cells, usual):
            # Unless that is a value in a row of words, right under the header.
            if number - 1 not in (n for n, above in top if _is_full(above, usual)):
                return number, True
            break
    for (number, row), (following, below), count in zip(top, top[1:], counts, strict=False):
        cells = [cell for cell in row if cell]
        is_set_apart = following > number + 1
        is_heading = _is_heading(cells, usual)
        if cells[0].startswith("# ") and count == 1:
            continue
        if count < usual and (count < 2 or is_set_apart or not is_heading):
            continue
        if count < usual and _is_full(below, usual):  # headings over groups of columns
            continue
        if not is_heading and _is_remark(cells, is_set_apart) and number - top[0][0] < _MOST_TITLES:
            continue
        return number, is_heading
    return top[0][0], _is_heading([cell for cell in top[0][1] if cell], usual)


def _is_full(row: list[str], width: int) -> bool:
    cells = [cell for cell in row if cell]
    return len(cells) >= width > 1 and _is_heading(cells, width)


def _is_heading(cells: list[str], width: int) -> bool:
    if width == 1:
        return len(cells[0].split()) <= 3 and not re.search(r"\d|[.!]$", cells[0])
    figures = [bool(_FIGURES.fullmatch(cell)) for cell in cells]
    is_prose = any(
        len(cell) > 120 or (len(cell.split()) > 6 and cell[-1] in ".!") for cell in cells
    )
    return not is_prose and not any(figures[:2]) and not (cells[0][-1] == ":" and len(cells) == 2)


def _is_remark(cells: list[str], is_set_apart: bool) -> bool:
    """Such as "Exported on: 3 May", above the header."""
    is_short = len(cells) <= 2 and all(len(cell) <= 80 for cell in cells)
    return is_short and not _FIGURES.fullmatch(cells[0]) and (cells[0][-1] == ":" or is_set_apart)
