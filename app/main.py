"""The `deg-desk` command."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .window import MainWindow


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_process()
    parser = argparse.ArgumentParser(
        prog="deg-desk", description="Fill a JSON Schema from a document, and see the evidence."
    )
    parser.add_argument(
        "files", metavar="FILE", nargs="*", type=Path, help="documents, folders or a project"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.add_argument(
        "--self-test",
        action="store_true",
        help="fill an example and read a PDF and an image in the window; exit with 0 if all worked",
    )
    options = parser.parse_args(arguments)
    if options.version:
        from importlib.metadata import version

        print(f"DEG Desk {version('deg-desk')}")
        return 0
    if _has_no_screen():
        print("deg-desk: there is no display to open a window on; try `deg fill`.", file=sys.stderr)
        return 1
    from PySide6.QtWidgets import QApplication

    from deg.project import state_folder

    from .diagnostics.collector import collecting_here
    from .diagnostics.log import logging_to

    folder = state_folder()
    with nullcontext() if options.self_test else logging_to(folder):
        if not QApplication.instance():
            QApplication(sys.argv[:1])
        with collecting_here():
            return _test_self() if options.self_test else _run(options.files, folder)


def _open_window(files: Sequence[Path], folder: Path) -> "MainWindow":
    from PySide6.QtWidgets import QApplication

    from .services.app_services import AppServices
    from .services.backend import LocalBackend
    from .state.session import SessionStore
    from .window import MainWindow

    QApplication.setApplicationName("DEG Desk")
    QApplication.setDesktopFileName("deg-desk")
    services = AppServices(SessionStore(folder / "session.json"), LocalBackend(), files)
    window = MainWindow(services)
    window.show()
    QApplication.processEvents()
    return window


def _run(files: Sequence[Path], folder: Path) -> int:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from .dialogs.error import showing_errors
    from .widgets import clipboard

    window = _open_window(files, folder)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, QApplication.quit))
    # Python handles a signal only while it runs, and Qt's loop may leave it idle for ever.
    wakeup = QTimer(interval=250)
    wakeup.timeout.connect(lambda: None)
    wakeup.start()
    try:
        with showing_errors(window.services, window, folder):
            QTimer.singleShot(0, window.services.start)
            status = QApplication.exec()
        clipboard.release()
        window.services.save()
    finally:
        window.services.close()
    return status


def _test_self() -> int:
    """In a folder of its own, so that the user's projects and settings are left alone."""
    from dataclasses import replace
    from tempfile import TemporaryDirectory

    from .self_test import self_test

    uncaught: list[object] = []

    def note(*error: Any) -> None:
        uncaught.append(error[0])
        sys.__excepthook__(*error)

    sys.excepthook = note
    with TemporaryDirectory(prefix="deg-desk-", ignore_cleanup_errors=True) as folder:
        os.environ["DEG_DESK_STATE"] = folder
        window = _open_window((), Path(folder))
        services = window.services
        try:
            services.apply(replace(services.workspace.preferences, fill_on_arrival=False))
            services.start()
            has_passed = self_test(window, Path(folder))
        finally:
            window.close()
            services.close()
    return 0 if has_passed and not uncaught else 1


def prepare_process() -> None:
    # A windowed launcher has no standard streams, and libraries write to them regardless.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    # Each repaint calls into Python many times, and each call waits its turn behind the worker.
    sys.setswitchinterval(0.0005)
    # A long result is many small objects, and collecting after every 700 would double its cost.
    gc.set_threshold(50_000, 20, 20)


def _has_no_screen() -> bool:
    hints = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform == "linux" and not any(os.environ.get(name) for name in hints)
