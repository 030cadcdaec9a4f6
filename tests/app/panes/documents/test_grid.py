import csv

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from deg_app.dialogs.export import ExportDialog

from ...scripted import Say
from ...texts import STRING, schema

TIP = Qt.ItemDataRole.ToolTipRole


def column(user, number):
    user.settle()
    cells = user.window.grid.cells
    user.until(lambda: cells.index(0, number).data())
    return [cells.index(row, number).data() for row in range(cells.rowCount())]


def test_a_column_is_sorted_both_ways_and_enter_opens_the_right_document(reviewing):
    reviewing.press("Ctrl+G", "Right", "S", "S")
    assert column(reviewing, 1) == ["N-3", "N-2", "N-1"]
    reviewing.press("S")
    assert column(reviewing, 1) == ["N-1", "N-2", "N-3"]
    reviewing.press("S")
    reviewing.settle()
    reviewing.press("Up", "Up", "Return")
    assert (reviewing.workspace.current.name, reviewing.workspace.selection.pointer) == (
        "3.txt",
        "/number",
    )


def test_cells_show_doubts_and_currencies_and_are_copied_as_text(user):
    fields = schema(
        ref=STRING,
        due={"type": "string", "format": "date"},
        fee={"type": "number", "format": "money"},
    )
    script = {
        "/ref": Say("=1+1", doubt="It is a guess."),
        "/due": Say(None, "next spring", status="unparsed"),
        "/fee": Say(-12.5, "-12.50"),
    }
    user.fill("Order\n=1+1\nDue next spring\nFee EUR -12.50", fields, script)
    assert "fee: -12.50 EUR" in user.form()[2]
    user.press("Ctrl+G")
    assert column(user, 2) + column(user, 3) == ["“next spring”", "-12.5 EUR"]
    assert "%" not in user.window.grid.cells.index(0, 1).data(TIP)
    user.press("Ctrl+A", "Ctrl+C")
    user.settle()
    assert list(csv.reader(QApplication.clipboard().text().splitlines(), delimiter="\t")) == [
        ["Document", "ref", "due", "fee", "fee currency"],
        ["Order", "'=1+1", "next spring", "-12.5", "EUR"],
    ]
    assert "Copied 1 row, with 2 values still to review" in user.words()


def test_the_exports_columns_are_chosen_ordered_and_remembered(reviewing, tmp_path):
    reviewing.press("Ctrl+Shift+E")
    sheet = reviewing.dialog(ExportDialog).sheet
    for item in map(sheet.columns.item, range(sheet.columns.count())):
        if item.text() not in ("number", "items.what"):
            item.setCheckState(Qt.CheckState.Unchecked)
    sheet.columns.setCurrentItem(
        sheet.columns.findItems("items.what", Qt.MatchFlag.MatchExactly)[0]
    )
    reviewing.press(*["Alt+Up"] * 6)
    sheet.bookkeeping.setChecked(False)
    sheet.flat.setChecked(True)
    chosen = sheet.chosen
    reviewing.press("Return")
    reviewing.name_file(tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert rows[:3] == [["items.what", "number"], ["Bolts", "N-1"], ["Nuts", "N-1"]]
    reviewing.press("Ctrl+Shift+E")
    assert reviewing.dialog(ExportDialog).sheet.chosen == chosen
