"""Values in less room than they need: cut with an ellipsis or broken over lines, never clipped."""

from collections.abc import Callable, Iterable

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from deg.shortening import shortened

from .item_models import Index

_BREAK = "\u200b"
_NEAR_ROWS = 30
"""Rows that are further apart are seldom on the screen together."""


def elided(text: str, metrics: QFontMetrics, room: float, others: Iterable[str] = ()) -> str:
    return shortened(text, lambda words: metrics.horizontalAdvance(words) <= room, others)


def breakable(text: str, metrics: QFontMetrics, room: float) -> str:
    """For drawing only: a word that is wider than a line may be broken anywhere."""
    few = room / max(metrics.maxWidth(), 1)
    for word in {word for word in text.split() if len(word) > few}:
        if metrics.horizontalAdvance(word) > room:
            text = text.replace(word, _BREAK.join(word))
    return text


def near_rows(row: int, count: int) -> range:
    return range(max(0, row - _NEAR_ROWS), min(count, row + _NEAR_ROWS + 1))


class ValueDelegate(QStyledItemDelegate):
    """Cuts a cell so that it still differs from those that it is compared with."""

    def __init__(self, view: QAbstractItemView, others: Callable[[Index], Iterable[str]]) -> None:
        super().__init__(view)
        self._view, self._others = view, others

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        self.prepare(option)
        if option.text and option.rect.isValid():
            style, view = self._view.style(), self._view
            box = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, view)
            margin = style.pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin, None, view) + 2
            room = box.width() - 2 * margin
            option.text = elided(option.text, option.fontMetrics, room, self._others(index))

    def prepare(self, option: QStyleOptionViewItem) -> None:
        """A subclass may change the cell's look here, before its text is fitted."""


def in_row(index: Index) -> Iterable[str]:
    return (index.sibling(index.row(), n).data() or "" for n in range(index.model().columnCount()))


def in_column(index: Index) -> Iterable[str]:
    rows = near_rows(index.row(), index.model().rowCount())
    return (index.sibling(row, index.column()).data() or "" for row in rows)
