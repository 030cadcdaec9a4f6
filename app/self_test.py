"""`deg-desk --self-test`: whether this installation works, tried in the real window."""

import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication

from deg.documents import FileKind
from deg.forms import FormKind

from .dialogs.guide import GuideWindow
from .state.manual import manual_folder
from .widgets.fonts import text_font
from .window import MainWindow

_TIMEOUT = 900
"""Seconds, for each step."""
_PRINTED = "Invoice number: 48213"


class _StepFailed(Exception):
    """Its text says what did not work."""


def self_test(window: MainWindow, folder: Path, say: Callable[[str], object] = print) -> bool:
    """The window is a new one. Nothing is downloaded."""
    steps: dict[str, Callable[[], None]] = {
        "fill the example": lambda: _fill(window),
        "read a PDF": lambda: _read(window, _pdf(folder / "test.pdf")),
        "read an image": lambda: _read(window, _image(folder / "test.png")),
        "open the guide": lambda: _open_guide(window),
        "load every file format": _load_formats,
    }
    has_passed = True
    for name, step in steps.items():
        try:
            step()
        except _StepFailed as fault:
            say(f"FAILED  {name}: {fault}")
            has_passed = False
        else:
            say(f"ok      {name}")
    return has_passed


def _fill(window: MainWindow) -> None:
    services, workspace = window.services, window.services.workspace
    window.commands.start.example.trigger()
    services.filling.fill()
    _wait_until_idle(window)
    review = workspace.current.review
    if review is None or not review.is_filled:
        if services.downloader.missing:
            raise _StepFailed("The model is not downloaded; run `deg models download`.")
        raise _StepFailed(_notices(window) or "There is no result.")
    answer = review.answers["/invoice_number"]
    if not (answer.text and f"No. {answer.text} " in " ".join(review.text.split())):
        raise _StepFailed(f"The invoice number came out as {answer.value!r}.")
    if not window.document.view.on_screen():
        raise _StepFailed("Nothing is highlighted.")


def _read(window: MainWindow, path: Path) -> None:
    window.services.importer.open([path])
    _wait_until_idle(window)
    document = window.services.workspace.current
    if document.name != path.name:
        raise _StepFailed(_notices(window) or "It did not open.")
    if _PRINTED.replace(" ", "") not in "".join(document.text.split()):
        raise _StepFailed(f"It was read as {document.text!r}.")
    _wait(lambda: window.document.shows_pages and window.document.pages.view.is_drawn, 60)


def _open_guide(window: MainWindow) -> None:
    guide = GuideWindow(window)
    is_there = bool(guide.page)
    guide.close()
    if not is_there:
        raise _StepFailed(f"It is not in {manual_folder()}.")


def _load_formats() -> None:
    """They and their libraries load on first use, so a fault would otherwise wait for a user."""
    names = [f"deg.documents.formats.{kind.module}" for kind in FileKind]
    for name in [*names, *(f"deg.forms.{kind.value}" for kind in FormKind), "pi_heif"]:
        try:
            import_module(name)
        except (ImportError, OSError) as error:
            raise _StepFailed(f"{name} does not load: {error}") from error


def _notices(window: MainWindow) -> str:
    return " ".join(notice.text for notice in window.services.workspace.notices.all)


def _wait_until_idle(window: MainWindow) -> None:
    for _ in range(3):  # What one job ends with may start another, a turn later.
        _wait(lambda: window.services.is_idle, _TIMEOUT)


def _wait(is_done: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(0.01)
        QApplication.processEvents()
        if is_done():
            return
    raise _StepFailed(f"It was not done after {seconds} seconds.")


def _pdf(path: Path) -> Path:
    writer = QPdfWriter(str(path))
    writer.setResolution(150)
    _print_on(writer)
    return path


def _image(path: Path) -> Path:
    image = QImage(900, 300, QImage.Format.Format_RGB32)
    image.fill("white")
    _print_on(image)
    image.save(str(path))
    return path


def _print_on(paper: QImage | QPdfWriter) -> None:
    font = text_font()
    font.setPixelSize(40)
    with QPainter(paper) as painter:
        painter.setFont(font)
        painter.setPen("black")
        painter.drawText(QPointF(80, 140), _PRINTED)
