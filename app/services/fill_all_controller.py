"""Fill All. Each document is one job, so that other fills can run in between."""

from collections.abc import Generator
from contextlib import suppress
from functools import partial

from deg.api import FillRequest
from deg.api.events import Draft, Event
from deg.api.pins import Pin
from deg.project import ProjectError
from deg.project.fill_all import FillAll, FillAllReport

from ..state.notices import NoticeAction
from ..state.notifier import Notifier
from ..state.workspace import Workspace
from . import jobs
from .model_downloader import ModelDownloader
from .worker import Worker


class FillAllController:
    def __init__(self, workspace: Workspace, worker: Worker, downloader: ModelDownloader) -> None:
        self.report: FillAllReport | None = None
        """The latest, while it runs or is paused."""
        self.is_running = False
        self.waits_for_model = False
        self.changed: Notifier[[]] = Notifier()
        self._workspace, self._worker, self._downloader = workspace, worker, downloader
        self._fill_all: FillAll | None = None
        self._reports: Generator[FillAllReport, None, None] | None = None
        self._job: int | None = None
        self._has_more = False

    @property
    def is_paused(self) -> bool:
        return self._fill_all is not None and not self.is_running

    @property
    def current_document(self) -> int | None:
        """The one that is being filled, or its group."""
        report = self.report
        if self.is_running and report and not report.is_settled:
            with suppress(ProjectError):
                return self._workspace.project.record_of(report.document)
        return None

    def start(self, *, retry_failed: bool = True) -> None:
        """Start, or resume after a pause. If it is running, new documents are added to it."""
        workspace = self._workspace
        self._has_more, self.waits_for_model = self.is_running, False
        if self.is_running:
            return
        workspace.notices.withdraw("fill-all")
        if self._fill_all is None:
            engine = _BackendEngine(workspace, self._worker)
            self._fill_all = FillAll(workspace.project, engine, retry_failed=retry_failed)
        self.is_running = True
        self._fill_all.prefer(workspace.current.id)
        if self._job is None:
            self._begin()
        self.changed()

    def pause(self) -> None:
        if self._fill_all and self.is_running:
            self.is_running = False
            self._fill_all.pause()
            self._workspace.viewer.drop_draft()
            self.changed()

    def prefer_current(self) -> None:
        if self._fill_all and (document := self._workspace.current).id:
            self._fill_all.prefer(document.id, interrupt=document.needs_fill)

    def abandon(self) -> None:
        """Its project is being left, and will carry on when it is next opened."""
        self._worker.cancel(self._job)
        self.waits_for_model = False
        self._end()

    def _begin(self) -> None:
        assert self._fill_all
        self._fill_all.resume()
        self._reports, self._has_more = self._fill_all.run(), False
        self._submit_next()

    def _submit_next(self) -> None:
        assert self._reports
        job = partial(jobs.fill_next, self._workspace.preferences.model, self._reports)
        self._job = self._worker.submit(job, self._on_report)

    def _end(self) -> None:
        self._fill_all = self._reports = self._job = self.report = None
        self.is_running = False
        self.changed()

    def _on_report(self, report: object) -> None:
        workspace = self._workspace
        match report:
            case FillAllReport():
                if self.report and self.report.document != report.document:
                    workspace.viewer.drop_draft()
                self.report = report
                if isinstance(report.event, Draft) and self.is_running:
                    workspace.viewer.offer_draft(report.document, report.event, over_result=False)
                if report.is_settled:
                    workspace.viewer.show_saved_result()
                    self._submit_next()
                self.changed()
            case jobs.Ended():
                self._job = None
                if self._fill_all and self.is_running:
                    if self._fill_all.is_paused or self._has_more:
                        self._begin()
                    else:
                        self._finish()
            case jobs.PartsMissing(parts):
                self.waits_for_model = True
                self._end()
                self._downloader.ask(parts)
            case jobs.Failed(message):
                self._end()
                workspace.viewer.drop_draft()
                again = NoticeAction("Try Again", self.start)
                text = f"Fill All stopped. {message}"
                workspace.notices.error("fill-all", text, again)

    def _finish(self) -> None:
        report = self.report
        self._end()
        if report and report.failed:
            text = (
                f"{report.failed:,} of {report.total:,} documents could not be filled. "
                "The list marks them, and each says why."
            )
            self._workspace.notices.error("fill-all", text)
        else:
            self._workspace.notices.announced("Every document is filled")


class _BackendEngine:
    """Adapts the backend to Fill All, on whichever device is chosen at the time."""

    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self._workspace, self._backend = workspace, worker.backend

    def run(self, request: FillRequest, pins: tuple[Pin, ...]) -> Generator[Event, None, None]:
        return self._backend.run(request, self._workspace.preferences.device, pins)
