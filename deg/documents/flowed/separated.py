"""A CSV or TSV file as one document, which reads the same whichever program saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from deg.documents.flowed.tables import joined, squeezed, table_lines

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_HINT = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)', re.IGNORECASE)


def table_text(text: str) -> str | None:
    """None where it is no table, or its quotes do not pair up and cells would run together."""
    text = text.rstrip("\0\x1a")
    if hint := _HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _fit(text, separator))
        if not _fit(text, separator):
            return None
    try:
        rows = list(_reader(text, separator, strict=True))
    except (csv.Error, ValueError):
        return None
    return joined(table_lines([[[squeezed(_unguarded(cell))] for cell in row] for row in rows]))


def _reader(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(text: str, separator: str) -> float:
    """How many rows have the commonest width. Decimal commas can tie, but not in the header."""
    try:
        rows = list(islice(_reader(text, separator), _SAMPLE_ROWS))
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    is_common = count * 2 >= sum(map(any, rows)) or count >= 3
    return count + (width / 1000 if separator == "," else 0.5) if is_common else 0


def _unguarded(cell: str) -> str:
    """Exports write ="007" so that a spreadsheet keeps the zeros."""
    guarded = re.fullmatch(r'="([^"]*)"', cell)
    return guarded[1] if guarded else cell
