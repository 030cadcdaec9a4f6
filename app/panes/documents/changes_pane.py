"""The panel under the document that lists the changed values, each with before and after."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from deg.wording import counted

from ...commands.application import Commands
from ...services.app_services import AppServices
from ...state import value_changes
from ...state.notices import NoticeAction
from ...widgets.banner import Banner
from ...widgets.controls import Button, Placeholder, heading, icon_button
from ...widgets.fitting import ValueDelegate, in_row
from ...widgets.keys import ENTER
from ...widgets.layouts import column, header
from .changes_model import AFTER, BEFORE, ChangesModel

_MEASURED_ROWS, _WIDEST = 25, 130


class ChangesPane(QFrame):
    wanted = Signal()
    left = Signal()

    def __init__(self, services: AppServices, commands: Commands) -> None:
        super().__init__()
        self.setProperty("part", "surface")
        self._services = services
        self._workspace = workspace = services.workspace
        self._is_syncing = False
        self.rows = ChangesModel(workspace, self)
        self.table = _table(self.rows)
        self._title = heading("")
        self._put_back = Button("Put Back", self._put_back_selected, "quiet")
        self._put_back.setToolTip("Make the earlier value your correction, in the selected rows")
        self._clear = Button("Clear List", partial(value_changes.clear, workspace), "quiet")
        self._clear.setToolTip("Keep today's values, and list later changes against them")
        self._due = Banner("info", "", NoticeAction("Fill All", commands.fill_all.trigger))
        self._empty = Placeholder(
            "No value has changed",
            "When a schema edit, a setting or learning changes one, it is listed here.",
        )
        close = icon_button("close", "Close this panel", self._close, "quiet")
        bar = header(self._title, None, self._put_back, self._clear, close)
        self.setLayout(column(bar, self._due, self.table, self._empty))
        self.setFocusProxy(self.table)

        self.table.selectionModel().currentRowChanged.connect(self._pick)
        self.table.clicked.connect(self._pick)
        self.table.doubleClicked.connect(self.left)
        workspace.documents.changes_wanted.listen(self._open)
        workspace.documents.listed.listen(self._refresh)
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() in ENTER:
            self._pick(self.table.currentIndex())
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        self.wanted.emit()
        self.show()
        self._refresh()
        self.setFocus()
        if self.rows.keys and not self.table.selectionModel().hasSelection():
            self.table.selectRow(0)

    def _close(self) -> None:
        self.left.emit()
        self.hide()

    def _refresh(self) -> None:
        if self.isHidden():
            return
        listing, keys, row = self._workspace.documents.listing, self.rows.keys, self._current_row
        self._is_syncing = True
        self.rows.sync()
        if self.rows.keys is not keys:
            self._fit()
            if row >= 0 and keys[row] in self.rows.keys:
                self.table.selectRow(self.rows.keys.index(keys[row]))
        self._is_syncing = False
        self.table.viewport().update()
        count, documents = listing.changed.total(), counted(len(listing.changed), "document")
        words = f"{counted(count, 'changed value')} in {documents}"
        self._title.setText(words if count else "Changed values")
        self.table.setVisible(bool(count))
        self._empty.setVisible(not count)
        for button in (self._put_back, self._clear):
            button.setEnabled(bool(count) and not self._workspace.project.is_read_only)
        self._due.label.setText(f"More may change: {counted(listing.due, 'document')} to fill.")
        self._due.setVisible(bool(listing.due) and not self._services.filling.batch.is_running)

    @property
    def _current_row(self) -> int:
        return self.table.currentIndex().row()

    def _fit(self) -> None:
        for number in range(self.rows.columnCount()):
            if number not in (BEFORE, AFTER):
                self.table.resizeColumnToContents(number)
                self.table.setColumnWidth(number, min(self.table.columnWidth(number), _WIDEST))

    def _pick(self, index: QModelIndex, *_: object) -> None:
        if not self._is_syncing and (change := self.rows.change(index.row())):
            value_changes.show(self._workspace, change)

    def _put_back_selected(self) -> None:
        rows = (index.row() for index in self.table.selectionModel().selectedRows())
        value_changes.put_back(self._workspace, [*filter(None, map(self.rows.change, rows))])


def _table(rows: ChangesModel) -> QTableView:
    table = QTableView(wordWrap=False, showGrid=False)
    table.setModel(rows)
    table.setProperty("part", "changes")
    table.setAccessibleName("Changed values")
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.verticalHeader().hide()
    across = table.horizontalHeader()
    across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    across.setHighlightSections(False)
    across.setResizeContentsPrecision(_MEASURED_ROWS)
    across.setMinimumSectionSize(72)
    for number in (BEFORE, AFTER):
        across.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        table.setItemDelegateForColumn(number, ValueDelegate(table, in_row))
    return table
