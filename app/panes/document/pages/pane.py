"""The page view and the bar of its controls."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from ....widgets.controls import Button, ElidedLabel, Label
from ....widgets.layouts import column, row
from .scroller import PageScroller
from .view import PageView


class PagePane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view = view = PageView()
        tags = QCheckBox("Tags")
        tags.setChecked(True)
        tags.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tags.setToolTip("Show each highlight's name and confidence")
        tags.toggled.connect(view.show_tags)
        self.setLayout(column(view, PageBar(view, tags)))
        self.setFocusProxy(view)


class PageBar(QFrame):
    """The page's number and the zoom, with other controls between them."""

    def __init__(self, view: PageScroller, *controls: QWidget) -> None:
        super().__init__()
        self.setProperty("part", "footer")
        self._view = view
        self._place, self._zoom = ElidedLabel(tone="muted"), Label(tone="muted")
        self._zoom.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._zoom.setMinimumWidth(self.fontMetrics().horizontalAdvance("0000%"))
        larger = _button("+", "Zoom in", "Ctrl++", view.zoom_in)
        fit = _button("Fit Width", "Fit width", "Ctrl+0", view.fit_width)
        smaller = _button("−", "Zoom out", "Ctrl+-", view.zoom_out)
        zooming = row(smaller, self._zoom, larger, fit, spacing=0)
        self.setLayout(
            row(self._place, None, *controls, zooming, spacing=12, margins=(14, 2, 6, 1))
        )
        view.moved.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        view, count = self._view, len(self._view.document.pages)
        self._place.setText(f"Page {view.page_number:,} of {count:,}" if count else "")
        self._zoom.setText(f"{view.zoom:.0%}")


def _button(text: str, name: str, keys: str, act: Callable[[], None]) -> Button:
    button = Button(text, act, "quiet")
    button.setAccessibleName(name)
    spelled = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
    button.setToolTip(f"{name}  ({spelled})")
    return button
