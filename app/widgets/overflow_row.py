"""A row of controls that are hidden in a narrow pane. The menus offer them too."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QSizePolicy, QWidget

from .layouts import row


class OverflowRow(QWidget):
    """A row that shows as many as fit whole, from the first."""

    def __init__(self, *controls: QWidget, indent: int = 0) -> None:
        super().__init__()
        # Each is hidden through a wrapper, because it may also hide itself.
        self._places, self._indent = [QWidget(self) for _ in controls], indent
        for place, control in zip(self._places, controls, strict=True):
            place.setLayout(row(control))
        self.setLayout(row(*self._places, None, spacing=0, margins=(indent, 0, 0, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        hints = [place.sizeHint() for place in self._places]
        width = self._indent + sum(hint.width() for hint in hints)
        return QSize(width, max(hint.height() for hint in hints))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            room = self.width() - self._indent
            for place in self._places:
                room -= place.sizeHint().width()
                place.setVisible(room >= 0)
        return super().event(event)
