import sqlite3
import tempfile
from contextlib import closing

import pytest
from PySide6.QtWidgets import QMenu

from deg.project import Project
from deg.project.errors import DiskFull
from deg.schema import FillPlan, compiler
from deg_app.state import operations

from ..invoices import invoice, read
from ..scripted import ScriptedBackend


def _recent(user):
    [menu] = [each for each in user.window.findChildren(QMenu) if "Projects" in each.title()]
    menu.aboutToShow.emit()
    return {action.text().split()[0]: action for action in menu.actions() if action.text()}


def test_work_comes_back_before_and_after_the_project_has_a_name(reviewing, launch, tmp_path):
    reviewing.press("Ctrl+PgDown", "F8", "Del")
    reviewing.close()
    user = launch(ScriptedBackend(read))
    assert (user.workspace.current.name, user.field("/po")) == ("2.txt", (None, "corrected"))
    user.press("Ctrl+S")
    user.name_file(tmp_path / "March")
    assert user.window.windowTitle() == "2.txt — March — DEG Desk"
    user.press("Ctrl+Shift+N")
    user.settle()
    assert (user.names(), user.text) == ([], "")
    user.paste_over(user.view, invoice(9))
    user.settle()
    assert user.field("/number")[0] == "N-9"
    _recent(user)["March"].trigger()
    user.settle()
    assert user.field("/po") == (None, "corrected")
    _recent(user)["Untitled"].trigger()
    user.settle()
    assert user.text == invoice(9)
    assert [path.name for path in tmp_path.glob("March*")] == ["March.deg"]


def test_two_windows_never_share_a_project(launch):
    first = launch()
    first.services.save()
    second = launch()
    assert second.workspace.project.path != first.workspace.project.path
    assert not second.workspace.notices.all


def test_with_no_folder_to_save_in_it_still_starts_and_says_so(launch, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DEG_DESK_STATE", str(tmp_path / "file"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    user = launch()
    assert "Until you use Save Project As" in user.words()
    user.click("See an Example")
    user.settle()
    assert "/total" in user.highlighted()


def test_a_project_that_cannot_be_opened_is_explained_and_left_untouched(user, tmp_path):
    for name in ("newer", "locked", "frozen"):
        Project.open(tmp_path / f"{name}.deg", create=True).close()
    with closing(sqlite3.connect(tmp_path / "newer.deg")) as connection:
        connection.execute("PRAGMA user_version = 99")
    (tmp_path / "damaged.deg").write_bytes(b"not a project" * 99)
    (tmp_path / "frozen.deg").chmod(0o444)
    before = {path: path.read_bytes() for path in tmp_path.glob("*.deg")}
    with Project.open(tmp_path / "locked.deg"):
        for name, words in {
            "newer": "saved by a newer",
            "damaged": "is damaged",
            "locked": "open in another window",
            "frozen": "This project is read-only",
        }.items():
            user.drop(user.window, [tmp_path / f"{name}.deg"])
            assert words in user.words()
    user.type("x")
    assert user.text == ""
    user.close()
    assert {path: path.read_bytes() for path in before} == before


def test_a_change_that_cannot_be_saved_is_not_shown_as_made(user, monkeypatch):
    def full(*_):
        raise DiskFull("The disk is full.")

    before = user.text
    monkeypatch.setattr(user.workspace.project.store, "put", full)
    user.type("x")
    user.press("F8", "Return")
    user.settle()
    assert "The disk is full." in user.words()
    assert user.text == user.view.toPlainText() == before
    assert user.workspace.selection.entry.needs_review
    assert user.workspace.changes.history.last is None


@pytest.mark.parametrize("is_removed_first", [False, True])
def test_an_erased_document_is_gone_from_the_file(reviewing, is_removed_first):
    user, files = reviewing, reviewing.window.commands.files
    user.press("F8", "Del", *["Ctrl+W"] * is_removed_first)
    user.settle()
    (files.erase_removed if is_removed_first else files.erase).trigger()
    user.click("Erase", user.dialog())
    user.come_back()
    user.press("Ctrl+Z")
    user.settle()
    assert user.names() == ["2.txt", "3.txt"]
    user.close()
    assert b"X-1" not in user.workspace.project.path.read_bytes()


def test_a_schema_change_is_compiled_once(clerk, monkeypatch):
    compiled = []
    monkeypatch.setattr(compiler, "FillPlan", lambda *a: compiled.append(a) or FillPlan(*a))
    operations.replace_schema(clerk.workspace, '{"properties": {"once": {"type": "string"}}}')
    assert [leaf.name for leaf in clerk.workspace.project.plan.leaves] == ["once"]
    assert len(compiled) == 1
