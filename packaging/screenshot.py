"""Make the pictures in docs/images from real fills: of the first example, and of a form.

    xvfb-run -s "-screen 0 2800x1800x24" .venv/bin/python packaging/screenshot.py

It needs the default model on this machine, and leaves the user's own projects alone.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from sample_form import write_sample

from deg.project import operations as ops
from deg_app.services.app_services import AppServices
from deg_app.services.backend import LocalBackend
from deg_app.state.operations import group_documents, rename_document
from deg_app.state.preferences import Appearance
from deg_app.state.session import SessionStore
from deg_app.window import MainWindow

PICTURES = {Appearance.LIGHT: "window.png", Appearance.DARK: "window-dark.png"}


def wait_until(done: Callable[[], object]) -> None:
    for _ in range(5):  # Layouts and repaints each take a turn of the loop.
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.02)
            if done():
                break


def photograph(window: MainWindow, folder: Path) -> None:
    services, workspace = window.services, window.services.workspace
    services.start()
    window.commands.start.example.trigger()
    wait_until(lambda: services.is_idle)
    outcome = workspace.current.outcome
    if outcome is None or not outcome.has_result:
        reasons = [notice.text for notice in workspace.notices.all]
        sys.exit("\n".join(reasons) or "The model is missing: open deg-desk and download it.")
    workspace.selection.select("/invoice_date")
    window.result.form.setFocus()
    folder.mkdir(parents=True, exist_ok=True)
    for appearance, name in PICTURES.items():
        services.apply(replace(workspace.preferences, appearance=appearance))
        save(window, folder / name)


def photograph_form(window: MainWindow, files: list[Path], picture: Path) -> None:
    services, workspace = window.services, window.services.workspace
    services.apply(replace(workspace.preferences, appearance=Appearance.LIGHT))
    services.forms.open(files[0], partial(services.importer.open, files[1:]))
    wait_until(lambda: services.is_idle)
    group_documents(workspace, ops.group_by_folder)
    wait_until(lambda: services.is_idle)
    rename_document(workspace, "Burst pipe")
    workspace.selection.select("/phone")
    wait_until(lambda: services.is_idle and window.result.own_form.pages.is_drawn)
    window.status.flashed.clear()
    save(window, picture)


def save(window: MainWindow, path: Path) -> None:
    wait_until(lambda: True)
    if not window.grab().save(str(path), quality=0):  # For PNG, 0 is smallest.
        sys.exit(f"{path} could not be written.")
    print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the pictures in docs/images.")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    folder = parser.parse_args().out
    os.environ.setdefault("QT_SCALE_FACTOR", "2")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as state:
        os.environ["DEG_DESK_STATE"] = state
        services = AppServices(SessionStore(Path(state) / "session.json"), LocalBackend())
        window = MainWindow(services)
        window.resize(1280, 840)
        window.show()
        try:
            photograph(window, folder)
            photograph_form(window, write_sample(Path(state)), folder / "form.png")
        finally:
            window.close()
            services.close()
    application.quit()


if __name__ == "__main__":
    main()
