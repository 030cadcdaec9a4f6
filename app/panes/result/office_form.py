"""A Word or Excel form with the values in place."""

from collections.abc import Iterator
from urllib.parse import quote, unquote

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QTextCursor, QTextFragment
from PySide6.QtWidgets import QTextBrowser, QTextEdit, QToolTip

from ...presentation.form_boxes import field_words
from ...state.workspace import Workspace
from ...widgets.controls import tip
from ...widgets.theme import LIGHT


class OfficeForm(QTextBrowser):
    picked = Signal(str)
    key_pressed = Signal(QKeyEvent)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(openLinks=False)
        self._workspace, self._html = workspace, ""
        self.setAccessibleName("Form")
        self.setProperty("part", "paper")
        self.document().setDocumentMargin(18)
        self.anchorClicked.connect(self._pick)

    def show_html(self, html: str) -> None:
        if html != self._html:
            bars = self.horizontalScrollBar(), self.verticalScrollBar()
            self._html, places = html, [bar.value() for bar in bars]
            self.setHtml(html)
            for bar, place in zip(bars, places, strict=True):
                bar.setValue(place)
            self._mark(self._workspace.selection.pointer)

    def select(self, pointer: str | None) -> None:
        for cursor in self._mark(pointer)[:1]:
            cursor.clearSelection()
            self.setTextCursor(cursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.key_pressed.emit(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            outcome = self._workspace.current.outcome
            words = outcome and field_words(outcome, unquote(self.anchorAt(event.pos())))
            QToolTip.showText(event.globalPos(), tip(words) if words else "", self)
            return True
        return super().viewportEvent(event)

    def _pick(self, url: QUrl) -> None:
        self.picked.emit(unquote(bytes(url.toEncoded().data()).decode()))

    def _mark(self, pointer: str | None) -> list[QTextCursor]:
        """Returns a cursor over each of the field's places."""
        marks = []
        for fragment in self._fragments() if pointer else ():
            if fragment.charFormat().anchorHref() == quote(pointer or ""):
                cursor, mark = QTextCursor(self.document()), QTextEdit.ExtraSelection()
                cursor.setPosition(fragment.position())
                cursor.setPosition(
                    fragment.position() + fragment.length(), cursor.MoveMode.KeepAnchor
                )
                mark.cursor = cursor
                mark.format.setBackground(LIGHT.accent)
                mark.format.setForeground(QColor("white"))
                marks.append(mark)
        self.setExtraSelections(marks)
        return [QTextCursor(mark.cursor) for mark in marks]

    def _fragments(self) -> Iterator[QTextFragment]:
        block = self.document().begin()
        while block.isValid():
            fragments = block.begin()
            while not fragments.atEnd():
                yield fragments.fragment()
                fragments += 1
            block = block.next()
