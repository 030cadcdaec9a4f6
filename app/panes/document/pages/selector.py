"""Selecting the words on pages, by mouse and by keyboard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from deg.spans import Span

from ....widgets import clipboard
from ....widgets.theme import LIGHT
from . import words
from .geometry import padded
from .scroller import PageScroller

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ARROWS: dict[int, tuple[bool, int]] = {
    _Key.Key_Left: (False, -1),
    _Key.Key_Right: (False, 1),
    _Key.Key_Up: (True, -1),
    _Key.Key_Down: (True, 1),
}
"""Whether each goes by lines, and which way."""


class WordSelector(PageScroller):
    span_selected = Signal(object)
    clicked = Signal(QPointF)

    def __init__(self) -> None:
        super().__init__()
        self.selected_span: Span | None = None
        self._ends: tuple[Span, Span] | None = None  # the one that stays, and the one that moves
        self._pressed: QPointF | None = None  # in the column
        self._pointer: QPointF | None = None  # in the viewport, once a press has become a drag
        self._band: QRectF | None = None
        self._follow = QTimer(self, interval=30)
        self._follow.timeout.connect(self._follow_pointer)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def select_span(self, span: Span | None) -> None:
        inside = self.document.words_in(span) if span else ()
        self._ends = (inside[0].span, inside[-1].span) if inside else None
        self._announce(span if inside else None)

    def reveal(self, span: Span) -> None:
        if boxes := self.document.boxes(span):
            whole = boxes[0]
            for box in boxes:
                whole = whole.union(box) if box.page == whole.page else whole
            self._scroll_to(self.page_geometry.place(whole))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers() & ~_Modifier.KeypadModifier
        arrow, bar = _ARROWS.get(event.key()), self.verticalScrollBar()
        if command := self._command(event):
            command()
        elif held & ~_Modifier.ShiftModifier:
            event.ignore()
        elif arrow and self.document.words and (self._ends or held or not arrow[0]):
            self._step(*arrow, extend=bool(held))
        elif event.key() in (_Key.Key_Home, _Key.Key_End):
            bar.setValue(0 if event.key() == _Key.Key_Home else bar.maximum())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.document.pages:
            return
        self._pressed = event.position() + self.offset
        if event.modifiers() & _Modifier.ShiftModifier and self._ends:
            self._drag_to(event.position())
        else:
            self.select_span(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        if self._pointer is None:
            way = event.position() + self.offset - self._pressed
            # Half the usual distance, or a single digit could not be dragged over.
            if way.manhattanLength() < QApplication.startDragDistance() / 2:
                return
            if word := self._word_at(self._pressed):
                self._ends = word, word
            else:
                self._band = QRectF()
        self._drag_to(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            was_click = self._pressed is not None and self._pointer is None
            self._end_drag()
            if was_click:
                self.clicked.emit(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.document.pages:
            self.select_span(self._word_at(event.position() + self.offset))

    def _starting_span(self) -> Span | None:
        """Where the arrow keys begin, if not at the top of what is on screen."""
        return None

    def _word_at(self, point: QPointF) -> Span | None:
        spot = self.page_geometry.locate(point)
        return self.document.span_at(spot.page, spot.left, spot.top)

    def _command(self, event: QKeyEvent) -> Callable[[], None] | None:
        if self.selected_span and event.matches(QKeySequence.StandardKey.Copy):
            return partial(clipboard.put, self.document.text[slice(*self.selected_span)])
        if self.selected_span and event.key() == _Key.Key_Escape:
            return partial(self.select_span, None)
        return super()._command(event)

    def _step(self, by_line: bool, step: int, *, extend: bool) -> None:
        document = self.document
        if self._ends:
            word = (words.across if by_line else words.beside)(document, self._ends[1], step)
            self._select(self._ends[0] if extend else word, word)
        else:
            top = words.nearest(document, self.page_geometry.locate(self.offset))
            self.select_span(self._starting_span() or top or document.words[0].span)
        if self._ends:
            self.reveal(self._ends[1])

    def _drag_to(self, pointer: QPointF) -> None:
        self._pointer, point = pointer, pointer + self.offset
        self._follow.start()
        if self._band is not None and self._pressed is not None:
            self._band = QRectF(self._pressed, point)
            start = self.page_geometry.locate(self._pressed)
            taken = start.union(self.page_geometry.locate(point, start.page))
            self.select_span(self.document.span_in(taken))
        elif self._ends and (
            word := words.nearest(self.document, self.page_geometry.locate(point))
        ):
            self._select(self._ends[0], word)

    def _follow_pointer(self) -> None:
        """Scroll while a drag is held beyond the viewport's edge."""
        if self._pointer is None:
            return
        before = self.offset
        for bar, at in (
            (self.horizontalScrollBar(), self._pointer.x()),
            (self.verticalScrollBar(), self._pointer.y()),
        ):
            bar.setValue(bar.value() + round(at - min(max(at, 0), bar.pageStep())))
        if self.offset != before:
            self._drag_to(self._pointer)

    def _end_drag(self) -> None:
        self._pressed = self._pointer = self._band = None
        self._follow.stop()
        self.viewport().update()

    def _select(self, fixed: Span, moving: Span) -> None:
        self._ends = fixed, moving
        self._announce((min(fixed[0], moving[0]), max(fixed[1], moving[1])))

    def _announce(self, span: Span | None) -> None:
        self.viewport().update()
        if span != self.selected_span:
            self.selected_span = span
            self.span_selected.emit(span)

    def _visible_rects(self, span: Span) -> list[QRectF]:
        """In the column. A span may run on for hundreds of pages that need no measuring."""
        pages = [self.document.pages[number - 1].span for number in self.visible_pages()]
        seen = (max(span[0], pages[0][0]), min(span[1], pages[-1][1])) if pages else span
        return [padded(self.page_geometry.place(box)) for box in self.document.boxes(seen)]

    def _paint_selection(self, painter: QPainter) -> None:
        tint = QColor(LIGHT.accent)
        tint.setAlphaF(0.3)
        for rect in self._visible_rects(self.selected_span) if self.selected_span else ():
            painter.fillRect(rect, tint)
        if self._band is not None:
            painter.setPen(LIGHT.accent)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self._band.normalized())
