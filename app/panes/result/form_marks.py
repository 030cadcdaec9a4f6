"""The marks over one page of a form: a tint on each box, and the confidence beside its value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from ...presentation.form_boxes import FormBox
from ...widgets.symbols import paint_box
from ...widgets.theme import LIGHT, mix
from ..document.pages.geometry import on_page
from ..document.pages.ink_map import InkMap
from ..document.tags import FLAG, FLAG_INK

_REVIEW_EDGE = QColor("#d98c00")
_BLANK_ENOUGH = 0.01
"""The share of a tag's area that may be print."""


@dataclass
class _Mark:
    box: FormBox
    rects: list[QRectF]
    tag: QRectF | None = None


class FormMarks:
    """In pixels from the page's corner. Paper is light in both themes.

    The tags wait for the page's `ink`. One that would hide print is left out until there is room.
    """

    def __init__(
        self, boxes: Sequence[FormBox], number: int, size: QSizeF, font: QFont, ink: InkMap | None
    ) -> None:
        self.size, self.ink, self._font = size, ink, font
        self._marks = [
            _Mark(box, rects)
            for box in boxes
            if (rects := [on_page(place, size) for place in box.places if place.page == number])
        ]
        for mark in sorted(self._marks, key=lambda each: not each.box.needs_review):
            if mark.box.figure and ink:
                free = (each for each in self._positions(mark) if self._is_free(each, mark, ink))
                mark.tag = next(free, None)

    def paint(self, painter: QPainter, selection: str | None) -> None:
        for mark in self._marks:
            fill, pen = _colours(mark.box, mark.box.pointer == selection)
            for rect in mark.rects:
                paint_box(painter, rect, 2, fill, pen)
        painter.setFont(self._font)
        for mark in self._marks:
            if mark.tag is not None:
                if mark.box.needs_review:
                    paint_box(painter, mark.tag, 3, FLAG)
                painter.setPen(FLAG_INK if mark.box.needs_review else LIGHT.ink(mark.box.hue or 0))
                painter.drawText(mark.tag, Qt.AlignmentFlag.AlignCenter, mark.box.figure)

    def _positions(self, mark: _Mark) -> Iterator[QRectF]:
        """At the end of its own box, and else just after it, above it or below it."""
        metrics, box = QFontMetricsF(self._font), mark.rects[-1]
        width, height = metrics.horizontalAdvance(mark.box.figure) + 6, metrics.ascent() + 1
        end, middle = box.right() - width - 2, box.center().y() - height / 2
        corners = [(end, middle), (end, box.top()), (end, box.bottom() - height - 2)]
        corners = corners if end > box.left() else []
        corners += [(box.right() + gap, middle) for gap in range(2, round(1.5 * width), 4)]
        corners += [(end, box.top() - height - 1), (end, box.bottom() + 1)]
        return (QRectF(left, top, width, height) for left, top in corners)

    def _is_free(self, tag: QRectF, own: _Mark, ink: InkMap) -> bool:
        rect, across, down = tag.adjusted(1, 2, -1, -2), self.size.width(), self.size.height()
        width, height = rect.width() / across, rect.height() / down
        corner = np.array([rect.left() / across]), np.array([rect.top() / down])
        if (
            tag.right() > across
            or ink.under(*corner, width, height) > _BLANK_ENOUGH * width * height
        ):
            return False
        others = (mark for mark in self._marks if mark is not own)
        taken = (each for mark in others for each in (*mark.rects, mark.tag) if each is not None)
        return not any(map(tag.intersects, taken))


def _colours(box: FormBox, is_selected: bool) -> tuple[QColor, QPen]:
    hue = LIGHT.faint if box.hue is None else LIGHT.hue(box.hue)
    fill = QColor(hue)
    fill.setAlphaF(0.22 if is_selected else 0.1)
    if is_selected:
        return fill, QPen(LIGHT.ink(box.hue or 0), 2)
    if box.is_misfit:
        return fill, QPen(LIGHT.error, 2)
    if box.needs_review:
        return fill, QPen(_REVIEW_EDGE, 1.5, Qt.PenStyle.DashLine)
    # An empty blank has an edge, since on a flat form nothing else shows where it is.
    return fill, QPen(Qt.PenStyle.NoPen) if box.figure else QPen(mix(LIGHT.surface, hue, 0.5), 1)
