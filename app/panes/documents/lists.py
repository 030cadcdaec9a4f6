"""The list of documents and the queue of fields. Only the rows on screen are looked at."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QIcon, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from deg.project import DocumentEntry, DocumentStatus

from ...widgets.controls import tip
from ...widgets.fonts import reading_font
from ...widgets.icons import icon
from ...widgets.item_models import ROOT, Index, Role
from ...widgets.symbols import paint_box
from ...widgets.theme import mix, theme

_MIDDLE = Qt.AlignmentFlag.AlignVCenter

STATUSES = {
    DocumentStatus.TO_REVIEW: ("review", "To review"),
    DocumentStatus.REVIEWED: ("done", "Reviewed"),
    DocumentStatus.PARTLY_CHECKED: ("partly-checked", "Partly checked"),
    DocumentStatus.ACCEPTED: ("accepted", "Accepted, unchecked"),
    DocumentStatus.UNFILLED: ("unfilled", "Not filled yet"),
    DocumentStatus.STALE: ("stale", "Out of date"),
    DocumentStatus.FAILED: ("error", "Failed"),
}
"""An icon's name and the words for each."""


class ListItem(NamedTuple):
    title: str
    about: str
    """For the tool tip and screen readers."""
    figure: str = ""
    icon_name: str = ""
    subtitle: str = ""


def document_item(entry: DocumentEntry, title: str, is_filling: bool) -> ListItem:
    icon_name, words = ("filling", "Being filled") if is_filling else STATUSES[entry.status]
    left = entry.to_review if entry.status is DocumentStatus.TO_REVIEW else 0
    if left and not is_filling:
        words = f"{left:,} to review"
    about = f"{words}: {entry.failure}" if entry.failure else words
    if entry.members:
        title = f"{title} ({len(entry.members):,})"
        about = f"{about}. A record of {len(entry.members):,} documents"
    return ListItem(title, about, f"{left:,}" if left else "", icon_name)


class _ItemModel(QAbstractListModel):
    def __init__(self, item: Callable[[int], ListItem], parent: QTableView) -> None:
        super().__init__(parent)
        self.item = item
        self.keys: Sequence[object] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.keys)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        match role:
            case Role.DisplayRole:
                return self.item(index.row()).title
            case Role.AccessibleDescriptionRole:
                return self.item(index.row()).about
            case Role.ToolTipRole:
                item = self.item(index.row())
                return tip(f"{item.title}\n{item.about}")
        return None


class ItemList(QTableView):
    """A table of one column, because a `QListView` goes through every row when they change."""

    def __init__(self, name: str, item: Callable[[int], ListItem], lines: int) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.items = _ItemModel(item, self)
        self.setAccessibleName(name)
        self.setProperty("part", "sidebar")
        self.setModel(self.items)
        self.setItemDelegate(_ItemDelegate(self))
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self._lines = lines
        self.follow_zoom()

    def follow_zoom(self) -> None:
        height = QFontMetrics(reading_font()).height()
        self.verticalHeader().setDefaultSectionSize(self._lines * height + 10)

    def show_keys(self, keys: Sequence[object]) -> None:
        """One for each row. The rows are left in place if these are as they were."""
        if keys != self.items.keys:
            top = self.verticalScrollBar().value()
            self.items.beginResetModel()
            self.items.keys = keys
            self.items.endResetModel()
            self.updateGeometries()
            self.verticalScrollBar().setValue(top)
        self.viewport().update()

    def point_at(self, row: int | None, *, scroll: bool) -> None:
        if row is None:
            self.selectionModel().clear()
        elif row != self.currentIndex().row():
            flags = self.selectionModel().SelectionFlag.ClearAndSelect
            self.setAutoScroll(scroll)
            self.selectionModel().setCurrentIndex(self.items.index(row), flags)
            self.setAutoScroll(True)


class _ItemDelegate(QStyledItemDelegate):
    def __init__(self, view: ItemList) -> None:
        super().__init__(view)
        self._view = view
        self._icons: dict[str, QIcon] = {}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, item = theme(), self._view.items.item(index.row())
        box = option.rect.adjusted(6, 1, -6, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if is_selected or option.state & QStyle.StateFlag.State_MouseOver:
            focused = mix(colours.window, colours.accent, 0.22)
            chosen = focused if self._view.hasFocus() else colours.line
            hovered = mix(colours.window, colours.text, 0.05)
            paint_box(painter, box, 6, chosen if is_selected else hovered)
        box.adjust(8, 0, -8, 0)
        if item.icon_name:
            if item.icon_name not in self._icons:
                self._icons[item.icon_name] = icon(item.icon_name)
            self._icons[item.icon_name].paint(painter, box.left() - 2, box.center().y() - 7, 16, 16)
            box.setLeft(box.left() + 21)
        painter.setFont(reading_font(-1, QFont.Weight.DemiBold))
        painter.setPen(colours.warning)
        painter.drawText(box, _MIDDLE | Qt.AlignmentFlag.AlignRight, item.figure)
        box.setRight(box.right() - painter.fontMetrics().horizontalAdvance(item.figure) - 6)
        if item.subtitle:
            half = box.height() // 2
            painter.setPen(colours.muted)
            _write(painter, box.adjusted(0, half, 0, -3), item.subtitle, reading_font(-1.5))
            box.adjust(0, 4, 0, -half)
        painter.setPen(colours.text)
        _write(painter, box, item.title, reading_font())
        painter.restore()


def _write(painter: QPainter, box: QRect, text: str, font: QFont) -> None:
    painter.setFont(font)
    # Files of one batch differ at the end of their names.
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    painter.drawText(box, _MIDDLE | Qt.AlignmentFlag.AlignLeft, text)
