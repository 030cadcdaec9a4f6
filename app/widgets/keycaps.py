"""Buttons that show their keys."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFont, QFontMetrics, QPainter, QPaintEvent, QPen

from .controls import Button, keys_of
from .fonts import text_font
from .symbols import paint_box
from .theme import mix, theme


class KeyButton(Button):
    """Shows an action's key, and is hidden while the action is disabled."""

    def __init__(self, action: QAction, words: str, keys: str = "") -> None:
        super().__init__("", action.trigger, "link")
        self._words, self._keys = words, keys or keys_of(action).replace("Return", "Enter")
        self.setAccessibleName(action.iconText())
        self.setToolTip(action.iconText())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if not action.isEnabled():
            self.hide()
        action.enabledChanged.connect(self.setVisible)

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(text_font(-1))
        return QSize(
            self._cap_width() + metrics.horizontalAdvance(self._words) + 20, metrics.height() + 8
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, cap = theme(), QRectF(5.5, 3.5, self._cap_width(), self.height() - 7)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_box(painter, cap, 4, colours.surface, QPen(mix(colours.line, colours.text, 0.12)))
            painter.setPen(colours.muted)
            painter.setFont(text_font(-2))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self._keys)
            painter.setFont(text_font(-1))
            rest = QRectF(self.rect()).adjusted(cap.right() + 5, 0, 0, 0)
            painter.drawText(rest, Qt.AlignmentFlag.AlignVCenter, self._words)

    def _cap_width(self) -> int:
        return max(17, QFontMetrics(text_font(-2)).horizontalAdvance(self._keys) + 10)


class KeyChip(Button):
    """A choice that one key takes. The key is set apart, as the choice is often a number too."""

    def __init__(self, key: int | str, words: str, act: Callable[[], object] | None) -> None:
        super().__init__(words, act, "chip")
        self._key = str(key)
        self.setProperty("keyed", "yes")
        self.setAccessibleDescription(f"Key {key}")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, cap = theme(), QRectF(3, 3, 17, self.height() - 6)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_box(painter, cap, 4, colours.tint(colours.accent, 1.5))
            painter.setPen(colours.link)
            painter.setFont(text_font(-2, QFont.Weight.DemiBold))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self._key)
