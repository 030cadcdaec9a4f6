"""The main window, which only arranges the panes."""

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from .commands.application import Commands
from .commands.menus import build_menus
from .panes.document.pane import DocumentPane
from .panes.documents.changes_pane import ChangesPane
from .panes.documents.grid_pane import GridPane
from .panes.documents.pane import DocumentsPane
from .panes.improve.pane import ImprovePane
from .panes.inspector.pane import InspectorPane
from .panes.result.pane import ResultPane
from .panes.schema.pane import SchemaPane
from .panes.start import welcome
from .panes.status_bar import StatusBar
from .presentation.wording import one_line
from .services.app_services import AppServices
from .widgets.clipboard import local_files
from .widgets.fonts import set_zoom, zoom
from .widgets.icons import icon
from .widgets.layouts import column, fit_to_screen, frame
from .widgets.notice_strip import NoticeStrip
from .widgets.styling import apply_theme


class MainWindow(QMainWindow):
    def __init__(self, services: AppServices) -> None:
        apply_theme(services.workspace.preferences.appearance)
        set_zoom(services.workspace.preferences.zoom)
        super().__init__()
        self.services = services
        self.commands = commands = Commands(services, self)
        self.documents = DocumentsPane(services, commands)
        self.document = DocumentPane(services, commands, NoticeStrip(services.workspace.notices))
        self.grid = GridPane(services, NoticeStrip(services.workspace.notices))
        self.result = ResultPane(services, commands)
        self.schema = SchemaPane(services, commands)
        self.inspector = InspectorPane(services, commands)
        self.schema.add_tab("Inspector", self.inspector)
        self.status = StatusBar(services)
        side = _splitter(Qt.Orientation.Vertical, {self.result: 510, self.schema: 235})
        self.improve = ImprovePane(services, commands)
        self.changes = ChangesPane(services, commands)
        heights = {self.document: 400, self.changes: 220, self.improve: 345}
        middle = _splitter(Qt.Orientation.Vertical, heights)
        self._review_area = _splitter(Qt.Orientation.Horizontal, {middle: 790, side: 455})
        self._review_area.setStretchFactor(0, 1)
        self._views = QStackedWidget()
        self._views.addWidget(self._review_area)
        self._views.addWidget(self.grid)
        self.start = welcome(commands)
        self._start_view = frame(column(NoticeStrip(services.workspace.notices), self.start))
        self._start_view.setFocusProxy(self.start)
        self._views.addWidget(self._start_view)
        across = _splitter(Qt.Orientation.Horizontal, {self.documents: 216, self._views: 1063})
        across.setStretchFactor(1, 1)
        self._splitters = {"side": side, "desktop": self._review_area, "across": across}
        self._warned_of_loss = False
        self.setCentralWidget(across)
        self.setStatusBar(self.status)
        build_menus(self, services, commands)
        commands.pane_wanted.connect(self._focus_pane)
        commands.start.chosen.connect(self._focus_pane)
        commands.schema.field_wanted.connect(self._leave_other_view)
        self.schema.room_wanted.connect(self._make_room)
        commands.inspect.triggered.connect(self._inspect)
        for panel, other in ((self.improve, self.changes), (self.changes, self.improve)):
            panel.wanted.connect(lambda: self._views.setCurrentWidget(self._review_area))
            panel.wanted.connect(other.hide)
        commands.toggle_grid.triggered.connect(self._toggle_grid)
        for signal in (
            self.document.form_wanted,
            self.documents.form_wanted,
            self.grid.left,
            self.improve.left,
            self.changes.left,
            self.inspector.view.left,
            commands.schema.started,
            commands.review.confirm.triggered,
            commands.review.absent.triggered,
            commands.review.next.triggered,
            commands.review.previous.triggered,
        ):
            signal.connect(self._focus_form)
        services.importer.several_imported.listen(self._begin_review)
        services.forms.opened.listen(self._make_room_for_form)
        services.forms.previewed.listen(self._share_width)
        self.setWindowIcon(icon("deg-desk"))
        self.setAcceptDrops(True)
        self._restore_layout()
        self.documents.refresh()
        if services.workspace.project.form:
            self.schema.show_tab(self.schema.fields)
        self.document.setFocus()
        self._offer_start()
        services.workspace.project_opened.listen(self._offer_start)
        services.workspace.viewer.switched.listen(self._leave_start)
        services.workspace.schema.checked.listen(self._leave_start)
        services.workspace.viewer.switched.listen(self._retitle)
        services.workspace.viewer.text_edited.listen(self._retitle)
        services.workspace.documents.listed.listen(self._retitle)
        services.workspace.project_changed.listen(self._retitle)
        services.workspace.preferences_changed.listen(self._apply_theme)
        services.workspace.preferences_changed.listen(self._zoom)
        QGuiApplication.styleHints().colorSchemeChanged.connect(
            self._apply_theme, Qt.ConnectionType.QueuedConnection
        )
        self._retitle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.services.new_files.look_again()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.services.importer.open(local_files(event.mimeData()))
        event.setDropAction(Qt.DropAction.CopyAction)  # A move would have the file deleted.
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        states = {name: splitter.saveState() for name, splitter in self._splitters.items()}
        states["window"] = self.saveGeometry()
        self.services.session.layout = {
            name: bytes(s.toHex().data()).decode() for name, s in states.items()
        }
        if not self.services.save() and not self._warned_of_loss:
            self._warned_of_loss = True
            text = "Your schema could not be saved. Close again to quit without its last changes."
            self.services.workspace.notices.error("closing", text)
            event.ignore()
            return
        self.services.stop()
        self.document.shut_down()
        self.result.shut_down()
        super().closeEvent(event)

    def _restore_layout(self) -> None:
        fit_to_screen(self, QSize(1280, 800))
        for name, state in self.services.session.layout.items():
            saved = QByteArray.fromHex(state.encode("ascii", "ignore"))
            if name == "window":
                self.restoreGeometry(saved)
            elif name in self._splitters:
                self._splitters[name].restoreState(saved)

    def _focus_pane(self, name: str) -> None:
        self._views.setCurrentWidget(self._review_area)
        if name == "Schema":
            self.schema.show_tab(self.schema.editor)
        else:
            {"Text": self.document, "Form": self.result}[name].setFocus()

    def _inspect(self) -> None:
        self._views.setCurrentWidget(self._review_area)
        self.schema.show_tab(self.inspector)

    def _offer_start(self) -> None:
        if self._is_empty:
            self._views.setCurrentWidget(self._start_view)
            self.start.setFocus()
        else:
            self._leave_start()

    def _leave_start(self) -> None:
        if self._views.currentWidget() is self._start_view and not self._is_empty:
            self._focus_pane("Text")

    @property
    def _is_empty(self) -> bool:
        workspace = self.services.workspace
        has_work = workspace.current.id or workspace.schema.text.strip()
        return not (has_work or workspace.project.is_read_only)

    def _leave_other_view(self) -> None:
        if self._views.currentWidget() is not self._review_area:
            self._views.setCurrentWidget(self._review_area)
            self.schema.fields.setFocus()

    def _make_room(self) -> None:
        side = self._splitters["side"]
        above, below = side.sizes()
        if below < above and (
            self.inspector.isVisible() or not self.services.workspace.project.form
        ):
            side.setSizes([(above + below) // 2] * 2)

    def _make_room_for_form(self) -> None:
        """A page needs more width than a list, and its fields are not meant to be seen as JSON."""
        side = self._splitters["side"]
        self.schema.show_tab(self.schema.fields)
        height, width = sum(side.sizes()), sum(self._review_area.sizes())
        side.setSizes([height * 3 // 4, height // 4])
        self._review_area.setSizes([width * 45 // 100, width * 55 // 100])
        self._focus_form()

    def _share_width(self) -> None:
        """A list keeps its width as the window changes. A form's page grows with the document."""
        self._review_area.setStretchFactor(1, self.services.workspace.project.form is not None)

    def _focus_form(self) -> None:
        self._views.setCurrentWidget(self._review_area)
        self.result.show_form()

    def _begin_review(self) -> None:
        """Focus the form, or the keys for reviewing would be typed into the first document."""
        if not self.schema.isAncestorOf(self.focusWidget()) and not self.grid.isVisible():
            self._focus_form()

    def _toggle_grid(self) -> None:
        if self.grid.isVisible():
            self._focus_form()
        else:
            self._views.setCurrentWidget(self.grid)
            self.grid.setFocus()

    def _retitle(self) -> None:
        project = self.services.workspace.project
        names = [self.services.workspace.current.title]
        names += [] if project.is_untitled else [project.title]
        title = " — ".join(one_line(name, 80) for name in names).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title} — DEG Desk")

    def _zoom(self) -> None:
        before = zoom()
        set_zoom(self.services.workspace.preferences.zoom)
        if zoom() != before:
            lists = self.documents.list, self.documents.queue, self.schema.fields.table, self.grid
            for widget in (self.result, self.schema.editor, *lists):
                widget.follow_zoom()
            self.inspector.view.doItemsLayout()

    def _apply_theme(self) -> None:
        apply_theme(self.services.workspace.preferences.appearance)


def _splitter(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=1)
    for pane in sizes:
        splitter.addWidget(pane)
    splitter.setSizes(list(sizes.values()))
    return splitter
