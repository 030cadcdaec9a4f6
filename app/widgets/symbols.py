"""The shape that stands for each status, so that none is told by colour alone."""

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from deg.project import State

from ..presentation.status import DisplayStatus
from .theme import theme


def status_colour(status: DisplayStatus) -> QColor:
    if status in (DisplayStatus.FILLED, DisplayStatus.ABSENT):
        return theme().muted
    return theme().error if status is DisplayStatus.MISSING else theme().warning


def state_colour(state: State) -> QColor:
    return theme().link if state is State.CORRECTED else theme().good


def paint_box(
    painter: QPainter,
    box: QRectF | QRect,
    radius: float,
    fill: QColor | None,
    pen: QPen | None = None,
) -> None:
    painter.setPen(Qt.PenStyle.NoPen if pen is None else pen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    painter.drawRoundedRect(box, radius, radius)


def paint_state(painter: QPainter, centre: QPointF, state: State) -> None:
    """A tick for what was confirmed, and a pencil for what was corrected."""
    tick = ((-4, 0.5), (-1.3, 3.2), (4, -3.2))
    pencil = ((-4, 4), (-3.4, 1.4), (2.2, -4.2), (4.2, -2.2), (-1.4, 3.4), (-4, 4))
    points = [centre + QPointF(*at) for at in (pencil if state is State.CORRECTED else tick)]
    painter.setPen(
        QPen(state_colour(state), 1.4, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    )
    painter.drawPolyline(points)


def paint_symbol(
    painter: QPainter, centre: QPointF, status: DisplayStatus | None, hue: QColor
) -> None:
    """A dot, a half-filled dot, a ring, a triangle, a diamond or a cross; a speck if unanswered."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.setPen(QPen(hue, 1.6, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(hue)
    match status:
        case None:
            painter.drawEllipse(QPointF(), 1.6, 1.6)
        case DisplayStatus.FILLED:
            painter.drawEllipse(QPointF(), 4, 4)
        case DisplayStatus.UNSURE | DisplayStatus.ABSENT:
            if status is DisplayStatus.UNSURE:
                painter.drawPie(-4, -4, 8, 8, 90 * 16, 180 * 16)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(), 4, 4)
        case DisplayStatus.DOUBTFUL:
            painter.drawPolygon([QPointF(0, -4), QPointF(4.5, 4), QPointF(-4.5, 4)])
        case DisplayStatus.UNPARSED:
            painter.drawPolygon([QPointF(0, -5), QPointF(4, 0), QPointF(0, 5), QPointF(-4, 0)])
        case DisplayStatus.MISSING:
            painter.drawLines([QLineF(-3.5, -3.5, 3.5, 3.5), QLineF(-3.5, 3.5, 3.5, -3.5)])
    painter.restore()
