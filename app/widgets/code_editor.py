"""An editor for JSON: colours, line numbers, indenting and marked problems."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import (
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from deg.project.revisions import TextEdit
from deg.schema.source import SourceProblem

from .editor import Editor
from .fonts import code_font, zoom
from .indenting import INDENT, closing_brace, line_break, shift_lines
from .projection import units
from .symbols import paint_box
from .theme import theme

_TOKEN = re.compile(
    r'(?P<key>"(?:[^"\\]|\\.)*+"(?=\s*:))|(?P<string>"(?:[^"\\]|\\.)*+"?)'
    r"|(?P<literal>-?\d[\d.eE+-]*|\b(?:true|false|null)\b)|(?P<punctuation>[\[\]{}:,]+)"
)


class CodeEditor(Editor):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._flagged: dict[int, bool] = {}
        """For each paragraph with a problem, whether it is an error."""
        self._gutter = _Gutter(self)
        self.setLineWrapMode(Editor.LineWrapMode.NoWrap)
        self.document().setDocumentMargin(8)
        self.blockCountChanged.connect(self._fit_gutter)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        self.follow_zoom()

    def follow_zoom(self) -> None:
        self.setFont(code_font(zoom() - 0.5))
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(INDENT))
        self._fit_gutter()

    def mark_problems(self, problems: Sequence[SourceProblem]) -> None:
        selections, self._flagged = [], {}
        for problem in problems:
            start, end = problem.span
            selection = QTextEdit.ExtraSelection()
            selection.cursor = self.cursor_over((max(0, min(start, end - 1)), end))
            underline = QTextCharFormat()
            underline.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            underline.setUnderlineColor(theme().error if problem.is_error else theme().warning)
            selection.format = underline
            selections.append(selection)
            number = self.cursor_over((start, start)).blockNumber()
            self._flagged[number] = self._flagged.get(number, False) or problem.is_error
        self.setExtraSelections(selections)
        self._gutter.update()

    def break_line(self) -> None:
        edit, caret = line_break(self.buffer.text, self.selection, self.buffer.line_ending)
        self._make(edit)
        self.setTextCursor(self.cursor_over((caret, caret)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text, span = self.buffer.text, self.selection
        plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Tab and plain and span[0] == span[1]:
            self.replace(span, INDENT)
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and plain:
            edit = shift_lines(text, span, outwards=event.key() == Qt.Key.Key_Backtab)
            self._make(edit, "Indent")
            if span[0] != span[1]:
                self.setTextCursor(self.cursor_over((edit.start, edit.start + len(edit.new))))
        elif event.text() in ("}", "]"):
            self._make(closing_brace(text, span, event.text()))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Only what is on screen is coloured: a QSyntaxHighlighter would go through every line.
        for block, _ in list(self.visible_blocks()):
            stamp = hash((block.text(), theme().is_dark)) & 0x7FFFFFFF
            if block.userState() != stamp:
                block.setUserState(stamp)
                block.layout().setFormats(list(_colours(block.text())))
                self.document().markContentsDirty(block.position(), block.length())
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def paint_gutter(self, painter: QPainter) -> None:
        colours, width = theme(), self._gutter.width()
        painter.fillRect(self._gutter.rect(), colours.surface)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        folded = [self.cursor_over((at, at)).blockNumber() for at in self.projection.folds]
        for block, corner in self.visible_blocks():
            number = block.blockNumber()
            line = QRectF(0, corner.y(), width - 4, self.fontMetrics().height())
            painter.setPen(colours.faint)
            if number in self._flagged:
                fill = colours.error if self._flagged[number] else colours.warning
                paint_box(painter, line.adjusted(6, 0, 4, 0), 4, fill)
                painter.setPen(colours.surface)
            if number not in folded:
                label = str(number + 1 - bisect_left(folded, number))
                painter.drawText(line, Qt.AlignmentFlag.AlignRight, label)

    def _make(self, edit: TextEdit, label: str = "Typing") -> None:
        self.replace((edit.start, edit.end), edit.new, label)

    def _fit_gutter(self) -> None:
        width = 14 + self.fontMetrics().horizontalAdvance("9" * max(2, len(str(self.blockCount()))))
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(QRect(0, 0, width, self.height()))


class _Gutter(QWidget):
    def __init__(self, editor: CodeEditor) -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._editor.paint_gutter(painter)


def _colours(line: str) -> Iterator[QTextLayout.FormatRange]:
    colours = theme()
    inks = {"key": colours.key, "string": colours.string, "literal": colours.literal}
    for token in _TOKEN.finditer(line):
        style = QTextCharFormat()
        style.setForeground(inks.get(token.lastgroup or "", colours.muted))
        stretch = QTextLayout.FormatRange()
        stretch.start, stretch.length = units(line[: token.start()]), units(token.group())
        stretch.format = style
        yield stretch
