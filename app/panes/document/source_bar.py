"""The documents of a record, as tabs above the one on screen."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame

from ...commands.files import FileCommands
from ...presentation.wording import one_line
from ...state.notifier import listen_all
from ...state.workspace import Workspace
from ...widgets.controls import action_button, tab_bar
from ...widgets.layouts import row


class SourceBar(QFrame):
    def __init__(self, workspace: Workspace, commands: FileCommands) -> None:
        super().__init__()
        self.setProperty("part", "header")
        self._workspace = workspace
        self._sources: dict[int, str] = {}
        self.tabs = tab_bar()
        self.tabs.setAccessibleName("Documents of this record")
        self.tabs.setUsesScrollButtons(True)
        self.tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        ungroup = action_button(commands.ungroup, "Ungroup", "link")
        self.setLayout(row(self.tabs, None, ungroup, margins=(14, 0, 8, 0)))
        self.tabs.currentChanged.connect(self._pick)
        listen_all(self._refresh, workspace.viewer.switched, workspace.viewer.outcome_changed)
        self.hide()
        self._refresh()

    def _refresh(self) -> None:
        document = self._workspace.current
        with QSignalBlocker(self.tabs):
            if list(document.sources.items()) != list(self._sources.items()):
                self._sources = document.sources
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for name in self._sources.values():
                    self.tabs.addTab(one_line(name.rpartition(" > ")[2], 60).replace("&", "&&"))
            if self._sources:
                self.tabs.setCurrentIndex(list(self._sources).index(document.source))
        self.setVisible(bool(self._sources))

    def _pick(self, number: int) -> None:
        self._workspace.viewer.show_source(list(self._sources)[number])
