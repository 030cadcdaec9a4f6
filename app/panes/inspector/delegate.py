"""How a line of the inspector is measured and drawn."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...presentation.explanation import ExplanationLine, LineStyle
from ...presentation.wording import showable
from ...widgets.fitting import breakable, elided, near_rows
from ...widgets.fonts import reading_font
from ...widgets.item_models import Index
from ...widgets.theme import mix, theme

_LEFT, _RIGHT, _PAD, _ABOVE_HEADING = 16, 8, 3, 9
_BAR, _GAP = 64, 10
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft
_WIDEST_FIGURES = ("10.00 s", "against")
_PROSE = (LineStyle.SENTENCE, LineStyle.ASIDE)


class LineDelegate(QStyledItemDelegate):
    def __init__(self, view: QListView, lines: Callable[[], Sequence[ExplanationLine]]) -> None:
        super().__init__(view)
        self.hue = 0
        """The selected field's."""
        self._view, self._lines = view, lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line, width = self._lines()[index.row()], self._view.viewport().width()
        metrics = QFontMetrics(_font(line))
        height = metrics.height() + _ABOVE_HEADING * (line.style is LineStyle.HEADING)
        if line.style in _PROSE:
            room = QRect(0, 0, width - _LEFT - _RIGHT, 0)
            words = breakable(showable(line.text), metrics, room.width())
            height = metrics.boundingRect(room, _WRAPPED, words).height()
        return QSize(width, height + 2 * _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, colours, state = self._lines()[index.row()], theme(), option.state
        above = _ABOVE_HEADING if line.style is LineStyle.HEADING else 0
        whole = QRectF(option.rect).adjusted(0, above, 0, 0)
        box = whole.adjusted(_LEFT, _PAD, -_RIGHT, -_PAD)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        has_focus = bool(state & QStyle.StateFlag.State_HasFocus)
        if has_focus or (line.spans and state & QStyle.StateFlag.State_MouseOver):
            painter.setPen(QPen(colours.link, 1) if has_focus else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(colours.tint(colours.accent) if line.spans else colours.surface)
            painter.drawRoundedRect(whole.adjusted(_LEFT - 7.5, 0.5, -1.5, -0.5), 5, 5)
        painter.setFont(_font(line))
        column = max(map(QFontMetrics(reading_font()).horizontalAdvance, _WIDEST_FIGURES)) + 2
        if line.share is not None:
            bar = QRectF(box.right() - column - _BAR, box.center().y() - 3, _BAR, 6)
            self._paint_bar(painter, bar, line, line.share)
        if line.figure:
            painter.setPen(colours.text if line.is_chosen else colours.muted)
            painter.drawText(box, Qt.AlignmentFlag.AlignRight, line.figure)
            figure = painter.fontMetrics().horizontalAdvance(line.figure)
            box.adjust(0, 0, -_GAP - (figure if line.share is None else column + _BAR), 0)
        painter.setPen(colours.muted if line.style is LineStyle.ASIDE else colours.text)
        words, metrics, lines = showable(line.text), painter.fontMetrics(), self._lines()
        if line.style in _PROSE:
            words = breakable(words, metrics, box.width())
        else:
            near = (lines[row] for row in near_rows(index.row(), len(lines)))
            others = (each.text for each in near if each.style is LineStyle.ENTRY)
            words = elided(words, metrics, box.width(), others)
        painter.drawText(
            box, _WRAPPED if line.style in _PROSE else Qt.TextFlag.TextSingleLine, words
        )
        painter.restore()

    def _paint_bar(
        self, painter: QPainter, bar: QRectF, line: ExplanationLine, share: float
    ) -> None:
        colours, hue = theme(), theme().hue(self.hue)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(mix(colours.surface, colours.line, 0.8))
        painter.drawRoundedRect(bar, 3, 3)
        if line.style is LineStyle.WEIGHT:
            filled = QRectF(bar.center().x(), bar.top(), share * bar.width() / 2, bar.height())
            painter.fillRect(filled.normalized(), hue if share > 0 else colours.faint)
            painter.fillRect(QRectF(bar.center().x() - 0.5, bar.top() - 2, 1, 10), colours.faint)
        else:
            painter.setBrush(hue if line.is_chosen else colours.faint)
            painter.drawRoundedRect(bar.adjusted(0, 0, (share - 1) * bar.width(), 0), 3, 3)


def _font(line: ExplanationLine) -> QFont:
    is_bold = line.is_chosen or line.style is LineStyle.HEADING
    weight = QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal
    return reading_font(0 if line.style is LineStyle.HEADING else -0.5, weight)
