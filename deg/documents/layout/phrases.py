"""Words gathered into rows, and rows cut into phrases at gaps wider than a space.

Lengths are in any one unit, with the text upright and y growing downwards. An em is a `size`.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from deg.documents.geometry import Box

_LEADS = re.compile(r"[$£€¥₹•·▪◦■□☐☑☒✓✔*–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]")
MARK = re.compile(r"[xXvV口区凶図]|[\W_]+")
_CURRENCY = "$£€¥₹"
EMPTY_BOXES = "☐□❏❐❑❒"
TICKS = frozenset(EMPTY_BOXES + "☒☑✓✔✗✘")


@dataclass(slots=True, eq=False)
class Piece:
    """A word before it has a place in the text."""

    text: str
    left: float
    right: float
    middle: float
    size: float
    box: Box
    confidence: float | None = None
    angle: int = 0
    """Degrees clockwise on the page as shown. Each direction is set out by itself."""
    is_continuation: bool = False
    """Whether it is the rest of the word before it, brought up from the next line."""
    words: tuple["Piece", ...] = ()
    """Where it stands for a form's label and value, which are a phrase of their own."""


class Phrase:
    """Words that read on: a cell, or a line of one column of text."""

    def __init__(self, pieces: list[Piece]) -> None:
        widest = last = pieces[0]
        self.pieces, self.text = pieces, widest.text
        if len(pieces) > 1:
            widest = max(pieces, key=lambda piece: piece.right - piece.left)
            last = max(pieces, key=lambda piece: piece.right)
            self.pieces = _reading_order(pieces)
            self.text = self.pieces[0].text + "".join(map(spaced, self.pieces[1:]))
        self.left, self.right = pieces[0].left, last.right
        self.middle, self.size = widest.middle, widest.size
        self.is_field = bool(pieces[0].words)


Row = list[Phrase]


def upright(x: float, y: float, degrees: float) -> tuple[float, float]:
    """A point of the page as shown, once text that runs in that direction is level."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos + y * sin, y * cos - x * sin


def with_tick(pieces: list[Piece], tick: Piece) -> list[Piece]:
    """A drawn box takes the place of the mark in it. With other text in it, it is no check box."""
    inside = [piece for piece in pieces if tick.box.holds_centre_of(piece.box)]
    if not all(MARK.fullmatch(piece.text) for piece in inside):
        return pieces
    return [*(piece for piece in pieces if piece not in inside), tick]


def spaced(piece: Piece) -> str:
    """As it follows another word."""
    return piece.text if piece.text == "," or piece.is_continuation else " " + piece.text


def rows_of(pieces: Iterable[Piece]) -> list[Row]:
    return [_cut(line) for line in lines_of(pieces)]


def merge_offset_rows(rows: list[Row]) -> list[Row]:
    """Joins rows that are half a line apart, as blocks side by side or centred cells make them."""
    joined: list[Row] = []
    for row in rows:
        if joined and all(_is_beside(a, b) for a in joined[-1] for b in row):
            joined[-1] = sorted(joined[-1] + row, key=lambda phrase: phrase.left)
        else:
            joined.append(row)
    return joined


def _is_beside(a: Phrase, b: Phrase) -> bool:
    is_clear = a.right < b.left or b.right < a.left
    return is_clear and abs(a.middle - b.middle) < 0.42 * (a.size + b.size)


def is_wordy(words: list[str]) -> bool:
    """Whether the words look like part of a sentence rather than labels or figures."""
    small = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    return len(words) >= 4 and small * 2 >= len(words)


def lines_of(pieces: Iterable[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if lines and _is_level(piece, lines[-1]):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [_without_overprints(sorted(line, key=lambda piece: piece.left)) for line in lines]


def _is_level(piece: Piece, line: list[Piece]) -> bool:
    # The median, so that neither a superscript nor a slow slope decides for the line.
    other = line[len(line) // 2]
    small, large = sorted((piece.size, other.size))
    drop = piece.middle - other.middle
    on_one_baseline = abs(drop + 0.3 * (piece.size - other.size)) < 0.25 * small
    return on_one_baseline or drop < 0.5 * min(large, 1.2 * small)


def _without_overprints(line: list[Piece]) -> list[Piece]:
    """Some programs make bold type by printing a word twice."""
    return line[:1] + [
        piece
        for before, piece in pairwise(line)
        if piece.words
        or piece.text != before.text
        or piece.left - before.left > 0.3 * (piece.right - piece.left)
    ]


def _cut(line: list[Piece]) -> Row:
    if len(line) == 1:
        return [Phrase(line)]
    gaps = [(b.left - a.right) / min(a.size, b.size) for a, b in pairwise(line)]
    space = _widest_space(line, is_tabular=sum(gap > 1.5 for gap in gaps) >= 2)
    groups = [[line[0]]]
    for index, (gap, piece) in enumerate(zip(gaps, line[1:], strict=True)):
        before = groups[-1][-1]
        is_wide = gap > space * (1.8 if before.text[-1] in ".!?" else 1)
        if is_wide and _is_stretched(line, gaps, index):
            is_wide = False
        # The next cell's sign may be set close behind an amount that has its own.
        is_wide |= piece.text in _CURRENCY and piece.text == groups[-1][0].text[0]
        if len(groups[-1]) == 1 and _LEADS.fullmatch(before.text):
            is_amount = before.text in _CURRENCY and piece.text.lstrip("(-")[:1].isdigit()
            is_item = len(groups) == 1 and gap < 3 and piece.text[0].isalpha()
            # Accountants set the sign at its cell's far left; a bullet belongs to its item.
            is_wide = is_wide and not is_item and not (is_amount and gap < 16)
        if (is_wide and piece.text != ":") or piece.words or before.words:
            groups.append([piece])
        else:
            groups[-1].append(piece)
    return [Phrase(group) for group in groups]


def _widest_space(line: list[Piece], is_tabular: bool) -> float:
    """In ems. Typewriter faces have spaces as wide as their letters."""
    pitches = [(p.right - p.left) / len(p.text) / p.size for p in line if len(p.text) > 1]
    # Ink is measured in a scan, and that leaves out the bearings on both sides of a space.
    allowance = 0.0 if line[0].confidence is None else 0.25
    if len(pitches) > 1 and max(pitches) < (1.03 + allowance / 2) * min(pitches):
        return max(0.65, 1.5 * median(pitches)) + allowance
    return (0.45 if is_tabular else 0.65) + allowance


def _is_stretched(line: list[Piece], gaps: list[float], index: int) -> bool:
    """A justified line has wide spaces, but all of one width."""
    gap, start, end = gaps[index], index, index + 1
    if gap > 2.5:
        return False
    slack = 0.1 if line[0].confidence is None else 0.3
    while start > 0 and abs(gaps[start - 1] - gap) < slack * gap:
        start -= 1
    while end < len(gaps) and abs(gaps[end] - gap) < slack * gap:
        end += 1
    return is_wordy([piece.text for piece in line[start : end + 1]])


def _reading_order(pieces: list[Piece]) -> list[Piece]:
    """Hebrew and Arabic words follow one another leftwards."""

    def leftwards(piece: Piece) -> bool:
        letter = piece.text[len(piece.text) // 2]
        return letter >= "\u0590" and unicodedata.bidirectional(letter) in ("R", "AL")

    count = sum(map(leftwards, pieces))
    if not count:
        return pieces
    runs = [list(run)[:: -1 if back else 1] for back, run in groupby(pieces, leftwards)]
    return [piece for run in runs[:: -1 if count * 2 >= len(pieces) else 1] for piece in run]
