"""The rows of a CSV or TSV file, whichever separator it was saved with."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from deg.exchange.errors import ExchangeError
from deg.limits import MAX_FILE_BYTES

TEXT_NAMES = ("text", "body", "content", "context", "message", "data.text")
"""What a column of texts is usually called."""

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_ROWS = 200
_HINT = re.compile(r'"?sep=(.)"?[^\w\n]*\n', re.IGNORECASE)

# The default, 128 KB, is less than a document.
csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))


def read_rows(name: str, text: str) -> list[list[str]]:
    text = re.sub(r"\r*\n|\r", "\n", text.rstrip("\0\x1a"))
    if hint := _HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        fits = {each: _fit(text, each) for each in _SEPARATORS}
        separator = max(fits, key=fits.__getitem__)
        separator = separator if fits[separator][0] >= 0.5 else _NO_SEPARATOR
    # Spaces after a closing quote are harmless, and the reader's strict mode refuses them.
    for attempt in (text, _unpadded(text, separator)):
        rows: list[list[str]] = []
        try:
            rows.extend(_reader(attempt, separator, strict=True))
        except (csv.Error, ValueError):
            continue
        return rows
    raise ExchangeError(
        f"Row {len(rows) + 1} of {name} has a quotation mark that is not closed, or not doubled."
    )


def _unpadded(text: str, separator: str) -> str:
    mark = re.escape(separator)
    quoted = rf'(?:^|(?<={mark})) *("(?:[^"]|"")*+") +(?={mark}|$)'
    return re.sub(quoted, r"\1", text, flags=re.MULTILINE)


def _reader(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(text: str, separator: str) -> tuple[float, bool, int]:
    """The share of rows that are as wide as the header, and what settles a tie.

    Commas in prose or in numbers can be as regular as a separator, but they are not in the header
    and they leave quotation marks astray.
    """
    rows = [row for row in islice(_reader(text, separator), _SAMPLE_ROWS) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, False, 0
    width = widths.most_common(1)[0][0]
    start = next(index for index, row in enumerate(rows) if len(row) >= max(2, width - 1))
    if start and _is_sentence(rows[start], text, separator):
        return 0, False, 0  # one column under its heading, with this mark in its sentences
    try:
        list(islice(_reader(text, separator, strict=True), _SAMPLE_ROWS))
        is_clean = True
    except csv.Error:
        is_clean = False
    body = rows[start:]
    share = sum(1 if len(r) == width else 0.5 * (len(r) > 1) for r in body) / len(body)
    return round(share if len(body) > 1 or not start else 0, 1), is_clean, -start


def _is_sentence(row: list[str], text: str, separator: str) -> bool:
    if any(cell.strip().casefold() in TEXT_NAMES for cell in row):
        return False
    is_spaced = separator in ",;" and f"{separator} ".join(row) in text[:100_000]
    return is_spaced or any(len(cell.split()) > 8 for cell in row)
