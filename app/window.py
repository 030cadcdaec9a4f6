"""The main window, which only arranges the panes."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from .commands import Commands
from .desk import Desk
from .document.pane import DocumentPane
from .editing.clipboard import local_files
from .form.pane import FormPane
from .library.pane import LibraryPane
from .look.icons import icon
from .look.styling import dress
from .menus import build_menus
from .results.wording import one_line
from .schema.pane import SchemaPane
from .state import operations
from .state.notices import Notice
from .status.bar import StatusBar


class Window(QMainWindow):
    def __init__(self, desk: Desk) -> None:
        dress(desk.workspace.preferences.appearance)
        super().__init__()
        self.desk = desk
        self.commands = commands = Commands(desk, self)
        self.library = LibraryPane(desk, commands)
        self.document = DocumentPane(desk, commands)
        self.result = FormPane(desk, commands)
        self.schema = SchemaPane(desk.workspace, commands)
        self.status = StatusBar(desk)
        side = _splitter(Qt.Orientation.Vertical, {self.result: 510, self.schema: 235})
        across = _splitter(
            Qt.Orientation.Horizontal, {self.library: 180, self.document: 790, side: 490}
        )
        across.setStretchFactor(1, 1)
        self._splitters = {"side": side, "across": across}
        self._warned_of_loss = False
        self.setCentralWidget(across)
        self.setStatusBar(self.status)
        build_menus(self, desk, commands)
        commands.done.connect(self.status.flash)
        commands.pane_wanted.connect(self._focus_pane)
        self.setWindowIcon(icon("deg-desk"))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 800)))
        self._restore_layout()
        self.library.refresh()
        self.document.view.setFocus()
        desk.workspace.switched.listen(self._retitle)
        desk.workspace.text_edited.listen(self._retitle)
        desk.workspace.preferences_changed.listen(self._dress)
        QGuiApplication.styleHints().colorSchemeChanged.connect(
            self._dress, Qt.ConnectionType.QueuedConnection
        )
        self._retitle()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        operations.open_files(self.desk.workspace, local_files(event.mimeData()))
        event.setDropAction(Qt.DropAction.CopyAction)  # A move would have the file deleted.
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        states = {name: splitter.saveState() for name, splitter in self._splitters.items()}
        states["window"] = self.saveGeometry()
        self.desk.session.layout = {
            name: bytes(s.toHex().data()).decode() for name, s in states.items()
        }
        has_work = self.desk.workspace.history.last is not None
        if not self.desk.save() and has_work and not self._warned_of_loss:
            self._warned_of_loss = True
            text = "Your text and schema could not be saved. Close again to quit without them."
            self.desk.workspace.notices.post(Notice("closing", text, is_error=True))
            event.ignore()
            return
        self.desk.worker.stop()
        super().closeEvent(event)

    def _restore_layout(self) -> None:
        for name, state in self.desk.session.layout.items():
            saved = QByteArray.fromHex(state.encode("ascii", "ignore"))
            if name == "window":
                self.restoreGeometry(saved)
            elif name in self._splitters:
                self._splitters[name].restoreState(saved)

    def _focus_pane(self, name: str) -> None:
        {"Text": self.document.view, "Form": self.result, "Schema": self.schema.editor}[
            name
        ].setFocus()

    def _retitle(self) -> None:
        workspace = self.desk.workspace
        title = one_line(workspace.title(workspace.current), 80).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title} — DEG Desk")

    def _dress(self) -> None:
        dress(self.desk.workspace.preferences.appearance)


def _splitter(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=1)
    for pane in sizes:
        splitter.addWidget(pane)
    splitter.setSizes(list(sizes.values()))
    return splitter
