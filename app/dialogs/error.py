"""Turns an unexpected error, from any thread, into a dialog."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from ..diagnostics.log import LOG_NAME, redacted_traceback
from ..diagnostics.versions import versions
from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..widgets.controls import Button, Label, heading
from ..widgets.fonts import code_font
from ..widgets.prompts import PromptDialog

_OURS = ("deg", "deg_app")


class ErrorDialog(PromptDialog):
    def __init__(
        self, parent: QWidget, message: str, stack: str, is_saved: bool, log: Path
    ) -> None:
        super().__init__(parent, "Unexpected Error", "Carry On", 640)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setProperty("part", "entry")
        self.details.setAccessibleName("Details")
        self.details.setFont(code_font(-1.5))
        installed = ", ".join(f"{name} {number}" for name, number in versions().items())
        self.details.setPlainText(f"{installed}\n\n{stack}")
        kept = "Your work is saved, and you can carry on."
        if not is_saved:
            kept = "Your last changes to the schema could not be saved; copy them before you quit."
        self._copy = Button("Copy Details", self._copy_details)
        self.arrange(
            heading("Something went wrong", 1.5),
            Label(kept, wrap=True),
            Label(message, "error", wrap=True),
            self.details,
            Label(
                f"These details hold none of your text. They are also in {log}.", "muted", wrap=True
            ),
            aside=self._copy,
        )
        self.cancel.hide()
        self.ok.setFocus()

    def _copy_details(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self._copy.setText("Copied")


class _ErrorNotifier(QObject):
    raised = Signal(object)
    """An error's message and its redacted traceback."""

    def __init__(self, services: AppServices, window: QWidget, log: Path) -> None:
        super().__init__(window)
        self._services, self._window, self._log = services, window, log
        self._shown: set[str] = set()
        self.raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def _show(self, error: tuple[str, str]) -> None:
        """Each error is shown once, since an error in painting recurs with every frame."""
        message, stack = error
        if stack in self._shown or self._window.findChild(ErrorDialog) or self._window.isHidden():
            return
        self._shown.add(stack)
        is_saved = False
        with suppress(Exception):  # Saving may be what is broken.
            is_saved = self._services.save()
        parent = QApplication.activeModalWidget() or self._window
        ErrorDialog(parent, message, stack, is_saved, self._log).open()


class _DialogHandler(logging.Handler):
    def __init__(self, notifier: _ErrorNotifier) -> None:
        super().__init__(logging.ERROR)
        self._notifier = notifier

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        if error and record.name.partition(".")[0] in _OURS:
            message = one_line(f"{type(error).__name__}: {error}")
            self._notifier.raised.emit((message, redacted_traceback(error)))


@contextmanager
def showing_errors(services: AppServices, window: QWidget, log_folder: Path) -> Iterator[None]:
    handler = _DialogHandler(_ErrorNotifier(services, window, log_folder / LOG_NAME))
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
