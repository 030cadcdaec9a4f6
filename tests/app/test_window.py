import json
from dataclasses import fields

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from deg.api import FillOptions
from deg_app.dialogs.gallery import GalleryDialog
from deg_app.dialogs.settings import SettingsDialog
from deg_app.services.backend import LocalBackend
from deg_app.state.examples import examples
from deg_app.widgets import clipboard
from deg_app.widgets.theme import theme

from .scripted import Say
from .texts import STRING, schema


@pytest.fixture
def files(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_bytes(f"Invoice {name}\r\nTVB-73052\r\n".encode())
    return [tmp_path / "a.txt", tmp_path / "b.txt"]


def _choose(user, keys, path):
    user.press(keys)
    user.name_file(path)


def _return_to_window(user):
    user.window.activateWindow()
    user.settle()


def _open_example(user, number):
    user.press("Ctrl+E")
    dialog = user.window.findChild(GalleryDialog)
    dialog.list.setCurrentRow(number)
    user.click("Open Example", dialog)
    _return_to_window(user)


def _texts(user):
    user.settle()
    return [
        user.workspace.project.review(each).text for each in user.workspace.documents.listing.rows
    ]


def _settings(user):
    user.press("Ctrl+,")
    user.settle()
    return user.window.findChild(SettingsDialog)


def test_the_document_list_appears_with_the_second_document(launch, files):
    user = launch(files=files[:1])
    assert user.text == "Invoice a\r\nTVB-73052\r\n"
    user.click("Use the Example's Fields")
    user.settle()
    assert not user.window.documents.isVisible()
    _choose(user, "Ctrl+O", files[1])
    assert user.window.documents.isVisible()
    assert user.window.windowTitle().startswith("b.txt")
    listed = user.window.documents.list
    first = listed.visualRect(listed.model().index(0)).center()
    user.qtbot.mouseClick(listed.viewport(), Qt.MouseButton.LeftButton, pos=first)
    user.settle()
    assert user.view.toPlainText().startswith("Invoice a")
    assert user.highlighted()["/invoice_number"] == "TVB-73052"
    assert len(user.backend.requests) == 2
    user.press("Ctrl+W")
    user.settle()
    assert not user.window.documents.isVisible()


def test_dropped_files_open_once_and_a_bad_one_is_named(user, files, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7")
    user.drop(user.view.viewport(), [tmp_path / "scan.pdf", *files, files[0]])
    assert user.names() == ["a.txt", "b.txt"]
    assert "scan.pdf" in user.words()


def test_a_schema_dropped_on_its_pane_is_opened_and_can_be_saved(user, tmp_path):
    (tmp_path / "in.json").write_text(schema(name=STRING))
    user.drop(user.editor.viewport(), [tmp_path / "in.json"])
    assert user.editor.toPlainText() == schema(name=STRING)
    _choose(user, "Ctrl+Shift+S", tmp_path / "out.json")
    assert (tmp_path / "out.json").read_text() == schema(name=STRING)
    user.fill("Dear Ann", schema(name=STRING), {"/name": Say("Ann")})
    _choose(user, "Ctrl+J", tmp_path / "result.json")
    assert json.loads((tmp_path / "result.json").read_text()) == {"name": "Ann"}


def test_a_pasted_document_takes_the_examples_place(user):
    clipboard.put("Invoice\nTVB-73052")
    user.press("Ctrl+V")
    user.settle()
    assert user.text == "Invoice\nTVB-73052"
    user.click("Use the Example's Fields")
    user.settle()
    assert user.highlighted()["/invoice_number"] == "TVB-73052"
    user.window.result.form.setFocus()
    user.press("Ctrl+V")
    user.settle()
    assert len(user.names()) == 2


def test_an_example_never_costs_the_user_their_text_or_schema(launch):
    user, mine = launch(), schema(secret_sauce=STRING)
    user.fill("My own words", mine, {})
    _open_example(user, 1)
    assert (user.text, user.workspace.schema.text) == (examples()[1].text, examples()[1].schema)
    assert "Your schema was replaced" in user.words()
    user.press("Ctrl+Z")
    assert (user.text, user.workspace.schema.text) == ("My own words", mine)
    _open_example(user, 2)
    _open_example(user, 3)
    user.close()

    user = launch()
    assert _texts(user) == ["My own words", examples()[3].text]
    [menu] = [each for each in user.window.findChildren(QMenu) if "Schemas" in each.title()]
    menu.aboutToShow.emit()
    [earlier] = menu.actions()
    assert earlier.text() == "secret_sauce"
    earlier.trigger()
    assert user.editor.toPlainText() == mine


def test_closing_pasted_text_can_be_taken_back(user):
    user.paste_over(user.view, "Only here")
    user.press("Ctrl+W")
    assert user.text == ""
    user.click("Restore")
    assert _texts(user) == ["Only here"]


def test_every_setting_reaches_the_engine_and_comes_back_after_a_restart(launch):
    user = launch()
    dialog = _settings(user)
    assert dialog.options.keys() == {field.name for field in fields(FillOptions)}
    typed = {"max_new_tokens": 9, "max_items": 4, "default_offset": "+05:30", "temperature": 0.5}
    typed |= {"seed": 2**40, "null_margin": -1.5}
    chosen = {"date_order": "MDY", "decimal_mark": ",", "array_decode": "hybrid"}
    for name, value in (typed | chosen).items():
        dialog.options[name].show_value(value)
    dialog.device.show_value("cuda:0")
    dialog.appearance.show_value("dark")
    user.click("OK", dialog)
    user.settle()
    request, device = user.backend.requests[-1]
    assert (request.options, device) == (FillOptions(**typed, **chosen), "cuda:0")
    assert theme().is_dark
    assert user.view.grab().toImage().pixelColor(4, 4).lightness() < 64
    user.close()
    assert launch().workspace.preferences == user.workspace.preferences


@pytest.mark.parametrize(
    ("option", "typed", "error_text"),
    [
        ("temperature", "0.7", "Seed is required"),
        ("default_offset", "+25:00", "Time zone must be"),
        ("max_items", "lots", "Row limit must be"),
        ("null_margin", "nan", "Caution must be"),
    ],
)
def test_a_bad_setting_is_explained_and_not_applied(user, option, typed, error_text):
    dialog = _settings(user)
    dialog.options[option].setText(typed)
    user.click("OK", dialog)
    assert error_text in user.words(dialog)
    user.click("Cancel", dialog)
    assert user.workspace.preferences.options == FillOptions()


def test_filling_on_arrival_can_be_turned_off(user):
    dialog = _settings(user)
    dialog.fill_on_arrival.click()
    user.click("OK", dialog)
    _return_to_window(user)
    _open_example(user, 2)
    assert len(user.backend.requests) == 1
    assert "Press Fill" in user.words()


def test_the_layout_comes_back_and_work_is_saved_without_closing(launch):
    user = launch()
    user.type("Draft ")
    assert user.workspace.project.review(user.workspace.current.id).text.startswith("Draft ")
    user.window.schema.parent().setSizes([300, 445])
    height = user.window.schema.height()
    user.close()
    again = launch()
    assert again.window.schema.height() == pytest.approx(height, abs=3)
    assert not again.backend.requests


def test_no_two_actions_share_a_key_and_help_lists_them(user):
    keys = [
        k.toString() for action in user.window.findChildren(QAction) for k in action.shortcuts()
    ]
    assert len(keys) == len(set(keys))
    assert not user.window.windowIcon().pixmap(32).isNull()
    user.press("Shift+F1")
    assert "Copy JSON" in user.dialog().sheet.toPlainText()


@pytest.mark.models
def test_a_pasted_invoice_has_its_number_highlighted_by_the_real_engine(launch):
    user = launch(LocalBackend(), settle=False)
    user.paste_over(user.editor, '{"properties": {"invoice_number": {"type": "string"}}}')
    user.view.setFocus()
    user.press("Ctrl+A")
    clipboard.put(
        "Pinewood Joinery\r\n\r\nInvoice number: PJ-5531\r\nDate: 4 June 2025\r\n"
        "Bill to: Sam Okoro\r\n\r\nTotal due: $420.00\r\n"
    )
    user.press("Ctrl+V")
    user.until(lambda: user.services.is_idle, seconds=900)
    user.settle()
    assert user.highlighted()["/invoice_number"] == "PJ-5531"
    assert user.workspace.current.review.result["invoice_number"] == "PJ-5531"
