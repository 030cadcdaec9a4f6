"""The document's text, with the highlights painted under it and their tags above."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QMimeData, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextDocument,
)

from deg.spans import Span

from ..editing import clipboard
from ..editing.editor import Editor
from ..look.fonts import code_font, text_font
from ..results.legend import legend
from ..results.marks import Mark, marks_of
from ..state.buffer import Buffer, Edit
from ..state.examples import example_with_text
from ..state.workspace import Workspace
from . import tags
from .page import Page, Placed
from .tables import is_aligned_by_spaces

_STALE_OPACITY = 0.45
_NEARBY_LINES = 40
_CLEARANCE = 20


class DocumentView(Editor):
    def __init__(self, workspace: Workspace) -> None:
        paper = QTextDocument()
        page = Page(paper)
        paper.setDocumentLayout(page)
        paper.setDocumentMargin(18)
        super().__init__(page=paper)
        self.page, self._workspace = page, workspace
        self._zoom: int | None = None
        self.setAccessibleName("Document")
        self.setMouseTracking(True)
        self.edit_wanted.connect(self._edit)
        workspace.switched.listen(self._show_current)
        workspace.outcome_changed.listen(self._show_marks)
        workspace.selection_changed.listen(self.reveal_selection)
        workspace.schema_checked.listen(self.viewport().update)
        workspace.preferences_changed.listen(self._choose_font)
        self._show_current()

    def on_screen(self) -> list[Placed]:
        """The visible marks, in the viewport's coordinates."""
        return [
            replace(
                each,
                boxes=[box.translated(corner) for box in each.boxes],
                tag=None if each.tag is None else each.tag.translated(corner),
            )
            for block, corner in self._visible()
            for each in self.page.placed(block)
        ]

    def mark_at(self, point: QPointF) -> Mark | None:
        """The tag under a point, or else the shortest highlight."""
        shown = self.on_screen()
        hits = [each.mark for each in shown if each.tag is not None and each.tag.contains(point)]
        hits = hits or [e.mark for e in shown if any(box.contains(point) for box in e.boxes)]
        return min(hits, key=lambda mark: mark.span[1] - mark.span[0], default=None)

    def reveal(self, span: Span) -> None:
        """Scroll as little as shows the span's start and its tag; a far one goes in the middle."""
        cursor, room = self.cursor_over((span[0], span[0])), self.viewport().rect()
        down, across = self.verticalScrollBar(), self.horizontalScrollBar()
        box = self.cursorRect(cursor)
        if not box.isValid() or not -room.height() / 3 < box.top() < room.height() * 4 / 3:
            self.setTextCursor(cursor)
            self.centerCursor()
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

    def text_replaced(self, edit: Edit | None) -> None:
        self.page.projection = self.projection
        document = self._workspace.current
        restored = document.outcome and document.outcome.question.text == document.text
        self.page.marks = (
            self.page.marks.after(edit) if edit and not restored else marks_of(document)
        )
        # A key press never changes the font under the user's hands.
        if edit is None or len(edit.old) + len(edit.new) > 20:
            fixed_width = is_aligned_by_spaces(self.projection.paragraphs)
            if fixed_width != self.page.fixed_width:
                self.page.fixed_width, self._zoom = fixed_width, None
        self.page.invalidate(measures=True)
        self._choose_font()

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace = self._workspace
        area = QRectF(event.rect()).adjusted(-400, -200, 400, 200)
        shown = [e for e in self.on_screen() if any(map(area.intersects, e.boxes))]
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(_STALE_OPACITY if workspace.stale_reason(workspace.current) else 1)
            for each in shown:
                for box in each.boxes:
                    tags.paint_highlight(painter, each.mark, box, self._is_selected(each))
                if each.tag is not None and each.boxes[0].top() - each.tag.bottom() > 4:
                    tags.paint_stem(painter, each.mark, each.tag, each.boxes[0])
            self._paint_related(painter)
            for each in shown:
                if each.tag is not None:
                    selected = self._is_selected(each)
                    self.page.tag_style.paint_tag(painter, each.mark, each.tag, selected)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.viewport().width() != self.page.width:
            self.page.width = self.viewport().width()
            self.page.invalidate()
        super().resizeEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        over = not event.buttons() and self.mark_at(event.position())
        shape = Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.IBeamCursor
        self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            mark = self.mark_at(event.position())
            self._workspace.select(mark.pointer if mark else None)

    def _is_selected(self, placed: Placed) -> bool:
        return placed.mark.pointer == self._workspace.selection

    def _paint_related(self, painter: QPainter) -> None:
        workspace = self._workspace
        answer, outcome = workspace.selected_answer, workspace.current.outcome
        if answer is None or outcome is None:
            return
        hue = legend(outcome.question.plan)[answer.field].hue
        for place in {*answer.support, workspace.spotlight}:
            if span := workspace.current.locate(place):
                for block, corner in self._visible():
                    for _, box in self.page.boxes(block, span):
                        strong = place == workspace.spotlight
                        tags.paint_outline(painter, box.translated(corner), hue, strong=strong)

    def _visible(self) -> Iterator[tuple[QTextBlock, QPointF]]:
        block, corner = self.firstVisibleBlock(), self.contentOffset()
        while block.isValid() and corner.y() < self.viewport().height():
            height = self.blockBoundingRect(block).height()
            yield block, corner
            block, corner = block.next(), corner + QPointF(0, height)

    def _edit(self, buffer: Buffer, edit: Edit, label: str) -> None:
        self._workspace.edit(buffer, edit, label)
        kept = buffer.text[: edit.start] + buffer.text[edit.start + len(edit.new) :]
        if label == "Paste" and not kept.strip():
            self._workspace.arrived()

    def _show_current(self) -> None:
        self.show_buffer(self._workspace.current.buffer)

    def _show_marks(self) -> None:
        self.page.marks = marks_of(self._workspace.current)
        self.page.invalidate()
        self.viewport().update()

    def reveal_selection(self) -> None:
        workspace, answer = self._workspace, self._workspace.selected_answer
        if answer and (span := workspace.current.locate(workspace.spotlight or answer.span)):
            self.reveal(span)
        self.viewport().update()

    def _choose_font(self) -> None:
        if self._zoom != self._workspace.preferences.zoom:
            self._zoom = zoom = self._workspace.preferences.zoom
            font = code_font(zoom + 0.5) if self.page.fixed_width else text_font(zoom + 1)
            self.page.tag_style = tags.TagStyle(font)
            self.page.invalidate(measures=True)
            self.setFont(font)
        self.viewport().update()
