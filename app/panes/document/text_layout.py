"""The layout of the document: Qt's plain one, with headroom for tags and tables left unwrapped.

Qt asks for a paragraph's box only when it is about to show it, so the work here is done for what
is on screen, however long the document and however many its highlights.
"""

import re
from collections import defaultdict

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QTextBlock,
    QTextCharFormat,
    QTextDocument,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QPlainTextDocumentLayout

from deg.spans import Span

from ...presentation.highlights import Highlights
from ...widgets.projection import Projection, units
from .tag_lanes import TagRequest, place_tags
from .tags import PlacedHighlight, TagStyle
from .text_tables import is_row, tab_stops, tabbed_run

MARGIN = 26

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc]")
_FULL_WIDTH = re.compile("[\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\uffe0-\uffe6]+")


class DocumentLayout(QPlainTextDocumentLayout):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.projection = Projection("")
        self.highlights = Highlights()
        self.tag_style = TagStyle(document.defaultFont())
        self.fixed_width = False
        self.width = 600.0
        self._placed: dict[int, list[PlacedHighlight]] = {}
        self._stops: list[tuple[range, list[float]]] = []
        self._widest = 0.0
        self._headroom = 0.0
        """The most that any line has been given for its tags."""
        self._announce = QTimer(self, singleShot=True, interval=0)
        self._announce.timeout.connect(self._announce_size)

    def invalidate(self, *, measures: bool = False) -> None:
        """`measures` says that the text or the font has changed, and not only the highlights."""
        self._placed.clear()
        self._headroom = 0.0
        if measures:
            self._stops.clear()
            self._widest = 0.0
        self._announce.start()

    def placed(self, block: QTextBlock) -> list[PlacedHighlight]:
        return self._placed.get(block.blockNumber(), [])

    def documentSize(self) -> QSizeF:
        return QSizeF(self._widest, self.document().lineCount())

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        box = super().blockBoundingRect(block)
        if not block.isValid():
            return box
        # A first line at y = 0 means that Qt has laid the block out again without headroom.
        if block.blockNumber() not in self._placed or block.layout().lineAt(0).y() == 0:
            self._break_lines(block)
            self._placed[block.blockNumber()] = self._make_room(block)
            box = super().blockBoundingRect(block)
        # Qt ends the scroll bar as if the top line had no headroom, which would hide the last line.
        return box if block.next().isValid() else box.adjusted(0, 0, 0, self._headroom)

    def boxes(self, block: QTextBlock, span: Span) -> list[tuple[int, QRectF]]:
        """Where a span lies in a paragraph: each line's number, and a box for each stretch."""
        start, end = (place - block.position() for place in self.projection.positions(span))
        layout, found = block.layout(), []
        mixed = bool(_RIGHT_TO_LEFT.search(block.text()))
        first = layout.lineForTextPosition(max(0, start))
        for number in range(first.lineNumber(), layout.lineCount()) if first.isValid() else ():
            line = layout.lineAt(number)
            low, high = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
            if low >= high:
                break
            if mixed:  # One stretch of text may be several on screen.
                edges = [run.boundingRect() for run in line.glyphRuns(low, high - low)]
                stretches = _joined(sorted((edge.left(), edge.right()) for edge in edges))
            else:
                stretches = [(_x(line.cursorToX(low)), _x(line.cursorToX(high)))]
            # A fallback font can make a line far deeper than its letters.
            height = min(line.height(), line.ascent() + self.tag_style.descent + 1)
            found += [
                (number, QRectF(left - 2, line.y(), right - left + 4, height))
                for left, right in stretches
            ]
        return found

    def _break_lines(self, block: QTextBlock) -> None:
        text, layout = block.text(), block.layout()
        option = QTextOption(self.document().defaultTextOption())
        unbroken = is_row(text)
        if unbroken:
            option.setWrapMode(QTextOption.WrapMode.NoWrap)
        if "\t" in text:
            option.setTabArray(self._tab_stops(block.blockNumber()))
        if block.textDirection() == Qt.LayoutDirection.RightToLeft:
            option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        spacing = self._double_cells(text) if unbroken and self.fixed_width else []
        if (spacing or layout.formats()) and not layout.preeditAreaText():
            layout.setFormats(spacing)
        layout.setTextOption(option)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width - 2 * MARGIN)
            if unbroken:  # Or a long right-aligned row would run off the left, out of reach.
                line.setLineWidth(max(line.width(), line.naturalTextWidth()))
            line.setPosition(QPointF(MARGIN, 0))
        layout.endLayout()
        # Qt paints nothing in the last margin's width of the page.
        widest = layout.lineAt(0).naturalTextWidth() + 2 * MARGIN if unbroken else 0
        if widest > self._widest or block.lineCount() != layout.lineCount():
            self._widest = max(self._widest, widest)
            block.setLineCount(layout.lineCount())
            self._announce.start()

    def _make_room(self, block: QTextBlock) -> list[PlacedHighlight]:
        start = self.projection.offset(block.position())
        end = self.projection.offset(block.position() + block.length() - 1)
        placed: list[PlacedHighlight] = []
        boxes: dict[int, list[QRectF]] = defaultdict(list)
        tagged: dict[int, list[PlacedHighlight]] = defaultdict(list)
        for highlight in self.highlights.within((start, end)):
            found = self.boxes(block, highlight.span)
            placed.append(PlacedHighlight(highlight, [box for _, box in found]))
            for number, box in found:
                boxes[number].append(box)
            starts_here = not self.projection.text[highlight.span[0] : start].strip("\r\n")
            if found and starts_here and not highlight.is_continuation:
                tagged[found[0][0]].append(placed[-1])

        style, layout, y = self.tag_style, block.layout(), 0.0
        for number in range(layout.lineCount()):
            line, owners = layout.lineAt(number), tagged[number]
            requests = [
                TagRequest(each.boxes[0].left(), each.boxes[0].right(), style.width(each.highlight))
                for each in owners
            ]
            places = place_tags(requests, max(self.width, line.naturalTextRect().right()) - 4)
            lanes = max((place.lane + 1 for place in places), default=0)
            headroom = style.leading + lanes * style.pitch + (2 if lanes else 0)
            self._headroom = max(self._headroom, headroom)
            y += headroom
            line.setPosition(QPointF(MARGIN, y))
            for box in boxes[number]:
                box.moveTop(y)
            for owner, request, place in zip(owners, requests, places, strict=True):
                top = y - (place.lane + 1) * style.pitch
                owner.tag = QRectF(place.x, top + 1, request.width, style.height)
            y += round(line.height())
        return placed

    def _tab_stops(self, number: int) -> list[float]:
        lines = self.projection.paragraphs
        if number >= len(lines):
            return []
        for run, stops in self._stops:
            if number in run:
                return stops
        metrics, run = QFontMetricsF(self.document().defaultFont()), tabbed_run(lines, number)
        gap = metrics.horizontalAdvance("0000")
        stops = tab_stops(lines[run.start : run.stop], metrics.horizontalAdvance, gap)
        self._stops.append((run, stops))
        return stops

    def _double_cells(self, text: str) -> list[QTextLayout.FormatRange]:
        """A table of spaces counts a CJK character as two columns; its glyph is narrower."""
        metrics, formats = QFontMetricsF(self.document().defaultFont()), []
        for found in _FULL_WIDTH.finditer(text):
            short = 2 * metrics.horizontalAdvance("0") - metrics.horizontalAdvance(found.group()[0])
            style = QTextCharFormat()
            style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
            style.setFontLetterSpacing(short)
            stretch = QTextLayout.FormatRange()
            stretch.start, stretch.length = units(text[: found.start()]), len(found.group())
            stretch.format = style
            formats.append(stretch)
        return formats

    def _announce_size(self) -> None:
        self.documentSizeChanged.emit(self.documentSize())


def _x(answer: object) -> float:
    """PySide returns `cursorToX`'s answer together with the position that it was asked about."""
    assert isinstance(answer, tuple)
    return float(answer[0])


def _joined(stretches: list[tuple[float, float]]) -> list[tuple[float, float]]:
    joined: list[tuple[float, float]] = []
    for left, right in stretches:
        if joined and left <= joined[-1][1] + 2:
            joined[-1] = joined[-1][0], max(right, joined[-1][1])
        else:
            joined.append((left, right))
    return joined
