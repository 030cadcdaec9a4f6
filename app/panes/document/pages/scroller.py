"""A document's pages in one column that scrolls and zooms."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from deg.documents import Document

from ....presentation.wording import showable
from ....widgets.theme import LIGHT, mix, theme
from .geometry import MARGIN, PageGeometry, natural_width
from .renderer import PageRenderer

_ZOOMS = (0.25, 0.33, 0.5, 0.67, 0.8, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0)
_LARGEST_FIT = 2.0
"""A till receipt or a small screenshot is not blown up to fill a wide window."""
_CLEARANCE = QSizeF(150, 48)
"""Enough for a tag, whichever side of its highlight it is on."""
_NIGHT_SHADE = QColor(0, 0, 0, 22)


class PageScroller(QAbstractScrollArea):
    moved = Signal()
    password_needed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.document = Document("", "")
        self.zoom, self.fits_width = 1.0, True
        self.page_geometry = PageGeometry(self.document, 1, 0)
        self.renderer = PageRenderer(self)
        self.renderer.changed.connect(self.viewport().update)
        self.renderer.password_needed.connect(self.password_needed)
        self.setFrameShape(QFrame.Shape.NoFrame)
        # A bar that came and went would change the width to fit, and so the need for a bar.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(32)

    @property
    def offset(self) -> QPointF:
        """Where the viewport's corner is in the column."""
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    @property
    def page_number(self) -> int:
        """The page being read: the first when scrolled to the top, the last at the bottom."""
        bar = self.verticalScrollBar()
        down = self.viewport().height() * bar.value() / max(1, bar.maximum())
        return self.page_geometry.number_at(bar.value() + down)

    @property
    def is_drawn(self) -> bool:
        return all(self.renderer.has(*wanted) for wanted in self._widths().items())

    def visible_pages(self) -> range:
        top = self.offset.y()
        return self.page_geometry.between(top, top + self.viewport().height())

    def set_zoom(self, zoom: float, around: QPointF | None = None) -> None:
        """What is at `around`, or else in the middle, stays there."""
        self.zoom, self.fits_width = min(max(zoom, min(_ZOOMS[0], self._fit())), _ZOOMS[-1]), False
        self._arrange(QRectF(self.viewport().rect()).center() if around is None else around)

    def zoom_in(self) -> None:
        self.set_zoom(next((zoom for zoom in _ZOOMS if zoom > self.zoom * 1.04), _ZOOMS[-1]))

    def zoom_out(self) -> None:
        self.set_zoom(next((zoom for zoom in reversed(_ZOOMS) if zoom < self.zoom / 1.04), 0))

    def fit_width(self) -> None:
        self.fits_width = True
        self._arrange(QRectF(self.viewport().rect()).center())

    def event(self, event: QEvent) -> bool:
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and self._command(event):
            event.accept()  # The window's own zoom, Copy and Esc mean something else.
            return True
        return super().event(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(QPointF())

    def hideEvent(self, event: QHideEvent) -> None:
        self.renderer.want({})

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_zoom(self.zoom * 1.15 ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.set_zoom(self.zoom * (1 + event.value()), event.position())
            return True
        return super().viewportEvent(event)

    def _command(self, event: QKeyEvent) -> Callable[[], None] | None:
        """What a key does here, if it is one that the window would otherwise take."""
        zooms: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Plus: self.zoom_in,
            Qt.Key.Key_Equal: self.zoom_in,
            Qt.Key.Key_Minus: self.zoom_out,
            Qt.Key.Key_0: self.fit_width,
        }
        is_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        return zooms.get(event.key()) if is_control else None

    def _open(self, document: Document, *, keep_place: bool) -> None:
        self.document = document
        self.renderer.open(document, keep_pictures=keep_place)
        if not keep_place:
            self._arrange(None)
        self.viewport().update()

    def _scroll_to(self, rect: QRectF) -> None:
        """As little as shows a part of the column; a far one goes in the middle."""
        for bar, low, high, wanted in (
            (self.horizontalScrollBar(), rect.left(), rect.right(), _CLEARANCE.width()),
            (self.verticalScrollBar(), rect.top(), rect.bottom(), _CLEARANCE.height()),
        ):
            room, now = bar.pageStep(), bar.value()
            if not now - room / 3 < low < now + room * 4 / 3:
                now = round((low + high - room) / 2)
            clearance = min(wanted, room / 4)
            bar.setValue(round(min(max(now, high + clearance - room), low - clearance)))

    def _paint_pages(self, painter: QPainter) -> None:
        """The painter is in the column's coordinates."""
        colours, widths = theme(), self._widths()
        background = colours.window if colours.is_dark else mix(colours.window, colours.line, 0.6)
        painter.fillRect(QRectF(self.viewport().rect()).translated(self.offset), background)
        self.renderer.want(widths)
        for number, width in widths.items():
            page, picture = self.page_geometry.rect(number), self.renderer.ready.get(number)
            painter.fillRect(page.adjusted(-1, -1, 1, 1), mix(colours.line, colours.text, 0.1))
            painter.fillRect(page, LIGHT.surface)
            if failure := self.renderer.failures.get(number):
                seen = page & QRectF(self.viewport().rect()).translated(self.offset)
                painter.setPen(LIGHT.muted)
                centred = QTextOption(Qt.AlignmentFlag.AlignCenter)
                painter.drawText(seen.adjusted(24, 0, -24, 0), showable(failure), centred)
            elif picture:
                # Pixel for pixel where it can be, since even a hair's stretch would blur it.
                exact = picture.image.width() == width
                size = picture.image.size().toSizeF() / self.devicePixelRatioF()
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not exact)
                painter.drawImage(QRectF(page.topLeft(), size) if exact else page, picture.image)
            if colours.is_dark:
                painter.fillRect(page, _NIGHT_SHADE)

    def _widths(self) -> dict[int, int]:
        ratio = self.devicePixelRatioF()
        return {n: round(self.page_geometry.rect(n).width() * ratio) for n in self.visible_pages()}

    def _fit(self) -> float:
        room = max(1, self.viewport().width() - 2 * MARGIN)
        return min(room / natural_width(self.document), _LARGEST_FIT)

    def _arrange(self, around: QPointF | None) -> None:
        """Keeping a point of the viewport on the same print; with None, from the top."""
        room, across, down = self.viewport(), self.horizontalScrollBar(), self.verticalScrollBar()
        held = None
        if around is not None and self.document.pages:
            held = self.page_geometry.locate(around + self.offset)
        at_top = down.value() == 0 and not around
        if self.fits_width:
            self.zoom = self._fit()
        self.page_geometry = PageGeometry(self.document, self.zoom, room.width())
        across.setPageStep(room.width())
        down.setPageStep(room.height())
        across.setRange(0, self.page_geometry.width - room.width())
        down.setRange(0, max(0, self.page_geometry.height - room.height()))
        corner = QPointF()
        if held and around is not None:
            corner = self.page_geometry.place(held).topLeft() - around
        across.setValue(round(corner.x()))
        down.setValue(0 if at_top else round(corner.y()))
        room.update()
        self.moved.emit()
