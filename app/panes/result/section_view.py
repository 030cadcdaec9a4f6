"""The views of the form's sections. They draw only the rows on screen."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from ...presentation.sections import FormCell, FormFields, FormHeading, FormTable, Section
from ...presentation.status import confidence_words, display_status
from ...state.outcome import doubt_of
from ...widgets.controls import tip
from ...widgets.fitting import near_rows
from ...widgets.item_models import ROOT, Index, Role
from ...widgets.theme import theme
from . import rows

_FEWEST_ROWS = 8
_BARS = {True: Qt.ScrollBarPolicy.ScrollBarAlwaysOn, False: Qt.ScrollBarPolicy.ScrollBarAlwaysOff}


class SectionModel(QAbstractTableModel):
    """A run of fields is one column. A table is its own header row, then a row for each item,
    with the item's number on the left and its lowest confidence on the right."""

    section: Section = FormFields()

    def show(self, section: Section) -> None:
        self.beginResetModel()
        self.section = section
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        section = self.section
        return len(section.rows) + 1 if isinstance(section, FormTable) else len(section.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.section.columns) + 2 if isinstance(self.section, FormTable) else 1

    def at(self, index: Index) -> FormCell | FormHeading | None:
        section, row, column = self.section, index.row(), index.column() - 1
        if not index.isValid():
            return None
        if isinstance(section, FormFields):
            return section.lines[row]
        if not 0 <= column < len(section.columns):
            return None
        return section.rows[row - 1][column] if row else section.columns[column]

    def find(self, pointer: str) -> QModelIndex | None:
        section = self.section
        if isinstance(section, FormFields):
            for row, line in enumerate(section.lines):
                if pointer in ((line.pointer,) if isinstance(line, FormCell) else line.pointers):
                    return self.index(row, 0)
            return None
        for row, cells in enumerate(section.rows):
            for column, cell in enumerate(cells):
                if cell.pointer == pointer:
                    return self.index(row + 1, column + 1)
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        line = self.at(index)
        if line is None:
            return None
        words = line.label
        if isinstance(line, FormHeading):
            words += f": {line.count}" if line.count else ""
        elif (answer := line.answer) and (field := line.field):
            review_label = f"{display_status(answer, field.state).value}, {confidence_words(field)}"
            review_label = field.state.value if field.state.is_checked else review_label
            words += f": {line.words} ({'check again' if field.flag else review_label})"
            words += f", from {answer.source}" if answer.source else ""
            words += f". {doubt}" if (doubt := doubt_of(field)) else ""
        if role != Role.ToolTipRole:
            return words
        described = isinstance(line, FormCell) and line.leaf.description[:400]
        return tip(f"{words}\n{described}" if described else words)


class SectionView(QTableView):
    """As tall as its rows, so that the form scrolls as a whole.

    Only a table too tall for the pane scrolls by itself, under its header row.
    """

    picked = Signal(str, object)
    """The pointer that was clicked, and the modifier keys."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = SectionModel(self)
        self.selection: str | None = None
        self.selected_rows: frozenset[str] = frozenset()
        self.faded = False
        self.name_width = 0
        self._natural: list[int] = []
        self._room = 400
        self.setModel(self.cells)
        self.setItemDelegate(_SectionDelegate(self))
        self.setShowGrid(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setAutoScroll(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_section(self, section: Section, name_width: int) -> None:
        self.name_width = name_width
        self.setAccessibleName("Rows of a list" if isinstance(section, FormTable) else "Fields")
        self.verticalHeader().setDefaultSectionSize(rows.row_height())
        self.cells.show(section)
        self._natural = rows.column_widths(section) if isinstance(section, FormTable) else [0]
        self._fit()
        if isinstance(section, FormTable) and not section.rows:
            self.horizontalScrollBar().setValue(0)

    def select(self, pointer: str | None) -> None:
        """Only the two cells are drawn again: a whole table takes a good part of a frame."""
        for each in (self.selection, pointer):
            if each is not None and (index := self.cells.find(each)) is not None:
                self.viewport().update(self.visualRect(index))
        self.selection = pointer

    def select_rows(self, pointers: frozenset[str]) -> None:
        if pointers != self.selected_rows:
            self.selected_rows = pointers
            self.viewport().update()

    def is_row_selected(self, row: int) -> bool:
        first = self.cells.index(row, isinstance(self.cells.section, FormTable))
        line = self.cells.at(first) if self.selected_rows else None
        pointer = line.pointer if isinstance(line, FormCell) else None
        while pointer and pointer not in self.selected_rows:
            pointer = pointer.rpartition("/")[0]
        return bool(pointer)

    def set_room(self, height: int) -> None:
        self._room = height
        self._fit()

    def shown_row(self, index: Index) -> int:
        """Whichever row is at the top of a table gives its place to the header."""
        is_table = isinstance(self.cells.section, FormTable)
        return 0 if is_table and index.row() == self.verticalScrollBar().value() else index.row()

    def box_of(self, pointer: str) -> QRect | None:
        """Where a leaf is, once it has been scrolled into view within this section."""
        index = self.cells.find(pointer)
        if index is None:
            return None
        self.scrollTo(index)
        if self.shown_row(index) != index.row():
            self.verticalScrollBar().setValue(index.row() - 1)
        return self.visualRect(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        line = self.cells.at(index.siblingAtRow(self.shown_row(index)))
        if isinstance(line, FormCell) and line.pointer is not None:
            self.picked.emit(line.pointer, event.modifiers())
        elif isinstance(line, FormHeading) and line.pointers:
            self.picked.emit(line.pointers[0], event.modifiers())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        is_table, count = isinstance(self.cells.section, FormTable), self.cells.rowCount()
        height, bar = rows.row_height(), self.horizontalScrollBar().sizeHint().height()
        shown = min(count, max(_FEWEST_ROWS, self._room // height - 2)) if is_table else count
        room = self.width() - bar * (shown < count)
        widths = rows.fitted(self._natural, room)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        overflows = sum(widths) > room
        self.setHorizontalScrollBarPolicy(_BARS[overflows])
        self.setVerticalScrollBarPolicy(_BARS[shown < count])
        padding = 6 if is_table and shown == count else 0
        self.setFixedHeight(shown * height + (bar if overflows else padding))


class _SectionDelegate(QStyledItemDelegate):
    def __init__(self, view: SectionView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, box = self._view, QRectF(option.rect)
        section, row = view.cells.section, view.shown_row(index)
        line = view.cells.at(view.cells.index(row, index.column()))
        pointer = line.pointer if isinstance(line, FormCell) else None
        selected = pointer is not None and pointer == view.selection
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.55 if view.faded else 1)
        if view.is_row_selected(row):
            painter.fillRect(box, theme().tint(theme().accent, 1.3))
        if isinstance(section, FormTable):
            rows.paint_table_cell(painter, box, section, row, index.column(), selected)
        elif isinstance(line, FormCell):
            others = (section.lines[near] for near in near_rows(row, len(section.lines)))
            rows.paint_field(painter, box, line, view.name_width, selected, others)
        elif line:
            rows.paint_heading(painter, box, line, view.selection in line.pointers)
        painter.restore()
