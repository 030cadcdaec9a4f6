"""Fill All's progress, with the buttons that start and pause it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from deg.wording import counted

from ...commands.application import Commands
from ...presentation.wording import time_left_words
from ...services.app_services import AppServices
from ...widgets.controls import ElidedLabel, action_button
from ...widgets.layouts import column, row


class FillAllBar(QWidget):
    def __init__(self, services: AppServices, commands: Commands) -> None:
        super().__init__()
        self._services = services
        self.words = ElidedLabel(tone="muted", size=-1)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Fill All's progress")
        self._start = action_button(commands.fill_all, "Fill All", "")
        self._pause = action_button(commands.pause, "Pause", "")
        buttons = row(self._start, self._pause, action_button(commands.files.export, "Export…", ""))
        self.setLayout(column(self.words, self.bar, buttons, spacing=7))
        services.filling.batch.changed.listen(self._refresh)
        services.workspace.documents.listed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        batch, listing = self._services.filling.batch, self._services.workspace.documents.listing
        report, is_begun = batch.report, batch.is_running or batch.is_paused
        (self._start if batch.is_running else self._pause).hide()
        (self._pause if batch.is_running else self._start).show()
        self._start.setText("Resume" if batch.is_paused else "Fill All")
        words = f"{counted(listing.due, 'document')} to fill" if listing.due else ""
        if is_begun and report:
            words = f"{report.done:,} of {report.total:,} filled"
            if batch.is_paused:
                words += " · paused"
            elif report.seconds_left is not None:
                words += f" · {time_left_words(report.seconds_left)}"
        self.words.show_text(words)
        self.bar.setVisible(is_begun)
        self.bar.setRange(0, report.total if report else 1)
        self.bar.setValue(report.done if report else 0)
