"""Completion, advice and refills."""

import json

from PySide6.QtCore import Qt

from deg_app.dialogs.settings import SettingsDialog

from ...invoices import PROPERTIES
from ...scripted import Say
from ...texts import STRING, schema


def offered(user):
    listed = user.editor.suggestions
    count = listed.topLevelItemCount() if listed.isVisible() else 0
    return [listed.topLevelItem(number).text(0) for number in range(count)]


def test_keywords_and_their_values_are_completed(user):
    user.paste_over(user.editor, "{}")
    user.press("Ctrl+End", "Left")
    user.type('"ty')
    assert offered(user)[0] == "type"
    user.press("Return")
    assert offered(user)[:2] == ["string", "number"]
    user.press("Down", "Up", "Tab")
    user.type(", ")
    assert not offered(user)
    user.press("Ctrl+Space")
    assert "pattern" in offered(user)
    assert "minimum" not in offered(user)
    user.press("Esc")
    assert not offered(user)
    user.type('"format": "d')
    listed = user.editor.suggestions
    first = listed.visualItemRect(listed.topLevelItem(0)).center()
    user.qtbot.mouseClick(listed.viewport(), Qt.MouseButton.LeftButton, pos=first)
    assert not offered(user)
    assert user.editor.toPlainText() == '{"type": "string", "format": "date"}'


def test_advice_is_followed_or_dismissed_for_good(launch):
    user = launch()
    user.paste_over(user.editor, schema(due_date=STRING, ref_no=STRING, refNumber=STRING))
    user.until(lambda: "“due_date” sounds like a date" in user.words())
    user.click("Next", user.window.schema)
    assert "“refNumber” asks the same question as “ref_no”" in user.words()
    user.click("Show", user.window.schema)
    assert user.editor.buffer.text[user.editor.selection[0] :].startswith('"refNumber"')
    user.click("Dismiss", user.window.schema)
    user.click("Make It a Date")
    user.settle()
    assert json.loads(user.editor.toPlainText())["properties"]["due_date"]["format"] == "date"
    assert not user.window.schema.advice.isVisible()
    user.close()
    again = launch()
    assert not again.window.schema.advice.isVisible()
    again.window.commands.schema.restore_advice.trigger()
    assert "asks the same question" in again.words()


def test_requiring_a_field_that_documents_lack_is_advised_against_before_a_run(reviewing):
    user = reviewing
    for _ in range(2):
        user.click_field("/po")
        user.press("Del", "Ctrl+PgDown")
        user.settle()
    runs = len(user.backend.requests)
    user.paste_over(user.editor, schema(["po", "total"], **PROPERTIES | {"po": STRING}))
    user.until(lambda: "“po” is required, but seems absent from 2 of 3" in user.words())
    assert len(user.backend.requests) == runs
    user.click("Make It Optional")
    assert json.loads(user.editor.toPlainText())["required"] == ["total"]


def test_a_pause_refills_once_and_the_other_fields_stay_meanwhile(user):
    script = {"/a": Say("Ann"), "/b": Say("Bob"), "/c": Say("Cy")}
    user.fill("Ann, Bob and Cy", schema(a=STRING, b=STRING), script)
    pause, runs = user.services.filling.refill_timer, len(user.backend.requests)

    def pause_after(*texts):
        for text in texts:
            user.paste_over(user.editor, text)
        user.workspace.schema.check()
        user.settle()
        assert pause.isActive()
        assert ("Fill Again" in user.words()) == (text == "{")
        pause.timeout.emit()

    pause_after(" " + schema(a=STRING, b=STRING))
    pause_after("{")
    user.settle()
    assert len(user.backend.requests) == runs
    user.backend.gate.clear()
    pause_after(schema(z=STRING), schema(a=STRING, b=STRING, c=STRING))
    user.until(lambda: user.services.filling.run.progress.fraction == 0.5)
    assert user.highlighted() == {"/a": "Ann", "/b": "Bob"}
    user.backend.gate.set()
    user.settle()
    assert user.highlighted()["/c"] == "Cy"
    assert len(user.backend.requests) == runs + 1


def test_refilling_can_be_turned_off(launch):
    user = launch()
    user.press("Ctrl+,")
    dialog = user.dialog(SettingsDialog)
    dialog.refill_on_edit.setChecked(False)
    dialog.accept()
    user.close()
    user = launch()
    user.services.filling.refill_timer.setInterval(0)
    user.paste_over(user.editor, schema(total=STRING))
    user.until(lambda: "Out of date" in user.words())
    user.settle()
    assert not user.backend.requests
