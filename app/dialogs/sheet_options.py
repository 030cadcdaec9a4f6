"""Choosing the columns of an exported sheet, and their order."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from deg.exchange import SheetLayout, sheet_columns
from deg.schema import FillPlan

from ..presentation.wording import one_line
from ..widgets.controls import icon_button
from ..widgets.item_models import Role
from ..widgets.layouts import column, row

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class SheetOptions(QWidget):
    def __init__(self, plan: FillPlan | None, layout: SheetLayout) -> None:
        super().__init__()
        self._all = sheet_columns(plan) if plan else []
        chosen = self._all if layout.columns is None else layout.columns
        self.columns = QListWidget()
        self.columns.setAccessibleName("Columns, in their order")
        self.columns.setProperty("part", "columns")
        self.columns.ensurePolished()  # Or the rows are measured without their padding.
        self.columns.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.columns.setMinimumHeight(80)
        for name in dict.fromkeys([*chosen, *self._all]):
            item = QListWidgetItem(one_line(name, 80), self.columns)
            item.setData(Role.UserRole, name)
            item.setCheckState(_TICKS[name in chosen])
        self.columns.setCurrentRow(0)
        moves = column(spacing=2)
        for step, way in ((-1, "Up"), (1, "Down")):
            move, name = partial(self._move, step), f"Move the Column {way}  (Alt+{way})"
            moves.addWidget(icon_button(f"move-{way.lower()}", name, move, "icon-menu"))
            QShortcut(f"Alt+{way}", self, move)
        moves.addStretch(1)
        self.bookkeeping = _box(
            "Add the bookkeeping columns: id, row and status", layout.bookkeeping
        )
        self.flat = _box("One flat sheet, with a record's fields on each of its rows", layout.flat)
        self.links = _box("Link to each source file", layout.links)
        listed = row(self.columns, moves, spacing=4)
        self.setLayout(column(listed, self.bookkeeping, self.flat, self.links, spacing=6))

    @property
    def chosen(self) -> SheetLayout:
        """Columns that were left as they are stay open to fields that are added later."""
        items = map(self.columns.item, range(self.columns.count()))
        names = [each.data(Role.UserRole) for each in items if each.checkState() is _TICKS[True]]
        return SheetLayout(
            None if names == self._all else tuple(names),
            bookkeeping=self.bookkeeping.isChecked(),
            flat=self.flat.isChecked(),
            links=self.links.isChecked(),
        )

    def _move(self, step: int) -> None:
        number = self.columns.currentRow()
        if number >= 0 and 0 <= number + step < self.columns.count():
            self.columns.insertItem(number + step, self.columns.takeItem(number))
            self.columns.setCurrentRow(number + step)


def _box(words: str, is_checked: bool) -> QCheckBox:
    box = QCheckBox(words)
    box.setChecked(is_checked)
    return box
