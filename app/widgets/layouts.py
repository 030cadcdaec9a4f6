"""Rows, columns and frames. Among a layout's items, None is empty space that stretches."""

from PySide6.QtCore import QMargins, QSize
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QSizePolicy, QWidget

_Item = QWidget | QLayout | None
_Margins = tuple[int, int, int, int]
_HEADER_HEIGHT = 42


def row(
    *items: _Item, spacing: int = 8, margins: _Margins = (0, 0, 0, 0), stretch: _Item = None
) -> QBoxLayout:
    """`stretch` is the item that takes the room which the others leave."""
    layout = QBoxLayout(QBoxLayout.Direction.LeftToRight)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, item is stretch)
        else:
            layout.addWidget(item, item is stretch)
    return layout


def column(
    *items: _Item, spacing: int = 0, margins: _Margins = (0, 0, 0, 0), stretch: _Item = None
) -> QBoxLayout:
    layout = row(*items, spacing=spacing, margins=margins, stretch=stretch)
    layout.setDirection(QBoxLayout.Direction.TopToBottom)
    return layout


def frame(layout: QLayout, part: str = "") -> QFrame:
    """A widget round a layout. The style sheet selects by `part`."""
    box = QFrame()
    box.setProperty("part", part)
    box.setLayout(layout)
    return box


def header(*items: QWidget | None, margin: int = 14, stretch: QWidget | None = None) -> QFrame:
    """The bar across the top of a pane."""
    if stretch:
        stretch.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    bar = frame(row(*items, spacing=4, margins=(margin, 0, 8, 0), stretch=stretch), "header")
    bar.setFixedHeight(_HEADER_HEIGHT)
    return bar


def clear(layout: QLayout) -> None:
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def show_now(layout: QLayout) -> None:
    """Qt shows new widgets a turn later, and meanwhile what is around them jumps."""
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            widget.show()
        elif inner := item.layout():
            show_now(inner)


def fit_to_screen(window: QWidget, wanted: QSize) -> None:
    """With room for a title bar and borders, whose size is not known until it is shown."""
    room = window.screen().availableSize().shrunkBy(QMargins(4, 40, 4, 8))
    window.resize(room.boundedTo(wanted))
