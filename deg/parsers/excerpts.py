"""Scanners for the text around a span, since scanning all of a long text takes seconds."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from deg.parsers.parsed_value import Conventions
from deg.spans import Span

if TYPE_CHECKING:
    from deg.parsers.scanner import Scanner

_BLOCK = 20_000


def scanner_around(
    text: str, span: Span, conventions: Conventions, region: Span | None = None
) -> tuple["Scanner", int]:
    """One for `region`, which is by default all of a text that is not long, and where it starts."""
    # Whole blocks, so that the next span nearby finds its scanner in the cache.
    first, last = max(span[0] // _BLOCK - 1, 0), span[1] // _BLOCK + 2
    start, end = region or (first * _BLOCK, last * _BLOCK)
    typed = conventions.typed_values
    cells = tuple(((a - start, b - start), value) for (a, b), value in typed if start <= a < end)
    return _scanner(text[start:end], replace(conventions, typed_values=cells)), start


@lru_cache(maxsize=16)
def _scanner(text: str, conventions: Conventions) -> "Scanner":
    from deg.parsers.scanner import Scanner  # Its patterns are slow to compile.

    return Scanner(text, conventions)
