"""Small dialogs that leave the window's event loop running."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QWidget

from ..presentation.wording import showable
from .controls import Button, Label, heading
from .layouts import column, row


class PromptDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str, width: int = 420) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        self.ok, self.cancel = Button(verb, self.accept, "primary"), Button("Cancel", self.reject)
        self.ok.setDefault(True)

    def arrange(self, *items: QWidget | QLayout, aside: QWidget | None = None) -> None:
        buttons = row(*([aside] if aside else []), None, self.cancel, self.ok, margins=(0, 8, 0, 0))
        self.setLayout(column(*items, buttons, spacing=10, margins=(22, 18, 22, 16)))


def ask_for_text(
    parent: QWidget,
    title: str,
    words: str,
    verb: str,
    answered: Callable[[str], object],
    *,
    text: str = "",
    is_secret: bool = False,
) -> None:
    dialog, entry = PromptDialog(parent, title, verb), QLineEdit(showable(text))
    entry.setAccessibleName(title)
    entry.setEchoMode(QLineEdit.EchoMode.Password if is_secret else QLineEdit.EchoMode.Normal)
    entry.selectAll()
    dialog.arrange(Label(words, wrap=True), entry)
    dialog.accepted.connect(lambda: answered(entry.text()))
    entry.setFocus()
    dialog.open()


def ask_to_confirm(
    parent: QWidget,
    question: str,
    words: str,
    verb: str,
    act: Callable[[], object],
    *choices: QWidget,
) -> None:
    """For what cannot be undone, so Enter is Cancel."""
    dialog = PromptDialog(parent, verb, verb)
    dialog.arrange(heading(question, 1.5), Label(words, wrap=True), *choices)
    dialog.ok.setProperty("kind", "danger")
    dialog.cancel.setDefault(True)
    dialog.cancel.setFocus()
    dialog.accepted.connect(lambda: act())
    dialog.open()
