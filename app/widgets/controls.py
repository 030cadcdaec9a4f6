"""Small widgets. None of them reads its text as HTML."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QFont, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QLabel, QMenu, QPushButton, QTabBar, QWidget

from ..presentation.wording import one_line, showable
from .fitting import breakable
from .fonts import text_font
from .icons import icon
from .layouts import column, row

_WRAPPED = Qt.TextFlag.TextWordWrap


class Label(QLabel):
    def __init__(
        self, text: str = "", tone: str = "", *, wrap: bool = False, size: float = 0
    ) -> None:
        """`size` is in points, relative to the interface's font."""
        super().__init__()
        if size:
            self.setFont(text_font(size))
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        if wrap:
            # A long path or value is broken over lines rather than allowed to widen the window.
            self.setMinimumWidth(40)
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setProperty("tone", tone)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(showable(text))

    def show_text(self, text: str) -> None:
        """The label is hidden while it has none."""
        self.setText(text)
        self.setVisible(bool(text))

    def set_tone(self, tone: str) -> None:
        restyle(self, "tone", tone)

    def heightForWidth(self, width: int) -> int:
        margins = self.size() - self.contentsRect().size()
        room = QRect(0, 0, width - margins.width(), 0)
        if (broken := self._broken(room.width())) is None:
            return super().heightForWidth(width)
        return self.fontMetrics().boundingRect(room, _WRAPPED, broken).height() + margins.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (broken := self._broken(self.contentsRect().width())) is None:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment() | _WRAPPED, broken)

    def _broken(self, room: int) -> str | None:
        """None unless a word is wider than the label, where Qt would clip it with no sign."""
        text = self.text()
        broken = breakable(text, self.fontMetrics(), room) if self.wordWrap() else text
        return None if broken == text else broken


class ElidedLabel(Label):
    """One line, which ends in an ellipsis where there is no room for it."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, box.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment() | Qt.AlignmentFlag.AlignAbsolute, text)


class OptionalLabel(ElidedLabel):
    """A label that is left blank where its text would be cut."""

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.fontMetrics().horizontalAdvance(self.text()) <= self.contentsRect().width() + 1:
            super().paintEvent(event)


def heading(text: str, points: float = 0) -> ElidedLabel:
    label = ElidedLabel(text)
    label.setFont(text_font(points, QFont.Weight.DemiBold))
    return label


class Button(QPushButton):
    def __init__(self, text: str, act: Callable[[], object] | None = None, kind: str = "") -> None:
        super().__init__(showable(text).replace("&", "&&"))
        self.setProperty("kind", kind)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        if act:
            self.clicked.connect(lambda: act())

    def setMenu(self, menu: QMenu) -> None:
        super().setMenu(menu)
        menu.aboutToHide.connect(self._clear_hover)

    def _clear_hover(self) -> None:
        """The menu grabs the mouse, so Qt misses its leaving and would keep the hover style."""
        self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        self.update()


def action_button(action: QAction, text: str, kind: str = "quiet") -> Button:
    has_both = text and not action.icon().isNull()  # Qt leaves no room between the two.
    button = Button(f" {text}" if has_both else text, action.trigger, kind)
    button.setIcon(action.icon())
    keys = keys_of(action)
    button.setToolTip(action.iconText() + (f"  ({keys})" if keys else ""))
    button.setAccessibleName(action.iconText())
    button.setEnabled(action.isEnabled())
    action.enabledChanged.connect(button.setEnabled)
    return button


def icon_button(icon_name: str, name: str, act: Callable[[], object] | None, kind: str) -> Button:
    button = Button("", act, kind)
    button.setIcon(icon(icon_name))
    button.setAccessibleName(name)
    button.setToolTip(name)
    return button


def choice_box(name: str, labels: Sequence[str], chosen: int = 0) -> QComboBox:
    box = QComboBox(maxVisibleItems=20)
    box.setAccessibleName(name)
    box.addItems([one_line(label, 70) for label in labels])
    box.setCurrentIndex(chosen)
    return box


def tab_bar(*titles: str) -> QTabBar:
    bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
    for title in titles:
        bar.addTab(title)
    return bar


def restyle(widget: QWidget, name: str, value: str) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def tip(text: str) -> str:
    """Tool tips are always read as HTML, so this is the only way that text gets into one."""
    spacing = "pre-wrap" if any(len(line) > 80 for line in text.split("\n")) else "pre"
    return f"<p style='white-space:{spacing}'>{html.escape(showable(text))}</p>"


class Placeholder(QWidget):
    """What an empty pane shows: what it is for, and what to do next."""

    def __init__(self, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.advice = heading(title, 2), Label(advice, "muted", wrap=True)
        self.advice.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(None, *buttons, None, margins=(0, 8, 0, 0))
        self.setLayout(
            column(None, self.title, self.advice, choices, None, spacing=6, margins=(28, 8, 28, 16))
        )

    def say(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.advice.setText(advice)

    def cover(self, widget: QWidget) -> None:
        """Show it over an editor, which still takes the keys, clicks and drops."""
        widget.setLayout(column(self))


def keys_of(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
