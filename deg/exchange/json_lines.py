"""JSON records as they are saved: one a line, indented over several, or all in one array."""

import json
import re
from typing import Any

from deg.exchange.errors import ExchangeError
from deg.exchange.wording import some_of

_BETWEEN = re.compile(r"(?:[\s,\ufeff\x00\x1a\x1e]+|(?://|#)[^\n]*)*+")
# Only a line that starts at the margin can be the next record, and not a piece of this one.
_NEXT_RECORD = re.compile(r'\n(?=\ufeff?[{"])')
_DECODER = json.JSONDecoder(strict=False)


def read_values(name: str, text: str, notes: list[str]) -> list[tuple[int, Any]]:
    """Each with its line, or its place in the array. Lines that are not JSON get a note."""
    text = re.sub(r"\r\n?", "\n", text)
    values: list[tuple[int, Any]] = []
    bad: list[int] = []
    fault, at, line, counted = "", 0, 1, 0
    while (between := _BETWEEN.match(text, at)) and (at := between.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = _DECODER.raw_decode(text, at)
            values.append((line, value))
        except (ValueError, RecursionError) as error:
            fault = fault or str(error)
            bad.append(line)
            following = None if text[at] == "[" else _NEXT_RECORD.search(text, at)
            at = following.end() if following else len(text)
    if not values:
        raise ExchangeError(f"{name} is not JSON ({fault})." if bad else f"{name} is empty.")
    if bad:
        notes.append(f"Lines of {name} that are not JSON were left out: {some_of(bad)}.")
    if len(values) == 1 and isinstance(values[0][1], list):
        return list(enumerate(values[0][1], 1))
    return values
