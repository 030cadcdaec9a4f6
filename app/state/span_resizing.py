"""Moving one end of a span by a word or a character."""

import re

from deg.spans import Span

_WORD = re.compile(r"\w+(?:[.,'’]\w+)*|\S")
_REACH = 400


def resized_span(text: str, span: Span, *, is_end: bool, step: int, by_word: bool) -> Span | None:
    """`step` is 1 for later in the text and -1 for earlier. None if it can go no further."""
    edge = span[is_end]
    low, high = max(0, edge - _REACH), min(len(text), edge + _REACH)
    if by_word:
        stops = [found.span()[is_end] for found in _WORD.finditer(text, low, high)]
    else:
        stops = [at + is_end for at in range(low, high) if not text[at].isspace()]
    ahead = [stop for stop in stops[::step] if (stop - edge) * step > 0]
    if not ahead:
        return None
    start, end = (span[0], ahead[0]) if is_end else (ahead[0], span[1])
    return (start, end) if start < end else None
