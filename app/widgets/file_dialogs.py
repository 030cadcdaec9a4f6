"""File dialogs that leave the window's event loop running."""

from collections.abc import Callable
from pathlib import Path

import platformdirs
from PySide6.QtCore import QDir, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

JSON_FILES = "JSON (*.json);;All files (*)"
_Chosen = Callable[[Path], object]


def ask_for_files(
    parent: QWidget, title: str, kinds: str, chosen: Callable[[list[Path]], None]
) -> None:
    dialog = _dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: chosen([Path(name) for name in names]))
    dialog.open()


def ask_for_file(parent: QWidget, title: str, kinds: str, chosen: _Chosen) -> None:
    _ask(_dialog(parent, title, kinds), QFileDialog.FileMode.ExistingFile, chosen)


def ask_for_folder(parent: QWidget, title: str, chosen: _Chosen, start: Path = Path()) -> None:
    dialog = _dialog(parent, title, "")
    if start.is_absolute():
        dialog.setDirectory(str(start))
    _ask(dialog, QFileDialog.FileMode.Directory, chosen)


def ask_where_to_save(parent: QWidget, title: str, name: str, kinds: str, chosen: _Chosen) -> None:
    dialog = _dialog(parent, title, kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    if Path(name).is_absolute():
        dialog.setDirectory(str(Path(name).parent))
    dialog.selectFile(Path(name).name)
    _ask(dialog, QFileDialog.FileMode.AnyFile, chosen)


def _ask(dialog: QFileDialog, mode: QFileDialog.FileMode, chosen: _Chosen) -> None:
    dialog.setFileMode(mode)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def _dialog(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt goes back to the last folder used, or else to wherever the program was started.
    if dialog.directory() == QDir.current():
        documents = platformdirs.user_documents_path()
        dialog.setDirectory(str(documents if documents.is_dir() else Path.home()))
    return dialog
