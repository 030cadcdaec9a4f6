"""A plain text editor that is only a view of a `Buffer`."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QTextBlock,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QMenu, QPlainTextEdit, QWidget

from deg.project.revisions import TextEdit
from deg.spans import Span

from ..state.buffer import Buffer, difference
from . import clipboard
from .projection import Projection, units

_Key = QKeySequence.StandardKey


class Editor(QPlainTextEdit):
    """Turns the user's typing into `TextEdit`s, and shows whatever becomes of the buffer."""

    edit_wanted = Signal(object, object, str)
    """The buffer, the edit, and what to call it in the Edit menu."""

    def __init__(
        self, parent: QWidget | None = None, document: QTextDocument | None = None
    ) -> None:
        super().__init__(parent)
        if document is not None:
            document.setParent(self)
            self.setDocument(document)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUndoRedoEnabled(False)
        self.buffer = Buffer()
        self.buffer.edited.listen(self._follow)
        self.projection = Projection("")
        self._mirroring = False
        self._typing = False
        self._touched: tuple[int, int, int] | None = None
        self.document().contentsChange.connect(self._note_change)
        self.document().contentsChanged.connect(self._report_change)

    def show_buffer(self, buffer: Buffer) -> None:
        self.buffer.edited.forget(self._follow)
        self.buffer = buffer
        buffer.edited.listen(self._follow)
        self.projection = Projection(buffer.text)
        self.text_replaced(None)
        self._mirroring = True
        self.setPlainText(self.projection.shown)
        self._mirroring = False

    def text_replaced(self, edit: TextEdit | None) -> None:
        """For subclasses: `projection` is new, by this edit or because the buffer is another."""

    @property
    def selection(self) -> Span:
        cursor, offset = self.textCursor(), self.projection.offset
        return offset(cursor.selectionStart()), offset(cursor.selectionEnd())

    def cursor_over(self, span: Span) -> QTextCursor:
        return self._cursor(*self.projection.positions(span))

    def replace(self, span: Span, text: str, label: str = "Typing") -> None:
        edit = TextEdit(span[0], self.buffer.text[span[0] : span[1]], text)
        if not self.isReadOnly():
            self.edit_wanted.emit(self.buffer, edit, label)

    def visible_blocks(self) -> Iterator[tuple[QTextBlock, QPointF]]:
        """The paragraphs on screen, each with its top left corner."""
        block, corner = self.firstVisibleBlock(), self.contentOffset()
        while block.isValid() and corner.y() < self.viewport().height():
            height = self.blockBoundingRect(block).height()
            yield block, corner
            block, corner = block.next(), corner + QPointF(0, height)

    def break_line(self) -> None:
        self.replace(self.selection, self.buffer.line_ending)

    def event(self, event: QEvent) -> bool:
        # Undo belongs to the window's one stack, and what is pasted may be a picture or files.
        claims = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if claims and isinstance(event, QKeyEvent) and any(map(event.matches, _WINDOW_KEYS)):
            event.ignore()
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(_Key.InsertParagraphSeparator) or event.matches(_Key.InsertLineSeparator):
            self.break_line()
            return
        cursor = self.textCursor()
        if not cursor.hasSelection() and self.projection.is_fold(self.selection[0]):
            # A fold is not a character: deleting goes past it.
            if event.key() == Qt.Key.Key_Backspace and cursor.atBlockStart():
                self.moveCursor(QTextCursor.MoveOperation.PreviousCharacter)
            elif event.key() == Qt.Key.Key_Delete and cursor.atBlockEnd():
                self.moveCursor(QTextCursor.MoveOperation.NextCharacter)
        super().keyPressEvent(event)

    def createMimeDataFromSelection(self) -> QMimeData:
        start, end = self.selection
        return clipboard.packed(self.buffer.text[start:end])

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """Dragged files are left for the pane or the window, which open them."""
        return source.hasText() and not clipboard.local_files(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if text := clipboard.unpacked(source):
            self.replace(self.selection, text, "Paste")

    def dropEvent(self, event: QDropEvent) -> None:
        # Qt would insert the stand-in and so lose the exact characters; it only tidies up here.
        data, read_only = event.mimeData(), self.isReadOnly()
        self.setReadOnly(True)
        super().dropEvent(event)
        self.setReadOnly(read_only)
        if read_only or not self.canInsertFromMimeData(data):
            event.ignore()
            return
        self.setTextCursor(self.cursorForPosition(event.position().toPoint()))
        self.insertFromMimeData(data)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.actions():
            menu.addActions(self.actions())
            menu.addSeparator()
        selected, writable = self.textCursor().hasSelection(), not self.isReadOnly()
        for label, act, enabled in (
            ("Cu&t", self.cut, selected and writable),
            ("&Copy", self.copy, selected),
            ("&Paste", self.paste, self.canPaste()),
            ("Select &All", self.selectAll, True),
        ):
            menu.addAction(label, act).setEnabled(enabled)
        menu.popup(event.globalPos())

    def _cursor(self, anchor: int, position: int) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(anchor, last))
        cursor.setPosition(min(position, last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _note_change(self, position: int, removed: int, added: int) -> None:
        if not self._mirroring:
            self._touched = position, removed, added

    def _report_change(self) -> None:
        """A key or an input method has changed Qt's copy, so make the same edit to the buffer."""
        if self._touched is None:
            return
        (position, removed, added), self._touched = self._touched, None
        # Qt often reports more than what changed, so compare the two.
        before = self.projection.shown.encode("utf-16-le")[2 * position : 2 * (position + removed)]
        old = before.decode("utf-16-le", "replace")
        new = self._cursor(position, position + added).selectedText().replace("\u2029", "\n")
        change = difference(old, new)
        if change.old != change.new:
            start = position + units(old[: change.start])
            span = self.projection.offset(start), self.projection.offset(start + units(change.old))
            self._typing = True
            self.replace(span, change.new)
            self._typing = False
            self._mirror()

    def _follow(self, edit: TextEdit) -> None:
        whole = len(edit.new) == len(self.buffer.text)
        self.projection = self.projection.after(edit)
        self.text_replaced(edit)
        if not self._typing:
            self._mirror()
            caret = 0 if whole and len(edit.new) > 2 else edit.start + len(edit.new)
            self.setTextCursor(self.cursor_over((caret, caret)))
            self.ensureCursorVisible()

    def _mirror(self) -> None:
        """Bring Qt's copy into line with the projection, touching as little as possible."""
        current = self.document().toRawText().replace("\u2029", "\n")
        if current == self.projection.shown and units(current) == self._length():
            return
        change = difference(current, self.projection.shown)
        start = units(current[: change.start])
        self._mirroring = True
        if units(current) == self._length():
            self._cursor(start, start + units(change.old)).insertText(change.new)
        else:  # Qt holds something that does not survive the trip to Python.
            self._cursor(0, self._length()).insertText(self.projection.shown)
        self._mirroring = False

    def _length(self) -> int:
        return self.document().characterCount() - 1


_WINDOW_KEYS = (_Key.Undo, _Key.Redo, _Key.Paste)
