"""Turns an unexpected error, from any thread, into a dialog."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from ..desk import Desk
from ..exchange.questions import Question
from ..look.fonts import code_font
from ..look.widgets import Button, Label, heading
from ..results.wording import one_line
from .log import LOG_NAME, outline
from .versions import versions

_OURS = ("deg", "deg_app")


class ErrorDialog(Question):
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
        self.go.setFocus()

    def _copy_details(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self._copy.setText("Copied")


class _Alarm(QObject):
    raised = Signal(object)
    """An error's message and its outline."""

    def __init__(self, desk: Desk, window: QWidget, log: Path) -> None:
        super().__init__(window)
        self._desk, self._window, self._log = desk, window, log
        self._told: set[str] = set()
        self.raised.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def _tell(self, error: tuple[str, str]) -> None:
        """Each fault once, since one in painting comes back with every frame."""
        message, stack = error
        if stack in self._told or self._window.findChild(ErrorDialog) or self._window.isHidden():
            return
        self._told.add(stack)
        is_saved = False
        with suppress(Exception):  # Saving may be what is broken.
            is_saved = self._desk.save()
        parent = QApplication.activeModalWidget() or self._window
        ErrorDialog(parent, message, stack, is_saved, self._log).open()


class _Relay(logging.Handler):
    def __init__(self, alarm: _Alarm) -> None:
        super().__init__(logging.ERROR)
        self._alarm = alarm

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        if error and record.name.partition(".")[0] in _OURS:
            message = one_line(f"{type(error).__name__}: {error}")
            self._alarm.raised.emit((message, outline(error)))


@contextmanager
def showing_errors(desk: Desk, window: QWidget, log_folder: Path) -> Iterator[None]:
    relay = _Relay(_Alarm(desk, window, log_folder / LOG_NAME))
    logging.root.addHandler(relay)
    try:
        yield
    finally:
        logging.root.removeHandler(relay)
