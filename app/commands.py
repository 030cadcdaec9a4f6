"""Everything that a menu, a button or a key can do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from .choosers import ask_for_files, ask_where_to_save
from .desk import Desk
from .editing import clipboard
from .editing.editor import Editor
from .editing.indenting import reindented
from .gallery.dialog import GalleryDialog
from .look.icons import icon
from .results.verdict import needs_review
from .results.wording import json_text
from .settings.dialog import SettingsDialog
from .state import operations
from .state.buffer import Edit
from .state.preferences import ZOOM_STEPS

_Key = QKeySequence.StandardKey
_JSON_FILES = "JSON (*.json);;All files (*)"
_TEXT_FILES = "All files (*);;Text (*.txt *.text *.md *.csv *.tsv *.log *.json)"


class Commands(QObject):
    done = Signal(str)
    """A few words for the status bar about something that left no other trace."""
    pane_wanted = Signal(str)
    """Tab indents in the editors, so the keyboard needs another way between panes."""

    def __init__(self, desk: Desk, window: QWidget) -> None:
        super().__init__(window)
        self._desk, self._window = desk, window
        self._workspace = workspace = desk.workspace
        make = self._action

        self.new_document = make(
            "&New Document", partial(operations.new_document, workspace), _Key.New, picture="new"
        )
        self.open = make("&Open…", self._open, _Key.Open, picture="open")
        self.examples = make("&Examples…", self._browse_examples, "Ctrl+E", picture="examples")
        self.close_document = make(
            "&Close Document", partial(operations.close_document, workspace), "Ctrl+W"
        )
        self.open_schema = make("Open Sc&hema…", self._open_schema, "Ctrl+Shift+O")
        self.save_schema = make("Save Schema &As…", self._save_schema, "Ctrl+Shift+S")
        self.save_json = make("&Save JSON As…", self._save_json, _Key.Save)
        self.settings = make("Se&ttings…", self.show_setting, "Ctrl+,", picture="settings")
        self.settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.quit = make("&Quit", window.close, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

        self.undo = make("&Undo", workspace.history.undo, _Key.Undo)
        self.redo = make("&Redo", workspace.history.redo, _Key.Redo)
        self.cut = make("Cu&t", partial(_ask_focused, "cut"), _Key.Cut)
        self.copy = make("&Copy", partial(_ask_focused, "copy"), _Key.Copy)
        self.paste = make("&Paste", self._paste, _Key.Paste)
        self.select_all = make("Select &All", partial(_ask_focused, "selectAll"), _Key.SelectAll)
        self.copy_json = make("Copy &JSON", self._copy_json, "F6", "Ctrl+Shift+C", picture="copy")
        self.tidy_schema = make("Tid&y Schema", self._tidy_schema, "Ctrl+Shift+F")

        self.fill = make(
            "&Fill", desk.filler.fill, "Ctrl+Return", "Ctrl+Enter", "F5", picture="fill"
        )
        self.cancel = make("&Cancel Fill", desk.filler.cancel, "Esc")
        self.next_review = make("&Next to Review", partial(self._review, 1), "F8")
        self.previous_review = make("&Previous to Review", partial(self._review, -1), "Shift+F8")

        self.next_document = make("Next &Document", partial(self._turn, 1), "Ctrl+PgDown")
        self.previous_document = make("Previous D&ocument", partial(self._turn, -1), "Ctrl+PgUp")
        self.go_to_panes = [
            make(f"Go to &{pane}", partial(self.pane_wanted.emit, pane), f"Ctrl+{number}")
            for number, pane in enumerate(("Text", "Form", "Schema"), 1)
        ]
        self.zoom_in = make("&Larger Text", partial(self._zoom, 1), _Key.ZoomIn, "Ctrl+=")
        self.zoom_out = make("S&maller Text", partial(self._zoom, -1), _Key.ZoomOut)
        self.zoom_reset = make("&Actual Size", partial(self._zoom, 0), "Ctrl+0")

        for notifier in (
            workspace.history.changed,
            workspace.switched,
            workspace.outcome_changed,
            workspace.schema_checked,
            desk.filler.changed,
        ):
            notifier.listen(self._refresh)
        self._refresh()

    def show_setting(self, option: str = "") -> None:
        dialog = SettingsDialog(self._desk, self._window)
        dialog.open()
        if option:
            dialog.point_at(option)

    def _action(
        self, text: str, act: Callable[[], object], *keys: _Key | str, picture: str = ""
    ) -> QAction:
        action = QAction(text, self)
        bindings = [
            binding
            for key in keys
            for binding in (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
        ]
        action.setShortcuts(list({each.toString(): each for each in bindings}.values()))
        action.setIconVisibleInMenu(False)
        if picture:
            action.setIcon(icon(picture))
        action.triggered.connect(lambda: act())
        return action

    def _refresh(self) -> None:
        workspace, history = self._workspace, self._workspace.history
        outcome, check = workspace.current.outcome, workspace.last_check
        self.undo.setText(f"&Undo {history.undo_label or ''}".strip())
        self.redo.setText(f"&Redo {history.redo_label or ''}".strip())
        self.undo.setEnabled(bool(history.undo_label))
        self.redo.setEnabled(bool(history.redo_label))
        self.cancel.setEnabled(self._desk.filler.run is not None)
        self.tidy_schema.setEnabled(bool(check and check.plan))
        for action in (self.copy_json, self.save_json):
            action.setEnabled(bool(outcome and outcome.response))
        for action in (self.next_review, self.previous_review):
            action.setEnabled(outcome is not None)
        for action in (self.next_document, self.previous_document):
            action.setEnabled(len(workspace.documents) > 1)

    def _open(self) -> None:
        opened = partial(operations.open_files, self._workspace)
        ask_for_files(self._window, "Open Documents", _TEXT_FILES, opened, several=True)

    def _open_schema(self) -> None:
        def opened(paths: list[Path]) -> None:
            operations.open_schema(self._workspace, paths[0])

        ask_for_files(self._window, "Open a Schema", _JSON_FILES, opened)

    def _browse_examples(self) -> None:
        GalleryDialog(self._workspace, self._window).open()

    def _save_schema(self) -> None:
        self._save("Save the Schema", "schema.json", self._workspace.schema.text)

    def _save_json(self) -> None:
        name = f"{Path(self._workspace.current.name).stem or 'document'}.result.json"
        self._save("Save the Result", name, self._result() + "\n")

    def _save(self, title: str, name: str, text: str) -> None:
        def chosen(path: Path) -> None:
            if operations.save_text(self._workspace, path, text):
                self.done.emit(f"Saved {path.name}")

        ask_where_to_save(self._window, title, name, _JSON_FILES, chosen)

    def _result(self) -> str:
        outcome = self._workspace.current.outcome
        return json_text(outcome.response.result) if outcome and outcome.response else ""

    def _copy_json(self) -> None:
        QApplication.clipboard().setText(self._result())
        stale = self._workspace.stale_reason(self._workspace.current)
        self.done.emit("Copied the JSON, which is out of date" if stale else "Copied the JSON")

    def _paste(self) -> None:
        """Outside an editor, pasted text is a new document."""
        focused = QApplication.focusWidget()
        if isinstance(focused, Editor) and not focused.isReadOnly():
            focused.paste()
        elif (data := QApplication.clipboard().mimeData()) and (text := clipboard.unpacked(data)):
            operations.new_document(self._workspace, text)

    def _tidy_schema(self) -> None:
        schema = self._workspace.schema
        if self._workspace.check_schema().plan:
            edit = Edit(0, schema.text, reindented(schema.text, schema.line_ending))
            self._workspace.edit(schema, edit, "Tidy Schema")

    def _review(self, step: int) -> None:
        outcome, here = self._workspace.current.outcome, self._workspace.selection
        fields = outcome.fields if outcome else {}
        order = list(fields)[::step]
        start = order.index(here) + 1 if here in order else 0
        ahead = (each for each in order[start:] + order[:start] if needs_review(fields[each]))
        if (pointer := next(ahead, None)) is None:
            self.done.emit("Nothing needs review")
        else:
            self._workspace.select(pointer)

    def _turn(self, step: int) -> None:
        workspace, documents = self._workspace, self._workspace.documents
        workspace.switch_to(documents[(documents.index(workspace.current) + step) % len(documents)])
        workspace.arrived()

    def _zoom(self, step: int) -> None:
        preferences = self._workspace.preferences
        zoom = preferences.zoom + step if step else 0
        if zoom in ZOOM_STEPS:
            self._desk.apply(replace(preferences, zoom=zoom))


def _ask_focused(verb: str) -> None:
    if act := getattr(QApplication.focusWidget(), verb, None):
        act()
