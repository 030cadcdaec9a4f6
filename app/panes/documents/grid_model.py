"""The grid's cells, which are fetched only for the rows that are drawn."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from deg.project import GridCell, State
from deg.wording import counted

from ...presentation.legend import dotted_name
from ...presentation.wording import one_line, percent, value_words
from ...services.app_services import AppServices
from ...state.history import Location
from ...widgets.controls import tip
from ...widgets.icons import icon
from ...widgets.item_models import ROOT, Index, Role
from ...widgets.theme import theme
from .lists import STATUSES


class GridModel(QAbstractTableModel):
    """The documents of the list, in its order, with their names in the first column."""

    def __init__(self, services: AppServices, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self.listing = services.workspace.documents.listing
        self.columns: list[str] = []
        self._icons = {status: icon(name) for status, (name, _) in STATUSES.items()}
        self._signs = {
            State.MODEL: icon("review"),
            State.CONFIRMED: icon("done"),
            State.CORRECTED: icon("corrected"),
        }

    def sync(self) -> None:
        workspace = self._services.workspace
        listing, columns = workspace.documents.listing, workspace.project.grid_columns()
        if columns == self.columns and listing.rows == self.listing.rows:
            self.listing = listing
        else:
            self.beginResetModel()
            self.listing, self.columns = listing, columns
            self.endResetModel()

    def place(self, index: Index) -> Location:
        pointer = self.columns[index.column() - 1] if index.column() else None
        return Location(self.listing.entries[index.row()].id, pointer)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.listing.entries)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns) + 1

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role != Role.DisplayRole or orientation is not Qt.Orientation.Horizontal:
            return None
        return dotted_name(self.columns[section - 1]) if section else "Document"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.FontRole, Role.CheckStateRole, Role.TextAlignmentRole):
            return None
        entry = self.listing.entries[index.row()]
        if index.column():
            cell = self._services.indexer.grid_row(entry.id).get(self.columns[index.column() - 1])
            return cell and self._cell(cell, role)
        if role == Role.DisplayRole:
            return one_line(self._services.workspace.documents.title(entry.id, entry.name))
        return self._icons[entry.status] if role == Role.DecorationRole else None

    def _cell(self, cell: GridCell, role: int) -> Any:
        colours = theme()
        match role:
            case Role.DisplayRole:
                return _words(cell)
            case Role.ToolTipRole | Role.AccessibleDescriptionRole:
                sure = "" if cell.state.is_checked else f", {percent(cell.confidence)}"
                state = ("the model's" if cell.state is State.MODEL else cell.state.value) + sure
                return tip(f"{_words(cell)} ({state})") if role == Role.ToolTipRole else state
            case Role.DecorationRole:
                return self._signs.get(State.MODEL if cell.needs_review else cell.state)
            case Role.ForegroundRole if cell.needs_review or cell.value is None:
                return colours.warning if cell.needs_review else colours.faint
        return None


def _words(cell: GridCell) -> str:
    if cell.is_array:
        return counted(cell.value, "row")
    return "—" if cell.value is None else value_words(cell.value, 120)
