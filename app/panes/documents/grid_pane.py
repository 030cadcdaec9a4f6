"""A row for each document and a column for each field. Enter opens a cell in its document."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QStyleOptionViewItem, QTableView, QWidget

from deg.exchange import tab_separated
from deg.wording import counted

from ...presentation.grid import GridRow
from ...services.app_services import AppServices
from ...widgets import clipboard
from ...widgets.controls import Button, ElidedLabel, heading
from ...widgets.fitting import ValueDelegate, in_column
from ...widgets.fonts import reading_font
from ...widgets.keys import ENTER
from ...widgets.layouts import column, header
from .grid_model import GridModel

_NAME_WIDTH, _NARROWEST, _WIDEST = 170, 72, 240
_MEASURED_ROWS = 25


class GridPane(QWidget):
    left = Signal()

    def __init__(self, services: AppServices, notices: QWidget) -> None:
        super().__init__()
        self._services = services
        self._fitted: list[str] | None = None
        self._column = 0
        self.cells = GridModel(services, self)
        self.table = _GridTable(services, self.cells)
        self.table.setTabKeyNavigation(False)
        self.table.setProperty("part", "grid")
        self.table.setAccessibleName("Grid")
        self.table.setItemDelegate(_AlignedDelegate(self.table, in_column))
        self.table.setIconSize(QSize(14, 14))
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().hide()
        self.follow_zoom()
        across = self.table.horizontalHeader()
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        across.setHighlightSections(False)
        across.setStretchLastSection(True)
        across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        across.setSortIndicatorShown(True)
        across.setSortIndicatorClearable(True)
        across.sortIndicatorChanged.connect(self.cells.sort)
        self.cells.modelReset.connect(self._follow)
        self.table.selectionModel().currentColumnChanged.connect(self._note_column)
        self.table.doubleClicked.connect(self._open)
        hint = ElidedLabel("Enter opens the cell in its document · a heading or S sorts", "muted")
        hint.setContentsMargins(10, 0, 0, 0)
        back = Button("Back to the Document", self.left.emit, "quiet")
        copy = Button("Copy All", self._copy_all, "quiet")
        bar = header(heading("Grid"), hint, None, copy, back)
        self.setLayout(column(bar, notices, self.table))
        self.setFocusProxy(self.table)
        services.workspace.documents.listed.listen(self._refresh)
        services.workspace.viewer.switched.listen(self._follow)
        services.workspace.project_opened.listen(self._unsort)
        services.indexer.rows_loaded.listen(self._show_rows)

    def follow_zoom(self) -> None:
        self.table.setFont(font := reading_font())
        self.table.verticalHeader().setDefaultSectionSize(QFontMetrics(font).height() + 11)
        self._fitted = None
        if self.isVisible():
            self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._open(self.table.currentIndex())
        elif event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        if self.isVisible():
            columns = self.cells.columns
            self.cells.sync()
            if self.cells.columns != columns:
                self._unsort()
            if not self.table.currentIndex().isValid():
                self._follow()
            self.table.viewport().update()

    def _follow(self) -> None:
        row = self.cells.rows.get(self._services.workspace.current.id)
        if self.isVisible() and row is not None:
            column = min(self._column, self.cells.columnCount() - 1)
            self.table.setCurrentIndex(self.cells.index(row, column))

    def _note_column(self, current: QModelIndex) -> None:
        """Sorting resets the model, which forgets the current cell."""
        self._column = current.column() if current.isValid() else self._column

    def _unsort(self) -> None:
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def _copy_all(self) -> None:
        self.table.selectAll()
        self.table.copy()

    def _show_rows(self) -> None:
        self.table.viewport().update()
        if self._fitted != self.cells.columns:
            self._fit()

    def _fit(self) -> None:
        """Once for each schema, so that widths which the user has dragged stay."""
        cells, measure = self.cells, self.table.fontMetrics().horizontalAdvance
        self._fitted, first = cells.columns, max(0, self.table.rowAt(0))
        rows = range(first, min(first + _MEASURED_ROWS, cells.rowCount()))
        self.table.setColumnWidth(0, _NAME_WIDTH)
        for number in range(1, cells.columnCount()):
            widths = [measure(cells.index(row, number).data() or "") for row in rows]
            width = (
                max([*widths, measure(cells.headerData(number, Qt.Orientation.Horizontal))]) + 38
            )
            self.table.setColumnWidth(number, max(_NARROWEST, min(width, _WIDEST)))

    def _open(self, index: QModelIndex) -> None:
        if index.isValid():
            place = self.cells.place(index)
            self.left.emit()
            self._services.workspace.viewer.go(place)


class _GridTable(QTableView):
    def __init__(self, services: AppServices, cells: GridModel) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self._services, self._cells = services, cells
        self.setModel(cells)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() == Qt.Key.Key_S and not event.modifiers():
            self._sort_by(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """The rows and columns that have a selected cell. Whole columns get their headings."""
        cells, ranges = self._cells, self.selectionModel().selection().toList()
        numbers = sorted({n for each in ranges for n in range(each.top(), each.bottom() + 1)})
        columns = sorted({n for each in ranges for n in range(each.left(), each.right() + 1)})
        entries = [cells.entries[number] for number in numbers]
        pointers = [cells.columns[number - 1] for number in columns if number]
        has_headings = len(entries) == cells.rowCount() and len(entries) * len(columns) > 1

        def put(rows: Mapping[int, GridRow]) -> None:
            lines = (line for each in columns for line in cells.copied_column(each, entries, rows))
            table = list(zip(*lines, strict=True))
            clipboard.put(tab_separated(table if has_headings else table[1:]))
            copied = (row.cells[at] for row in rows.values() for at in pointers if at in row.cells)
            left = sum(cell.needs_review for cell in copied)
            caveat = f", with {counted(left, 'value')} still to review" if left else ""
            self._services.workspace.notices.announced(
                f"Copied {counted(len(entries), 'row')}{caveat}"
            )

        if entries:
            self._services.indexer.read_grid_rows((each.id for each in entries), put)

    def _sort_by(self, column: int) -> None:
        across, order = self.horizontalHeader(), Qt.SortOrder
        is_ascending = across.sortIndicatorOrder() is order.AscendingOrder
        turns = across.sortIndicatorSection() == column and is_ascending
        across.setSortIndicator(column, order.DescendingOrder if turns else order.AscendingOrder)


class _AlignedDelegate(ValueDelegate):
    """Every cell keeps room for its sign, so that a column's values line up."""

    def prepare(self, option: QStyleOptionViewItem) -> None:
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
