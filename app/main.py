"""The `deg-desk` command."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import platformdirs


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_process()
    parser = argparse.ArgumentParser(
        prog="deg-desk", description="Fill a JSON Schema from a document, and see the evidence."
    )
    parser.add_argument(
        "files", metavar="FILE", nargs="*", type=Path, help="documents, folders or a project"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    options = parser.parse_args(arguments)
    if options.version:
        from importlib.metadata import version

        print(f"DEG Desk {version('deg-desk')}")
        return 0
    if _has_no_screen():
        print("deg-desk: there is no display to open a window on; try `deg fill`.", file=sys.stderr)
        return 1
    return _run(options.files)


def state_folder() -> Path:
    chosen = os.environ.get("DEG_DESK_STATE")
    return Path(chosen) if chosen else platformdirs.user_data_path("deg-desk", appauthor=False)


def _run(files: Sequence[Path]) -> int:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from .desk import Desk
    from .editing import clipboard
    from .state.store import Store
    from .window import Window
    from .work.backend import LocalBackend

    application = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setApplicationName("DEG Desk")
    QApplication.setDesktopFileName("deg-desk")
    desk = Desk(Store(state_folder() / "session.json"), LocalBackend(), files)
    window = Window(desk)
    window.show()
    application.processEvents()
    desk.start()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, application.quit))
    # Python handles a signal only while it runs, and Qt's loop may leave it idle for ever.
    pulse = QTimer(interval=250)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    status = application.exec()
    clipboard.hand_over()
    desk.save()
    desk.close()
    return status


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
