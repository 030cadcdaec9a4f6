"""Choosing how the filled form is saved: for one record, or for many."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from deg.forms import FormError, FormKind, holds_many_records
from deg.forms.file_names import FileNames
from deg.project import ProjectError, StoredForm
from deg.project import operations as ops
from deg.wording import counted

from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..state.listing import DUE
from ..widgets.controls import Label, heading
from ..widgets.file_dialogs import ask_for_folder, ask_where_to_save
from ..widgets.layouts import column, frame, row
from ..widgets.prompts import PromptDialog
from .scope import ScopeBox

_SUFFIXES = {FormKind.PDF: ".pdf", FormKind.WORD: ".docx", FormKind.EXCEL: ".xlsx"}
_WITH_MACROS = (".docm", ".xlsm")
_PATTERN_HELP = (
    "{document} is the record's name, {n} its number, and {any_field} that field's value."
)


class SaveFormDialog(PromptDialog):
    def __init__(self, services: AppServices, form: StoredForm, parent: QWidget) -> None:
        super().__init__(parent, "Save Filled Form", "Save…", 520)
        self._services, self._form, self._window = services, form, parent
        workspace, project = services.workspace, services.workspace.project
        self.scope = ScopeBox(workspace)
        self.pattern = QLineEdit(project.output.file_pattern)
        self.pattern.setAccessibleName("File names")
        named = row(Label("Name each file"), self.pattern)
        self._naming = frame(column(named, Label(_PATTERN_HELP, "muted", wrap=True), spacing=4))
        self.include_doubtful = QCheckBox("Also write the values that need review")
        self.flatten = QCheckBox("Flatten, so that the values can no longer be edited")
        self._summary = Label(wrap=True)
        self.arrange(
            heading(f"Save a filled copy of {one_line(form.name, 40)}", 1.5),
            *(self.scope, self._naming, self.include_doubtful, self.flatten, self._summary),
        )
        self.scope.setVisible(self.scope.count() > 1)
        self.flatten.setVisible(form.kind is FormKind.PDF)
        self.scope.currentIndexChanged.connect(self._refresh)
        self.include_doubtful.toggled.connect(self._refresh)
        self.pattern.textChanged.connect(self._refresh)
        self._refresh()

    @property
    def _is_batch(self) -> bool:
        """Whether several files are written. A sheet with a header row takes all the records."""
        records, schema = self.scope.records, self._services.workspace.project.schema
        return (records is None or len(records) > 1) and not holds_many_records(schema or {})

    def accept(self) -> None:
        workspace, project = self._services.workspace, self._services.workspace.project
        save = partial(
            self._services.exporter.save_forms,
            records=self.scope.records,
            include_doubtful=self.include_doubtful.isChecked(),
            flatten=self.flatten.isChecked(),
            only_unexported=self.scope.only_unexported,
        )
        folder = self._services.exporter.folder
        super().accept()
        if self._is_batch:
            with suppress(ProjectError):
                ops.change_output(
                    project, replace(project.output, file_pattern=self.pattern.text())
                )
            ask_for_folder(self._window, "Choose a Folder for the Filled Forms", save, folder)
            return
        suffix, is_one = _SUFFIXES[self._form.kind], self.scope.records == [workspace.current.id]
        whose = Path(workspace.current.name).stem if is_one else ""
        if (own := Path(self._form.name).suffix.lower()) in _WITH_MACROS:
            suffix = own
        name = str(folder / f"{Path(self._form.name).stem} - {whose or 'filled'}{suffix}")
        ask_where_to_save(self._window, "Save the Filled Form", name, f"Forms (*{suffix})", save)

    def _refresh(self) -> None:
        self._naming.setVisible(self._is_batch)
        fault = self._pattern_fault() if self._is_batch else ""
        warnings = self._warnings()
        self.ok.setEnabled(not fault)
        self._summary.setText(fault or "\n".join(warnings) or "Nothing is left to review.")
        self._summary.set_tone("error" if fault else "warning" if warnings else "good")

    def _pattern_fault(self) -> str:
        try:
            schema = self._services.workspace.project.schema or {}
            FileNames(Path(), self.pattern.text(), self._form.name, schema)
        except FormError as error:
            return str(error)
        return ""

    def _warnings(self) -> list[str]:
        workspace, records = self._services.workspace, self.scope.records
        listing, review = workspace.documents.listing, workspace.current.record
        if review and records == [review.document]:
            left, due = len(review.pending), int(workspace.current.needs_fill)
        elif records is None:
            left, due = listing.statistics.to_review if listing.statistics else 0, listing.due
        else:
            entries = listing.entries if records == [*listing.rows] else listing.new
            left = sum(entry.to_review for entry in entries)
            due = sum(entry.status in DUE for entry in entries)
        fate = "written unchecked" if self.include_doubtful.isChecked() else "left blank"
        lines = [f"Still to review, and so {fate}: {counted(left, 'field')}."] * bool(left)
        return lines + [f"Not filled, or out of date: {counted(due, 'record')}."] * bool(due)
