import logging
import os
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from deg.api import FillFailed
from deg.registry.store import hub_cache
from deg_app.diagnostics.log import LOG_NAME, logging_to
from deg_app.diagnostics.versions import version_of
from deg_app.dialogs.about import AboutDialog
from deg_app.dialogs.error import ErrorDialog, showing_errors
from deg_app.self_test import self_test

from ..scripted import PARTS, ScriptedBackend

PRIVATE = "Okafor owes 1,987.32"


def misread():
    try:
        int(PRIVATE)
    except ValueError as error:
        raise KeyError(PRIVATE) from error


def test_the_log_has_the_stacks_of_every_thread_and_none_of_the_text(tmp_path, capsys):
    hook = sys.excepthook
    with logging_to(tmp_path):
        thread = threading.Thread(target=misread)
        thread.start()
        thread.join()
        logging.getLogger("some.library").warning(f"cannot parse {PRIVATE}")
    logged = (tmp_path / LOG_NAME).read_text()
    for fact in ("in misread", "ValueError", "KeyError", "some.library"):
        assert fact in logged
    assert "Okafor" not in logged + capsys.readouterr().err
    assert sys.excepthook is hook


def test_a_log_that_cannot_be_written_stops_nothing(tmp_path, capsys):
    (tmp_path / "taken").touch()
    with logging_to(tmp_path / "taken"):
        logging.getLogger("deg_app").error("lost")
    assert "ERROR deg_app" in capsys.readouterr().err


def test_an_error_in_the_window_saves_the_work_and_is_shown_once(user, tmp_path, caplog):
    with logging_to(tmp_path), showing_errors(user.services, user.window, tmp_path):
        user.editor.setFocus()
        user.type("  ")
        QTimer.singleShot(0, misread)
        dialog = user.dialog(ErrorDialog)
        assert user.workspace.project.schema_source == user.workspace.schema.text
        assert "Your work is saved" in user.words(dialog)
        user.click("Copy Details", dialog)
        copied = QApplication.clipboard().text()
        assert "in misread" in copied
        assert f"DEG Desk {version_of('deg-desk')}" in copied
        assert "Okafor" not in copied
        user.click("Carry On", dialog)
        QTimer.singleShot(0, misread)
        user.come_back()
        assert not user.window.findChild(ErrorDialog)
    caplog.clear()


def test_a_fault_in_the_engine_is_shown_and_an_ordinary_failure_is_not(user, tmp_path, caplog):
    fault = FillFailed("IndexError: 7")
    fault.__cause__ = IndexError(7)
    user.backend.failures = [FillFailed("the text is too long"), fault]
    with showing_errors(user.services, user.window, tmp_path):
        user.press("F5")
        user.settle()
        assert not user.window.findChild(ErrorDialog)
        user.press("F5")
        assert "IndexError" in user.dialog(ErrorDialog).details.toPlainText()
        user.click("Carry On")
    caplog.clear()


def test_about_has_versions_the_device_and_where_data_is(user):
    actions = (a for menu in user.window.menuBar().actions() for a in menu.menu().actions())
    next(action for action in actions if "About" in action.text()).trigger()
    dialog = user.dialog(AboutDialog)
    user.settle()
    user.click("Copy", dialog)
    for told in (user.words(dialog), QApplication.clipboard().text()):
        assert f"PyTorch {version_of('torch')}" in told
        assert "CPU, chosen automatically" in told
        assert str(user.workspace.project.path) in told
        assert str(hub_cache()) in told


def test_zoom_reaches_the_document_the_form_and_the_schema(user):
    def sizes():
        user.settle()
        row = user.window.result.form.views[0].rowHeight(0)
        return user.view.font().pointSizeF(), user.editor.font().pointSizeF(), row

    before = sizes()
    user.press(*["Ctrl+="] * 3)
    assert all(new > old for new, old in zip(sizes(), before, strict=True))
    user.press("Ctrl+0")
    assert sizes() == before


def test_the_self_test_names_what_failed_and_downloads_nothing(launch, tmp_path, monkeypatch):
    user, announced = launch(ScriptedBackend(missing=PARTS)), []
    user.services.apply(replace(user.workspace.preferences, fill_on_arrival=False))
    monkeypatch.setattr("deg_app.self_test._print_on", lambda paper: None)
    monkeypatch.setattr("deg_app.self_test._image", lambda path: path)
    assert not self_test(user.window, tmp_path, announced.append)
    assert "deg models download" in announced[0]
    assert [line.split()[0] for line in announced] == ["FAILED"] * 3 + ["ok"] * 2
    assert user.backend.downloads == 0


@pytest.mark.models
def test_the_self_test_passes_and_leaves_the_users_folder_alone(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "deg_app", "--self-test"],
        env=os.environ | {"DEG_DESK_STATE": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("ok ") == 5
    assert not list(tmp_path.iterdir())
