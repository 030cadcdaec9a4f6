"""The About dialog: versions, the device, and where data is kept."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from deg.project import state_folder
from deg.registry.store import hub_cache
from deg.registry.user_models import own_folder

from ..diagnostics.log import LOG_NAME
from ..diagnostics.versions import versions
from ..services.app_services import AppServices
from ..widgets.controls import Button, Label, heading
from ..widgets.icons import icon
from ..widgets.layouts import column, row
from ..widgets.prompts import PromptDialog
from .option_inputs import device_words


class AboutDialog(PromptDialog):
    def __init__(self, services: AppServices, parent: QWidget) -> None:
        super().__init__(parent, "About DEG Desk", "Close", 620)
        self._services = services
        installed = versions()
        self._title = f"DEG Desk {installed.pop('DEG Desk')}"
        facts = {
            "System": installed.pop("System"),
            "Built on": ", ".join(f"{name} {number}" for name, number in installed.items()),
            "Runs on": "",
            "Model": services.workspace.preferences.model,
            "This project": str(services.workspace.project.path),
            "Settings": str(state_folder()),
            "Downloads": str(hub_cache()),
            "Your models": str(own_folder("")),
            "Log": str(state_folder() / LOG_NAME),
        }
        self._details = {name: Label(words, wrap=True) for name, words in facts.items()}
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setHorizontalSpacing(16)
        for number, (name, label) in enumerate(self._details.items()):
            grid.addWidget(Label(name, "muted"), number, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label, number, 1)
        logo = Label()
        logo.setPixmap(icon("deg-desk").pixmap(44, 44))
        words = "Fills a JSON Schema from a document, on this computer, and shows its evidence."
        title = column(heading(self._title, 3), Label(words), spacing=2)
        top = row(logo, title, None, spacing=12, margins=(0, 0, 0, 8))
        self.arrange(top, grid, aside=Button("Copy", self._copy))
        self.cancel.hide()
        self.ok.setFocus()
        self._show_device()
        services.downloader.devices_listed.listen(self._show_device)
        services.downloader.list_devices()

    def done(self, result: int) -> None:
        self._services.downloader.devices_listed.forget(self._show_device)
        super().done(result)

    def _show_device(self) -> None:
        found = self._services.downloader.devices
        chosen = self._services.workspace.preferences.device
        words = device_words(chosen)
        if chosen == "auto" and found:
            words = f"{device_words(found[0])}, chosen automatically"
        self._details["Runs on"].setText(words)

    def _copy(self) -> None:
        lines = (f"{name}: {label.text()}" for name, label in self._details.items())
        QApplication.clipboard().setText("\n".join([self._title, *lines]))
