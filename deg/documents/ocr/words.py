"""From recognised lines to words, with the page's tilt taken out."""

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean, median, mode

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from deg.documents.geometry import Box
from deg.documents.layout.arrangement import PrintedPage
from deg.documents.layout.phrases import MARK, TICKS, Piece, upright, with_tick
from deg.documents.layout.ruling import Stroke
from deg.documents.ocr.drawn import Drawing, Square
from deg.documents.ocr.recognition import Quad, ScannedLine, extent

_EM = 0.75
"""Of the height of a line's outline, which has a margin."""
_BOXES = TICKS | {"■"}
_SPECK = 0.5
"""A line read with a lower mean score is a logo or dirt."""


def page_of(picture: Image.Image, lines: list[ScannedLine], number: int) -> PrintedPage:
    lines = [line for line in lines if fmean(line.scores) >= _SPECK]
    page = PrintedPage(*picture.size)
    if not lines:
        return page
    tilt = _tilt(lines)
    usual = median(extent(line.quad)[1] for line in lines)
    drawing = Drawing(picture, tilt, _EM * usual)
    page.strokes = list(drawing.strokes())
    squares = _without_letters(list(drawing.squares()), lines, tilt)
    lines = [_without_ink_of(squares, line, tilt) for line in lines]
    for line in lines:
        quad = line.quad
        angle = round((_direction(line) - tilt) / 90) % 4 * 90
        radians = math.radians(angle + tilt)
        along = np.array([math.cos(radians), math.sin(radians)])
        middle = float(quad.mean(axis=0) @ [-along[1], along[0]])
        # Outlines of one type size differ by a quarter, with their letters' heads and tails.
        tall = extent(quad)[1]
        size = _EM * (usual if 0.7 < tall / usual < 1.3 else tall)
        for text, start, end, score in _words(line, _crossings(line, page.strokes, tilt)):
            top = [quad[0] + (quad[1] - quad[0]) * share for share in (start, end)]
            bottom = [quad[3] + (quad[2] - quad[3]) * share for share in (start, end)]
            box = _box(np.array(top + bottom) / picture.size, number)
            left, right = (float((a + b) @ along) / 2 for a, b in zip(top, bottom, strict=True))
            page.pieces.append(Piece(text, left, right, middle, size, box, round(score, 3), angle))
    angle = mode(piece.angle for piece in page.pieces) if page.pieces else 0
    for square in squares:
        corners = [(x, y) for x in (square.left, square.right) for y in (square.top, square.bottom)]
        box = _box(np.array([upright(*each, -tilt) for each in corners]) / picture.size, number)
        xs, ys = zip(*(upright(*each, angle) for each in corners), strict=True)
        tick = Piece(
            "☒" if square.is_ticked else "☐",
            min(xs),
            max(xs),
            fmean(ys),
            _EM * usual,
            box,
            1.0,
            angle,
        )
        page.pieces = with_tick(page.pieces, tick)
    return page


def _box(corners: Quad, number: int) -> Box:
    edges = (*corners.min(axis=0), *corners.max(axis=0))
    return Box(number, *(round(float(edge), 5) for edge in edges))


def _are_in(
    square: Square, line: ScannedLine, shares: NDArray[np.float64], tilt: float
) -> NDArray[np.bool_]:
    """For points at fractions of the line's length."""
    start, end = _ends(line, tilt)
    xs, ys = (start[axis] + shares * (end[axis] - start[axis]) for axis in (0, 1))
    return (square.left < xs) & (xs < square.right) & (square.top < ys) & (ys < square.bottom)


def _without_letters(squares: list[Square], lines: list[ScannedLine], tilt: float) -> list[Square]:
    """In small print, an "o" looks like a box."""
    for line in lines if squares else ():
        letters = zip("".join(line.text.split()), line.places, strict=False)
        shares = np.array([place for letter, place in letters if not MARK.fullmatch(letter)])
        squares = [each for each in squares if not _are_in(each, line, shares, tilt).any()]
    return squares


def _without_ink_of(squares: list[Square], line: ScannedLine, tilt: float) -> ScannedLine:
    """So that a word does not seem to start at the box before it."""
    ink, shares = line.ink, np.linspace(0, 1, len(line.ink))
    for left, top, right, bottom, _ in squares:
        reach = 0.3 * (right - left)
        wider = Square(left - reach, top - reach, right + reach, bottom + reach, False)
        ink = ink & ~_are_in(wider, line, shares, tilt)
    return replace(line, ink=ink)


def _ends(line: ScannedLine, tilt: float) -> list[tuple[float, float]]:
    middles = ((line.quad[a] + line.quad[b]) / 2 for a, b in ((0, 3), (1, 2)))
    return [upright(x, y, tilt) for x, y in middles]


def _crossings(line: ScannedLine, walls: list[Stroke], tilt: float) -> list[float]:
    """Where walls cross it, as fractions of its length."""
    start, end = _ends(line, tilt)
    along = int(abs(end[1] - start[1]) > abs(end[0] - start[0]))  # the axis that it runs on
    level = (start[1 - along] + end[1 - along]) / 2
    return [
        (wall[along] - start[along]) / (end[along] - start[along])
        for wall in walls
        if wall[1 - along] < level < wall[3 - along] and wall[along] == wall[2 + along]
    ]


def _direction(line: ScannedLine) -> float:
    dx, dy = line.quad[1] - line.quad[0]
    return math.degrees(math.atan2(dy, dx))


def _tilt(lines: list[ScannedLine]) -> float:
    """Degrees off square. Short lines are outlined too roughly to tell."""
    longest = sorted(lines, key=lambda line: -extent(line.quad)[0])[: max(3, len(lines) // 5)]
    return median((_direction(line) + 45) % 90 - 45 for line in longest)


def _words(line: ScannedLine, walls: list[float]) -> Iterator[tuple[str, float, float, float]]:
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
            is_walled = any(line.places[index - 1] < at < line.places[index] for at in walls)
            is_apart = is_walled or not _BOXES.isdisjoint(letters[index - 1 : index + 1])
            if index not in ends and following - end < 0.9 * em and not is_apart:
                continue
        if letters[first:index] != "|" or not walls:
            yield letters[first:index], start / count, end / count, min(line.scores[first:index])
        first, start = index, following


def _widest_blank(line: ScannedLine, start: int, end: int) -> tuple[int, int]:
    marks = [start - 1, *(start + np.flatnonzero(line.ink[start : end + 1])).tolist(), end + 1]
    widths = np.diff(marks)
    at = int(widths.argmax())
    if widths[at] <= 1:
        return (start + end) // 2, (start + end) // 2
    return max(marks[at] + 1, start + 1), min(marks[at + 1], end)
