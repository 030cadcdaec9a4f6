"""A read-only table whose rows can be chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeView

from ...widgets.controls import tip
from ...widgets.fitting import ValueDelegate, in_row
from ...widgets.item_models import ROOT, Index, Role
from ...widgets.keys import ENTER
from ...widgets.theme import theme


@dataclass(frozen=True)
class ReportColumn:
    title: str
    share: float
    """Of the width."""
    is_number: bool = False


@dataclass(frozen=True)
class ReportRow:
    cells: Sequence[str]
    key: object = None
    tones: Mapping[int, str] = field(default_factory=dict)
    """By column, the name of one of the theme's colours."""


class _ReportModel(QAbstractTableModel):
    def __init__(self, columns: Sequence[ReportColumn]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: Sequence[ReportRow] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, _: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if column.is_number else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        return column.title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = self.rows[index.row()], index.column()
        match role:
            case Role.DisplayRole:
                return row.cells[column]
            case Role.ToolTipRole if row.cells[column]:
                return tip(row.cells[column])
            case Role.AccessibleTextRole:
                named = zip(self.columns, row.cells, strict=True)
                return ", ".join(f"{each.title}: {cell}" for each, cell in named if cell)
            case Role.ForegroundRole if column in row.tones:
                return getattr(theme(), row.tones[column])
            case Role.TextAlignmentRole:
                return self.headerData(column, Qt.Orientation.Horizontal, role)
        return None


class ReportTable(QTreeView):
    chosen = Signal(object)
    """A row's key, on a click or Enter."""

    def __init__(self, name: str, *columns: ReportColumn) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True)
        self._rows = _ReportModel(columns)
        self.setModel(self._rows)
        self.setItemDelegate(ValueDelegate(self, in_row))
        self.setAccessibleName(name)
        self.setProperty("part", "report")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionsMovable(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.clicked.connect(self._choose)

    @property
    def rows(self) -> Sequence[ReportRow]:
        return self._rows.rows

    @property
    def key(self) -> object:
        index = self.currentIndex()
        return self.rows[index.row()].key if index.isValid() else None

    def show_rows(self, rows: Sequence[ReportRow]) -> None:
        """The reader's place is kept."""
        if rows == self.rows:
            return
        key, number = self.key, self.currentIndex().row()
        scrolled = self.verticalScrollBar().value()
        self._rows.beginResetModel()
        self._rows.rows = rows
        self._rows.endResetModel()
        if number >= 0:
            same = (at for at, row in enumerate(rows) if row.key == key)
            self.setCurrentIndex(self._rows.index(next(same, min(number, len(rows) - 1)), 0))
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._choose()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        unit = self.viewport().width() / sum(column.share for column in self._rows.columns)
        for number, column in enumerate(self._rows.columns):
            self.setColumnWidth(number, int(unit * column.share))

    def _choose(self) -> None:
        if self.key is not None:
            self.chosen.emit(self.key)
