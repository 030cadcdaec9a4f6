"""The sheet of every command's keys."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTextBrowser, QWidget

from ..widgets.controls import keys_of
from ..widgets.layouts import fit_to_screen
from ..widgets.prompts import PromptDialog
from .application import Commands


class ShortcutsDialog(PromptDialog):
    def __init__(self, commands: Commands, parent: QWidget) -> None:
        super().__init__(parent, "Keyboard Shortcuts", "Close")
        review = commands.review
        in_form = [each for each in review.in_form if each not in review.runners_up]
        others = [each for each in commands.findChildren(QAction) if each not in review.in_form]
        columns = "<td width=36></td>".join(
            (
                _column("In the form", _keys(in_form) | {"Take a Runner-up": "1 to 9"}),
                _column("Anywhere", _keys(others)),
            )
        )
        self.sheet = QTextBrowser()
        self.sheet.setAccessibleName("Commands and their keys")
        self.sheet.document().setDocumentMargin(12)
        self.sheet.setHtml(f"<table style='white-space:pre'><tr>{columns}</tr></table>")
        self.arrange(self.sheet)
        self.cancel.hide()
        fit_to_screen(self, QSize(780, 640))


def _keys(actions: list[QAction]) -> dict[str, str]:
    return {_name(each): keys_of(each) for each in actions if keys_of(each)}


def _name(action: QAction) -> str:
    """Without the step that Undo or Redo would take."""
    words = action.iconText()
    return words[:4] if words.startswith(("Undo", "Redo")) else words


def _column(title: str, keys: dict[str, str]) -> str:
    rows = (f"<tr><td>{a}</td><td width=20></td><td>{b}</td></tr>" for a, b in keys.items())
    return f"<td><b>{title}</b><table>{''.join(rows)}</table></td>"
