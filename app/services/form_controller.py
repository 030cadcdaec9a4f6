"""Opening the user's blank form, and keeping a picture of it with the values on screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from deg.authoring import edits
from deg.authoring.errors import AuthoringError
from deg.documents import Box
from deg.forms import Form

from ..state.forms import use_form
from ..state.notifier import Notifier, listen_all
from ..state.schema_edits import change_schema
from ..state.workspace import Workspace
from . import form_jobs
from .form_jobs import HtmlPreview, PagePreview
from .jobs import Failed
from .transfers import TransferController
from .worker import Worker

_NO_FORM = None, None, None
_LARGEST_TICK = 20
"""Points. A blank that is drawn no wider than this is a check box."""


class FormController(TransferController):
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        super().__init__(workspace, worker)
        self.preview: PagePreview | HtmlPreview | None = None
        """It lags a moment behind a correction."""
        self.previewed: Notifier[[]] = Notifier()
        self.opened: Notifier[[]] = Notifier()
        """The user has just chosen a form."""
        self._subject: tuple[object, ...] = _NO_FORM
        self._job: int | None = None

    def start(self) -> None:
        workspace, viewer = self._workspace, self._workspace.viewer
        listen_all(self._update, viewer.switched, viewer.outcome_changed, workspace.schema.checked)
        listen_all(self._update, workspace.changes.history.changed, workspace.project_opened)
        self._update()

    def expect_form(self) -> None:
        """The libraries load while the user chooses the file."""
        self._worker.call(form_jobs.import_ahead, lambda _: None)

    def open(self, path: Path, then: Callable[[], None] | None = None) -> None:
        """`then` is called once the form is the project's."""
        notices = self._workspace.notices

        def on_report(report: object) -> None:
            if isinstance(report, Failed):
                notices.error("form", report.message)
            elif (
                isinstance(report, Form)
                and not transfer.stop.is_set()
                and use_form(self._workspace, report)
            ):
                self.opened()
                if then:
                    then()

        notices.withdraw("form")
        title = f"Reading the form {path.name}"
        transfer = self._start(
            title, lambda context: context.report(form_jobs.read(path)), on_report
        )

    def add_blank(self, box: Box, added: Callable[[str], None]) -> None:
        """`added` is given the new field's path."""
        workspace, project = self._workspace, self._workspace.project
        if project.form is None or not isinstance(self.preview, PagePreview):
            return

        def on_report(report: object) -> None:
            if isinstance(report, Failed):
                workspace.notices.error("form", report.message)
            elif isinstance(report, dict):
                with workspace.notices.reporting(AuthoringError):
                    added(
                        change_schema(workspace, "Draw Blank", lambda t: edits.add(t, "", report))
                    )

        width = (box.right - box.left) * self.preview.pages.pages[box.page - 1].width
        make = partial(
            form_jobs.new_blank, project.form, project.schema, box, width <= _LARGEST_TICK
        )
        self._start("Naming the blank", lambda context: context.report(make()), on_report)

    def _update(self) -> None:
        project, record = self._workspace.project, self._workspace.current.record
        subject = (project.form, project.schema, record) if project.form else _NO_FORM
        if subject == self._subject:
            return
        if project.form != self._subject[0]:
            self.preview = None
            self.previewed()
        self._subject = subject
        self._worker.cancel(self._job)
        if project.form and isinstance(project.schema, dict):
            job = partial(form_jobs.preview, project.form, project.schema, record, self.preview)
            self._job = self._worker.call(job, self._on_preview)

    def _on_preview(self, report: object) -> None:
        notices = self._workspace.notices
        if isinstance(report, Failed):
            self.preview = None
            notices.error("form-preview", f"The form cannot be shown. {report.message}")
        elif isinstance(report, PagePreview | HtmlPreview):
            self.preview = report
            notices.withdraw("form-preview")
        self.previewed()
