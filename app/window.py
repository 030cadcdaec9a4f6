"""The main window, which only arranges the panes."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from .commands import Commands
from .desk import Desk
from .document.pane import DocumentPane
from .editing.clipboard import local_files
from .form.pane import FormPane
from .grid.pane import GridPane
from .inspector.pane import InspectorPane
from .library.pane import LibraryPane
from .look.fonts import set_zoom, zoom
from .look.icons import icon
from .look.styling import dress
from .look.widgets import fit_to_screen
from .measure.bench import Bench
from .menus import build_menus
from .notices.strip import NoticeStrip
from .results.wording import one_line
from .schema.pane import SchemaPane
from .state.notices import Notice
from .status.bar import StatusBar


class Window(QMainWindow):
    def __init__(self, desk: Desk) -> None:
        dress(desk.workspace.preferences.appearance)
        set_zoom(desk.workspace.preferences.zoom)
        super().__init__()
        self.desk = desk
        self.commands = commands = Commands(desk, self)
        self.library = LibraryPane(desk, commands)
        self.document = DocumentPane(desk, commands, NoticeStrip(desk.workspace.notices))
        self.grid = GridPane(desk, NoticeStrip(desk.workspace.notices))
        self.result = FormPane(desk, commands)
        self.schema = SchemaPane(desk, commands)
        self.inspector = InspectorPane(desk, commands)
        self.schema.add_tab("Inspector", self.inspector)
        self.status = StatusBar(desk)
        side = _splitter(Qt.Orientation.Vertical, {self.result: 510, self.schema: 235})
        self.bench = Bench(desk, commands)
        middle = _splitter(Qt.Orientation.Vertical, {self.document: 400, self.bench: 345})
        self._desktop = _splitter(Qt.Orientation.Horizontal, {middle: 790, side: 455})
        self._desktop.setStretchFactor(0, 1)
        self._faces = QStackedWidget()
        self._faces.addWidget(self._desktop)
        self._faces.addWidget(self.grid)
        across = _splitter(Qt.Orientation.Horizontal, {self.library: 216, self._faces: 1063})
        across.setStretchFactor(1, 1)
        self._splitters = {"side": side, "desktop": self._desktop, "across": across}
        self._warned_of_loss = False
        self.setCentralWidget(across)
        self.setStatusBar(self.status)
        build_menus(self, desk, commands)
        commands.done.connect(self.status.flash)
        commands.pane_wanted.connect(self._focus_pane)
        commands.schema.field_wanted.connect(self._leave_grid)
        self.schema.room_wanted.connect(self._make_room)
        commands.inspect.triggered.connect(self._inspect)
        self.bench.wanted.connect(lambda: self._faces.setCurrentWidget(self._desktop))
        commands.toggle_grid.triggered.connect(self._toggle_grid)
        for signal in (
            self.document.form_wanted,
            self.library.form_wanted,
            self.grid.left,
            self.bench.left,
            self.inspector.view.left,
            commands.review.confirm.triggered,
            commands.review.absent.triggered,
            commands.review.next.triggered,
            commands.review.previous.triggered,
        ):
            signal.connect(self._focus_form)
        desk.intake.several_arrived.listen(self._begin_review)
        self.setWindowIcon(icon("deg-desk"))
        self.setAcceptDrops(True)
        self._restore_layout()
        self.library.refresh()
        self.document.setFocus()
        desk.workspace.switched.listen(self._retitle)
        desk.workspace.text_edited.listen(self._retitle)
        desk.workspace.listed.listen(self._retitle)
        desk.workspace.project_changed.listen(self._retitle)
        desk.workspace.preferences_changed.listen(self._dress)
        desk.workspace.preferences_changed.listen(self._zoom)
        QGuiApplication.styleHints().colorSchemeChanged.connect(
            self._dress, Qt.ConnectionType.QueuedConnection
        )
        self._retitle()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.desk.intake.open(local_files(event.mimeData()))
        event.setDropAction(Qt.DropAction.CopyAction)  # A move would have the file deleted.
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        states = {name: splitter.saveState() for name, splitter in self._splitters.items()}
        states["window"] = self.saveGeometry()
        self.desk.session.layout = {
            name: bytes(s.toHex().data()).decode() for name, s in states.items()
        }
        if not self.desk.save() and not self._warned_of_loss:
            self._warned_of_loss = True
            text = "Your schema could not be saved. Close again to quit without its last changes."
            self.desk.workspace.notices.post(Notice("closing", text, is_error=True))
            event.ignore()
            return
        self.desk.stop()
        self.document.shut_down()
        super().closeEvent(event)

    def _restore_layout(self) -> None:
        fit_to_screen(self, QSize(1280, 800))
        for name, state in self.desk.session.layout.items():
            saved = QByteArray.fromHex(state.encode("ascii", "ignore"))
            if name == "window":
                self.restoreGeometry(saved)
            elif name in self._splitters:
                self._splitters[name].restoreState(saved)

    def _focus_pane(self, name: str) -> None:
        self._faces.setCurrentWidget(self._desktop)
        if name == "Schema":
            self.schema.show_tab(self.schema.editor)
        else:
            {"Text": self.document, "Form": self.result}[name].setFocus()

    def _inspect(self) -> None:
        self._faces.setCurrentWidget(self._desktop)
        self.schema.show_tab(self.inspector)

    def _leave_grid(self) -> None:
        if self.grid.isVisible():
            self._faces.setCurrentWidget(self._desktop)
            self.schema.fields.setFocus()

    def _make_room(self) -> None:
        side = self._splitters["side"]
        above, below = side.sizes()
        if below < above:
            side.setSizes([(above + below) // 2] * 2)

    def _focus_form(self) -> None:
        self._faces.setCurrentWidget(self._desktop)
        self.result.show_form()

    def _begin_review(self) -> None:
        """In the text, the keys for reviewing would be typed into the first document."""
        if not self.schema.isAncestorOf(self.focusWidget()) and not self.grid.isVisible():
            self._focus_form()

    def _toggle_grid(self) -> None:
        if self.grid.isVisible():
            self._focus_form()
        else:
            self._faces.setCurrentWidget(self.grid)
            self.grid.setFocus()

    def _retitle(self) -> None:
        project = self.desk.workspace.project
        names = [self.desk.workspace.current.title] + [project.title] * (not project.is_untitled)
        title = " — ".join(one_line(name, 80) for name in names).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title} — DEG Desk")

    def _zoom(self) -> None:
        before = zoom()
        set_zoom(self.desk.workspace.preferences.zoom)
        if zoom() != before:
            lists = self.library.list, self.library.queue, self.schema.fields.table, self.grid
            for widget in (self.result, self.schema.editor, *lists):
                widget.follow_zoom()
            self.inspector.view.doItemsLayout()

    def _dress(self) -> None:
        dress(self.desk.workspace.preferences.appearance)


def _splitter(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=1)
    for pane in sizes:
        splitter.addWidget(pane)
    splitter.setSizes(list(sizes.values()))
    return splitter
