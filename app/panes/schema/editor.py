"""The schema's editor, which offers keywords and values as they are typed."""

from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from deg.authoring.completion import Completion, complete
from deg.schema.yamltext import is_yaml

from ...presentation.wording import one_line
from ...widgets.code_editor import CodeEditor
from ...widgets.fonts import code_font
from ...widgets.keys import claim_escape
from ...widgets.theme import theme

_Key = Qt.Key
_TAKING = (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Tab)
_STEPS: dict[int, int] = {_Key.Key_Up: -1, _Key.Key_Down: 1}
_ROWS, _WIDTH = 7, 410
_LONGEST_UNASKED = 200_000
"""Characters. In a longer schema, reading it at every key would hold typing up."""


class SchemaEditor(CodeEditor):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Schema")
        self.suggestions = _Suggestions(self)
        self.suggestions.clicked.connect(self._take)
        self._completion = Completion((0, 0), [])
        self.cursorPositionChanged.connect(self.suggestions.hide)
        self.verticalScrollBar().valueChanged.connect(self.suggestions.hide)

    def suggest(self) -> None:
        text, (start, caret) = self.buffer.text, self.selection
        if start != caret or self.isReadOnly() or is_yaml(text):
            return
        self._completion = completion = complete(text, caret)
        typed = text[completion.span[0] : completion.span[1]]
        if any(each.text != typed for each in completion.suggestions):
            box = self.cursorRect(self.cursor_over((completion.span[0], completion.span[0])))
            top = self.viewport().mapTo(self.window(), box.topLeft())
            self.suggestions.offer(self.window(), completion, top, box.height())

    def event(self, event: QEvent) -> bool:
        is_offering = isinstance(event, QKeyEvent) and self.suggestions.isVisible()
        return (is_offering and claim_escape(event)) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        listed, key = self.suggestions, event.key()
        if listed.isVisible() and key in _STEPS:
            listed.step(_STEPS[key])
        elif listed.isVisible() and key in _TAKING:
            self._take(listed.currentIndex())
        elif listed.isVisible() and key == _Key.Key_Escape:
            listed.hide()
        else:
            was_open, before = listed.isVisible(), self.buffer.text
            super().keyPressEvent(event)
            starts = event.text() == '"' or event.text().isalpha()
            if self.buffer.text != before and (was_open or starts):
                listed.hide()
                if len(before) < _LONGEST_UNASKED:
                    self.suggest()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.suggestions.hide()
        super().mousePressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.suggestions.hide()
        super().focusOutEvent(event)

    def _take(self, index: QModelIndex) -> None:
        span, chosen = self._completion.span, self._completion.suggestions[index.row()]
        self.suggestions.hide()
        self.replace(span, chosen.text, "Completion")
        self.setTextCursor(self.cursor_over((span[0] + chosen.caret, span[0] + chosen.caret)))
        if chosen.text[chosen.caret - 1 :].startswith('""'):  # A keyword's values come next.
            self.suggest()


class _Suggestions(QTreeWidget):
    """It lies over the window, which has more room than the pane, and never takes the keyboard."""

    def __init__(self, editor: QWidget) -> None:
        super().__init__(editor)
        self.setProperty("part", "suggestions")
        self.setAccessibleName("Completions")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.hide()

    def offer(self, window: QWidget, completion: Completion, at: QPoint, line: int) -> None:
        if self.parent() is not window:
            self.setParent(window)
        self.clear()
        for each in completion.suggestions:
            item = QTreeWidgetItem(self, [one_line(each.word, 40), each.about])
            item.setFont(0, code_font())
            item.setForeground(1, theme().muted)
        self.setCurrentIndex(self.model().index(0, 0))
        self.ensurePolished()
        rows = min(_ROWS, len(completion.suggestions))
        height = rows * self.sizeHintForRow(0) + 2 * self.frameWidth()
        is_below = at.y() + line + height + 4 < window.height()
        top = at.y() + line + 2 if is_below else at.y() - height - 2
        self.setGeometry(min(at.x() - 8, window.width() - _WIDTH - 6), top, _WIDTH, height)
        self.show()
        self.raise_()

    def step(self, by: int) -> None:
        row = (self.currentIndex().row() + by) % self.topLevelItemCount()
        self.setCurrentIndex(self.model().index(row, 0))
