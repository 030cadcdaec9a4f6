"""Keeping an explanation of the selected field ready, for as long as somebody is looking."""

from dataclasses import replace
from functools import partial

from deg.api.events import Progress
from deg.project import Review
from deg.spans import Span

from ..state.notifier import Notifier
from ..state.workspace import Workspace
from ..work.filler import Filler
from ..work.jobs import Ended, Errand, Failed
from ..work.worker import Worker
from .bench import Bench, Findings, Inquiry, Trial


class Inspection:
    """One inquiry is with the worker at a time, and the latest goes next.

    So neither a held arrow key nor a dragged slider starts a long fill over again.
    """

    def __init__(self, workspace: Workspace, worker: Worker, filler: Filler) -> None:
        self.findings: Findings | None = None
        """The latest for this result. They may be a step behind the selection."""
        self.progress: Progress | None = None
        self.failure = ""
        self.trial: Trial | None = None
        """None while it would be the project's own options."""
        self.span: Span | None = None
        """The text that "Why not this?" was asked of."""
        self.lit: tuple[Span, ...] = ()
        """The text of the line that is being looked at."""
        self.changed: Notifier[[]] = Notifier()
        self.lit_changed: Notifier[[]] = Notifier()
        self._workspace, self._worker, self._filler = workspace, worker, filler
        self._is_watched = False
        self._subject: object = None
        self._bench: Bench | None = None
        self._asked: Inquiry | None = None
        self._job: int | None = None
        self._pointer: str | None = None
        self._own = self.options
        workspace.selection_changed.listen(self._follow_selection)
        for notifier in (workspace.switched, workspace.text_edited):
            notifier.listen(partial(self.ask_why_not, None))
        workspace.project_changed.listen(self.reset)
        for notifier in (workspace.outcome_changed, workspace.preferences_changed, filler.changed):
            notifier.listen(self._update)

    @property
    def options(self) -> Trial:
        return self.trial or Trial.of(self._workspace.preferences.options)

    @property
    def review(self) -> Review | None:
        """None unless the document on screen has a finished result that is up to date."""
        outcome = self._workspace.current.outcome
        review = outcome.review if outcome and not self._filler.is_filling_current else None
        return review if review and review.is_filled and not review.stale else None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self._update()

    def light(self, spans: tuple[Span, ...]) -> None:
        if spans != self.lit:
            self.lit = spans
            self.lit_changed()

    def ask_why_not(self, span: Span | None) -> None:
        self.span = span
        self._update()

    def try_out(self, trial: Trial) -> None:
        self.trial = trial
        self._update()

    def reset(self) -> None:
        self.try_out(self._own)

    def adopt(self) -> None:
        """Make the trial the project's options, as one step that can be undone."""
        preferences, trial = self._workspace.preferences, self.options
        options = replace(
            preferences.options,
            null_margin=trial.null_margin or None,
            array_decode=trial.array_decode,
        )
        self._workspace.set_preferences(replace(preferences, options=options))
        if self._workspace.stale_reason:
            self._filler.fill(shows_drafts=False)

    def retry(self) -> None:
        self._subject = None
        self._update()

    def _follow_selection(self) -> None:
        """A question that was asked with no field selected waits for one."""
        before, self._pointer = self._pointer, self._workspace.selection
        if before not in (None, self._pointer):
            self.span, self.failure = None, ""
        self._update()

    def _update(self) -> None:
        workspace, review = self._workspace, self.review
        preferences = workspace.preferences
        if self._own != (own := Trial.of(preferences.options)) or self.trial == own:
            self._own, self.trial = own, None
        subject = review and (
            *(workspace.project, review.document, review.provenance, review.plan),
            *(preferences.options, preferences.device),
        )
        if subject != self._subject:
            self._give_up()
            self._subject, self._bench = subject, Bench(workspace.project, preferences.device)
            self.findings, self.failure = None, ""
            self.light(())
        if not self._is_watched:
            self._give_up()
            self.light(())
        elif review and self._bench and not (self.is_busy or self.failure):
            pointer = workspace.selection if workspace.selected else None
            wanted = Inquiry(review, pointer, self.trial, self.span)
            if pointer is None and self.trial is None:
                self.findings = self._asked = None
            elif wanted != self._asked:
                self._asked = wanted
                self._job = self._worker.submit(partial(_examine, self._bench, wanted), self._hear)
        self.changed()

    def _give_up(self) -> None:
        self._worker.cancel(self._job)
        self._job = self._asked = self.progress = None

    def _hear(self, report: object) -> None:
        match report:
            case Progress():
                self.progress = report
            case Findings():
                self.findings = report
            case Failed(message):
                self._job, self.progress, self.findings, self.failure = None, None, None, message
            case Ended():
                self._job = self.progress = None
        self._update()


def _examine(bench: Bench, inquiry: Inquiry, errand: Errand) -> None:
    bench.examine(inquiry, errand)
    errand.report(Ended())
