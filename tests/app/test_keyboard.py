"""Three documents from import to export, with no mouse."""

import csv

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from deg_app.dialogs.export import ExportDialog


def _rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def _type_name(user, path):
    user.dialog(QFileDialog)
    user.press("Ctrl+A")
    user.type(str(path))
    if popup := user.popup():  # The list of completions.
        popup.hide()
    user.press("Return")
    user.come_back()


def test_three_documents_go_from_import_to_export_by_keyboard_alone(clerk, folder, tmp_path):
    clerk.press("Ctrl+Shift+D")
    _type_name(clerk, folder)
    assert clerk.names() == ["1.txt", "2.txt", "3.txt"]
    assert "6 of 30 fields to review" in clerk.words()

    # The first: no order number, and the runner-up is the total.
    clerk.press("Return", "Del", "Return", "1", "Return")
    # The second: the order number is right, and the total is found in the text.
    clerk.press("Return", "/")
    clerk.type("1,0")
    clerk.press("Return", "Return")
    # The third: the order number is typed, and a missed row is added.
    clerk.press("E")
    clerk.type("007")
    clerk.press("Return", "Return", "1", "Up", "+", "/")
    clerk.type("carr")
    clerk.press("Return", "Right", "E")
    clerk.type("5")
    clerk.press("Return", "Return")
    clerk.settle()
    assert "Nothing needs review" in clerk.words()
    assert "Wrong: 6 of 7 checked" in clerk.words()

    clerk.press("Ctrl+Shift+E")
    clerk.dialog(ExportDialog)
    clerk.press("Return")
    _type_name(clerk, tmp_path / "out.csv")
    assert "Exported 3 documents. Nothing is left to review." in clerk.words()
    assert [(row["number"], row["po"], row["total"]) for row in _rows(tmp_path / "out.csv")] == [
        ("N-1", "", "1001.5"),
        ("N-2", "X-2", "1002.5"),
        ("N-3", "007", "1003.5"),
    ]
    [items] = (path for path in tmp_path.glob("out?*.csv"))
    assert [row["what"] for row in _rows(items)] == ["Bolts", "Nuts"] * 3 + ["Carriage"]


def test_an_open_menu_gets_the_keys_that_would_correct_a_field(clerk, reviewing):
    clerk.click_field("/total")
    clerk.press("Alt+D")
    assert clerk.popup().title() == "&Document"
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_1, Qt.Key.Key_F):  # F is Group by Folder.
        QTest.keyClick(clerk.window.windowHandle(), key)
    clerk.settle()
    assert clerk.popup() is None
    assert "Ungroup" in clerk.words()
    clerk.press("Ctrl+Z")
    clerk.settle()
    assert "6 of 30 fields to review" in clerk.words()
