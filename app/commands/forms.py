"""The commands for the user's own form."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ..dialogs.save_form import SaveFormDialog
from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..state.forms import remove_form
from ..state.notifier import listen_all
from ..widgets.controls import Button, Label, heading
from ..widgets.file_dialogs import ask_for_file
from ..widgets.prompts import PromptDialog
from .actions import make_action

_FORMS = "Forms (*.pdf *.docx *.dotx *.docm *.xlsx *.xltx *.xlsm *.png *.jpg *.tif);;All files (*)"


class FormCommands(QObject):
    def __init__(self, services: AppServices, window: QWidget, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._window = services, window
        make, workspace = partial(make_action, self), services.workspace
        choose = partial(ask_for_file, window, "Open a Blank Form", _FORMS, services.forms.open)
        self.open = make("Fill M&y Form…", choose, "Ctrl+Shift+B", icon_name="form")
        self.open.triggered.connect(services.forms.expect_form)
        self.save = make("Save F&illed Form…", self._save, "Ctrl+Shift+Return", "Ctrl+Shift+Enter")
        self.remove = make("Close the Form", partial(remove_form, workspace))
        services.importer.form_noticed.listen(self._ask_what_it_is)
        listen_all(self._refresh, workspace.changes.history.changed, workspace.project_changed)
        workspace.viewer.switched.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, project = self._services.workspace, self._services.workspace.project
        self.open.setEnabled(not project.is_read_only)
        self.save.setEnabled(project.form is not None and workspace.current.id > 0)
        self.remove.setEnabled(project.form is not None and not project.is_read_only)

    def _save(self) -> None:
        self._services.workspace.schema.check()
        if form := self._services.workspace.project.form:
            SaveFormDialog(self._services, form, self._window).open()

    def _ask_what_it_is(
        self, path: Path, open_others: Callable[[], None], open_all: Callable[[], None]
    ) -> None:
        dialog = PromptDialog(self._window, "A Blank Form", "Fill This Form", 480)
        words = (
            "Is it the form to fill, or a document to read values from? "
            "If it is the form, its blanks become this project's fields."
        )
        if old := self._services.workspace.project.form:
            words += f" They replace those of {one_line(old.name, 60)}."
        as_source = Button("Read It as a Document", dialog.reject)
        as_source.clicked.connect(lambda: open_all())
        title = heading(f"{one_line(path.name, 40)} looks like a blank form", 1.5)
        dialog.arrange(title, Label(words, wrap=True), aside=as_source)
        dialog.accepted.connect(partial(self._services.forms.open, path, open_others))
        dialog.ok.setFocus()
        dialog.open()
