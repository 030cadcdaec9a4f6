"""The About dialog: versions, the device, and where data is kept."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from deg.registry.roster import own_folder
from deg.registry.store import hub_cache

from ..desk import Desk
from ..exchange.questions import Question
from ..look.icons import icon
from ..look.widgets import Button, Label, column, heading, row
from ..main import state_folder
from ..settings.entries import device_words
from .log import LOG_NAME
from .versions import versions


class AboutDialog(Question):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent, "About DEG Desk", "Close", 620)
        self._desk = desk
        installed = versions()
        self._title = f"DEG Desk {installed.pop('DEG Desk')}"
        facts = {
            "System": installed.pop("System"),
            "Built on": ", ".join(f"{name} {number}" for name, number in installed.items()),
            "Runs on": "",
            "Model": desk.workspace.preferences.model,
            "This project": str(desk.workspace.project.path),
            "Settings": str(state_folder()),
            "Downloads": str(hub_cache()),
            "Your models": str(own_folder("")),
            "Log": str(state_folder() / LOG_NAME),
        }
        self._facts = {name: Label(words, wrap=True) for name, words in facts.items()}
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setHorizontalSpacing(16)
        for number, (name, label) in enumerate(self._facts.items()):
            grid.addWidget(Label(name, "muted"), number, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label, number, 1)
        logo = Label()
        logo.setPixmap(icon("deg-desk").pixmap(44, 44))
        words = "Fills a JSON Schema from a document, on this computer, and shows its evidence."
        title = column(heading(self._title, 3), Label(words), spacing=2)
        top = row(logo, title, None, spacing=12, margins=(0, 0, 0, 8))
        self.arrange(top, grid, aside=Button("Copy", self._copy))
        self.cancel.hide()
        self.go.setFocus()
        self._show_device()
        desk.supplies.devices_listed.listen(self._show_device)
        desk.supplies.list_devices()

    def done(self, result: int) -> None:
        self._desk.supplies.devices_listed.forget(self._show_device)
        super().done(result)

    def _show_device(self) -> None:
        found, chosen = self._desk.supplies.devices, self._desk.workspace.preferences.device
        words = device_words(chosen)
        if chosen == "auto" and found:
            words = f"{device_words(found[0])}, chosen automatically"
        self._facts["Runs on"].setText(words)

    def _copy(self) -> None:
        lines = (f"{name}: {label.text()}" for name, label in self._facts.items())
        QApplication.clipboard().setText("\n".join([self._title, *lines]))
