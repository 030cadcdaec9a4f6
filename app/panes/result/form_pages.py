"""The pages of the user's own form, with the values in place."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip

from deg.documents import Document

from ...presentation.form_boxes import FormBox
from ...widgets.controls import tip
from ...widgets.fonts import text_font
from ...widgets.theme import LIGHT
from ..document.pages.scroller import PageScroller
from ..document.tags import STALE_OPACITY
from .form_marks import FormMarks

_SMALLEST_BLANK = 5
"""Pixels. A shorter drag is a click."""


class FormPages(PageScroller):
    picked = Signal(str)
    """The pointer of the box that was clicked."""
    opened = Signal()
    """A box was double-clicked."""
    drawn = Signal(object)
    """The `Box` of a new blank, or None if drawing was given up."""
    key_pressed = Signal(QKeyEvent)
    """An arrow or Copy, which mean what they do in the list of fields."""

    def __init__(self) -> None:
        super().__init__()
        self.boxes: Sequence[FormBox] = ()
        self._selection: str | None = None
        self._is_stale = self._is_drawing = False
        self._marks: dict[int, FormMarks] = {}
        self._band: QRectF | None = None
        self.setAccessibleName("Form pages")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)

    def show_pages(self, pages: Document) -> None:
        if pages is not self.document:
            is_same_form = (pages.name, pages.pages) == (self.document.name, self.document.pages)
            self._open(pages, keep_place=is_same_form)

    def show_boxes(self, boxes: Sequence[FormBox], *, stale: bool) -> None:
        self.boxes, self._is_stale = boxes, stale
        self._marks.clear()
        self.viewport().update()

    def select(self, pointer: str | None) -> None:
        self._selection = pointer
        for box in self.boxes:
            if box.pointer == pointer and box.places:
                self._scroll_to(self.page_geometry.place(box.places[0]))
                self.setAccessibleDescription(box.about)
        self.viewport().update()

    def set_drawing(self, is_drawing: bool) -> None:
        self._is_drawing, self._band = is_drawing, None
        self._show_cursor(None)
        self.viewport().update()

    def box_at(self, point: QPointF) -> FormBox | None:
        """The smallest, at a point of the viewport."""
        place, point = self.page_geometry.place, point + self.offset
        rects = ((place(at).adjusted(-1, -1, 1, 1), box) for box in self.boxes for at in box.places)
        hits = [(rect.width() * rect.height(), box) for rect, box in rects if rect.contains(point)]
        return min(hits, key=lambda hit: hit[0])[1] if hits else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.translate(-self.offset)
            self._paint_pages(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._band is not None:
                painter.setPen(QPen(LIGHT.accent, 1.5))
                painter.drawRect(self._band.normalized())
            painter.setOpacity(STALE_OPACITY if self._is_stale else 1)
            for number in self.visible_pages():
                corner = self.page_geometry.rect(number).topLeft()
                painter.translate(corner)
                self._marks_on(number).paint(painter, self._selection)
                painter.translate(-corner)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_drawing and event.key() == Qt.Key.Key_Escape:
            self.drawn.emit(None)
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            super().keyPressEvent(event)
        elif zoom := self._command(event):
            zoom()
        else:
            self.key_pressed.emit(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.document.pages:
            return
        if self._is_drawing:
            self._band = QRectF(*[event.position() + self.offset] * 2)
        elif box := self.box_at(event.position()):
            self.picked.emit(box.pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (box := self.box_at(event.position())) and box.hue is not None:
            self.opened.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._band is None:
            self._show_cursor(self.box_at(event.position()))
        else:
            self._band.setBottomRight(event.position() + self.offset)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._band is None:
            return
        number = self.page_geometry.number_at(self._band.top())
        band, self._band = self._band.normalized() & self.page_geometry.rect(number), None
        self.viewport().update()
        if min(band.width(), band.height()) >= _SMALLEST_BLANK:
            locate = self.page_geometry.locate
            self.drawn.emit(
                locate(band.topLeft(), number).union(locate(band.bottomRight(), number))
            )

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            box = self.box_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tip(box.about) if box and box.about else "", self)
            return True
        return super().viewportEvent(event)

    def _show_cursor(self, over: FormBox | None) -> None:
        shapes = Qt.CursorShape
        shape = shapes.PointingHandCursor if over else shapes.ArrowCursor
        self.viewport().setCursor(shapes.CrossCursor if self._is_drawing else shape)

    def _marks_on(self, number: int) -> FormMarks:
        size, picture = self.page_geometry.rect(number).size(), self.renderer.ready.get(number)
        marks, ink = self._marks.get(number), picture.ink if picture else None
        if marks is None or marks.size != size or marks.ink is not ink:
            font = text_font(min(max(4 * self.zoom - 6, -3.5), 0), QFont.Weight.DemiBold)
            marks = self._marks[number] = FormMarks(self.boxes, number, size, font, ink)
        return marks
