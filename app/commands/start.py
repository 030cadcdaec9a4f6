"""The three things that a user can want of a project that has no fields yet."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from ..services.app_services import AppServices
from ..state import operations
from ..state.examples import example_with_text, examples
from ..state.notifier import listen_all
from .actions import make_action
from .schema import SchemaCommands


class StartCommands(QObject):
    """The third, filling a form, is `FormCommands.open`."""

    chosen = Signal(str)
    """The name of the pane that the work begins in."""

    def __init__(self, services: AppServices, schema: SchemaCommands, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._schema = services, schema
        self._workspace = workspace = services.workspace
        self._waits_for_document = False
        self._had_no_schema = not workspace.schema.text.strip()
        make = partial(make_action, self)
        self.spreadsheet = make("Pull Fields into a Spreadsheet", self._pull_fields)
        self.write_schema = make("Write a Schema", partial(self.chosen.emit, "Schema"))
        self.example = make("See an Example", self._open_example)
        self.use_example = make("Use the Example's Fields", self._use_example)
        listen_all(self._propose, workspace.viewer.arrived, services.importer.several_imported)
        workspace.schema.checked.listen(self._fill_batch)
        workspace.project_opened.listen(self._reset)

    def _reset(self) -> None:
        self._waits_for_document = self._had_no_schema = False

    def _pull_fields(self) -> None:
        self._waits_for_document = True
        self.chosen.emit("Text")
        self._propose()

    def _propose(self) -> None:
        if self._waits_for_document and not self._workspace.current.is_blank:
            self._waits_for_document = False
            is_own = not example_with_text(self._workspace.current.text)
            if is_own and not self._workspace.schema.text.strip():
                self._schema.from_document.trigger()

    def _open_example(self) -> None:
        operations.open_example(self._workspace, examples()[0])
        self.chosen.emit("Form")

    def _use_example(self) -> None:
        operations.replace_schema(self._workspace, self._workspace.project.compiled_source)

    def _fill_batch(self) -> None:
        """Documents that came before any fields are filled once a whole set of them arrives."""
        workspace, check = self._workspace, self._workspace.schema.last_check
        is_first, self._had_no_schema = self._had_no_schema, not workspace.schema.text.strip()
        is_whole = check and check.plan and len(check.plan.leaves) > 1
        if is_first and is_whole and not example_with_text(workspace.current.text):
            if workspace.documents.listing.total > 1:
                self._services.filling.fill_all_if_wanted()
            else:
                self._services.filling.fill_if_wanted()
