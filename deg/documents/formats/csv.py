"""CSV and TSV files, which read the same whichever separator they were saved with."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from threading import Lock

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.errors import DocumentError
from deg.documents.formats import FileKind
from deg.documents.layout.blocks import grid_of
from deg.documents.layout.writing import write
from deg.documents.plaintext import read_plain_text

_SEPARATORS = "\t;|,"
"""In order of preference: decimal commas can be as regular as a separator."""
_NO_SEPARATOR = "\x1f"
_SAMPLE_CHARACTERS = 2**20
_SAMPLE_LINES = 100
_HINT = re.compile(r'"?sep=(.)"?[^\w\n]*\n', re.IGNORECASE)
_QUOTED_CELL = re.compile(rf'(?<![^\n{_SEPARATORS}]) *("(?:[^"]|"")*+") *(?![^\n{_SEPARATORS}])')
_FIELD_LIMIT_LOCK = Lock()


def recognises(start: str, suffix: str) -> bool:
    return suffix in (*FileKind.TABLE.suffixes, ".tab")


def read(data: bytes, context: ReadContext) -> Document:
    """What is no table, or has quotes that do not pair up, is read as it was saved."""
    document = read_plain_text(context.name, data, context.encoding)
    context.check_length(len(document.text) // 4)  # padding and empty cells are dropped
    with suppress(DocumentError):
        rows = read_rows(context.name, document.text)
        if any(len(row) > 1 for row in rows):
            return write([grid_of(rows)]).document(context.name, FileKind.TABLE, document.notes)
    return document


def read_rows(name: str, text: str) -> list[list[str]]:
    text = re.sub(r"\r*\n|\r", "\n", text.rstrip("\0\x1a"))
    if hint := _HINT.match(text):
        text = text[hint.end() :]
    separator = hint[1] if hint else _separator(text[:_SAMPLE_CHARACTERS])
    # Strict mode refuses spaces after a closing quote, which are harmless.
    mark = re.escape(separator)
    text = re.sub(rf'(?<![^\n{mark}]) *("(?:[^"]|"")*+") *(?![^\n{mark}])', r"\1", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    with _FIELD_LIMIT_LOCK:  # the limit is the whole process's, and a cell may be a long document
        limit = csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        try:
            rows.extend([_unguarded(cell) for cell in row] for row in reader)
        except csv.Error:
            why = "has a quotation mark that is not closed, or not doubled"
            raise DocumentError(f"Row {len(rows) + 1} of {name} {why}.") from None
        finally:
            csv.field_size_limit(limit)
    return rows


def _separator(sample: str) -> str:
    """The sniffer gives up on a table with title rows, so each two lines in turn get a vote."""
    unquoted = re.sub("[\"']", "", _QUOTED_CELL.sub("x", sample))
    lines = [line for line in unquoted.split("\n") if line.strip()][:_SAMPLE_LINES]
    sniffer, votes = csv.Sniffer(), Counter[str]()
    sniffer.preferred = list(_SEPARATORS)
    for pair in [*pairwise(lines), *zip(lines)]:
        with suppress(csv.Error):
            votes[sniffer.sniff("\n".join(pair), _SEPARATORS).delimiter] += len(pair) ** 2
    if not votes:
        return _NO_SEPARATOR
    separator = max(_SEPARATORS, key=votes.__getitem__)
    rows = [line for line in lines if separator in line]
    # Under a heading with no separator, sentences and amounts with commas are one column.
    is_column = separator not in lines[0] and re.search(r"[,;] |^\W*\d[\d.]*,\d", rows[0])
    is_rare = len(rows) < min(3, len(lines) / 2) or len(rows) < len(lines) / 4
    return _NO_SEPARATOR if (is_column and separator != "\t") or is_rare else separator


def _unguarded(cell: str) -> str:
    """Exports write ="007" so that a spreadsheet keeps the zeros."""
    return cell[2:-1] if cell.startswith('="') and re.fullmatch(r'="[^"]*"', cell) else cell
