"""Lines through a PDF page's words, and ticks in its printed boxes."""

from collections.abc import Iterator

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from deg.documents.layout.phrases import EMPTY_BOXES
from deg.documents.pdf.canvas import WHITE, Canvas, Pixels, Rectangles, alike, as_array, meet
from deg.documents.pdf.drawing import PageObject
from deg.documents.pdf.frame import Rectangle

_BOX_SIDES = (6, 17)
"""Points."""
_MOST_BOXES = 500
_PALEST_INK = 215
_PEN = 90
"""Of 255 levels: how much darker than the paper a tick is."""


def struck_characters(canvas: Canvas, marked: list[Rectangle]) -> set[int]:
    """Those that a line runs through, or that lie in a rectangle `marked` as struck out."""
    texts = canvas.bounds[canvas.texts]
    struck: set[int] = set()
    for area in marked:
        indexes, boxes = canvas.glyphs
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        struck.update(indexes[((centres >= area[:2]) & (centres <= area[2:])).all(axis=1)].tolist())
    for at in canvas.rules:
        rule = canvas.objects[at]
        x0, y0, x1, y1 = rule.bounds
        axes = [0, 1, 2, 3] if x1 - x0 > y1 - y0 else [1, 0, 3, 2]  # so that it runs along x
        line = canvas.bounds[at, axes]
        if _crosses(line, texts[:, axes]).any():
            colour = rule.colour(of_stroke=not rule.is_filled())
            if colour[3] and not alike(colour, WHITE):
                struck.update(_struck_by(canvas, line, axes))
    return struck


def ticked_boxes(canvas: Canvas) -> dict[int, str]:
    """A ticked box for each printed empty one that has a pen's mark, or any other, inside."""
    boxes = {at for at, char in enumerate(canvas.layer.chars) if char in EMPTY_BOXES}
    holders = [each for each in canvas.holders(boxes) if not each.is_unpainted()]
    if not holders:
        return {}
    marks, ticked = canvas.picture_without(holders), dict[int, str]()
    for index in boxes.intersection(at for each in holders for at in canvas.characters_of(each)):
        if _is_marked(canvas, marks, canvas.box(index)):
            ticked[index] = "☒"
    return ticked


def drawn_boxes(canvas: Canvas) -> dict[Rectangle, bool]:
    """Small square outlines that stand alone, and whether each has a mark inside."""
    sides = canvas.bounds[:, 2:] - canvas.bounds[:, :2]
    is_small = ((sides > _BOX_SIDES[0]) & (sides < _BOX_SIDES[1])).all(axis=1)
    squares = [
        each.bounds
        for each in map(
            canvas.objects.__getitem__, np.flatnonzero(is_small & (np.ptp(sides, axis=1) < 1.5))
        )
        if _is_outline(canvas, each)
    ][:_MOST_BOXES]
    many = as_array(squares)
    # Squares that touch are the cells of a table, or hold one character each.
    alone = (
        s for s in squares if np.ptp(many[meet(many, (s[0] - 2, s[1], s[2] + 2, s[3]))].T[0]) < 2
    )
    return {square: _is_marked(canvas, canvas.picture, square, inset=1) for square in alone}


def _is_outline(canvas: Canvas, square: PageObject) -> bool:
    """A stroked path, or a picture with ink along all four sides that is not a solid bullet."""
    if square.type == raw.FPDF_PAGEOBJ_IMAGE:
        is_ink = canvas.crop(canvas.picture, square.bounds).min(axis=2, initial=255) < _PALEST_INK
        band = len(is_ink) // 4
        sides = (np.rot90(is_ink, turns)[:band, band:-band] for turns in range(4))
        is_solid = is_ink[band:-band, band:-band].all()
        return not is_solid and all(side.any(axis=0).all() for side in sides)
    return (
        square.type == raw.FPDF_PAGEOBJ_PATH
        and square.is_stroked()
        and raw.FPDFPath_CountSegments(square.handle) == 5
        and (not square.is_filled() or alike(square.colour(), WHITE))
    )


def _is_marked(canvas: Canvas, picture: Pixels, box: Rectangle, inset: int = 0) -> bool:
    x0, y0, x1, y1 = box
    dx, dy = 0.2 * (x1 - x0), 0.2 * (y1 - y0)
    inside = canvas.crop(picture, (x0 + dx, y0 + dy, x1 - dx, y1 - dy), inset)
    around = canvas.crop(picture, (x0 - 2 * dx, y0 - 2 * dy, x1 + 2 * dx, y1 + 2 * dy))
    return bool(inside.size and inside.min() < np.median(around.min(axis=2)) - _PEN)


def _struck_by(canvas: Canvas, line: NDArray[np.float64], axes: list[int]) -> Iterator[int]:
    """A strike ends where its words do, unlike a table's rule or the line of a form."""
    indexes, boxes = canvas.glyphs[0], canvas.glyphs[1][:, axes]
    crossed = _crosses(line, boxes)
    if not crossed.any():
        return
    height = float((boxes[crossed, 3] - boxes[crossed, 1]).max())
    centres, level = (boxes[:, 0] + boxes[:, 2]) / 2, (line[1] + line[3]) / 2
    is_near = (boxes[:, 1] - 0.45 * height < level) & (level < boxes[:, 3] + 0.3 * height)
    taken = is_near & (line[0] <= centres) & (centres <= line[2])
    letters = taken.copy()
    letters[taken] = [canvas.layer.chars[index].isalnum() for index in indexes[taken]]
    if not letters.any() or (letters & crossed).sum() < 0.7 * letters.sum():
        return
    overhang = max(boxes[taken, 0].min() - line[0], line[2] - boxes[taken, 2].max())
    is_sparse = (boxes[taken, 2] - boxes[taken, 0]).sum() < 0.4 * (line[2] - line[0] - height)
    if overhang < 1.2 * height and not is_sparse:
        yield from indexes[taken].tolist()


def _crosses(line: NDArray[np.float64], boxes: Rectangles) -> NDArray[np.bool_]:
    """Whether it runs through the middle of each box, and not along its top or bottom."""
    level, margin = (line[1] + line[3]) / 2, 0.22 * (boxes[:, 3] - boxes[:, 1])
    is_level = (boxes[:, 1] + margin < level) & (level < boxes[:, 3] - margin)
    crosses: NDArray[np.bool_] = is_level & (boxes[:, 0] < line[2]) & (line[0] < boxes[:, 2])
    return crosses
