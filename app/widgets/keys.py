"""Keys that several widgets treat alike."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def claim_escape(event: QEvent) -> bool:
    """For a widget's `event`: take Esc before the window's Cancel Fill does."""
    is_offer = event.type() == QEvent.Type.ShortcutOverride
    if is_offer and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
        event.accept()
        return True
    return False
