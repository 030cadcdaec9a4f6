import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCalendarWidget

from deg.parsers.parsed_value import DateOrder
from deg.project import review_index
from deg.project.overlay import Overlay
from deg_app.state import operations

from ..invoices import PROPERTIES, invoice
from ..texts import schema


def _select(user, words):
    start = user.text.index(words)
    user.press("Ctrl+1")
    user.view.select_span((start, start + len(words)))


def _result(user):
    return user.workspace.current.review.result


def test_selected_text_becomes_the_value_and_its_ends_can_be_moved(reviewing):
    user = reviewing
    user.click_field("/total")
    _select(user, "Ada")
    user.press("Return")
    assert "cannot be read as a number" in user.words()
    assert user.text == invoice(1)
    _select(user, "£1,001.50")
    user.press("Return")
    assert user.field("/total") == (1001.5, "corrected")
    assert user.form()[-1] == "total: 1001.50 (corrected)"
    user.settle()
    assert "Model said\n75.00  ·  65%" in user.words()

    user.click_field("/number")
    for keys, value in (
        ("Shift+Right", "N-1 for"),
        ("Ctrl+Left", "Invoice N-1 for"),
        ("Alt+Shift+Left", "Invoice N-1 fo"),
        ("R", "N-1"),
    ):
        user.press(keys)
        assert user.field("/number")[0] == value
    user.settle()
    ends = (user.text.index(" for"), user.text.index("\nDate"))
    grip, to = (user.view.cursorRect(user.view.cursor_over((at, at))).center() for at in ends)
    user.qtbot.mousePress(user.view.viewport(), Qt.MouseButton.LeftButton, pos=grip)
    user.qtbot.mouseMove(user.view.viewport(), to + QPoint(4, 0))
    user.qtbot.mouseRelease(user.view.viewport(), Qt.MouseButton.LeftButton, pos=to)
    assert user.field("/number") == ("N-1 for Ada Byron", "corrected")


def test_after_a_click_on_a_highlight_the_keys_review_and_do_not_type(reviewing):
    user, button = reviewing, Qt.MouseButton.LeftButton
    boxes = {
        each.highlight.pointer: each.boxes[0].center().toPoint() for each in user.view.on_screen()
    }
    user.qtbot.mouseClick(user.view.viewport(), button, pos=boxes["/po"])
    user.press("Return")
    assert (user.text, user.field("/po")) == (invoice(1), ("X-1", "confirmed"))
    # A word that another field has is still meant for the selected one.
    user.qtbot.mouseClick(user.view.viewport(), button, pos=boxes["/items/0/price"])
    user.qtbot.mouseDClick(user.view.viewport(), button, pos=boxes["/items/0/price"])
    assert user.workspace.selection.pointer == "/total"


def test_each_type_has_its_editor_and_a_bad_value_stays_to_be_mended(reviewing):
    user, value_editor = reviewing, reviewing.window.document.evidence.value_editor
    user.click_field("/paid")
    user.press("E", "Y", "Return")
    assert user.field("/paid") == (True, "corrected")
    user.click_field("/date")
    user.press("E")
    user.type("soon")
    user.press("Return")
    assert "cannot be read as a date" in user.words()
    user.press("Ctrl+A")
    user.type("5 May 2024")
    assert "= 2024-05-05" in user.words()
    user.press("Return", "E", "Down")
    calendar = user.popup().findChild(QCalendarWidget)
    calendar.activated.emit(calendar.selectedDate().addDays(1))
    user.qtbot.keyClick(value_editor.entry, Qt.Key.Key_Return)
    assert user.field("/date") == ("2024-05-06", "corrected")
    user.come_back()
    user.press("Ctrl+2", "E", "9", "Esc")
    assert user.field("/date")[0] == "2024-05-06"
    assert user.window.result.form.hasFocus()


def test_everything_is_undone_and_redone_on_one_stack(reviewing):
    user, project = reviewing, reviewing.workspace.project

    def state():
        user.workspace.schema.check()
        ids = [entry.id for entry in project.queries.documents()]
        reviews = [(r.text, r.result, r.pending) for r in map(project.review, ids)]
        return reviews, project.schema_source, project.settings

    user.services.filling.rescore_timer.setInterval(10**8)
    states = [state()]
    for presses in (
        ["F8", "Del"],
        ["F8", "1"],
        ["Up", "Alt+Up"],
        ["-"],
        ["Down", "+"],
        ["Ctrl+1", "Ctrl+Home", "x"],
        ["Ctrl+PgDown", "Ctrl+2", "Shift+Return"],
        ["Ctrl+W"],
        ["Ctrl+3", "Ctrl+End", "Space"],
    ):
        user.press(*presses)
        states.append(state())
        assert states[-1] != states[-2], presses
    user.press("Ctrl+T", "End")
    user.until(lambda: project.settings.threshold == 1)
    states.append(state())
    for expected in states[-2::-1]:
        user.press("Ctrl+Z")
        assert state() == expected
    assert (user.workspace.current.name, user.workspace.selection.pointer) == ("1.txt", "/po")
    for expected in states[1:]:
        user.window.commands.redo.trigger()
        assert state() == expected


def test_rows_are_reordered_with_their_corrections(reviewing):
    reviewing.click_field("/items/1/price")
    reviewing.press("E", "7", "Return", "Alt+Up", "Alt+Up")
    assert reviewing.workspace.selection.pointer == "/items/0/price"
    assert _result(reviewing)["items"] == [
        {"what": "Nuts", "price": 7},
        {"what": "Bolts", "price": 40},
    ]


def test_the_quick_ways_of_saving_agree_with_the_plain_ones(reviewing):
    """A confirmed cell also stays in its row, though the script gives rows no place."""
    user, project = reviewing, reviewing.workspace.project
    user.click_field("/items/1/price")
    for presses in (
        ["Return"],
        ["Del"],
        ["Up", "Alt+Up"],
        ["Ctrl+1", "Ctrl+Home", "x"],
        ["Ctrl+Z"],
    ):
        user.press(*presses)
        review = user.workspace.current.review
        assert len(review.result["items"]) == 2
        plain = Overlay(project.store.record(review.document), project.store.config).review()
        assert review.entries == plain.entries
        with project.store.writing() as connection:
            quick = connection.execute("SELECT * FROM standings ORDER BY 1, 2").fetchall()
            review_index.update(connection, plain, project.store.config, True)
            assert connection.execute("SELECT * FROM standings ORDER BY 1, 2").fetchall() == quick


def test_a_correction_is_pinned_and_the_rest_is_rescored_around_it(reviewing):
    user = reviewing
    user.services.filling.rescore_timer.setInterval(1)
    user.click_field("/total")
    user.press("1")
    user.until(lambda: user.backend.pins[-1])
    user.settle()
    assert [(pin.field, pin.value) for pin in user.backend.pins[-1]] == [("/total", 1001.5)]
    assert len(user.backend.requests) == 4

    _select(user, "001")
    user.type("9")
    assert "total: 1001.5 (check again)" in user.form()
    user.press("Ctrl+Z")
    assert "total: 1001.50 (corrected)" in user.form()

    renamed = {"sum" if name == "total" else name: rule for name, rule in PROPERTIES.items()}
    user.paste_over(user.editor, schema(**renamed))
    user.until(lambda: "“total” is gone, but has 1 annotation." in user.words())
    user.click("Move To")
    user.window.schema.orphans.menu.actions()[0].trigger()
    user.window.schema.orphans.menu.hide()
    assert user.field("/sum") == (1001.5, "corrected")


def test_an_ambiguous_date_is_asked_about_once_for_the_project(clerk, folder):
    for number in (1, 2):
        (folder / f"{number}.txt").write_text(invoice(number, f"0{number}/04/2025"), "utf-8")
    clerk.drop(clerk.view.viewport(), [folder])
    assert "Which is “01/04/2025”?" in clerk.words()
    clerk.press("F8")
    clerk.settle()
    assert "1 April 2025\n4 January 2025" in clerk.words(clerk.window.document)
    clerk.press("Return", "1")
    assert clerk.workspace.project.settings.options.date_order is DateOrder.DMY
    assert clerk.field("/date") == ("2025-04-01", "confirmed")
    clerk.press("Ctrl+PgDown")
    clerk.settle()
    assert clerk.field("/date") == ("2025-04-02", "accepted")
    assert "Which is" not in clerk.words()
    assert len(clerk.backend.requests) == 3


def test_nothing_is_confirmed_before_it_is_filled(clerk, folder):
    clerk.backend.gate.clear()
    clerk.services.importer.open([folder / "1.txt"])
    clerk.until(clerk.highlighted)
    clerk.press("Ctrl+2", "Down", "Return")
    assert "once the fill has finished" in clerk.words()
    clerk.press("Esc", "Del")
    assert clerk.field("/number") == (None, "corrected")
    clerk.press("Down", "Return")
    assert "nothing to confirm yet" in clerk.words()


@pytest.mark.parametrize("is_queue", [False, True])
def test_doubtful_rows_are_reviewed_before_the_number_of_rows(user, is_queue):
    operations.set_threshold(user.workspace, 0.955)
    user.workspace.documents.set_query(is_queue=is_queue)
    user.click_field("/po_number")
    visited = []
    for _ in user.workspace.current.review.pending:
        user.press("Return")
        visited.append(user.workspace.selection.pointer)
        if visited[-1] == "/line_items" and not user.workspace.selection.entry.state.is_checked:
            assert "To remove a row, click it and press the minus key." in user.words()
    assert visited.index("/line_items/1/unit_price") < visited.index("/line_items")


def test_the_review_button_goes_to_the_first_value_that_needs_it(reviewing):
    reviewing.workspace.selection.select(None)
    reviewing.click("Review", reviewing.window.result)
    assert reviewing.workspace.selection.pointer == reviewing.workspace.current.review.pending[0]
