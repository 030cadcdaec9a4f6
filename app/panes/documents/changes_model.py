"""The changed values as a table. They are read only for the rows that are drawn."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from deg.project import ProjectError
from deg.project.value_changes import ValueChange

from ...presentation.value_changes import HEADINGS, change_words
from ...presentation.wording import one_line
from ...state.workspace import Workspace
from ...widgets.controls import tip
from ...widgets.item_models import ROOT, Index, Role
from ...widgets.theme import theme

BEFORE, AFTER = HEADINGS.index("Before"), HEADINGS.index("After")


class ChangesModel(QAbstractTableModel):
    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.keys: list[tuple[int, int]] = []
        """For each row, the document and the number of the change in it."""
        self._loaded: dict[int, list[tuple[ValueChange, tuple[str, ...]]]] = {}

    def sync(self) -> None:
        counts = self._workspace.documents.listing.changed
        keys = [(document, n) for document in sorted(counts) for n in range(counts[document])]
        self._loaded = {}
        if keys != self.keys:
            self.beginResetModel()
            self.keys = keys
            self.endResetModel()

    def change(self, row: int) -> ValueChange | None:
        return found[0] if (found := self._row(row)) else None

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.keys)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(HEADINGS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        is_heading = role == Role.DisplayRole and orientation is Qt.Orientation.Horizontal
        return HEADINGS[section] if is_heading else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        wanted = Role.DisplayRole, Role.ToolTipRole, Role.ForegroundRole
        if role not in wanted or (found := self._row(index.row())) is None:
            return None
        change, words = found
        if role == Role.DisplayRole:
            return words[index.column()]
        if role == Role.ToolTipRole:
            return tip("\n".join(map(": ".join, zip(HEADINGS, words, strict=True))))
        if index.column() == len(HEADINGS) - 1 and change.field and change.field.needs_review:
            return theme().warning
        return None if index.column() in (BEFORE, AFTER) else theme().muted

    def _row(self, row: int) -> tuple[ValueChange, tuple[str, ...]] | None:
        """None while the listing lags behind the project."""
        if not 0 <= row < len(self.keys):
            return None
        (document, number), project = self.keys[row], self._workspace.project
        if document not in self._loaded:
            self._loaded[document] = []
            with suppress(ProjectError):
                name = project.store.record(document).name
                title = one_line(self._workspace.documents.title(document, name))
                changes = project.value_changes.of(document)
                self._loaded[document] = [(each, change_words(title, each)) for each in changes]
        return next(iter(self._loaded[document][number:]), None)
