"""Finding words in the document, which is the quickest way to select them by keyboard."""

import re

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from deg.spans import Span

from ...state.workspace import Workspace
from ...widgets.controls import ElidedLabel, icon_button
from ...widgets.keys import ENTER, claim_escape
from ...widgets.layouts import row

_REST_OF_WORD = r"(?:[.,:/@'’-]?[^\W\u0e00-\u0eff\u2e80-\u9fff]){0,60}"
"""So that a value's first few characters are enough. Some scripts do not mark a word's end."""


class FindBar(QFrame):
    found = Signal(object)
    """The span to select, or None."""
    taken = Signal()
    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("part", "header")
        self._workspace = workspace
        self._matches: list[Span] = []
        self._at = 0
        self.entry = QLineEdit(placeholderText="Find in the document")
        self.entry.setAccessibleName("Find in the document")
        self.entry.setFixedWidth(200)
        self.entry.textChanged.connect(self._search)
        self._hint = ElidedLabel(tone="muted")
        close = icon_button("close", "Close", self.end, "link")
        self.setLayout(row(self.entry, self._hint, None, close, spacing=12, margins=(14, 6, 8, 6)))
        self.hide()
        workspace.viewer.switched.listen(self.end)
        workspace.viewer.text_edited.listen(self.hide)

    def begin(self) -> None:
        self.show()
        self.entry.setFocus()
        self.entry.selectAll()
        self._search()

    def end(self) -> None:
        if self.isVisible():
            self.closed.emit()
            self.hide()
            self.entry.clear()

    def event(self, event: QEvent) -> bool:
        return claim_escape(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in ENTER
        if is_enter and self._matches and self._workspace.selection.entry:
            self.taken.emit()
        elif is_enter or event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self._show(self._at + (-1 if event.key() == Qt.Key.Key_Up else 1))
        elif event.key() == Qt.Key.Key_Escape:
            self.end()
        else:
            super().keyPressEvent(event)

    def _search(self) -> None:
        if not self.isVisible():
            return
        words, text = self.entry.text().split(), self._workspace.current.text
        pattern = r"\s+".join(map(re.escape, words)) + _REST_OF_WORD
        found = re.finditer(pattern, text, re.IGNORECASE) if words else ()
        self._matches = [each.span() for each in found]
        self._show(0)

    def _show(self, number: int) -> None:
        self._at = number % max(1, len(self._matches))
        self.found.emit(self._matches[self._at] if self._matches else None)
        if self._matches:
            use = " · Enter uses it" if self._workspace.selection.entry else ""
            self._hint.setText(f"{self._at + 1:,} of {len(self._matches):,} · ↓ for the next{use}")
        else:
            self._hint.setText("Not found" if self.entry.text().strip() else "")
