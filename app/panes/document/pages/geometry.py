"""Where pages lie in the scrolling column. Units are pixels, from the column's top left."""

from bisect import bisect_right
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, QSizeF

from deg.documents import Box, Document, FileKind

MARGIN = 12
_PIXELS_PER_POINT = 96 / 72
_PAPER_WIDTH = 816
"""A scan's size in pixels is arbitrary, so at 100% it is no wider than letter paper."""


def natural_width(document: Document) -> float:
    """Of the widest page, at 100%."""
    widest = max((page.width for page in document.pages), default=_PAPER_WIDTH)
    is_pdf = document.kind is FileKind.PDF
    return widest * _PIXELS_PER_POINT if is_pdf else min(widest, _PAPER_WIDTH)


class PageGeometry:
    def __init__(self, document: Document, zoom: float, room: int) -> None:
        """Pages are centred in the width `room`, if they are narrower."""
        pages = document.pages
        scale = zoom * natural_width(document) / max((page.width for page in pages), default=1)
        self._sizes = [
            QSizeF(max(1, round(page.width * scale)), max(1, round(page.height * scale)))
            for page in pages
        ]
        steps = (int(size.height()) + MARGIN for size in self._sizes)
        *self._tops, self.height = accumulate(steps, initial=MARGIN)
        self.width = max([room, *(int(size.width()) + 2 * MARGIN for size in self._sizes)])

    def rect(self, number: int) -> QRectF:
        size = self._sizes[number - 1]
        return QRectF(QPointF((self.width - size.width()) // 2, self._tops[number - 1]), size)

    def number_at(self, y: float) -> int:
        """The nearest page."""
        return max(1, bisect_right(self._tops, y + MARGIN / 2))

    def between(self, top: float, bottom: float) -> range:
        return range(self.number_at(top), self.number_at(bottom) + 1) if self._sizes else range(0)

    def locate(self, point: QPointF, number: int | None = None) -> Box:
        """A point as fractions of a page: the nearest, unless one is named."""
        number = number or self.number_at(point.y())
        page = self.rect(number)
        x, y = (point.x() - page.left()) / page.width(), (point.y() - page.top()) / page.height()
        return Box(number, x, y, x, y)

    def place(self, box: Box) -> QRectF:
        page = self.rect(box.page)
        return on_page(box, page.size()).translated(page.topLeft())


def on_page(box: Box, size: QSizeF) -> QRectF:
    """From the corner of a page of that size."""
    return QRectF(
        QPointF(box.left * size.width(), box.top * size.height()),
        QPointF(box.right * size.width(), box.bottom * size.height()),
    )


def padded(rect: QRectF) -> QRectF:
    """With the room that a highlight leaves around its letters."""
    return rect.adjusted(-2, -1, 2, 1)
