"""The commands for projects, and for documents coming in and going out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QWidget

from deg.documents import SUFFIXES
from deg.exchange import TABLE_SUFFIXES, Table
from deg.project import SUFFIX
from deg.project import operations as ops
from deg.wording import counted

from ..dialogs.export import ExportDialog
from ..dialogs.import_table import ImportTableDialog
from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..state import operations, projects
from ..state.notifier import listen_all
from ..widgets.file_dialogs import (
    JSON_FILES,
    ask_for_file,
    ask_for_files,
    ask_for_folder,
    ask_where_to_save,
)
from ..widgets.prompts import ask_for_text, ask_to_confirm
from .actions import make_action

_Key = QKeySequence.StandardKey
_PROJECTS = f"DEG Desk projects (*{SUFFIX});;All files (*)"
_DOCUMENTS = f"All files (*);;Documents (*{' *'.join(SUFFIXES)})"
_TABLES = f"Tables (*{' *'.join(TABLE_SUFFIXES)});;All files (*)"
_FOR_GOOD = (
    "The text, results, annotations and remembered layout are wiped from the project's file, and "
    "Undo cannot bring them back. Files that were imported or exported are not touched."
)
_FORGET = "Also forget the training, which may hold these words"


class FileCommands(QObject):
    def __init__(self, services: AppServices, window: QWidget, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._window = services, window
        self._workspace = workspace = services.workspace
        self.picked: Callable[[], list[int]] = list
        """The documents that are selected in the list."""
        make, importer = partial(make_action, self), services.importer
        self.new_project = make("New &Project", services.opener.create)
        like_this = services.opener.create_like_this
        self.new_batch = make("New &Batch Like This One", like_this, "Ctrl+Shift+N")
        self.add_new_files = make("&Add Their New Files", services.new_files.add)
        self.forget_folders = make("&Forget These Folders", services.new_files.forget_folders)
        choose_project = self._opener("Open a Project", _PROJECTS, services.opener.open)
        self.open_project = make("Open Pro&ject…", choose_project, "Ctrl+Shift+P")
        self.save_project = make("&Save Project As…", self._save_project, _Key.Save)
        self.open = make("&Open…", self._open, _Key.Open, icon_name="open")
        self.open_folder = make("Open &Folder…", self._open_folder, "Ctrl+Shift+D")
        choose_table = self._opener("Import a Table", _TABLES, importer.preview_table)
        self.import_table = make("Import &Table…", choose_table)
        choose_tasks = self._opener("Import Annotations", JSON_FILES, importer.import_label_studio)
        self.import_label_studio = make("Import &Label Studio…", choose_tasks)
        self.export = make("E&xport…", self._export, "Ctrl+Shift+E")
        self.rename = make("Re&name…", self._rename)
        self.remove = make("&Remove from Project", self._remove, "Ctrl+W")
        self.erase = make("&Erase for Good…", self._erase)
        self.group = make("&Group as One Record", self._group, "Ctrl+Shift+G")
        by_folder = partial(operations.group_documents, workspace, ops.group_by_folder)
        self.group_folders = make("Group by &Folder", by_folder)
        mails = partial(operations.group_documents, workspace, ops.group_mails)
        self.group_mails = make("Group &Mails with Their Attachments", mails)
        self.ungroup = make("&Ungroup", self._ungroup, "Ctrl+Shift+U")
        self.leave_group = make("Take This Document &Out", self._leave_group)
        self.next_source = make("Next in the Re&cord", partial(self._step_source, 1), "Alt+PgDown")
        self.previous_source = make(
            "&Previous in the Record", partial(self._step_source, -1), "Alt+PgUp"
        )
        self.restore_removed = make("Res&tore Removed Documents", self._restore_removed)
        self.erase_removed = make("Erase Remo&ved Documents…", self._erase_removed)
        importer.table_read.listen(self._choose_column)
        importer.password_wanted.listen(self._ask_password)
        listen_all(self._refresh, workspace.documents.listed, workspace.viewer.switched)
        self._refresh()

    def _refresh(self) -> None:
        listing = self._workspace.documents.listing
        for action in (self.export, self.rename, self.remove, self.erase):
            action.setEnabled(listing.total > 0 or self._workspace.current.id > 0)
        for action in (self.restore_removed, self.erase_removed):
            action.setEnabled(bool(listing.removed))
        for action in (self.group, self.group_folders, self.group_mails):
            action.setEnabled(listing.total > 1)
        for action in (self.ungroup, self.leave_group, self.next_source, self.previous_source):
            action.setEnabled(bool(self._workspace.current.sources))

    def _opener(self, title: str, kinds: str, act: Callable[[Path], None]) -> Callable[[], None]:
        return partial(ask_for_file, self._window, title, kinds, act)

    def _open(self) -> None:
        opened = self._services.importer.open
        ask_for_files(self._window, "Open Documents", _DOCUMENTS, opened)

    def _open_folder(self) -> None:
        importer = self._services.importer
        ask_for_folder(self._window, "Open a Folder of Documents", lambda at: importer.open([at]))

    def _save_project(self) -> None:
        project = self._workspace.project
        name = f"Untitled{SUFFIX}" if project.is_untitled else str(project.path)
        saved = partial(projects.save_project_as, self._workspace)
        ask_where_to_save(self._window, "Save the Project As", name, _PROJECTS, saved)

    def _export(self) -> None:
        ExportDialog(self._services, self._window).open()

    def _choose_column(self, table: Table) -> None:
        ImportTableDialog(table, self._services.importer, self._services.forms, self._window).open()

    def _ask_password(self, words: str, unlock: Callable[[str], None]) -> None:
        ask_for_text(self._window, "Password", words, "Unlock", unlock, is_secret=True)

    def _documents(self) -> list[int]:
        current, picked = self._workspace.current.id, self.picked()
        return picked if current in picked else [current] * bool(current)

    def _group(self) -> None:
        if len(documents := self._documents()) > 1:
            operations.group_documents(self._workspace, lambda p: ops.group_documents(p, documents))
        else:
            text = "Select the documents in the list first: click them with Ctrl or Shift held."
            self._workspace.notices.info("group", text)

    def _ungroup(self) -> None:
        operations.ungroup(self._workspace, self._documents())

    def _leave_group(self) -> None:
        operations.ungroup(self._workspace, [self._workspace.current.source])

    def _step_source(self, step: int) -> None:
        current = self._workspace.current
        sources = list(current.sources)
        number = (sources.index(current.source) + step) % len(sources)
        self._workspace.viewer.show_source(sources[number])

    def _rename(self) -> None:
        named, old = partial(operations.rename_document, self._workspace), self._workspace.current
        ask_for_text(self._window, "Rename", "The document's name", "Rename", named, text=old.title)

    def _remove(self) -> None:
        operations.remove_documents(self._workspace, self._documents())

    def _restore_removed(self) -> None:
        operations.restore_documents(self._workspace, [*self._workspace.documents.listing.removed])

    def _erase(self) -> None:
        documents = self._documents()
        title = f"“{one_line(self._workspace.current.title, 32)}”"
        named = counted(len(documents), "document") if documents[1:] else title
        self._ask_to_erase(documents, named)

    def _erase_removed(self) -> None:
        documents = [*self._workspace.documents.listing.removed]
        self._ask_to_erase(documents, counted(len(documents), "removed document"))

    def _ask_to_erase(self, documents: list[int], named: str) -> None:
        taught, choices = self._workspace.project.taught, []
        members = self._workspace.project.members
        if taught and any(taught.sources.intersection(members(each)) for each in documents):
            choices.append(QCheckBox(_FORGET))
            choices[0].setChecked(True)

        def erase() -> None:
            keep_taught = any(not each.isChecked() for each in choices)
            operations.erase_documents(self._workspace, documents, keep_taught)

        question = f"Erase {named} for good?"
        ask_to_confirm(self._window, question, _FOR_GOOD, "Erase", erase, *choices)
