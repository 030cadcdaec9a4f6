"""Everything that a menu, a button or a key can do."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from deg.project.revisions import TextEdit
from deg.wording import counted

from ..dialogs.gallery import GalleryDialog
from ..dialogs.guide import GuideWindow
from ..dialogs.models import ModelsDialog
from ..dialogs.settings import SettingsDialog
from ..presentation.wording import json_text
from ..services.app_services import AppServices
from ..state import operations
from ..state.history import Location
from ..state.notifier import listen_all
from ..state.preferences import ZOOM_STEPS
from ..widgets import clipboard
from ..widgets.editor import Editor
from ..widgets.file_dialogs import JSON_FILES, ask_for_file, ask_where_to_save
from ..widgets.indenting import reindented
from .actions import make_action
from .files import FileCommands
from .forms import FormCommands
from .review import ReviewCommands
from .schema import SchemaCommands
from .start import StartCommands
from .teach import TeachCommands

_Key = QKeySequence.StandardKey


class Commands(QObject):
    pane_wanted = Signal(str)
    """Tab indents in the editors, so the keyboard needs another way between panes."""

    def __init__(self, services: AppServices, window: QWidget) -> None:
        super().__init__(window)
        self._services, self._window = services, window
        self._workspace = workspace = services.workspace
        self.files = FileCommands(services, window, self)
        self.forms = FormCommands(services, window, self)
        self.review = ReviewCommands(services, self)
        self.schema = SchemaCommands(services, window, self)
        self.start = StartCommands(services, self.schema, self)
        self.teach = TeachCommands(services, window, self)
        make, filling = partial(make_action, self), services.filling

        self.new_document = make(
            "&New Document", partial(operations.new_document, workspace), _Key.New, icon_name="new"
        )
        self.examples = make("&Examples…", self._browse_examples, "Ctrl+E", icon_name="examples")
        self.open_schema = make("Open Sc&hema…", self._open_schema, "Ctrl+Shift+O")
        self.save_schema = make("Save Schema &As…", self._save_schema, "Ctrl+Shift+S")
        self.save_json = make("Sa&ve JSON As…", self._save_json, "Ctrl+J")
        self.models = make(
            "&Models…", lambda: ModelsDialog(services, window).open(), "Ctrl+Shift+M"
        )
        self.settings = make("Se&ttings…", self.show_setting, "Ctrl+,", icon_name="settings")
        self.settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.guide = make("&Guide", self._open_guide, "F1")
        self.quit = make("&Quit", window.close, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

        self.undo = make("&Undo", workspace.changes.history.undo, _Key.Undo)
        self.redo = make("&Redo", workspace.changes.history.redo, _Key.Redo)
        self.cut = make("Cu&t", partial(_ask_focused, "cut"), _Key.Cut)
        self.copy = make("&Copy", partial(_ask_focused, "copy"), _Key.Copy)
        self.paste = make("&Paste", self._paste, _Key.Paste)
        self.select_all = make("Select &All", partial(_ask_focused, "selectAll"), _Key.SelectAll)
        self.find = make("&Find…", None, "Ctrl+F")
        self.search_documents = make("Search &Documents", None, "Ctrl+K")
        self.copy_json = make("Copy &JSON", self._copy_json, "F6", "Ctrl+Shift+C", icon_name="copy")
        self.tidy_schema = make("Tid&y Schema", self._tidy_schema, "Ctrl+Shift+F")

        self.fill = make("&Fill", filling.fill, "Ctrl+Return", "Ctrl+Enter", "F5", icon_name="fill")
        self.cancel = make("&Cancel Fill", filling.stop, "Esc")
        self.fill_all = make("Fill &All", filling.fill_all, "Shift+F5")
        self.pause = make("&Pause Fill All", filling.batch.pause, "Ctrl+.")
        self.set_threshold = make("How &Sure a Value Must Be", None, "Ctrl+T")
        self.show_changes = make(
            "C&hanged Values", workspace.documents.changes_wanted, "Ctrl+Shift+H"
        )
        self.toggle_queue = make("&Queue, Worst First", None, "F7")
        self.toggle_grid = make("&Grid", None, "Ctrl+G", icon_name="grid")
        self.toggle_pages = make("Text or &Page", None, "F4")
        self.inspect = make("Why This &Value?", None, "Ctrl+I")
        self.why_not = make("Wh&y Not This?", None, "Ctrl+Shift+I")
        self.measure = make("&Measure", None, "F9")
        self.go_to_list = make("Go to L&ist", None, "Ctrl+4")

        self.next_document = make("Next &Document", partial(self._step_document, 1), "Ctrl+PgDown")
        self.previous_document = make(
            "Previous D&ocument", partial(self._step_document, -1), "Ctrl+PgUp"
        )
        self.go_to_panes = [
            make(f"Go to &{pane}", partial(self.pane_wanted.emit, pane), f"Ctrl+{number}")
            for number, pane in enumerate(("Text", "Form", "Schema"), 1)
        ]
        self.zoom_in = make("&Larger Text", partial(self._zoom, 1), _Key.ZoomIn, "Ctrl+=")
        self.zoom_out = make("S&maller Text", partial(self._zoom, -1), _Key.ZoomOut)
        self.zoom_reset = make("&Actual Size", partial(self._zoom, 0), "Ctrl+0")

        viewer, history = workspace.viewer, workspace.changes.history
        listen_all(self._refresh, viewer.switched, viewer.outcome_changed, workspace.schema.checked)
        listen_all(self._refresh, history.changed, workspace.documents.listed, filling.changed)
        self._refresh()

    def show_setting(self, option: str = "") -> None:
        dialog = SettingsDialog(self._services, self._window)
        dialog.open()
        if option:
            dialog.point_at(option)

    def _refresh(self) -> None:
        workspace, history = self._workspace, self._workspace.changes.history
        outcome, check = workspace.current.outcome, workspace.schema.last_check
        self.undo.setText(f"&Undo {history.undo_label or ''}".strip())
        self.redo.setText(f"&Redo {history.redo_label or ''}".strip())
        self.undo.setEnabled(bool(history.undo_label))
        self.redo.setEnabled(bool(history.redo_label))
        filling, listing = self._services.filling, workspace.documents.listing
        is_asked_for = filling.run is not None and not filling.run.is_rescoring
        self.cancel.setEnabled(filling.is_filling_current or is_asked_for)
        self.fill_all.setEnabled(not filling.batch.is_running and listing.due > 0)
        self.pause.setEnabled(filling.batch.is_running)
        self.toggle_pages.setEnabled(workspace.current.has_pages)
        self.tidy_schema.setEnabled(bool(check and check.plan))
        for action in (self.copy_json, self.save_json):
            action.setEnabled(bool(outcome and outcome.has_result))
        for action in (self.next_document, self.previous_document):
            action.setEnabled(listing.total > 1)

    def _open_schema(self) -> None:
        opened = partial(operations.open_schema, self._workspace)
        ask_for_file(self._window, "Open a Schema", JSON_FILES, opened)

    def _open_guide(self) -> None:
        guide = self._window.findChild(GuideWindow) or GuideWindow(self._window)
        guide.raise_()
        guide.activateWindow()

    def _browse_examples(self) -> None:
        GalleryDialog(self._workspace, self._window).open()

    def _save_schema(self) -> None:
        self._save("Save the Schema", "schema.json", self._workspace.schema.text)

    def _save_json(self) -> None:
        name = f"{Path(self._workspace.current.name).stem or 'document'}.result.json"
        self._save("Save the Result", name, self._result() + "\n", self._caveat())

    def _save(self, title: str, name: str, text: str, caveat: str = "") -> None:
        def chosen(path: Path) -> None:
            if operations.save_text(self._workspace, path, text):
                self._workspace.notices.announced(f"Saved {path.name}{caveat}")

        ask_where_to_save(self._window, title, name, JSON_FILES, chosen)

    def _result(self) -> str:
        review = self._workspace.current.review
        return json_text(review.result) if review else ""

    def _caveat(self) -> str:
        """The JSON alone does not show which of its values can be trusted."""
        if self._workspace.stale_reason:
            return ", which is out of date"
        left = len(review.pending) if (review := self._workspace.current.review) else 0
        return f", with {counted(left, 'value')} still to review" if left else ""

    def _copy_json(self) -> None:
        QApplication.clipboard().setText(self._result())
        self._workspace.notices.announced(f"Copied the JSON{self._caveat()}")

    def _paste(self) -> None:
        """A picture or a file is a new document, and so is text outside an editor."""
        focused, data = QApplication.focusWidget(), QApplication.clipboard().mimeData()
        if not data:
            return
        if paths := clipboard.local_files(data):
            self._services.importer.open(paths)
        elif picture := clipboard.picture(data):
            name = f"Screenshot {datetime.now().astimezone():%Y-%m-%d %H.%M.%S}.png"
            self._services.importer.read_picture(name, picture)
        elif isinstance(focused, Editor | QLineEdit) and not focused.isReadOnly():
            focused.paste()
        elif text := clipboard.unpacked(data):
            operations.new_document(self._workspace, text)

    def _tidy_schema(self) -> None:
        schema = self._workspace.schema
        if self._workspace.schema.check().plan:
            edit = TextEdit(0, schema.text, reindented(schema.text, schema.line_ending))
            self._workspace.changes.edit(schema, edit, "Tidy Schema")

    def _step_document(self, step: int) -> None:
        workspace = self._workspace
        for entry in workspace.documents.listing.others_from(workspace.current.id, step)[:1]:
            workspace.viewer.go(Location(entry.id))

    def _zoom(self, step: int) -> None:
        preferences = self._workspace.preferences
        zoom = preferences.zoom + step if step else 0
        if zoom in ZOOM_STEPS:
            self._services.apply(replace(preferences, zoom=zoom))


def _ask_focused(verb: str) -> None:
    if act := getattr(QApplication.focusWidget(), verb, None):
        act()
