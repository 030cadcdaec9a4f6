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
        self._record = 0
        self.entry = QLineEdit(placeholderText="Find in the document")
        self.entry.setAccessibleName("Find in the document")
        self.entry.setFixedWidth(200)
        self.entry.textChanged.connect(self._search_record)
        self._hint = ElidedLabel(tone="muted")
        close = icon_button("close", "Close", self.end, "link")
        self.setLayout(row(self.entry, self._hint, None, close, spacing=12, margins=(14, 6, 8, 6)))
        self.hide()
        workspace.viewer.switched.listen(self._follow_switch)
        workspace.viewer.text_edited.listen(self.hide)

    def begin(self) -> None:
        self._record = self._workspace.current.id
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
            step = -1 if event.key() == Qt.Key.Key_Up else 1
            if 0 <= self._at + step < len(self._matches) or not self._search_others(step):
                self._show(self._at + step)
        elif event.key() == Qt.Key.Key_Escape:
            self.end()
        else:
            super().keyPressEvent(event)

    def _search(self) -> None:
        if not self.isVisible():
            return
        self._matches = self._matches_in(self._workspace.current.text)
        self._show(0)

    def _search_record(self) -> None:
        self._search()
        if self.isVisible() and not self._matches:
            self._search_others(1)

    def _search_others(self, step: int) -> bool:
        """Go to the next of the group's other documents that has the words, if there is one."""
        current = self._workspace.current
        reviews = list(current.record.sources.values() if current.record else ())[::step]
        here = next((n for n, each in enumerate(reviews) if each.document == current.source), 0)
        for review in reviews[here + 1 :] + reviews[:here]:
            if self._matches_in(review.text):
                self._workspace.viewer.show_source(review.document)
                self._search()
                return True
        return False

    def _matches_in(self, text: str) -> list[Span]:
        words = self.entry.text().split()
        pattern = r"\s+".join(map(re.escape, words)) + _REST_OF_WORD
        return [each.span() for each in re.finditer(pattern, text, re.IGNORECASE)] if words else []

    def _follow_switch(self) -> None:
        if self._workspace.current.sources and self._workspace.current.id == self._record:
            self._search()
        else:
            self.end()

    def _show(self, number: int) -> None:
        self._at = number % max(1, len(self._matches))
        self.found.emit(self._matches[self._at] if self._matches else None)
        if self._matches:
            use = " · Enter uses it" if self._workspace.selection.entry else ""
            self._hint.setText(f"{self._at + 1:,} of {len(self._matches):,} · ↓ for the next{use}")
        else:
            self._hint.setText("Not found" if self.entry.text().strip() else "")
