"""Buttons that show their keys."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QStyle, QStyleOptionButton

from deg.shortening import cut

from .controls import Button, keys_of, tip
from .fitting import elided
from .fonts import text_font
from .symbols import paint_box
from .theme import mix, theme

_LONGEST = 32
"""Characters of a chip's value."""
_NARROWEST = 72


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


class Chip(Button):
    """A value to choose, with a figure after it. Only the value is cut, and its tool tip is whole.

    The key that takes it is set apart, as the value is often a number too.
    """

    def __init__(
        self,
        value: str,
        after: str,
        others: Sequence[str],
        key: int | str,
        act: Callable[[], object] | None,
    ) -> None:
        """`others` are the values that it must not be taken for."""
        super().__init__(cut(value, _LONGEST, others) + after, act, "chip")
        self._value, self._after, self._others, self._key = value, after, others, str(key)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setToolTip(tip(cut(value, 600, others)))
        if key:
            self.setProperty("keyed", "yes")
            self.setAccessibleDescription(f"Key {key}")

    @property
    def shown(self) -> str:
        """What there is room for now. The figure goes before most of the value does."""
        metrics, text = self.fontMetrics(), self.text().replace("&&", "&")
        if (lacking := self.sizeHint().width() - self.width()) <= 0:
            return text
        room = metrics.horizontalAdvance(text) - lacking
        after = self._after if room > 3 * metrics.horizontalAdvance(self._after) else ""
        room -= metrics.horizontalAdvance(after)
        return elided(self._value, metrics, room, self._others) + after

    def minimumSizeHint(self) -> QSize:
        hint = self.sizeHint()
        return QSize(min(hint.width(), _NARROWEST), hint.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        option.text = self.shown.replace("&", "&&")
        colours, cap = theme(), QRectF(3, 3, 17, self.height() - 6)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            if self._key:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_box(painter, cap, 4, colours.tint(colours.accent, 1.5))
                painter.setPen(colours.link)
                painter.setFont(text_font(-2, QFont.Weight.DemiBold))
                painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self._key)
