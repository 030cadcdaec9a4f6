"""Suggests an edit of the schema for the inspected field, once its right value is known."""

from functools import partial

from deg.authoring.errors import AuthoringError
from deg.schema.plan import Kind

from ..presentation.suggestions import Suggestion
from ..state.notifier import Notifier
from ..state.schema_edits import change_schema
from ..state.workspace import Workspace
from . import suggestion_jobs
from .fill_controller import FillController
from .inspect_controller import InspectController
from .jobs import Failed
from .suggestion_jobs import Found
from .worker import Worker


class SuggestionController:
    """Each other document is a job of its own, so that a fill never waits for more than one."""

    def __init__(
        self,
        workspace: Workspace,
        worker: Worker,
        inspecting: InspectController,
        filling: FillController,
    ) -> None:
        self.found = Found()
        self.number = 0
        """Of the suggestion that is shown."""
        self.failure = ""
        self.changed: Notifier[[]] = Notifier()
        self._workspace, self._worker = workspace, worker
        self._inspecting, self._filling = inspecting, filling
        self._subject: object = None
        self._job: int | None = None
        inspecting.changed.listen(self._update)

    @property
    def shown(self) -> Suggestion | None:
        return self.found.suggestions[self.number] if self.found.suggestions else None

    def show_next(self) -> None:
        self.number = (self.number + 1) % len(self.found.suggestions)
        self.changed()

    def apply(self) -> None:
        """As one step that can be undone."""
        workspace = self._workspace
        if suggestion := self.shown:
            with workspace.notices.reporting(AuthoringError):
                change_schema(workspace, "Apply Fix", suggestion.fix.apply)
                workspace.notices.announced("The schema has the fix. Undo takes it back")
                if workspace.stale_reason:
                    self._filling.fill(shows_drafts=False)

    def _update(self) -> None:
        workspace, inspecting = self._workspace, self._inspecting
        review = inspecting.review if inspecting.is_watched else None
        pointer = workspace.current.in_source(workspace.selection.pointer)
        field = review.fields.get(pointer) if review and pointer is not None else None
        subject, span = None, inspecting.span
        is_weighed = field and field.leaf.kind in (Kind.EXTRACT, Kind.DECIDE)
        if review and field and is_weighed and (span or field.state.is_checked):
            asked = review.document, review.plan, review.provenance, pointer
            subject = workspace.project, asked, span or field.annotation
        if subject == self._subject:
            return
        self._worker.cancel(self._job)
        self._subject, self.found, self.number, self.failure = subject, Found(), 0, ""
        if subject and review and pointer is not None:
            device = workspace.preferences.device
            job = partial(suggestion_jobs.find, workspace.project, review, pointer, span, device)
            self._job = self._worker.submit(job, self._on_report)
        self.changed()

    def _on_report(self, report: object) -> None:
        workspace = self._workspace
        if isinstance(report, Failed):
            self.failure = report.message
        elif isinstance(report, Found):
            self.found = report
            if report.due:
                device = workspace.preferences.device
                job = partial(suggestion_jobs.try_next, workspace.project, report, device)
                self._job = self._worker.submit(job, self._on_report)
        self.changed()
