"""A row for each document and a column for each field. Enter opens a cell in its document."""

from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from ...services.app_services import AppServices
from ...widgets.controls import Button, ElidedLabel, heading
from ...widgets.fonts import reading_font
from ...widgets.item_models import Index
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
        self.cells = GridModel(services, self)
        self.table = QTableView(wordWrap=False, showGrid=False)
        self.table.setTabKeyNavigation(False)
        self.table.setProperty("part", "grid")
        self.table.setAccessibleName("Grid")
        self.table.setModel(self.cells)
        self.table.setItemDelegate(_AlignedDelegate(self.table))
        self.table.setIconSize(QSize(14, 14))
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().hide()
        self.follow_zoom()
        across = self.table.horizontalHeader()
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        across.setHighlightSections(False)
        across.setStretchLastSection(True)
        self.table.doubleClicked.connect(self._open)
        hint = ElidedLabel("Enter opens the cell in its document", "muted")
        hint.setContentsMargins(10, 0, 0, 0)
        back = Button("Back to the Document", self.left.emit, "quiet")
        self.setLayout(column(header(heading("Grid"), hint, None, back), notices, self.table))
        self.setFocusProxy(self.table)
        services.workspace.documents.listed.listen(self._refresh)
        services.workspace.viewer.switched.listen(self._follow)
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
            self.cells.sync()
            if not self.table.currentIndex().isValid():
                self._follow()
            self.table.viewport().update()

    def _follow(self) -> None:
        row = self.cells.listing.rows.get(self._services.workspace.current.id)
        if self.isVisible() and row is not None:
            column = max(0, self.table.currentIndex().column())
            self.table.setCurrentIndex(self.cells.index(row, column))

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


class _AlignedDelegate(QStyledItemDelegate):
    """Every cell keeps room for its sign, so that a column's values line up."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
