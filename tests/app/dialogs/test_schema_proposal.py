import json

from PySide6.QtCore import Qt

from deg_app.dialogs.schema_proposal import ProposalDialog

from ..texts import NUMBER, STRING, schema


def start(user, number):
    user.window.commands.schema.starts[number].trigger()


def proposed(user):
    dialog = user.dialog(ProposalDialog)
    user.settle()
    return dialog


def fields(user):
    user.come_back()
    return [row.field.path for row in user.window.schema.fields.cells.rows]


def test_the_documents_labels_are_looked_over_and_become_the_schema(user):
    before = user.editor.toPlainText()
    start(user, 0)
    dialog = proposed(user)
    for name in ("payment_due", "qty"):
        flags = Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchRecursive
        dialog.fields.setCurrentItem(dialog.fields.findItems(name, flags)[0])
        user.qtbot.keyClick(dialog.fields, Qt.Key.Key_Space)
    user.click("Replace My Fields", dialog)
    assert fields(user) == [
        *("/invoice_no", "/invoice_date", "/bill_to", "/line_items", "/line_items/*/description"),
        *("/line_items/*/unit_price", "/line_items/*/amount", "/subtotal", "/vat", "/total_due"),
    ]
    assert user.window.schema.fields.table.hasFocus()
    user.press("Ctrl+Z")
    assert user.editor.toPlainText() == before


def test_example_data_in_the_editor_is_offered_as_a_start(user):
    user.paste_over(user.editor, '{"buyer": "Ida", "net": 1.5}')
    user.until(lambda: "Start from It" in user.words())
    user.click("Start from It")
    dialog = proposed(user)
    user.type("x")
    user.settle()
    assert "Line 1" in user.words(dialog)
    assert not dialog.ok.isEnabled()
    user.press("Backspace")
    user.settle()
    user.click("Replace My Fields", dialog)
    assert json.loads(user.editor.toPlainText())["properties"] == {"buyer": STRING, "net": NUMBER}


def test_a_spreadsheets_columns_are_added_as_fields_or_as_a_table(user, tmp_path):
    (tmp_path / "a.csv").write_text("Buyer,Net\nIda,1.50\n")
    user.paste_over(user.editor, schema(Buyer=STRING))
    for repeats in (False, True):
        start(user, 2)
        user.name_file(tmp_path / "a.csv")
        dialog = proposed(user)
        dialog.repeats.setChecked(repeats)
        user.click("Add to My Fields", dialog)
        user.come_back()
    assert fields(user) == ["/Buyer", "/Net", "/rows", "/rows/*/Buyer", "/rows/*/Net"]
