import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from deg_app.state.buffer import Buffer
from deg_app.widgets import clipboard
from deg_app.widgets.editor import Editor
from deg_app.widgets.indenting import reindented

from ..texts import AWKWARD, awkward_texts


@pytest.fixture
def editor(qtbot):
    editor = Editor()
    qtbot.addWidget(editor)
    editor.edit_wanted.connect(lambda buffer, edit, label: buffer.apply(edit))
    return editor


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(text=awkward_texts, data=st.data())
def test_an_edit_changes_what_was_selected_and_nothing_else(qtbot, editor, text, data):
    editor.show_buffer(Buffer(text))
    for _ in range(4):
        span = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
        editor.setTextCursor(editor.cursor_over(span))
        start, end = editor.selection
        how = data.draw(st.sampled_from(["type", "paste", "delete"]))
        if how == "paste":
            new = data.draw(awkward_texts.filter(bool))
            editor.insertFromMimeData(clipboard.packed(new))
        elif how == "delete" and start < end:
            new = ""
            qtbot.keyClick(editor, Qt.Key.Key_Backspace)
        else:
            new = "x"
            qtbot.keyClicks(editor, new)
        text = text[:start] + new + text[end:]
        assert editor.buffer.text == text
        assert editor.document().toRawText().replace("\u2029", "\n") == editor.projection.shown


def test_an_input_method_inserts_only_what_it_commits(editor):
    editor.show_buffer(Buffer("a\0\r\nb"))
    editor.setTextCursor(editor.cursor_over((2, 2)))
    QApplication.sendEvent(editor, QInputMethodEvent("にほん", []))
    assert editor.buffer.text == "a\0\r\nb"
    commit = QInputMethodEvent()
    commit.setCommitString("日本😀")
    QApplication.sendEvent(editor, commit)
    assert editor.buffer.text == "a\0日本😀\r\nb"


def test_a_fold_is_not_a_character(qtbot, editor):
    text = "word " * 2000
    editor.show_buffer(Buffer(text))
    fold = editor.projection.folds[0]
    editor.setTextCursor(editor.cursor_over((fold, fold)))
    qtbot.keyClick(editor, Qt.Key.Key_Backspace)
    assert editor.buffer.text == text[: fold - 1] + text[fold:]
    editor.selectAll()
    assert clipboard.unpacked(editor.createMimeDataFromSelection()) == editor.buffer.text


def test_exact_text_survives_typing_undo_copy_and_restart(launch):
    user = launch()
    user.paste_over(user.view, AWKWARD)
    user.press("Ctrl+End")
    user.type("one two")
    user.press("Return")
    assert user.text == AWKWARD + "one two\r\n"
    user.press("Ctrl+Z")
    assert user.text == AWKWARD + "one "
    user.press("Ctrl+Z")
    assert user.text == AWKWARD
    user.window.commands.redo.trigger()
    user.press("Ctrl+A")
    user.press("Ctrl+X")
    assert user.text == ""
    user.press("Ctrl+V")
    user.close()
    assert launch().text == AWKWARD + "one "


def test_dropped_text_is_inserted_exactly(user):
    user.press("Ctrl+N")
    user.drop(user.view.viewport(), text=AWKWARD)
    assert user.text == AWKWARD


def test_the_schema_editor_indents(user):
    user.paste_over(user.editor, "{}")
    user.editor.setTextCursor(user.editor.cursor_over((1, 1)))
    user.press("Return")
    user.type('"enum": [')
    user.press("Return")
    user.type("1")
    user.press("Return")
    user.type("]")
    assert user.workspace.schema.text == '{\n  "enum": [\n    1\n  ]\n}'
    user.press("Ctrl+A")
    user.press("Tab")
    assert user.workspace.schema.text == '  {\n    "enum": [\n      1\n    ]\n  }'
    user.qtbot.keyClick(user.editor, Qt.Key.Key_Backtab)
    assert user.workspace.schema.text == '{\n  "enum": [\n    1\n  ]\n}'


_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(' a"\\{}[],:'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(' a":'), inner, max_size=3),
    max_leaves=8,
)


@given(_values)
def test_tidying_lays_json_out_as_python_does(value):
    assert reindented(json.dumps(value), "\n") == json.dumps(value, indent=2) + "\n"
