import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from deg_app.panes.schema.fields_model import FieldColumn
from deg_app.widgets import clipboard

from ...scripted import Say
from ...texts import STRING, schema

COMMENTED = """\
{
  "type": "object",
  "properties": {
    // Printed top right.
    "ref": {"type": "string", "pattern": "^R"},
    "net": {"type": "number", "x-unit": "GBP"}
  },
  "required": ["ref"]
}
"""


def rows(user):
    return [
        ("  " * depth + field.name, str(field.type))
        for field, depth, _, is_choices in user.window.schema.fields.cells.rows
        if not is_choices
    ]


def enter(user, text):
    assert isinstance(QApplication.focusWidget(), QLineEdit)
    user.type(text)
    user.press("Return")
    user.come_back()


def choose_type(user, name):
    user.press("Space")
    menu = user.popup()
    menu.setActiveAction(next(each for each in menu.actions() if each.text() == name))
    user.qtbot.keyClick(menu, Qt.Key.Key_Return)


def click_cell(user, row, column):
    table = user.window.schema.fields.table
    box = table.visualRect(table.cells.index(row, column))
    point = box.adjusted(0, 0, 24 - box.width(), 0).center()
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.settle()


def test_a_schema_is_built_by_keyboard_without_seeing_any_json(user):
    user.press("Ctrl+3", "Ctrl+A", "Del", "Ctrl+5")
    assert "List what to find" in user.words()
    user.press("Ins")
    user.settle()
    assert "does not tell the model" not in user.words()
    enter(user, "state")
    user.press("Right")
    choose_type(user, "Choice")
    enter(user, "paid, due")
    user.press("Up", "Right", "Right", "Return")
    enter(user, "Whether it is settled")
    user.press("Left", "Space", "Ctrl+Shift+A")
    enter(user, "lines")
    user.press("Right")
    choose_type(user, "Table")
    enter(user, "what")
    user.press("Ins")
    enter(user, "buyer")
    user.press("Alt+Left", "Alt+Up")
    assert rows(user) == [
        ("state", "Choice"),
        ("buyer", "Text"),
        ("lines", "Table"),
        ("  what", "Text"),
    ]
    assert json.loads(user.editor.toPlainText()) == {
        "type": "object",
        "properties": {
            "state": STRING | {"enum": ["paid", "due"], "description": "Whether it is settled"},
            "buyer": STRING,
            "lines": {"type": "array", "items": {"type": "object", "properties": {"what": STRING}}},
        },
        "required": ["state"],
    }
    assert user.workspace.project.schema_source == user.editor.toPlainText()


def test_the_table_and_the_text_keep_in_step_and_each_edit_is_undone_alone(user):
    user.paste_over(user.editor, COMMENTED)
    user.press("Ctrl+5")
    assert rows(user) == [("ref", "Text"), ("net", "Number")]
    assert "Also has pattern" in user.words()
    user.press("F2")
    enter(user, "code")
    renamed = COMMENTED.replace('"ref"', '"code"')
    assert user.editor.toPlainText() == renamed
    click_cell(user, 1, FieldColumn.REQUIRED)
    assert user.editor.toPlainText() == renamed.replace('["code"]', '["code", "net"]')
    user.press("Del")
    assert rows(user) == [("code", "Text")]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.editor.toPlainText() == renamed
    user.press("Ctrl+Z")
    assert user.editor.toPlainText() == COMMENTED
    assert rows(user) == [("ref", "Text"), ("net", "Number")]


def test_a_renamed_field_keeps_its_annotations(reviewing):
    user = reviewing
    user.press("Ctrl+5")
    user.click_field("/total")
    user.press("1", "Ctrl+5", "F2")
    enter(user, "amount_due")
    assert user.field("/amount_due") == (1001.5, "corrected")
    assert not user.workspace.documents.listing.orphans
    user.press("Ctrl+Z")
    assert user.field("/total") == (1001.5, "corrected")


def test_a_row_points_at_its_value(user):
    user.press("Ctrl+5", "Down")
    assert user.workspace.selection.pointer == "/invoice_number"


def test_a_refused_edit_says_why_and_changes_nothing(user):
    user.paste_over(user.editor, COMMENTED)
    user.press("Ctrl+5", "F2")
    enter(user, "net")
    assert "There is already a field called “net”" in user.words()
    assert user.editor.toPlainText() == COMMENTED
    user.press("Ctrl+3", "Ctrl+Home", "Del", "Ctrl+5", "Ins")
    user.settle()
    assert "Fix the error in the Schema tab first" in user.words()
    assert user.editor.toPlainText() == COMMENTED[1:]


def test_yaml_is_shown_and_is_edited_once_converted(user):
    user.paste_over(user.editor, "type: object\nproperties:\n  ref: {type: string} # top right\n")
    user.press("Ctrl+5", "F2")
    assert rows(user) == [("ref", "Text")]
    assert not isinstance(QApplication.focusWidget(), QLineEdit)
    user.click("Convert to JSON")
    user.press("Ctrl+5", "F2")
    enter(user, "code")
    assert json.loads(user.editor.toPlainText())["properties"] == {"code": STRING}
    assert "kept under File › Earlier Schemas" in user.words()


def test_selected_text_becomes_a_field_that_is_filled_as_soon_as_it_is_named(user):
    script = {"/who": Say("Ida"), "/sent": Say("2026-03-02", "2 March 2026")}
    user.fill("From: Ida\nShipped on: 2 March 2026\n", schema(who=STRING), script)
    user.press("Ctrl+D")
    user.settle()
    assert "Select a value or a label" in user.words()
    user.view.select_span((22, 34))
    user.press("Ctrl+D")
    assert rows(user)[-1] == ("shipped_on", "Date")
    user.services.filling.refill_timer.setInterval(1)
    enter(user, "sent")
    user.until(lambda: "/sent" in user.highlighted())
    assert "Out of date" not in user.words()


def test_fields_are_shown_until_the_user_picks_json(launch):
    user = launch()
    assert user.window.schema.fields.isVisible()
    user.press("Ctrl+3")
    user.close()
    assert launch().editor.isVisible()


def test_a_new_field_is_typed_by_its_name_and_takes_pasted_choices_a_line_each(user):
    user.press("Ctrl+3", "Ctrl+A", "Del", "Ctrl+5", "Ins")
    enter(user, "Start date")
    user.press("Ins")
    enter(user, "firm")
    assert rows(user) == [("Start date", "Date"), ("firm", "Text")]
    user.press("Right")
    choose_type(user, "Choice")
    user.type("Cole, ")
    clipboard.put("Acme, Inc.\r\nBirch & Sons\r\n")
    user.press("Ctrl+V", "Return")
    user.come_back()
    choices = json.loads(user.editor.toPlainText())["properties"]["firm"]["enum"]
    assert choices == ["Cole", "Acme, Inc.", "Birch & Sons"]
