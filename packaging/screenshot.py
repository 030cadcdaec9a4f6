"""Make the pictures in docs/images from a real fill of the first example.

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
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from deg_app.services.app_services import AppServices
from deg_app.services.backend import LocalBackend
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
        wait_until(lambda: True)
        if not window.grab().save(str(folder / name), quality=0):  # For PNG, 0 is smallest.
            sys.exit(f"{folder / name} could not be written.")
        print(folder / name)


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
        finally:
            window.close()
            services.close()
    application.quit()


if __name__ == "__main__":
    main()
