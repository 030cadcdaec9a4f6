"""The reliability plot: how often answers are right, against how sure the model was."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from deg.evaluation.figures import Bin
from deg.wording import counted

from ...widgets.fonts import text_font
from ...widgets.theme import mix, theme

_Align = Qt.AlignmentFlag
_MARKS = (0.0, 0.5, 1.0)


class ReliabilityPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._bins: Sequence[Bin] = ()
        self.setFont(text_font(-1.5))
        self.setMinimumSize(220, 110)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Reliability plot")

    def show_bins(self, bins: Sequence[Bin]) -> None:
        self._bins = [each for each in bins if each.count]
        lines = [
            f"{each.low:.0%} to {each.high:.0%} sure: "
            f"{each.accuracy or 0:.0%} right, of {counted(each.count, 'value')}."
            for each in self._bins
        ]
        self.setAccessibleDescription(" ".join(lines))
        self.setToolTip("\n".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = theme(), self.fontMetrics().height()
        left = line + self.fontMetrics().horizontalAdvance("100%") + 10
        box = QRectF(self.rect()).adjusted(left + 0.5, line + 4.5, -18.5, -2 * line - 4.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_axes(painter, box, line)
            bars = {each: _bar(box, each) for each in self._bins}
            for bar in bars.values():
                painter.fillRect(bar, mix(colours.surface, colours.link, 0.45))
                painter.fillRect(QRectF(bar.left(), bar.top() - 1, bar.width(), 2), colours.link)
            painter.setPen(QPen(colours.muted, 1, Qt.PenStyle.DashLine))
            painter.drawLine(box.bottomLeft(), box.topRight())
            painter.setPen(colours.text)
            for each, bar in bars.items():
                _paint_text(
                    painter, QPointF(bar.center().x(), bar.top() - line / 2 - 2), f"{each.count:,}"
                )
            if self.hasFocus():
                painter.setPen(colours.link)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def _paint_axes(self, painter: QPainter, box: QRectF, line: int) -> None:
        for share in _MARKS:
            x, y = box.left() + share * box.width(), box.bottom() - share * box.height()
            painter.setPen(theme().line)
            painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
            painter.setPen(theme().muted)
            beside = QRectF(0, y - line, box.left() - 5, 2 * line)
            painter.drawText(beside, _Align.AlignRight | _Align.AlignVCenter, f"{share:.0%}")
            _paint_text(painter, QPointF(x, box.bottom() + line / 2 + 3), f"{share:.0%}")
        _paint_text(painter, QPointF(box.center().x(), box.bottom() + 1.5 * line + 2), "Confidence")
        painter.rotate(-90)
        _paint_text(painter, QPointF(-box.center().y(), line / 2 + 2), "Right")
        painter.rotate(90)


def _bar(box: QRectF, found: Bin) -> QRectF:
    width, height = (found.high - found.low) * box.width(), (found.accuracy or 0) * box.height()
    return QRectF(
        box.left() + found.low * box.width() + 1, box.bottom() - height, width - 2, height
    )


def _paint_text(painter: QPainter, centre: QPointF, text: str) -> None:
    painter.drawText(QRectF(centre.x() - 100, centre.y() - 20, 200, 40), _Align.AlignCenter, text)
