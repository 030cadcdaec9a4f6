"""Finds columns of running text, which are read one after the other, unlike a table's."""

from collections import Counter
from statistics import median

from deg.documents.layout.phrases import Phrase, Row, is_wordy

_FEWEST_LINES = 3
_MOST_GUTTERS = 8


def in_reading_order(rows: list[Row]) -> list[list[Row]]:
    """Stretches of rows, each to be read from top to bottom."""
    ordered: list[list[Row]] = []
    pending = [rows]
    while pending:
        stretch = pending.pop()
        if parts := _split(stretch):
            pending += reversed(parts)
        elif stretch:
            ordered.append(stretch)
    return ordered


def _is_prose(phrase: Phrase) -> bool:
    if is_wordy(phrase.text.split()):
        return True
    return sum("\u3040" <= char <= "\u9fff" for char in phrase.text) >= 12  # has no spaces


def _split(rows: list[Row]) -> list[list[Row]] | None:
    """What is above two columns, the left one, the right one, and what is below."""
    prose = [phrase for row in rows for phrase in row if _is_prose(phrase)]
    if len(prose) < 2 * _FEWEST_LINES:
        return None
    em = median(phrase.size for phrase in prose)
    edges = Counter(round(phrase.left / em * 2) for phrase in prose)
    for edge in sorted(edge for edge, _ in edges.most_common(_MOST_GUTTERS)):
        gutter = (edge / 2 - 0.5) * em
        for start, end in _clear_runs(rows, gutter, em):
            left = _side(rows[start:end], gutter, right=False)
            right = _side(rows[start:end], gutter, right=True)
            if _flows([row[-1] for row in left]) and _flows([row[0] for row in right]):
                return [rows[:start], left, right, rows[end:]]
    return None


def _clear_runs(rows: list[Row], gutter: float, em: float) -> list[tuple[int, int]]:
    """Runs of rows that nothing crosses the gutter in, less any form or table at either end."""
    runs, start = [], 0
    for end in range(len(rows) + 1):
        if end < len(rows) and not any(p.left < gutter < p.right for p in rows[end]):
            continue
        wordy = [at for at in range(start, end) if any(map(_is_prose, rows[at]))]
        if len(wordy) >= _FEWEST_LINES:
            first, last = wordy[0], wordy[-1]
            while first > start and _adjoins(rows[first - 1], rows[first], 2.2 * em):
                first -= 1
            while last + 1 < end and _adjoins(rows[last + 1], rows[last], 1.7 * em):
                last += 1
            runs.append((first, last + 1))
        start = end + 1
    return runs


def _adjoins(row: Row, inner: Row, reach: float) -> bool:
    """A heading above, or a short last line below."""
    return len(row) <= max(2, len(inner)) and abs(row[0].middle - inner[0].middle) < reach


def _side(rows: list[Row], gutter: float, right: bool) -> list[Row]:
    sides = ([phrase for phrase in row if (phrase.left >= gutter) == right] for row in rows)
    return [side for side in sides if side]


def _flows(lines: list[Phrase]) -> bool:
    """Whether lines fill a column, and sentences run on from one to the next."""
    prose = [line for line in lines if _is_prose(line)]
    if len(prose) < max(_FEWEST_LINES, 0.5 * len(lines)):
        return False
    width = max(line.right - line.left for line in prose)
    full = sum(line.right - line.left > 0.75 * width for line in prose)
    continued = sum(line.text[0].isalpha() and not line.text[0].isupper() for line in lines[1:])
    return full * 2 >= len(prose) and continued * 3 >= len(lines) - 1
