"""Keeps an explanation of the selected field ready while the inspector is visible."""

from dataclasses import replace
from functools import partial

from deg.api.events import Progress
from deg.project import Review
from deg.spans import Span

from ..state.notifier import Notifier, listen_all
from ..state.workspace import Workspace
from .fill_controller import FillController
from .inspect_job import InspectQuery, InspectReport, ResultInspector, TrialOptions
from .jobs import Ended, Failed, JobContext
from .worker import Worker


class InspectController:
    """The worker runs one query at a time, and then only the latest that came meanwhile.

    So neither a held arrow key nor a dragged slider starts a long fill over again.
    """

    def __init__(self, workspace: Workspace, worker: Worker, filling: FillController) -> None:
        self.report: InspectReport | None = None
        """The latest for this result. It may be for the field that was selected before."""
        self.progress: Progress | None = None
        self.failure = ""
        self.trial: TrialOptions | None = None
        """None while it would be the project's own options."""
        self.span: Span | None = None
        """The text that "Why not this?" was asked of."""
        self.emphasized: tuple[Span, ...] = ()
        """The text of the line that is being looked at."""
        self.changed: Notifier[[]] = Notifier()
        self.emphasis_changed: Notifier[[]] = Notifier()
        self._workspace, self._worker, self._filling = workspace, worker, filling
        self.is_watched = False
        self._subject: object = None
        self._inspector: ResultInspector | None = None
        self._asked: InspectQuery | None = None
        self._job: int | None = None
        self._pointer: str | None = None
        self._own = self.options
        workspace.selection.changed.listen(self._follow_selection)
        for notifier in (workspace.viewer.switched, workspace.viewer.text_edited):
            notifier.listen(partial(self.ask_why_not, None))
        workspace.project_changed.listen(self.reset)
        listen_all(self._update, workspace.viewer.outcome_changed, workspace.preferences_changed)
        filling.changed.listen(self._update)

    @property
    def options(self) -> TrialOptions:
        return self.trial or TrialOptions.of(self._workspace.preferences.options)

    @property
    def review(self) -> Review | None:
        """None unless the document on screen has a finished result that is up to date."""
        outcome = self._workspace.current.outcome
        review = outcome.review if outcome and not self._filling.is_filling_current else None
        review = review and self._workspace.current.source_review
        return review if review and review.is_filled and not review.stale else None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def watch(self, is_watched: bool) -> None:
        self.is_watched = is_watched
        self._update()

    def emphasize(self, spans: tuple[Span, ...]) -> None:
        if spans != self.emphasized:
            self.emphasized = spans
            self.emphasis_changed()

    def ask_why_not(self, span: Span | None) -> None:
        self.span = span
        self._update()

    def try_out(self, trial: TrialOptions) -> None:
        self.trial = trial
        self._update()

    def reset(self) -> None:
        self.try_out(self._own)

    def adopt(self) -> None:
        """Make the trial the project's options, as one step that can be undone."""
        preferences, trial = self._workspace.preferences, self.options
        margin, decode = trial.null_margin or None, trial.array_decode
        options = replace(preferences.options, null_margin=margin, array_decode=decode)
        self._workspace.set_preferences(replace(preferences, options=options))
        if self._workspace.stale_reason:
            self._filling.fill(shows_drafts=False)

    def retry(self) -> None:
        self._subject = None
        self._update()

    def _follow_selection(self) -> None:
        """A question that was asked with no field selected waits for one."""
        before, self._pointer = self._pointer, self._workspace.selection.pointer
        if before not in (None, self._pointer):
            self.span, self.failure = None, ""
        self._update()

    def _update(self) -> None:
        workspace, review = self._workspace, self.review
        preferences = workspace.preferences
        if self._own != (own := TrialOptions.of(preferences.options)) or self.trial == own:
            self._own, self.trial = own, None
        subject = review and (
            *(workspace.project, review.document, review.provenance, review.plan),
            *(preferences.options, preferences.device),
        )
        if subject != self._subject:
            self._cancel()
            self._subject = subject
            self._inspector = ResultInspector(workspace.project, preferences.device)
            self.report, self.failure = None, ""
            self.emphasize(())
        if not self.is_watched:
            self._cancel()
            self.emphasize(())
        elif review and self._inspector and not (self.is_busy or self.failure):
            pointer = workspace.current.in_source(workspace.selection.pointer)
            wanted = InspectQuery(review, pointer, self.trial, self.span)
            if pointer is None and self.trial is None:
                self.report = self._asked = None
            elif wanted != self._asked:
                self._asked = wanted
                job = partial(_examine, self._inspector, wanted)
                self._job = self._worker.submit(job, self._on_report)
        self.changed()

    def _cancel(self) -> None:
        self._worker.cancel(self._job)
        self._job = self._asked = self.progress = None

    def _on_report(self, report: object) -> None:
        match report:
            case Progress():
                self.progress = report
            case InspectReport():
                self.report = report
            case Failed(message):
                self._job, self.progress, self.report, self.failure = None, None, None, message
            case Ended():
                self._job = self.progress = None
        self._update()


def _examine(inspector: ResultInspector, query: InspectQuery, context: JobContext) -> None:
    inspector.examine(query, context)
    context.report(Ended())
