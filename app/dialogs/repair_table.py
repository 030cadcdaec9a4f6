"""Saying which column of a table is which field."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QTableWidget, QTableWidgetItem, QWidget

from deg import pointers
from deg.project import Refused
from deg.project import operations as ops
from deg.wording import counted

from ..presentation.legend import dotted_name, pointer_words
from ..presentation.wording import one_line
from ..services.table_finder import FoundTable, ListTarget
from ..state.workspace import Workspace
from ..widgets.controls import Label, heading
from ..widgets.layouts import fit_to_screen, row
from ..widgets.prompts import PromptDialog

_PREVIEWED_ROWS = 200


class RepairTableDialog(PromptDialog):
    def __init__(self, workspace: Workspace, found: FoundTable, parent: QWidget) -> None:
        super().__init__(parent, "Repair a Table", f"Fill {counted(len(found.rows), 'Row')}", 520)
        self._workspace, self._found = workspace, found
        self.lists = QComboBox()
        self.lists.setAccessibleName("The list to fill")
        self.lists.addItems(
            [pointer_words(each.pointer, each.array.path) for each in found.targets]
        )
        self.lists.setCurrentIndex(self._likeliest())
        self.columns = [QComboBox() for _ in found.rows[0]]
        self._preview = self._make_preview()
        self._error = Label(tone="error", wrap=True)
        self._error.hide()
        self.keep = QCheckBox("Keep its rows from elsewhere in the document")
        into = row(Label("Fill the list"), self.lists, self.keep, None, spacing=12)
        self.arrange(heading("Which column is which field?", 1.5), self._preview, into, self._error)
        self.lists.currentIndexChanged.connect(self._offer_fields)
        self._offer_fields()
        self.columns[0].setFocus()
        fit_to_screen(self, QSize(760, 420))

    @property
    def _target(self) -> ListTarget:
        return self._found.targets[self.lists.currentIndex()]

    def accept(self) -> None:
        workspace, found, pointer = self._workspace, self._found, self._target.pointer
        columns = {n: box.currentData() for n, box in enumerate(self.columns) if box.currentIndex()}
        repair = partial(ops.repair_table, workspace.project, found.record, pointer, found.table)
        repair = partial(
            repair, columns, source=found.source, keep_other_rows=self.keep.isChecked()
        )
        try:
            is_done = workspace.changes.perform(repair)
        except Refused as reason:
            self._error.show_text(str(reason))
            return
        super().accept()
        if is_done:
            workspace.selection.select(pointer)
            workspace.notices.announced(f"Filled {counted(len(found.rows), 'row')}")

    def _likeliest(self) -> int:
        """The selected list, or else the one with the most fields among the headings."""
        selected = f"{self._workspace.selection.pointer}/"
        ranks = [
            (
                len(each.pointer) if selected.startswith(f"{each.pointer}/") else -1,
                len(each.proposed),
            )
            for each in self._found.targets
        ]
        return ranks.index(max(ranks))

    def _make_preview(self) -> QTableWidget:
        found, rows = self._found, self._found.rows[:_PREVIEWED_ROWS]
        preview = QTableWidget(len(rows) + 1, len(self.columns))
        preview.setAccessibleName("The table's rows")
        preview.setProperty("part", "preview")
        preview.setTabKeyNavigation(False)
        preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        preview.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        preview.setWordWrap(False)
        preview.verticalHeader().hide()
        preview.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        headings = [
            one_line(found.table.header(n, found.text), 40) for n in range(len(self.columns))
        ]
        headings = [words or f"Column {number}" for number, words in enumerate(headings, 1)]
        preview.setHorizontalHeaderLabels(headings)
        for number, box in enumerate(self.columns):
            box.setAccessibleName(f"The field for {headings[number]}")
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.currentIndexChanged.connect(self._enable)
            preview.setCellWidget(0, number, box)
        for down, cells in enumerate(rows, 1):
            for across, cell in enumerate(cells):
                words = one_line(cell.words(found.text), 40) if cell else ""
                preview.setItem(down, across, QTableWidgetItem(words))
        return preview

    def _offer_fields(self) -> None:
        target = self._target
        depth = len(pointers.split(target.array.item.path))
        for number, box in enumerate(self.columns):
            box.clear()
            box.addItem("Leave out")
            for leaf in target.leaves:
                box.addItem(
                    dotted_name(pointers.join(pointers.split(leaf.path)[depth:])), leaf.path
                )
            box.setCurrentIndex(max(0, box.findData(target.proposed.get(number, ""))))
        self._preview.resizeColumnsToContents()
        self._preview.resizeRowToContents(0)

    def _enable(self) -> None:
        self.ok.setEnabled(any(box.currentIndex() > 0 for box in self.columns))
