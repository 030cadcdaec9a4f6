"""Carrying text through the clipboard without losing what Qt's strings cannot hold."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData
from PySide6.QtGui import QClipboard, QGuiApplication, QImage, QImageWriter
from shiboken6 import Shiboken

from ..presentation.wording import showable

_EXACT = "application/x-deg-desk-text"


def packed(text: str) -> QMimeData:
    data = QMimeData()
    data.setText(showable(text))
    data.setData(_EXACT, text.encode("utf-8", "surrogatepass"))
    return data


def unpacked(data: QMimeData) -> str:
    for kind in (_EXACT, "text/plain;charset=utf-8"):
        if data.hasFormat(kind):
            try:
                return bytes(data.data(kind).data()).decode("utf-8", "surrogatepass")
            except UnicodeDecodeError:
                continue
    return data.text()


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def picture(data: QMimeData) -> bytes | None:
    """A screenshot, as a PNG. A spreadsheet also offers its cells as one, but they are text."""
    if data.hasText() or not data.hasImage():
        return None
    if data.hasFormat("image/png"):
        return bytes(data.data("image/png").data())
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    # A high quality is light compression, which takes a fraction of the time.
    writer = QImageWriter(file, b"png")
    writer.setQuality(85)
    writer.write(QImage(data.imageData()))
    return bytes(file.data().data())


def put(text: str) -> None:
    QGuiApplication.clipboard().setMimeData(packed(text))


def release() -> None:
    """Call before exit. Qt crashes if it deletes Python's data after Python has shut down."""
    board = QGuiApplication.clipboard()
    for mode in (QClipboard.Mode.Clipboard, QClipboard.Mode.Selection):
        data = board.mimeData(mode)
        if data is not None and Shiboken.createdByPython(data):
            board.setText(data.text(), mode)
