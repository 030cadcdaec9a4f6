"""The open documents. It shows itself once there are two."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtWidgets import QListView, QWidget

from ..commands import Commands
from ..desk import Desk
from ..look.icons import icon
from ..look.widgets import action_button, column, header, heading, tip
from ..results.verdict import tally
from ..results.wording import one_line
from ..state.document import Document

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_STATES = ("unfilled", "filling", "stale", "review", "done")


class _Documents(QAbstractListModel):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent)
        self._desk = desk
        self.documents: list[Document] = []
        self._icons = {state: icon(state) for state in _STATES}

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.documents)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        document = self.documents[index.row()]
        match role:
            case _Role.DisplayRole:
                return one_line(self._desk.workspace.title(document))
            case _Role.DecorationRole:
                return self._icons[self._state(document)[0]]
            case _Role.AccessibleDescriptionRole:
                return self._state(document)[1]
            case _Role.ToolTipRole:
                return tip(f"{document.path or self.data(index)}\n{self._state(document)[1]}")
        return None

    def _state(self, document: Document) -> tuple[str, str]:
        run, outcome = self._desk.filler.run, document.outcome
        if run and run.document is document:
            return "filling", "Being filled"
        if outcome is None or outcome.response is None:
            return "unfilled", "Not filled yet"
        if self._desk.workspace.stale_reason(document):
            return "stale", "Out of date"
        if to_review := tally(outcome).to_review:
            return "review", f"{to_review} to review"
        return ("done", "Filled") if outcome.response.valid else ("review", "Not valid")


class LibraryPane(QWidget):
    def __init__(self, desk: Desk, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace = desk.workspace
        self._model = _Documents(desk, self)
        self.list = QListView()
        self.list.setProperty("part", "library")
        self.list.setAccessibleName("Documents")
        self.list.setUniformItemSizes(True)
        self.list.setIconSize(QSize(16, 16))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addAction(commands.close_document)
        self.list.setModel(self._model)
        self.list.selectionModel().currentChanged.connect(self._pick)
        bar = header(heading("Documents"), None, action_button(commands.new_document, ""))
        self.setLayout(column(bar, self.list))
        self.setMinimumWidth(150)
        workspace.documents_changed.listen(self.refresh)
        workspace.switched.listen(self.refresh)
        for notifier in (
            workspace.text_edited,
            workspace.outcome_changed,
            workspace.schema_checked,
            workspace.preferences_changed,
            desk.filler.changed,
        ):
            notifier.listen(self.list.viewport().update)

    def refresh(self) -> None:
        documents = self._workspace.documents
        if documents != self._model.documents:
            self._model.beginResetModel()
            self._model.documents = list(documents)
            self._model.endResetModel()
        self.list.setCurrentIndex(self._model.index(documents.index(self._workspace.current)))
        self.setVisible(len(documents) > 1)

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and self._model.documents[index.row()] is not self._workspace.current:
            self._workspace.switch_to(self._model.documents[index.row()])
            self._workspace.arrived()
