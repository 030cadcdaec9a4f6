"""The grid's cells, which are fetched only for the rows that are drawn."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from deg.project import DocumentEntry, GridCell, State

from ...presentation.grid import GridRow, cell_words, sorted_by_value, state_words
from ...presentation.legend import dotted_name
from ...presentation.wording import one_line
from ...services.app_services import AppServices
from ...state.history import Location
from ...widgets.controls import tip
from ...widgets.icons import icon
from ...widgets.item_models import ROOT, Index, Role
from ...widgets.theme import theme
from .lists import STATUSES


class GridModel(QAbstractTableModel):
    """The documents of the list, with their names in the first column."""

    def __init__(self, services: AppServices, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self.entries: Sequence[DocumentEntry] = ()
        self.rows: Mapping[int, int] = {}
        """By document, its row."""
        self._ranks: Mapping[int, int] = {}
        """The order of the last sort. As in a spreadsheet, a correction does not move its row."""
        self._sorted_by = -1, Qt.SortOrder.AscendingOrder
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
        entries, rows = listing.entries, listing.rows
        if ranks := self._ranks:
            entries = sorted(entries, key=lambda entry: ranks.get(entry.id, len(ranks)))
            rows = {entry.id: row for row, entry in enumerate(entries)}
        if columns == self.columns and rows == self.rows:
            self.entries = entries
        else:
            self.beginResetModel()
            self.entries, self.rows, self.columns = entries, rows, columns
            self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """A column of -1 goes back to the list's order."""
        self._sorted_by = asked = column, order
        entries = self._services.workspace.documents.listing.entries if column >= 0 else ()
        pointer = self.columns[column - 1] if column > 0 else None

        def arrange(rows: Mapping[int, GridRow]) -> None:
            if self._sorted_by == asked:
                values = {each.id: self.value(each, pointer, rows) for each in entries}
                descending = order is Qt.SortOrder.DescendingOrder
                ordered = sorted_by_value(values, descending=descending)
                self._ranks = {document: rank for rank, document in enumerate(ordered)}
                self.sync()

        if pointer is None:
            arrange({})
        else:
            self._services.indexer.read_grid_rows((each.id for each in entries), arrange)

    def value(
        self, entry: DocumentEntry, pointer: str | None, rows: Mapping[int, GridRow]
    ) -> object:
        """Whole, and not as it is shortened for display. With no pointer, the document's name."""
        if pointer is None:
            return self._services.workspace.documents.title(entry.id, entry.name)
        cell = rows[entry.id].cells.get(pointer) if entry.id in rows else None
        return cell and (cell.text if cell.value is None else cell.value)

    def copied_column(
        self, number: int, entries: Sequence[DocumentEntry], rows: Mapping[int, GridRow]
    ) -> list[list[object]]:
        """Its heading and then its values. Amounts are followed by a column of their currencies."""
        pointer = self.columns[number - 1] if number else None
        heading = self.headerData(number, Qt.Orientation.Horizontal)
        values = [heading, *(self.value(entry, pointer, rows) for entry in entries)]
        known = {at: row.currencies.get(pointer or "") for at, row in rows.items()}
        currencies: list[object] = [f"{heading} currency", *(known.get(e.id) for e in entries)]
        return [values, currencies] if any(known.values()) else [values]

    def place(self, index: Index) -> Location:
        pointer = self.columns[index.column() - 1] if index.column() else None
        return Location(self.entries[index.row()].id, pointer)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.entries)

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
        entry = self.entries[index.row()]
        if index.column():
            row, at = self._services.indexer.grid_row(entry.id), self.columns[index.column() - 1]
            return (cell := row.cells.get(at)) and self._cell(
                cell, row.currencies.get(at, ""), role
            )
        if role == Role.DisplayRole:
            return one_line(self._services.workspace.documents.title(entry.id, entry.name))
        return self._icons[entry.status] if role == Role.DecorationRole else None

    def _cell(self, cell: GridCell, currency: str, role: int) -> Any:
        colours = theme()
        match role:
            case Role.DisplayRole:
                return cell_words(cell, currency)
            case Role.ToolTipRole | Role.AccessibleDescriptionRole:
                state = state_words(cell)
                return (
                    tip(f"{cell_words(cell, currency)} ({state})")
                    if role == Role.ToolTipRole
                    else state
                )
            case Role.DecorationRole:
                return self._signs.get(State.MODEL if cell.needs_review else cell.state)
            case Role.ForegroundRole if cell.needs_review or cell.value is None:
                return colours.warning if cell.needs_review else colours.faint
        return None
