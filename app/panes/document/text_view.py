"""The document's text, with the highlights painted under it and their tags above."""

from PySide6.QtCore import QMimeData, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTextDocument

from deg.project.revisions import TextEdit
from deg.spans import Span

from ...presentation.highlights import highlights_of
from ...presentation.legend import legend
from ...state.buffer import Buffer
from ...state.examples import example_with_text
from ...state.operations import is_trying_example, new_document
from ...state.outcome import FillOutcome
from ...state.workspace import Workspace
from ...widgets import clipboard
from ...widgets.editor import Editor
from ...widgets.fonts import code_font, text_font
from ...widgets.keys import ENTER
from ...widgets.theme import theme
from ...widgets.throttle import Throttle
from . import tags
from .tags import STALE_OPACITY, PlacedHighlight, highlight_at
from .text_layout import DocumentLayout
from .text_tables import is_aligned_by_spaces

_NEARBY_LINES = 40
_CLEARANCE = 20
_GRIP = 3


class DocumentView(Editor):
    span_taken = Signal()
    """The selected text is to be the selected field's value."""
    span_moved = Signal(object)
    """An end of the selected field's highlight has been dragged, to make this span."""
    left = Signal()
    """The keyboard focus should go back to the form."""

    def __init__(self, workspace: Workspace) -> None:
        document = QTextDocument()
        layout = DocumentLayout(document)
        document.setDocumentLayout(layout)
        document.setDocumentMargin(18)
        super().__init__(document=document)
        self.text_layout, self._workspace = layout, workspace
        self.emphasized: tuple[Span, ...] = ()
        """What the inspector points at."""
        self._zoom: int | None = None
        self._highlighted: FillOutcome | None = None
        self._anchor: int | None = None
        """While an end of a highlight is dragged, the offset of its other end."""
        self._before_click: str | None = None
        self.setAccessibleName("Document")
        self.setMouseTracking(True)
        self._draw_again = Throttle(
            self, workspace, lambda: self.viewport().setUpdatesEnabled(True), 3
        )
        self.edit_wanted.connect(self._edit)
        workspace.viewer.switched.listen(self._show_current)
        show_highlights = Throttle(self, workspace, self._show_highlights, 10)
        workspace.viewer.outcome_changed.listen(show_highlights)
        workspace.selection.changed.listen(self.reveal_selection)
        workspace.schema.checked.listen(self.viewport().update)
        workspace.preferences_changed.listen(self._choose_font)
        workspace.project_changed.listen(self._lock)
        self._show_current()

    def on_screen(self) -> list[PlacedHighlight]:
        """The visible highlights, in the viewport's coordinates."""
        return [
            each.translated(corner)
            for block, corner in self.visible_blocks()
            for each in self.text_layout.placed(block)
        ]

    def reveal(self, span: Span) -> None:
        """Scroll as little as shows the span's start and its tag; a far one goes in the middle."""
        cursor, room = self.cursor_over((span[0], span[0])), self.viewport().rect()
        down, across = self.verticalScrollBar(), self.horizontalScrollBar()
        box = self.cursorRect(cursor)
        if not box.isValid() or not -room.height() / 3 < box.top() < room.height() * 4 / 3:
            held = self.textCursor()
            self.setTextCursor(cursor)
            self.centerCursor()
            if held.hasSelection():  # It may be meant for the field that has just been selected.
                top = down.value()
                self.setTextCursor(held)
                down.setValue(top)
        for _ in range(_NEARBY_LINES):
            box = self.cursorRect(cursor)
            step = -1 if box.top() < 0 else box.bottom() > room.bottom() - _CLEARANCE
            if not step or not 0 <= down.value() + step <= down.maximum():
                break
            down.setValue(down.value() + step)
        last = self.cursorRect(self.cursor_over((span[1], span[1])))
        right = last.right() if last.top() == box.top() else box.right()
        wanted = max(0, right + _CLEARANCE - room.right())
        across.setValue(across.value() + min(wanted, box.left() - _CLEARANCE))

    def select_span(self, span: Span | None) -> None:
        caret = self.selection[1]
        self.setTextCursor(self.cursor_over(span or (caret, caret)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in ENTER
            and self.textCursor().hasSelection()
            and self._workspace.selection.entry
        ):
            self.span_taken.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        """A document pasted onto an untouched example is meant to take its place."""
        pasted = clipboard.unpacked(source).strip()
        is_document = "\n" in pasted or len(pasted) > 80
        if (
            is_document
            and example_with_text(self.buffer.text)
            and not self.textCursor().hasSelection()
        ):
            self.selectAll()
        super().insertFromMimeData(source)

    def text_replaced(self, edit: TextEdit | None) -> None:
        self.text_layout.projection = self.projection
        self._highlighted = self._workspace.current.outcome
        self.text_layout.highlights = highlights_of(self._highlighted)
        # Typing never switches between the fixed-width and the normal font.
        if edit is None or len(edit.old) + len(edit.new) > 20:
            fixed_width = is_aligned_by_spaces(self.projection.paragraphs)
            if fixed_width != self.text_layout.fixed_width:
                self.text_layout.fixed_width, self._zoom = fixed_width, None
        self.text_layout.invalidate(measures=True)
        self._choose_font()

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace, style = self._workspace, self.text_layout.tag_style
        area = QRectF(event.rect()).adjusted(-400, -200, 400, 200)
        shown = [e for e in self.on_screen() if any(map(area.intersects, e.boxes))]
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_emphasis(painter)
            painter.setOpacity(STALE_OPACITY if workspace.stale_reason else 1)
            for each in shown:
                for box in each.boxes:
                    tags.paint_highlight(painter, each.highlight, box, self._is_selected(each))
                if each.tag is not None and each.boxes[0].top() - each.tag.bottom() > 4:
                    tags.paint_stem(painter, each.highlight, each.tag, each.boxes[0])
            self._paint_related(painter)
            for each in shown:
                if each.tag is not None:
                    selected = self._is_selected(each)
                    style.paint_tag(painter, each.highlight, each.tag, selected)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.viewport().width() != self.text_layout.width:
            self.text_layout.width = self.viewport().width()
            self.text_layout.invalidate()
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._anchor = self._other_end(event.position()) if is_left else None
        self._before_click = self._workspace.selection.pointer
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Keep the selected field, which the first click may have changed: the word is for it."""
        super().mouseDoubleClickEvent(event)
        if self._before_click not in (None, self._workspace.selection.pointer):
            self._workspace.selection.select(self._before_click)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, shapes = event.position(), Qt.CursorShape
        if self._anchor is not None:
            at = self.projection.offset(self.cursorForPosition(point.toPoint()).position())
            self.select_span((min(at, self._anchor), max(at, self._anchor)))
            return
        super().mouseMoveEvent(event)
        shape = shapes.IBeamCursor
        if not event.buttons() and self._other_end(point) is not None:
            shape = shapes.SizeHorCursor
        elif not event.buttons() and highlight_at(self.on_screen(), point):
            shape = shapes.PointingHandCursor
        self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        was_dragged, self._anchor = self._anchor is not None, None
        if self.textCursor().hasSelection():
            if was_dragged:
                self.span_moved.emit(self.selection)
        elif event.button() == Qt.MouseButton.LeftButton and (
            highlight := highlight_at(self.on_screen(), event.position())
        ):
            self._workspace.selection.select(highlight.pointer)
            # A first click gives the focus to the form. A second keeps it here, for editing.
            if highlight.pointer != self._before_click:
                self.left.emit()

    def _other_end(self, point: QPointF) -> int | None:
        """If the point is on an end of the selected highlight, the offset of its other end."""
        answer = self._workspace.selection.answer
        if answer is None or answer.span is None:
            return None
        for end, other in (answer.span, answer.span[::-1]):
            edge = QRectF(self.cursorRect(self.cursor_over((end, end))))
            outwards = 2 if end > other else -2
            if edge.adjusted(outwards - _GRIP, 0, outwards + _GRIP, 0).contains(point):
                return other
        return None

    def _is_selected(self, placed: PlacedHighlight) -> bool:
        return placed.highlight.pointer == self._workspace.selection.pointer

    def _paint_emphasis(self, painter: QPainter) -> None:
        for block, corner in self.visible_blocks() if self.emphasized else ():
            for span in self.emphasized:
                for _, box in self.text_layout.boxes(block, span):
                    tags.paint_emphasis(painter, box.translated(corner))

    def _paint_related(self, painter: QPainter) -> None:
        workspace = self._workspace
        answer, outcome = workspace.selection.answer, workspace.current.outcome
        ink = theme().ink(legend(outcome.plan)[answer.field].hue if answer and outcome else 0)
        for span in {*(answer.support if answer else ()), workspace.selection.preview_span}:
            if span:
                for block, corner in self.visible_blocks():
                    for _, box in self.text_layout.boxes(block, span):
                        strong = span == workspace.selection.preview_span
                        tags.paint_outline(painter, box.translated(corner), ink, strong=strong)

    def _edit(self, buffer: Buffer, edit: TextEdit, label: str) -> None:
        is_whole = edit.old == buffer.text or (label == "Paste" and "\n" in edit.new.strip())
        if is_whole and example_with_text(buffer.text) and is_trying_example(self._workspace):
            new_document(self._workspace, edit.new)
            if label != "Paste":
                self.moveCursor(self.textCursor().MoveOperation.End)
            return
        # A long result is drawn in a later turn of the event loop, so that typing stays fast.
        self.viewport().setUpdatesEnabled(False)
        try:
            self._workspace.changes.edit(buffer, edit, label)
        finally:
            self._draw_again()
        kept = buffer.text[: edit.start] + buffer.text[edit.start + len(edit.new) :]
        if label == "Paste" and not kept.strip():
            self._workspace.viewer.arrived()

    def _show_current(self) -> None:
        self.show_buffer(self._workspace.current.buffer)
        self._lock()

    def _lock(self) -> None:
        """A page's text is not for editing: its words would lose their places."""
        workspace, flags = self._workspace, Qt.TextInteractionFlag
        is_locked = workspace.project.is_read_only or workspace.current.has_pages
        selectable = flags.TextSelectableByMouse | flags.TextSelectableByKeyboard
        self.setTextInteractionFlags(selectable if is_locked else flags.TextEditorInteraction)

    def _show_highlights(self) -> None:
        if self._highlighted is not self._workspace.current.outcome:
            self._highlighted = self._workspace.current.outcome
            self.text_layout.highlights = highlights_of(self._highlighted)
            self.text_layout.invalidate()
            self.viewport().update()

    def reveal_selection(self) -> None:
        workspace, answer = self._workspace, self._workspace.selection.answer
        is_selecting = self.textCursor().hasSelection()
        span = workspace.selection.preview_span or (answer.span if answer else None)
        if span and not (is_selecting and self.hasFocus()):
            self.reveal(span)
            if not is_selecting and not self.hasFocus():  # So that selecting by keys starts here.
                self.select_span((span[0], span[0]))
        self.viewport().update()

    def _choose_font(self) -> None:
        if self._zoom != self._workspace.preferences.zoom:
            self._zoom = zoom = self._workspace.preferences.zoom
            font = code_font(zoom + 0.5) if self.text_layout.fixed_width else text_font(zoom + 1)
            self.text_layout.tag_style = tags.TagStyle(font)
            self.text_layout.invalidate(measures=True)
            self.setFont(font)
        self.viewport().update()
