"""Every control is named and within the keyboard's reach, and a small screen holds it all."""

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from deg_app.form.grids import SectionView
from deg_app.look.keycaps import KeyButton
from deg_app.look.widgets import Button

CONTROLS = (
    QAbstractButton | QAbstractItemView | QAbstractSpinBox | QComboBox | QLineEdit | QSlider
) | (QPlainTextEdit | QTabBar | QTextEdit)
KEYED = KeyButton | SectionView  # One shows its own key, and the form has the keys for the other.
SCREEN = QSize(1097, 617)  # 1920 by 1080 at 175%


def faults(top):
    """Hidden controls count too, but for a button's words. Their parts, such as lists, do not."""
    found = []
    for control in top.findChildren(QWidget):
        parent, is_part = control.parentWidget(), isinstance(control, QHeaderView)
        while parent and not is_part:
            parent, is_part = parent.parentWidget(), isinstance(parent, CONTROLS)
        if is_part or not isinstance(control, CONTROLS) or control.objectName().startswith("qt_"):
            continue
        name = control.accessibleName()
        name = name or QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
        called = f"{type(control).__name__} {name!r} in {type(control.parentWidget()).__name__}"
        if not name.strip() and (control.isVisible() or not isinstance(control, Button)):
            found.append(f"{called} has no name")
        if not control.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(control, KEYED):
            found.append(f"{called} is skipped by Tab")
    return found


def test_the_window_with_every_pane_open(reviewing):
    reviewing.click_field("/total")
    reviewing.press("F9")
    reviewing.settle()
    assert not (found := faults(reviewing.window)), "\n".join(found)
    needed = reviewing.window.minimumSizeHint()
    assert needed.boundedTo(SCREEN) == needed


@pytest.mark.parametrize("keys", ["Ctrl+,", "Ctrl+E", "Ctrl+Shift+E", "Ctrl+Shift+M", "F1"])
def test_a_dialog(reviewing, keys):
    reviewing.press(keys)
    dialog = reviewing.dialog()
    assert not (found := faults(dialog)), "\n".join(found)
    assert dialog.minimumSizeHint().boundedTo(SCREEN) == dialog.minimumSizeHint()
    dialog.reject()
