"""Filling the current document, and scoring it again around the user's corrections."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer

from deg.api.events import Draft, Finished, Progress
from deg.limits import MAX_CONTEXT
from deg.project import ProjectError
from deg.project.fill_all import was_interrupted

from ..state.notices import NoticeAction
from ..state.notifier import Notifier
from ..state.workspace import Workspace
from . import jobs
from .fill_all_controller import FillAllController
from .model_downloader import DownloadStage, ModelDownloader
from .worker import Worker

_RESCORE_AFTER_MS = 1500
_REFILL_AFTER_MS = 900


@dataclass
class ActiveFill:
    job: int
    document: int
    title: str
    progress: Progress
    is_rescoring: bool
    """It follows a correction and was not asked for, so it shows no progress."""
    shows_drafts: bool


class FillController:
    """One fill at a time; a new one takes the place of the one that is running."""

    def __init__(self, workspace: Workspace, worker: Worker, downloader: ModelDownloader) -> None:
        self.run: ActiveFill | None = None
        self.batch = FillAllController(workspace, worker, downloader)
        self.changed: Notifier[[]] = Notifier()
        self.rescore_timer = QTimer(singleShot=True, interval=_RESCORE_AFTER_MS)
        """Runs until the user has stopped correcting for a moment."""
        self.refill_timer = QTimer(singleShot=True, interval=_REFILL_AFTER_MS)
        """Runs until the user has stopped changing the schema for a moment."""
        self._workspace, self._worker, self._downloader = workspace, worker, downloader
        self._corrected: dict[int, None] = {}
        self.rescore_timer.timeout.connect(self._rescore)
        self.refill_timer.timeout.connect(self._refill)
        workspace.schema.edited.listen(lambda _: self.refill_timer.start())
        self.batch.changed.listen(self.changed)
        workspace.viewer.arrived.listen(self.fill_if_wanted)
        workspace.viewer.switched.listen(self._follow_switch)
        workspace.project_opened.listen(self._on_project_opened)
        workspace.changes.history.changed.listen(self._note_change)
        downloader.completed.listen(self._use_model)

    @property
    def is_filling_current(self) -> bool:
        return self.is_filling(self._workspace.current.id)

    @property
    def is_about_to_refill(self) -> bool:
        check = self._workspace.schema.last_check
        return self.refill_timer.isActive() and self._refills() and bool(check and check.plan)

    def is_filling(self, document: int) -> bool:
        run = self.run
        is_asked = run is not None and run.document == document and not run.is_rescoring
        return is_asked or self.batch.current_document == document

    def fill(self, *, shows_drafts: bool = True) -> None:
        workspace, review = self._workspace, self._workspace.current.review
        workspace.notices.withdraw("fill")
        if obstacle := self._obstacle_in_text() or self._obstacle():
            workspace.notices.info("fill", obstacle)
        elif (
            self.batch.is_running
            and review
            and not review.failure
            and self._workspace.current.needs_fill
        ):
            self.batch.prefer_current()
        else:
            self.cancel()
            self._submit(workspace.current.id, shows_drafts=shows_drafts)

    def fill_all(self) -> None:
        self._workspace.notices.withdraw("fill")
        if obstacle := self._obstacle():
            self._workspace.notices.info("fill", obstacle)
        else:
            self.batch.start()

    def fill_if_wanted(self, *, even_if_current: bool = False) -> None:
        """Fill without being asked, if that is the setting and there is no current result."""
        review = self._workspace.current.review
        is_wanted = self._is_wanted() and review and not review.failure
        if (
            is_wanted
            and (even_if_current or self._workspace.current.needs_fill)
            and not self._obstacle_in_text()
        ):
            self.fill()

    def fill_all_if_wanted(self) -> None:
        if self._is_wanted() and not self.batch.is_paused:
            self.batch.start(retry_failed=False)
        elif not self._downloader.is_idle:
            self.batch.waits_for_model = self._workspace.preferences.fill_on_arrival

    def resume_interrupted(self) -> None:
        with suppress(ProjectError):
            if was_interrupted(self._workspace.project) and not self._obstacle():
                self.batch.start(retry_failed=False)

    def stop(self) -> None:
        """The Cancel command. It pauses Fill All if that is filling the document on screen."""
        if self.batch.current_document == self._workspace.current.id:
            self.batch.pause()
        self.cancel()

    def cancel(self) -> None:
        if run := self.run:
            self._worker.cancel(run.job)
            self.run, review = None, self._workspace.current.review
            # Keep the partial draft only if there is no earlier result to show instead.
            if review is None or review.document != run.document or review.is_filled:
                self._workspace.viewer.drop_draft()
            self.changed()

    def _submit(
        self, document: int, *, is_rescoring: bool = False, shows_drafts: bool = False
    ) -> None:
        workspace = self._workspace
        if document == workspace.current.id:
            self.refill_timer.stop()
        self._corrected.pop(document, None)
        job = partial(jobs.fill_document, workspace.project, document, workspace.preferences.device)
        title = workspace.documents.title(document, workspace.project.review(document).name)
        started = self._worker.submit(job, self._on_report)
        self.run = ActiveFill(
            started, document, title, Progress("Starting", None), is_rescoring, shows_drafts
        )
        self.changed()

    def _refill(self) -> None:
        """The models remember their answers, so only the changed fields are asked about."""
        if (
            self._refills()
            and not (self._obstacle() or self._obstacle_in_text())
            and self._workspace.current.needs_fill
        ):
            # The other fields stay as they are, and do not go and come back.
            review = self._workspace.current.review
            self.fill(shows_drafts=review is not None and not review.is_filled)
        self.changed()

    def _refills(self) -> bool:
        return self._workspace.preferences.refill_on_edit and self._downloader.is_idle

    def _note_change(self) -> None:
        workspace, review = self._workspace, self._workspace.current.review
        workspace.notices.withdraw("fill")
        if review and review.is_filled:
            self._corrected[review.document] = None
            self.rescore_timer.start()

    def _rescore(self) -> None:
        """Rescore corrected documents that still have unchecked fields, the latest first."""
        workspace = self._workspace
        while self._corrected and self.run is None:
            document, _ = self._corrected.popitem()
            if workspace.documents.has(document) and self._downloader.is_idle:
                review = workspace.project.review(document)
                is_open = not all(each.state.is_checked for each in review.fields.values())
                if review.needs_rescoring and is_open and not (review.stale or self._obstacle()):
                    self._submit(document, is_rescoring=True)

    def _follow_switch(self) -> None:
        self.batch.prefer_current()
        if self.run and not self._workspace.documents.has(self.run.document):
            self.cancel()

    def _on_project_opened(self) -> None:
        self._corrected.clear()
        self.refill_timer.stop()
        self.cancel()
        self.batch.abandon()
        self.resume_interrupted()

    def _use_model(self) -> None:
        if self._obstacle():
            return
        if self.batch.waits_for_model:
            self.batch.start()
        elif not self._obstacle_in_text():
            self.fill()

    def _is_wanted(self) -> bool:
        is_ready = not self._obstacle() and self._downloader.is_idle
        return is_ready and self._workspace.preferences.fill_on_arrival

    def _obstacle_in_text(self) -> str:
        if self._workspace.current.is_blank and not self._workspace.current.sources:
            return "There is nothing to read yet. Paste some text or open a file."
        if (length := len(self._workspace.current.text)) > MAX_CONTEXT:
            return f"The text has {length:,} characters, and the limit is {MAX_CONTEXT:,}."
        return ""

    def _obstacle(self) -> str:
        workspace = self._workspace
        check = workspace.schema.check()
        if workspace.project.is_read_only:
            return "This project is read-only. Save a copy of it to fill it."
        if not workspace.schema.text.strip():
            return "There are no fields yet. Open your form, list some fields or write a schema."
        if check.plan is None:
            first = next(problem for problem in check.problems if problem.is_error)
            return f"Fix the schema first. Line {first.line}: {first.message}"
        if self._downloader.stage is DownloadStage.DOWNLOADING:
            return "The model is still downloading. The fill starts as soon as it is here."
        return ""

    def _on_report(self, report: object) -> None:
        run, workspace = self.run, self._workspace
        assert run is not None, "the worker drops the reports of a cancelled job"
        match report:
            case Progress():
                run.progress = report
                self.changed()
            case Draft() if run.shows_drafts:
                workspace.viewer.offer_draft(run.document, report, over_result=True)
            case Finished():
                self._worker.cancel(run.job)
                self.run = None
                workspace.viewer.show_saved_result()
                self.changed()
                if self._corrected:
                    self.rescore_timer.start()
            case jobs.PartsMissing(parts):
                self.cancel()
                if not run.is_rescoring:
                    self._downloader.ask(parts)
            case jobs.Failed(message):
                self.cancel()
                again = NoticeAction("Try Again", self.fill)
                text = f"The fill failed. {message}"
                workspace.notices.error("fill", text, again)
