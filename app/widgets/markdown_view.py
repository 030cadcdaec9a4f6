"""Shows the manual's Markdown, with pictures from its folder and links to its headings."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from .fonts import reading_font
from .theme import theme

_PICTURE = re.compile(r"!\[[^\]]*\]\(([^)]+)\)")
_PICTURE_WIDTH, _MARGIN = 760, 26


def heading_anchor(heading: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class MarkdownView(QTextBrowser):
    def __init__(self, folder: Path) -> None:
        super().__init__(openLinks=False)
        self._folder, self._document = folder, QTextDocument(self)
        self.setProperty("part", "manual")

    def show_markdown(self, markdown: str) -> None:
        document = QTextDocument(self)
        document.setDefaultFont(reading_font(0.5))
        document.setMarkdown(markdown)
        document.setDocumentMargin(_MARGIN)
        for name in _PICTURE.findall(markdown):
            if not (picture := QImage(str(self._folder / name))).isNull():
                ratio = self.devicePixelRatioF()
                smooth = Qt.TransformationMode.SmoothTransformation
                room = min(_PICTURE_WIDTH, self.viewport().width() - 3 * _MARGIN)
                picture = picture.scaledToWidth(round(room * ratio), smooth)
                picture.setDevicePixelRatio(ratio)
                document.addResource(document.ResourceType.ImageResource, QUrl(name), picture)
        _space_out(document)
        before, self._document = self._document, document
        self.setDocument(document)
        before.deleteLater()

    def scroll_to_heading(self, anchor: str) -> None:
        for block in _blocks(self.document()):
            if block.blockFormat().headingLevel() and heading_anchor(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.setTextCursor(QTextCursor(block))
                self.verticalScrollBar().setValue(round(top) - 12)
                return


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _space_out(document: QTextDocument) -> None:
    """Qt's Markdown takes no style sheet."""
    for block in _blocks(document):
        style, cursor = block.blockFormat(), QTextCursor(block)
        if style.headingLevel():
            style.setTopMargin(22)
            style.setBottomMargin(8)
        elif style.hasProperty(QTextFormat.Property.BlockCodeFence):
            style.setBackground(theme().window)
            style.setNonBreakableLines(False)
        cursor.setBlockFormat(style)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            grid = table.format()
            grid.setBorderBrush(theme().line)
            grid.setBorderCollapse(False)
            grid.setBorderStyle(grid.BorderStyle.BorderStyle_Solid)
            grid.setBorder(0.5)
            grid.setCellSpacing(0)
            grid.setCellPadding(5)
            grid.setTopMargin(6)
            grid.setBottomMargin(10)
            table.setFormat(grid)
