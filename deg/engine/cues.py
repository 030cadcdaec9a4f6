"""The very words in and around a candidate, from which a taught ranker learns a field's habits."""

import re

from deg.layout.page import Page
from deg.layout.words import stems
from deg.spans import Span

_PIECE = re.compile(r"[^\W\d]+|\d+|[^\w\s]")
_REACH = 40
_MOST_WORDS = 12
_TOP_LINES = 8


def _pieces(text: str) -> list[str]:
    """Words in lower case and marks, with numbers known only by their length."""
    return [f"{len(p)} digits" if p.isdigit() else p.lower() for p in _PIECE.findall(text)]


def cues_of(page: Page, span: Span) -> list[str]:
    start, end = span
    first, last = page.line_number(start), page.line_number(max(end - 1, start))
    own = _pieces(page[span][: 4 * _REACH])
    before = _pieces(page.text[max(start - _REACH, page.lines[first].span[0]) : start])
    after = _pieces(page.text[end : min(end + _REACH, page.lines[last].span[1])])
    above, below = (
        _pieces(page[page.lines[number].span][: 2 * _REACH])
        if 0 <= number < len(page.lines)
        else []
        for number in (first - 1, last + 1)
    )
    places = {
        "starts with": own[:1],
        "ends with": own[-1:],
        "holds": own[:_MOST_WORDS] + own[-_MOST_WORDS:],
        "comes after": before[-1:] or ["the line's start"],
        "comes before": after[:1] or ["the line's end"],
        "has to its left": before,
        "has to its right": after[:3],
        "is under a line with": above[:4] + above[-2:],
        "is over a line with": below[:3],
        "is in the column": sorted(stems(page.above(start))) if page.cell_at(start).header else [],
        "is on line": [str(first + 1)] * (first < _TOP_LINES),
    }
    return sorted({f'{where} "{word}"' for where, words in places.items() for word in words})
