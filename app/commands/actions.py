"""Making a `QAction` with its keys and icon."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from ..widgets.icons import icon


def make_action(
    owner: QObject,
    text: str,
    act: Callable[[], object] | None,
    *keys: QKeySequence.StandardKey | str,
    icon_name: str = "",
) -> QAction:
    """With no `act`, the pane that it concerns connects to it."""
    action = QAction(text, owner)
    bindings = [
        binding
        for key in keys
        for binding in (
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        )
    ]
    action.setShortcuts(list({each.toString(): each for each in bindings}.values()))
    action.setIconVisibleInMenu(False)
    if icon_name:
        action.setIcon(icon(icon_name))
    if act:
        action.triggered.connect(lambda: act())
    return action
