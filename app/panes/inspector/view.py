"""The inspector's lines as a list. The hovered or current line emphasizes its text."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QListView

from ...presentation.explanation import ExplanationLine, LineStyle
from ...presentation.wording import showable
from ...widgets.controls import tip
from ...widgets.item_models import ROOT, Index, Role
from .delegate import LineDelegate


class _LineModel(QAbstractListModel):
    lines: Sequence[ExplanationLine] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line = self.lines[index.row()]
        if role == Role.DisplayRole:
            return showable(line.text)
        if role == Role.AccessibleTextRole:
            return _accessible_text(line)
        if role == Role.ToolTipRole and line.style in (LineStyle.ENTRY, LineStyle.WEIGHT):
            return tip(line.detail or line.text)
        return None


def _accessible_text(line: ExplanationLine) -> str:
    parts = line.text, line.figure, "chosen" * line.is_chosen
    return showable(line.detail or ", ".join(filter(None, parts)))


class LineView(QListView):
    pointed = Signal(object)
    """The spans to emphasize, which may be none."""
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._model = _LineModel(self)
        self._hovered: int | None = None
        self.painter = LineDelegate(self, lambda: self.lines)
        self.setModel(self._model)
        self.setItemDelegate(self.painter)
        self.setProperty("part", "lines")
        self.setAccessibleName("Explanation")
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(12)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setLayoutMode(QListView.LayoutMode.Batched)  # An array may have thousands of anchors.
        self.setBatchSize(200)

    @property
    def lines(self) -> Sequence[ExplanationLine]:
        return self._model.lines

    def show_lines(self, lines: Sequence[ExplanationLine], *, keep_place: bool = False) -> None:
        if lines == self.lines:
            return
        top, current = self.verticalScrollBar().value(), self.currentIndex().row()
        self._model.beginResetModel()
        self._model.lines, self._hovered = lines, None
        self._model.endResetModel()
        # A scroll bar that came and went would rewrap the lines, and could flicker.
        bars = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            bars.ScrollBarAlwaysOn if lines else bars.ScrollBarAlwaysOff
        )
        self.doItemsLayout()
        if self.hasFocus():
            self.setCurrentIndex(self._model.index(max(current, 0) if keep_place else 0))
        self.verticalScrollBar().setValue(top if keep_place else 0)
        self._point()

    def copy(self) -> None:
        """The whole explanation, for a bug report or a colleague."""
        QApplication.clipboard().setText("\n".join(map(_accessible_text, self.lines)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._hover(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._hover(event.position().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().viewportEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._point()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._point()

    def _hover(self, point: QPoint | None) -> None:
        index = ROOT if point is None else self.indexAt(point)
        self._hovered = index.row() if index.isValid() else None
        self._point()

    def _point(self) -> None:
        focused = self.currentIndex().row() if self.hasFocus() else -1
        number = focused if self._hovered is None else self._hovered
        self.pointed.emit(self.lines[number].spans if 0 <= number < len(self.lines) else ())
