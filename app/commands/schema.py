"""The commands for writing a schema."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from deg.authoring import edits
from deg.authoring.errors import AuthoringError
from deg.authoring.labels import from_document, from_selection
from deg.authoring.proposals import from_spreadsheet
from deg.spans import Span

from ..dialogs.checks import ChecksDialog
from ..dialogs.lookup import TABLE_FILES
from ..dialogs.schema_proposal import ExampleDialog, ProposalDialog
from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..state.schema_edits import change_schema
from ..widgets.file_dialogs import ask_for_file
from .actions import make_action


class SchemaCommands(QObject):
    field_wanted = Signal(str, bool)
    """The table is to show the field at this path, and perhaps let its name be typed."""
    started = Signal()
    """The first fields were taken from a document, so there are values to review."""

    def __init__(self, services: AppServices, window: QWidget, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._window = services, window
        make = partial(make_action, self)
        self.go_to_fields = make("Go to F&ields", partial(self._show, ""), "Ctrl+5")
        self.add_field = make("&Add Field", None, "Ctrl+Shift+A", icon_name="new")
        self.field_from_selection = make("&New Field from This", None, "Ctrl+D")
        self.checks = make("C&hecks…", lambda: ChecksDialog(services, window).open())
        self.complete = make("&Complete Keyword", None, "Ctrl+Space")
        self.restore_advice = make("Show Dis&missed Advice", services.linter.restore)
        self.from_document = make("This &Document…", self._from_document)
        self.starts = [
            self.from_document,
            make("Example &JSON…", self.start_from_example),
            make("A &Spreadsheet's Header…", self._open_spreadsheet),
        ]
        services.workspace.project_changed.listen(self._refresh)
        self._refresh()

    def start_from_example(self, text: str = "") -> None:
        self._open(ExampleDialog(self._services, self._window, text))

    def add_field_for(self, span: Span) -> bool:
        """Returns whether a field was added for this span; if not, a notice says why."""
        workspace = self._services.workspace
        try:
            found = from_selection(workspace.current.text, span)
            fields = {found.name: found.keywords}
            path = change_schema(workspace, "New Field", lambda text: edits.add(text, "", fields))
        except AuthoringError as error:
            workspace.notices.info("field", str(error))
            return False
        workspace.notices.withdraw("field")
        self.field_wanted.emit(path, True)
        return True

    def _refresh(self) -> None:
        for action in (self.add_field, self.field_from_selection, self.checks, *self.starts):
            action.setEnabled(not self._services.workspace.project.is_read_only)

    def _show(self, path: str) -> None:
        self.field_wanted.emit(path, False)

    def _open(self, dialog: ProposalDialog) -> ProposalDialog:
        dialog.made.connect(self._show)
        dialog.open()
        return dialog

    def _from_document(self) -> None:
        dialog = self._open(
            ProposalDialog(self._services, self._window, "Start from This Document")
        )
        if not self._services.workspace.schema.text.strip():
            dialog.made.connect(self.started)
        dialog.propose(partial(from_document, self._services.workspace.current.text))

    def _open_spreadsheet(self) -> None:
        def opened(path: Path) -> None:
            title = f"Start from {one_line(path.name, 40)}"
            dialog = self._open(ProposalDialog(self._services, self._window, title))
            dialog.repeats.show()
            dialog.propose(partial(from_spreadsheet, path))

        ask_for_file(self._window, "Open a Spreadsheet", TABLE_FILES, opened)
