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

from deg_app.dialogs.about import AboutDialog
from deg_app.dialogs.add_model import AddModelDialog
from deg_app.dialogs.error import ErrorDialog
from deg_app.dialogs.schema_proposal import ExampleDialog
from deg_app.panes.result.section_view import SectionView
from deg_app.widgets.controls import Button
from deg_app.widgets.keycaps import KeyButton
from deg_app.widgets.layouts import row
from deg_app.widgets.overflow_row import OverflowRow

CONTROLS = (
    QAbstractButton | QAbstractItemView | QAbstractSpinBox | QComboBox | QLineEdit | QSlider
) | (QPlainTextEdit | QTabBar | QTextEdit)
KEYED = KeyButton | SectionView  # One shows its own key, and the form has the keys for the other.
SCREEN = QSize(952, 468)  # 1920 by 1080 at 200%, less a task bar and a title bar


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


def check(top):
    assert not (found := faults(top)), "\n".join(found)
    needed = top.minimumSizeHint().expandedTo(top.minimumSize())
    assert needed.boundedTo(SCREEN) == needed


def test_the_window_with_every_pane_open(reviewing):
    reviewing.click_field("/total")
    reviewing.press("F9")
    reviewing.settle()
    check(reviewing.window)


def test_the_window_with_pages_and_the_keys_of_the_text(reviewing, make_pdf, tmp_path):
    (tmp_path / "a.pdf").write_bytes(make_pdf([[(70, 90, "Invoice N-9 for Ada Byron")]]))
    reviewing.drop(reviewing.view.viewport(), [tmp_path / "a.pdf"])
    reviewing.click_field("/number")
    reviewing.press("Ctrl+1")
    reviewing.settle()
    assert reviewing.window.document.shows_pages
    check(reviewing.window)


def test_spare_controls_go_whole_and_come_back(qtbot):
    buttons = [Button(words) for words in ("First", "Second", "Third")]
    qtbot.addWidget(pane := QWidget())
    pane.setLayout(row(spares := OverflowRow(*buttons)))
    pane.show()
    for short, shown in ((0, 3), (1, 2), (0, 3)):
        pane.resize(spares.sizeHint() - QSize(short, 0))
        assert [each.isVisible() for each in buttons] == [n < shown for n in range(3)]


def test_larger_text_reaches_the_lists_and_tables(reviewing):
    window = reviewing.window
    reviewing.press("Ctrl+5")
    tables = window.documents.list, window.schema.fields.table, window.grid.table

    def heights():
        return [table.verticalHeader().defaultSectionSize() for table in tables]

    before = heights()
    reviewing.press("Ctrl+=", "Ctrl+=")
    assert all(new > old for new, old in zip(heights(), before, strict=True))
    reviewing.press("Ctrl+0")
    assert heights() == before


@pytest.mark.parametrize("keys", ["Ctrl+,", "Ctrl+E", "Ctrl+Shift+E", "Ctrl+Shift+M", "Shift+F1"])
def test_a_dialog_that_has_a_key(reviewing, keys):
    reviewing.press(keys)
    check(dialog := reviewing.dialog())
    dialog.reject()


def test_the_other_dialogs(reviewing, tmp_path):
    window, services = reviewing.window, reviewing.services
    (tmp_path / "a.csv").write_text("name,body\nOne,Invoice N-1\n")
    for opening in (
        window.commands.schema.starts[0].trigger,
        lambda: ExampleDialog(services, window).open(),
        lambda: reviewing.drop(reviewing.view.viewport(), [tmp_path / "a.csv"]),
        lambda: AddModelDialog(services.installed, window).open(),
        lambda: AboutDialog(services, window).open(),
        lambda: ErrorDialog(window, "It broke", "here", True, tmp_path / "log").open(),
    ):
        opening()
        check(dialog := reviewing.dialog())
        dialog.reject()
        reviewing.come_back()
