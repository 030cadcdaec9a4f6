"""How a highlight and its tag are drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from ...presentation.highlights import Highlight
from ...presentation.status import DisplayStatus, display_status
from ...widgets.fonts import text_font
from ...widgets.symbols import paint_box
from ...widgets.theme import mix, theme

STALE_OPACITY = 0.45
_PAD = 5.0
_SPACE = 4.0
FLAG, FLAG_INK = QColor("#ffc94d"), QColor("#3d2900")
_EMPHASIS, _EMPHASIS_EDGE = QColor(255, 221, 51, 70), QColor(214, 170, 0, 170)
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_OUTLINES = {
    DisplayStatus.DOUBTFUL: Qt.PenStyle.DashLine,
    DisplayStatus.UNPARSED: Qt.PenStyle.DotLine,
}


@dataclass
class PlacedHighlight:
    """Where a highlight lies in one paragraph or on one page."""

    highlight: Highlight
    boxes: list[QRectF]
    tag: QRectF | None = None
    is_short: bool = False
    """Its tag has no room for the name."""

    @property
    def shown(self) -> Highlight:
        """The highlight as its tag has it."""
        whole = self.highlight
        return whole._replace(entry=replace(whole.entry, name="")) if self.is_short else whole

    def translated(self, by: QPointF) -> Self:
        tag = None if self.tag is None else self.tag.translated(by)
        return replace(self, boxes=[box.translated(by) for box in self.boxes], tag=tag)


def highlight_at(shown: Sequence[PlacedHighlight], point: QPointF) -> Highlight | None:
    """The tag under a point, or else the shortest highlight."""
    hits = [each.highlight for each in shown if each.tag is not None and each.tag.contains(point)]
    hits = hits or [e.highlight for e in shown if any(box.contains(point) for box in e.boxes)]
    return min(hits, key=lambda hit: hit.span[1] - hit.span[0], default=None)


class TagStyle:
    """Sizes that follow the document's font."""

    def __init__(self, body: QFont) -> None:
        self._plain = text_font()
        self._plain.setPointSizeF(body.pointSizeF() * 0.76)
        self._bold = QFont(self._plain)
        self._bold.setWeight(QFont.Weight.DemiBold)
        self._plain_width = cache(QFontMetricsF(self._plain).horizontalAdvance)
        self._bold_width = cache(QFontMetricsF(self._bold).horizontalAdvance)
        self.height = math.ceil(QFontMetricsF(self._plain).height())
        self.descent = QFontMetricsF(body).descent()
        self.pitch = self.height + 2
        self.leading = max(2, round(QFontMetricsF(body).height() * 0.2))

    def width(self, highlight: Highlight) -> float:
        gaps = _SPACE * (1 + bool(highlight.sign)) + 2 * _PAD
        return math.ceil(sum(self._widths(highlight)) + gaps)

    def paint_tag(
        self, painter: QPainter, highlight: Highlight, box: QRectF, selected: bool
    ) -> None:
        colours = theme()
        ink = colours.ink(highlight.entry.hue)
        tint = colours.tint(colours.hue(highlight.entry.hue))
        paint_box(painter, box, 4, ink if selected else tint)
        name, confidence, sign = self._widths(highlight)
        x = box.left() + _PAD
        painter.setPen(colours.surface if selected else ink)
        painter.setFont(self._plain)
        painter.drawText(QRectF(x, box.top(), name, box.height()), _CENTRED, highlight.name)
        x += name + _SPACE
        painter.setFont(self._bold)
        figure = QRectF(x, box.top(), confidence, box.height())
        painter.drawText(figure, _CENTRED, highlight.confidence)
        if highlight.sign:
            badge = QRectF(box.right() - sign - _PAD - 1, box.top(), sign + _PAD + 1, box.height())
            paint_box(painter, badge, 4, FLAG)
            painter.setPen(FLAG_INK)
            painter.drawText(badge, _CENTRED, highlight.sign)

    def _widths(self, highlight: Highlight) -> tuple[float, float, float]:
        sign = self._bold_width(highlight.sign) + 3 if highlight.sign else 0
        return self._plain_width(highlight.name), self._bold_width(highlight.confidence), sign


def paint_highlight(painter: QPainter, highlight: Highlight, box: QRectF, selected: bool) -> None:
    """A value is a coloured box; a passage that supports a decision is only underlined."""
    colours = theme()
    hue = colours.hue(highlight.entry.hue)
    outline = _OUTLINES.get(display_status(highlight.answer))
    fill = QColor(hue)
    is_faint = outline or highlight.is_passage
    fill.setAlphaF((0.3 if colours.is_dark else 0.22) * (0.5 if is_faint else 1))
    if highlight.is_passage and not selected:
        painter.setPen(QPen(mix(colours.surface, hue, 0.8), 1.5, outline or Qt.PenStyle.SolidLine))
        painter.drawLine(box.bottomLeft() + QPointF(2, 0), box.bottomRight() - QPointF(2, 0))
        return
    pen = QPen(hue, 1.3, outline or Qt.PenStyle.NoPen)
    if selected:
        pen = QPen(colours.ink(highlight.entry.hue), 1.5, outline or Qt.PenStyle.SolidLine)
    paint_box(painter, box, 3, fill, pen)


def paint_stem(painter: QPainter, highlight: Highlight, tag: QRectF, box: QRectF) -> None:
    """Joins a tag in an upper lane to its highlight."""
    x = max(tag.left(), box.left()) + 4.5
    painter.setPen(QPen(theme().hue(highlight.entry.hue), 1))
    painter.drawLine(QPointF(x, tag.bottom()), QPointF(x, box.top()))


def paint_outline(painter: QPainter, box: QRectF, ink: QColor, *, strong: bool) -> None:
    """A place that the selected field borrows from, or a runner-up."""
    paint_box(painter, box, 3, None, QPen(ink, 1.8 if strong else 1, Qt.PenStyle.DashLine))


def paint_emphasis(painter: QPainter, box: QRectF) -> None:
    """Text that the inspector points at. The yellow is no field's colour, and suits both themes."""
    paint_box(painter, box.adjusted(-1, -1, 1, 1), 3, _EMPHASIS, QPen(_EMPHASIS_EDGE, 1))
