import json
import re
import threading

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from deg.api import FillFailed
from deg.documents import Document
from deg.explanation.explainer import explain
from deg.project import Project
from deg.project import operations as ops
from deg_app.presentation.explanation import LineStyle
from deg_app.services.backend import LocalBackend

from ....explanation.scripted import ScriptedEngine
from ...scripted import ScriptedBackend

TEXT = (
    "total: 1,250.50\nsubtotal: 900\nrefund: -3\nnote: <b>hi</b>\nWe owe 77 more.\n"
    "90% Bolts qty: 4\n45% Nuts qty: 6\n45% Pins qty: 8\n"
)
NUMBER = {"type": "number"}
PROPERTIES = {
    "total": {"type": "number", "minimum": 0, "description": "what is owed"},
    "note": {"type": "string"},
    "items": {"type": "array", "items": {"properties": {"qty": NUMBER}}},
}


class PollingBackend(ScriptedBackend):
    """The real rounds and explanations, over scripted scores."""

    def __init__(self):
        super().__init__()
        self.engine, self.explained = ScriptedEngine(), 0

    def run(self, request, device, pins):
        yield from self.engine.run(request, pins)

    def explain(self, request, device, pins):
        self.explained += 1
        self.threads.add(threading.get_ident())
        self.gate.wait()
        if self.failures:
            raise self.failures.pop(0)
        return (yield from explain(self.engine, request, pins))


def start(launch, backend, text, properties):
    with Project.untitled() as project:
        ops.edit_schema(project, json.dumps({"properties": properties}))
        ops.add_documents(project, [Document("a.txt", text)])
    user = launch(backend)
    user.inspector = user.window.inspector
    user.press("F5")
    user.until(lambda: user.services.is_idle, seconds=900)
    user.settle()
    return user


@pytest.fixture
def analyst(launch):
    return start(launch, PollingBackend(), TEXT, PROPERTIES)


@pytest.fixture
def author(analyst):
    analyst.inspector.options_bar.advanced.setChecked(True)
    return analyst


def inspect(user, pointer):
    user.workspace.selection.select(pointer)
    user.press("Ctrl+I")
    user.until(lambda: user.services.is_idle, seconds=900)
    user.settle()
    return shown(user)


def shown(user):
    return "\n".join(f"{line.text} {line.figure}".strip() for line in user.inspector.view.lines)


def emphasized(user):
    return [user.text[slice(*span)] for span in user.services.inspecting.emphasized]


def row_of(user, words):
    lines = user.inspector.view.lines
    return next(
        n for n, line in enumerate(lines) if line.style is LineStyle.ENTRY and words in line.text
    )


def select_text(user, words):
    at = user.text.index(words)
    user.view.setFocus()
    user.view.select_span((at, at + len(words)))


def test_a_field_is_explained_only_once_the_tab_is_open_and_off_the_interface_thread(author):
    author.click_field("/total")
    assert author.backend.explained == 0
    told = inspect(author, "/total")
    for fact in (
        "Copied from the document, because it holds a number",
        "The reader read the whole document, and was asked",
        "what is owed",
        "\n900 2",
        "meets the margin of 0",
        "Its shape +1.0",
        "“1,250.50” is read as 1250.5 (rule: ",
        "minimum",
        "Round 1",
    ):
        assert fact in told
    assert "“<b>hi</b>” is taken as it stands." in inspect(author, "/note")
    assert author.backend.explained == 1
    assert threading.get_ident() not in author.backend.threads
    author.press("Ctrl+C")
    assert "<b>hi</b>" in QApplication.clipboard().text()


def test_the_models_own_terms_are_kept_under_advanced(analyst):
    told = "\n".join(inspect(analyst, pointer) for pointer in ("/total", "/items"))
    for plain in ("“1,250.50” is read as 1250.5.", "Its shape for", "2 rows ("):
        assert plain in told
    terms = r"nats|null|margin|count_peaks|[Aa]nchor|rule:|Round|reader|[Cc]andidate"
    assert not re.search(terms, told + analyst.words(analyst.inspector))
    assert not analyst.inspector.options_bar.margin.isVisible()
    analyst.inspector.options_bar.advanced.click()
    assert "count_peaks" in shown(analyst)
    assert analyst.inspector.options_bar.margin.isVisible()


def test_runners_up_and_passages_are_lit_by_the_keyboard_and_the_pointer(author):
    inspect(author, "/total")
    view, unlit = author.inspector.view, author.view.viewport()
    author.press(*["Down"] * row_of(author, "900"))
    assert emphasized(author) == ["900"]
    picture = unlit.grab().toImage()
    author.press("Esc")
    assert emphasized(author) == []
    assert unlit.grab().toImage() != picture

    inspect(author, "/items/0/qty")
    index = view.model().index(row_of(author, "Bolts qty"))
    view.scrollTo(index)
    at, keys = QPointF(view.visualRect(index).center()), Qt.KeyboardModifier.NoModifier
    move = QMouseEvent(QEvent.Type.MouseMove, at, at, *[Qt.MouseButton.NoButton] * 2, keys)
    QApplication.sendEvent(view.viewport(), move)
    assert "Bolts qty: 4" in emphasized(author)[0]
    QApplication.sendEvent(view.viewport(), QEvent(QEvent.Type.Leave))
    assert emphasized(author) == []


def test_an_array_has_its_anchors_its_count_and_its_rows(author):
    told = inspect(author, "/items")
    assert "The predicted count is 2" in told
    assert "Bolts qty: 4 90%\nNuts qty: 6 45%\nPins qty: 8 45%" in told
    assert "1.  Bolts qty: 4" in told


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("900", "“900” was weighed, and has"),
        ("77", "“77” would fit, but the model did not consider it"),
        ("-3", "minimum"),
        ("We owe", "cannot be read as a number"),
    ],
)
def test_why_not_this(author, words, reason):
    author.click_field("/total")
    select_text(author, words)
    author.press("Ctrl+Shift+I")
    author.settle()
    heading, answer, *_ = shown(author).splitlines()
    assert heading == f"Why not “{words}”?"
    assert reason in answer
    assert "Why not" not in inspect(author, "/note")


def test_why_not_waits_for_a_field_and_asks_for_some_text(author):
    assert author.window.commands.why_not in author.view.actions()
    author.press("Ctrl+Shift+I")
    author.settle()
    assert "Select some of the document's text" in author.words()
    select_text(author, "900")
    author.press("Ctrl+Shift+I")
    assert "Select the field that “900” should have filled." in author.words()
    author.click_field("/total")
    assert shown(author).startswith("Why not “900”?")


def test_the_margin_is_tried_without_the_model_and_then_adopted(author):
    inspect(author, "/note")
    asked = len(author.backend.engine.calls)
    author.inspector.options_bar.margin.setFocus()
    author.press(*["PgUp"] * 4)
    author.settle()
    assert "note: <b>hi</b> → not found" in shown(author)
    assert "falls short of the margin of 4" in shown(author)
    assert len(author.backend.engine.calls) == asked
    assert author.field("/note")[0] == "<b>hi</b>"

    author.click("Use for the Project")
    author.settle()
    assert author.workspace.project.settings.options.null_margin == 4
    assert author.field("/note")[0] is None
    assert "With these settings" not in shown(author)
    author.press("Ctrl+Z")
    author.settle()
    assert author.inspector.options_bar.margin.value() == 0


def test_another_decoding_shows_the_rows_that_it_would_drop(author):
    inspect(author, "/items")
    author.inspector.options_bar.decode.setCurrentText("Take each likely one")
    author.settle()
    assert "items: 2 rows → 1 row" in shown(author)
    assert "1 change in this document" in author.words()
    assert "The model has no such row" in inspect(author, "/items/1/qty")
    author.click("Reset")
    author.settle()
    assert "6 is the likeliest answer" in shown(author)


def test_a_corrected_field_still_shows_why_the_model_went_wrong(author):
    author.click_field("/total")
    at = TEXT.index("900")
    author.services.reviewing.use_span((at, at + 3))
    author.services.filling.rescore_timer.timeout.emit()
    author.settle()
    assert author.workspace.current.review.stored.pinned
    told = inspect(author, "/total")
    assert "the model's own view" in told
    assert "1250.5 is the likeliest answer" in told


def test_a_row_is_followed_by_its_id_when_the_user_has_removed_another(author):
    author.workspace.selection.select("/items/0/qty")
    author.services.reviewing.remove_row()
    assert "6 is the likeliest answer" in inspect(author, "/items/0/qty")


def test_a_failure_and_a_stale_result_say_what_to_do(author):
    author.backend.failures = [FillFailed("out of memory")]
    assert inspect(author, "/total") == ""
    assert "out of memory" in author.words(author.inspector)
    author.click("Try Again", author.inspector)
    author.settle()
    assert "What it could be" in shown(author)

    select_text(author, "77")
    author.type("8")
    author.settle()
    assert "The text has changed since this fill." in author.words(author.inspector)
    assert (shown(author), emphasized(author)) == ("", [])
    author.click("Fill", author.inspector)
    author.settle()
    assert "What it could be" in shown(author)


def test_moving_on_during_a_slow_fill_does_not_start_it_again(author):
    author.backend.gate.clear()
    author.press("Ctrl+I")
    for pointer in ("/total", "/items", "/note"):
        author.workspace.selection.select(pointer)
    assert "Working it out" in author.words(author.inspector)
    author.backend.gate.set()
    author.settle()
    assert shown(author).startswith("note\n")
    assert author.backend.explained == 1


@pytest.mark.models
def test_the_real_model_explains_the_value_that_it_gave(launch, engine):
    text = "Subtotal: $350.00\nTotal due: $420.00\n"
    user = start(launch, LocalBackend(), text, {"total_due": NUMBER})
    assert user.field("/total_due")[0] == 420
    told = inspect(user, "/total_due")
    assert "is the likeliest answer" in told
    assert "What spoke for the answer" in told
    select_text(user, "350.00")
    user.press("Ctrl+Shift+I")
    user.settle()
    assert "“350.00” was weighed" in shown(user)


def test_the_time_of_each_stage_is_listed(author):
    stages = inspect(author, "/total").partition("Time of each stage\n")[2]
    assert re.search(r"^Rounds \d+\.\d\d s$", stages, re.MULTILINE)
