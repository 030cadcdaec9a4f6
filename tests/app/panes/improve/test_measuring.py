from PySide6.QtCore import Qt

from deg.api import FillFailed
from deg.authoring import edits
from deg.project import operations as ops
from deg_app.state import operations
from deg_app.state.schema_edits import change_schema

from ... import invoices
from ...learning import DESCRIBED, TeachableBackend


def see(user, words):
    user.until(lambda: words in user.words())
    user.settle()


def cells(table):
    return [" | ".join(row.cells) for row in table.rows]


def describe(user):
    user.press("F9")
    see(user, "Fixed 0, broke 0")
    user.paste_over(user.editor, DESCRIBED)
    see(user, "Fixed 3, broke 1")
    return user.window.improve.measure


def test_an_edit_is_measured_without_pins_and_each_change_leads_to_its_field(author):
    author.backend.pins.clear()
    pane = describe(author)
    assert author.backend.pins == [()] * 6
    assert "Score 83% on 3 reviewed documents; it was 50% as measured at" in author.words()
    assert cells(pane.changes)[:2] == [
        "Broke | 2.txt | number | N-2 | X-2 | N-2",
        "Fixed | 1.txt | total | 75.0 | 1001.5 | 1001.5",
    ]
    assert cells(pane.fields) == [
        "number | 2 of 3 | 67% | −33 | 0% | 0%",
        "total | 3 of 3 | 100% | +100 | 0% | 0%",
    ]
    assert "70% to 80% sure: 0% right, of 1 value." in pane.plot.accessibleDescription()
    first = pane.changes.visualRect(pane.changes.model().index(0, 1)).center()
    author.qtbot.mouseClick(pane.changes.viewport(), Qt.MouseButton.LeftButton, pos=first)
    assert (author.workspace.current.name, author.workspace.selection.pointer) == (
        "2.txt",
        "/number",
    )
    author.press("End", "Return")
    assert (author.workspace.current.name, author.workspace.selection.pointer) == (
        "3.txt",
        "/total",
    )
    # Earlier measurements are scored by what is known now.
    author.workspace.changes.perform(
        lambda: ops.correct_to_value(author.workspace.project, 3, "/total", 75)
    )
    see(author, "Fixed 2, broke 2")


def test_an_earlier_schema_keeps_its_score_and_comes_back_undoably(author, launch):
    describe(author)
    author.close()
    user = launch(TeachableBackend())
    user.services.measuring.debounce.setInterval(0)
    user.press("F9", "Right", "Right")
    see(user, "Fixed 3, broke 1")
    assert not user.window.improve.measure.plot.grab().isNull()
    user.press("Right", "Tab", "Tab", "End")
    now, first = cells(user.window.improve.measure.versions)
    assert now == "In use | Edited total | deg-latest | 3 | 83%"
    assert first.endswith("The first version | deg-latest | 3 | 50%")
    user.click("Go Back to This Schema")
    see(user, "Fixed 1, broke 3")
    assert user.workspace.schema.text == invoices.SCHEMA and not user.backend.requests
    user.press("Ctrl+Z")
    see(user, "Fixed 3, broke 1")


def test_measuring_is_cancelled_and_goes_on_past_a_failure(author):
    author.backend.gate.clear()
    author.press("F9")
    author.until(lambda: "Measuring 1 of 3" in author.words())
    author.click("Cancel", author.window.improve)
    see(author, "3 reviewed documents still to measure")
    author.backend.gate.set()
    author.backend.failures.append(FillFailed("It exploded."))
    author.click("Measure", author.window.improve)
    see(author, "1 document could not be filled: It exploded.")
    author.click("Measure", author.window.improve)
    see(author, "Score 50% on 3")


def test_a_renamed_field_has_not_been_fixed(author):
    author.paste_over(author.editor, DESCRIBED)
    author.press("F9")
    see(author, "Fixed 3, broke 1")
    change_schema(author.workspace, "Rename", lambda t: edits.rename(t, "/total", "sum"), "/total")
    see(author, "Fixed 0, broke 0")
    assert cells(author.window.improve.measure.fields)[1].startswith("sum | 3 of 3")


def test_a_chosen_version_is_compared_with(author):
    pane = describe(author)
    author.paste_over(author.editor, DESCRIBED.replace("gross", "with tax"))
    see(author, "Fixed 0, broke 0")
    author.window.improve.tabs.setCurrentIndex(3)
    pane.versions.setFocus()
    author.press("End")
    author.click("Compare with This")
    see(author, "Fixed 3, broke 1")


def test_with_nothing_reviewed_it_says_what_to_do(user):
    user.press("F9")
    see(user, "Review a few documents first")
    user.press("F9")
    assert user.window.improve.isHidden()


def test_it_says_how_much_the_threshold_accepts_and_how_much_of_that_is_wrong(author):
    author.press("F9")
    see(author, "50% of the answers are accepted without review")
    operations.set_threshold(author.workspace, 0.5)
    see(author, "100% of the answers are accepted without review, and 50")
