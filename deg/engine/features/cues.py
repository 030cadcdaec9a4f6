"""The words in and around a candidate, which only a taught ranker weighs."""

import re

from deg.layout.text_layout import TextLayout
from deg.layout.words import stems
from deg.spans import Span

_PIECE = re.compile(r"[^\W\d]+|\d+|[^\w\s]")
_REACH = 40
_MOST_WORDS = 12
_TOP_LINES = 8


def _pieces(text: str) -> list[str]:
    """Words in lower case and marks, with numbers known only by their length."""
    return [f"{len(p)} digits" if p.isdigit() else p.lower() for p in _PIECE.findall(text)]


def cues_of(layout: TextLayout, span: Span) -> list[str]:
    start, end = span
    first, last = layout.line_number(start), layout.line_number(max(end - 1, start))
    own = _pieces(layout[span][: 4 * _REACH])
    before = _pieces(layout.text[max(start - _REACH, layout.lines[first].span[0]) : start])
    after = _pieces(layout.text[end : min(end + _REACH, layout.lines[last].span[1])])
    above, below = (
        _pieces(layout[layout.lines[number].span][: 2 * _REACH])
        if 0 <= number < len(layout.lines)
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
        "is in the column": sorted(stems(layout.above(start)))
        if layout.cell_at(start).header
        else [],
        "is on line": [str(first + 1)] * (first < _TOP_LINES),
    }
    return sorted({f'{where} "{word}"' for where, words in places.items() for word in words})
