"""From recognised lines to words, with the page's tilt taken out."""

import math
from collections.abc import Iterator
from statistics import fmean, median

import numpy as np

from deg.documents.geometry import Box
from deg.documents.layout.phrases import Piece
from deg.documents.ocr.recognition import ScannedLine, extent

_EM = 0.75
"""Of the height of a line's outline, which has a margin."""
_SPECK = 0.5
"""A line read with a lower mean score is a logo or dirt."""


def pieces_of(lines: list[ScannedLine], number: int, width: int, height: int) -> list[Piece]:
    lines = [line for line in lines if fmean(line.scores) >= _SPECK]
    if not lines:
        return []
    tilt = _tilt(lines)
    usual = median(extent(line.quad)[1] for line in lines)
    pieces = []
    for line in lines:
        quad = line.quad
        angle = round((_direction(line) - tilt) / 90) % 4 * 90
        radians = math.radians(angle + tilt)
        along = np.array([math.cos(radians), math.sin(radians)])
        middle = float(quad.mean(axis=0) @ [-along[1], along[0]])
        # Outlines of one type size differ by a quarter, with their letters' heads and tails.
        tall = extent(quad)[1]
        size = _EM * (usual if 0.7 < tall / usual < 1.3 else tall)
        for text, start, end, score in _words(line):
            top = [quad[0] + (quad[1] - quad[0]) * share for share in (start, end)]
            bottom = [quad[3] + (quad[2] - quad[3]) * share for share in (start, end)]
            corners = np.array(top + bottom) / (width, height)
            edges = (*corners.min(axis=0), *corners.max(axis=0))
            box = Box(number, *(round(float(edge), 5) for edge in edges))
            left, right = (float((a + b) @ along) / 2 for a, b in zip(top, bottom, strict=True))
            pieces.append(Piece(text, left, right, middle, size, box, round(score, 3), angle))
    return pieces


def _direction(line: ScannedLine) -> float:
    dx, dy = line.quad[1] - line.quad[0]
    return math.degrees(math.atan2(dy, dx))


def _tilt(lines: list[ScannedLine]) -> float:
    """Degrees off square. Short lines are outlined too roughly to tell."""
    longest = sorted(lines, key=lambda line: -extent(line.quad)[0])[: max(3, len(lines) // 5)]
    return median((_direction(line) + 45) % 90 - 45 for line in longest)


def _words(line: ScannedLine) -> Iterator[tuple[str, float, float, float]]:
    """Each word, its ends as fractions of the line, and its least certain letter's score."""
    count = len(line.ink)
    length, height = extent(line.quad)
    em = _EM * height * count / length
    places = [min(int(place * count), count - 1) for place in line.places]
    letters = "".join(line.text.split())
    ends = set(np.cumsum([len(word) for word in line.text.split()]).tolist())
    inked = np.flatnonzero(line.ink)
    first, start = 0, min(int(inked[0]) if inked.size else 0, places[0])
    for index in range(1, len(letters) + 1):
        if index == len(letters):
            end = following = max(int(inked[-1]) + 1 if inked.size else count, places[-1] + 1)
        else:
            end, following = _widest_blank(line, places[index - 1], places[index])
            # The model may run two cells together, with no space.
            if index not in ends and following - end < 0.9 * em:
                continue
        yield letters[first:index], start / count, end / count, min(line.scores[first:index])
        first, start = index, following


def _widest_blank(line: ScannedLine, start: int, end: int) -> tuple[int, int]:
    marks = [start - 1, *(start + np.flatnonzero(line.ink[start : end + 1])).tolist(), end + 1]
    widths = np.diff(marks)
    at = int(widths.argmax())
    if widths[at] <= 1:
        return (start + end) // 2, (start + end) // 2
    return max(marks[at] + 1, start + 1), min(marks[at + 1], end)
