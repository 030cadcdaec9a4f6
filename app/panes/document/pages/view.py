"""The pages, with the highlights over their print and the tags in the gaps."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QToolTip

from deg.documents import Document
from deg.spans import Span

from ....presentation.highlights import Highlight, Highlights
from ....presentation.wording import one_line
from ....widgets.controls import tip
from ....widgets.fonts import text_font
from ....widgets.theme import LIGHT, theme
from .. import tags
from .overlay import PageOverlay, paint_highlights
from .selector import WordSelector


class PageView(WordSelector):
    field_clicked = Signal(object)
    """The pointer of the highlight or tag, or None for the bare page."""

    def __init__(self) -> None:
        super().__init__()
        self.shows_tags = True
        self.emphasized: tuple[Span, ...] = ()
        """What the inspector points at."""
        self._highlights, self._stale = Highlights(), False
        self._selection: str | None = None
        self._support: tuple[Span, ...] = ()
        self._preview_span: Span | None = None
        self._hue: int | None = None
        self._reveal_when_shown = False
        self._overlays: dict[int, PageOverlay] = {}
        self.setAccessibleName("Document pages")
        self.viewport().setMouseTracking(True)
        self.clicked.connect(self._click)
        self.span_selected.connect(self._describe)
        self._describe()

    @property
    def is_drawn(self) -> bool:
        return super().is_drawn and all(self._overlay(n).is_settled for n in self.visible_pages())

    def show_document(self, document: Document | None) -> None:
        document, old = document or Document("", ""), self.document
        if document is old:
            return
        only_unlocked = document == old and document.password != old.password
        self._open(document, keep_place=only_unlocked)
        if not only_unlocked:
            self._overlays.clear()
            self._end_drag()
            self.select_span(None)
            self.show_highlights(Highlights())
            self.show_selection(None)
        self._describe()

    def show_highlights(self, highlights: Highlights, *, stale: bool = False) -> None:
        self._highlights, self._stale = highlights, stale
        self.viewport().update()

    def show_selection(
        self,
        pointer: str | None,
        *,
        support: Iterable[Span] = (),
        preview_span: Span | None = None,
        hue: int | None = None,
    ) -> None:
        """`support` is what the field borrows from, and `preview_span` a runner-up to look at."""
        is_new = (pointer, preview_span) != (self._selection, self._preview_span)
        self._selection, self._preview_span = pointer, preview_span
        self._support, self._hue = tuple(support), hue
        if is_new:
            self.reveal_selection()
        self.viewport().update()

    def show_tags(self, shown: bool) -> None:
        self.shows_tags = shown
        self._overlays.clear()
        self.viewport().update()

    def reveal_selection(self) -> None:
        self._reveal_when_shown = not self.isVisible()  # Until then its size is not known.
        if span := self._starting_span():
            self.reveal(span)

    def on_screen(self) -> list[tags.PlacedHighlight]:
        """The highlights of the visible pages, in the viewport's coordinates."""
        return [
            each.translated(self.page_geometry.rect(number).topLeft() - self.offset)
            for number in self.visible_pages()
            for each in self._overlay(number).placed(self._selection)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.translate(-self.offset)
            self._paint_pages(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_selection(painter)
            for span in self.emphasized:
                for rect in self._visible_rects(span):
                    tags.paint_emphasis(painter, rect)
            painter.setOpacity(tags.STALE_OPACITY if self._stale else 1)
            self._paint_related(painter)
            painter.resetTransform()
            paint_highlights(painter, self.on_screen(), self._tag_style(), self._selection)
            if self.hasFocus():
                painter.setOpacity(1)
                painter.setPen(QPen(theme().accent, 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(QRectF(self.viewport().rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def showEvent(self, event: QShowEvent) -> None:
        if self._reveal_when_shown:
            self.reveal_selection()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() or not self.document.pages:
            return
        if tags.highlight_at(self.on_screen(), event.position()):
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        elif self._word_at(event.position() + self.offset):
            self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        else:
            self.viewport().unsetCursor()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            # What was read, which on a scan need not be what is printed.
            highlight = tags.highlight_at(self.on_screen(), QPointF(event.pos()))
            words = tip(self._tooltip(highlight)) if highlight else ""
            QToolTip.showText(event.globalPos(), words, self)
            return True
        return super().viewportEvent(event)

    def _tooltip(self, highlight: Highlight) -> str:
        tag = f"{highlight.name} {highlight.confidence} {highlight.sign}".rstrip()
        return f"{tag}\n“{one_line(self.document.text[slice(*highlight.span)])}”"

    def _click(self, point: QPointF) -> None:
        highlight = tags.highlight_at(self.on_screen(), point)
        self.field_clicked.emit(highlight.pointer if highlight else None)

    def _describe(self) -> None:
        span, words = self.selected_span, "The arrow keys select words."
        if span:
            words = f"Selected: {one_line(self.document.text[slice(*span)])}"
        self.setAccessibleDescription(f"{one_line(self.document.name)}. {words}".lstrip(". "))

    def _selected_highlight(self) -> Highlight | None:
        return next((h for h in self._highlights.all if h.pointer == self._selection), None)

    def _starting_span(self) -> Span | None:
        highlight = self._selected_highlight()
        return self._preview_span or (highlight.span if highlight else None)

    def _tag_style(self) -> tags.TagStyle:
        """Tags follow the print's size only so far: they stay legible, and zooming makes room."""
        return tags.TagStyle(text_font(min(max(4 * (self.zoom - 1), -1), 2)))

    def _overlay(self, number: int) -> PageOverlay:
        size, overlay = self.page_geometry.rect(number).size(), self._overlays.get(number)
        before = overlay if overlay and overlay.size == size else None
        if overlay is None or before is None or overlay.highlights is not self._highlights:
            overlay = PageOverlay(self.document, number, self._highlights, size)
            self._overlays[number] = overlay
        # Tags wait for the sharp picture, so that they are not placed anew at each step of a zoom.
        picture = self.renderer.ready.get(number) if self.shows_tags else None
        if picture and not overlay.style and picture.width == self._widths()[number]:
            overlay.begin_tags(self._tag_style(), picture.ink, before)
        if not overlay.is_settled:
            overlay.place_some()
            self.viewport().update()
        return overlay

    def _paint_related(self, painter: QPainter) -> None:
        for span in filter(None, {*self._support, self._preview_span}):
            highlight = self._selected_highlight()
            hue = highlight.entry.hue if highlight else self._hue or 0
            for rect in self._visible_rects(span):
                tags.paint_outline(painter, rect, LIGHT.ink(hue), strong=span == self._preview_span)
