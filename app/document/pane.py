"""The document, the bar of main actions above it and the evidence below."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from ..commands import Commands
from ..desk import Desk
from ..evidence.strip import EvidenceStrip
from ..look.widgets import Button, Line, Placeholder, action_button, column, header, keys_of, tip
from ..notices.strip import NoticeStrip
from ..state.preferences import runnable_models
from .view import DocumentView


class DocumentPane(QWidget):
    def __init__(self, desk: Desk, commands: Commands) -> None:
        super().__init__()
        self._desk = desk
        workspace = desk.workspace
        self.view = DocumentView(workspace)
        self.evidence = EvidenceStrip(workspace, commands.show_setting)
        self.fill_button = action_button(commands.fill, "Fill", "primary")
        self.cancel_button = action_button(commands.cancel, "Cancel", "")
        for button in (self.fill_button, self.cancel_button):
            button.setMinimumWidth(88)
        self._title = Line(tone="muted")
        self._title.setContentsMargins(10, 0, 10, 0)
        self._model = Button("", kind="menu")
        self._model.setAccessibleName("Model")
        self._model.setToolTip("The model that reads the document")
        self._models = QMenu(self)
        self._models.aboutToShow.connect(self._list_models)
        self._model.setMenu(self._models)
        self._empty = Placeholder(
            "Paste a document",
            f"Press {keys_of(commands.paste)}, or drop a text file here. "
            "It never leaves this computer.",
            action_button(commands.open, "Open a File…", ""),
            action_button(commands.examples, "Browse Examples…", ""),
        )
        self._empty.cover(self.view.viewport())
        bar = header(
            action_button(commands.open, "Open"),
            action_button(commands.examples, "Examples"),
            None,
            self._title,
            None,
            self._model,
            action_button(commands.settings, ""),
            self.fill_button,
            self.cancel_button,
            margin=8,
        )
        layout = column(bar, NoticeStrip(workspace.notices), self.view, self.evidence)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        for notifier in (
            workspace.switched,
            workspace.text_edited,
            workspace.preferences_changed,
            desk.filler.changed,
        ):
            notifier.listen(self._refresh)
        self.evidence.resized.connect(
            self.view.reveal_selection, Qt.ConnectionType.QueuedConnection
        )
        self._refresh()

    def _refresh(self) -> None:
        workspace, running = self._desk.workspace, self._desk.filler.is_filling_current
        self._title.setText(workspace.title(workspace.current))
        self._title.setToolTip(tip(workspace.current.path) if workspace.current.path else "")
        self._empty.setVisible(not workspace.current.text)
        self._model.setText(workspace.preferences.model)
        (self.fill_button if running else self.cancel_button).hide()
        (self.cancel_button if running else self.fill_button).show()

    def _list_models(self) -> None:
        self._models.clear()
        for name in runnable_models():
            action = self._models.addAction(name, partial(self._choose_model, name))
            action.setCheckable(True)
            action.setChecked(name == self._desk.workspace.preferences.model)

    def _choose_model(self, name: str) -> None:
        self._desk.apply(replace(self._desk.workspace.preferences, model=name))
