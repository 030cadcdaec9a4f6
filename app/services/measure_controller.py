"""Measuring: the reviewed documents are filled again without their pins, one job each.

It follows changes of the schema and the model only while its pane is visible.
"""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QTimer

from deg.api import FillFailed, RequestError
from deg.project import NoSuchDocument, Project

from ..state.notifier import Notifier, listen_all
from ..state.workspace import Workspace
from . import jobs
from .measure_report import MeasureReport, make_report
from .model_downloader import ModelDownloader
from .worker import Worker

_DEBOUNCE_MS = 900


@dataclass
class ActiveMeasurement:
    due: list[int]
    done: int = 0
    job: int | None = None


@dataclass(frozen=True)
class _Measured:
    failure: str | None = None


class MeasureController:
    def __init__(
        self,
        workspace: Workspace,
        engine: Worker,
        report_worker: Worker,
        downloader: ModelDownloader,
    ) -> None:
        self.report: MeasureReport | None = None
        self.run: ActiveMeasurement | None = None
        self.error = ""
        self.changed: Notifier[[]] = Notifier()
        self.debounce = QTimer(singleShot=True, interval=_DEBOUNCE_MS)
        """Runs until the project has stopped changing for a moment."""
        self._workspace, self._downloader = workspace, downloader
        self._engine, self._report_worker = engine, report_worker
        self._project, self._basis = workspace.project, self._wanted_basis()
        self._is_watched = self._is_cancelled = False
        self._report_job: int | None = None
        self._against: int | None = None
        self._failures: dict[int, str] = {}
        self.debounce.timeout.connect(self._update_report)
        listen_all(self._follow, workspace.documents.listed, workspace.schema.checked)
        workspace.project_changed.listen(self._follow)
        downloader.completed.listen(self._use_model)

    def watch(self, is_watched: bool) -> None:
        """A run that has begun goes on when the pane is hidden."""
        was_watched, self._is_watched = self._is_watched, is_watched
        if is_watched and not was_watched:
            self._update_report()

    def measure(self) -> None:
        """Go on after a cancel or an error, and try the documents that failed again."""
        self._is_cancelled, self.error, self._failures = False, "", {}
        self._update_report()

    def cancel(self) -> None:
        """Stop until Measure is pressed, or the schema or the model changes."""
        self._is_cancelled = True
        self._end()
        self._update_report()

    def compare_with(self, measurement: int) -> None:
        self._against = measurement
        self._update_report()

    def _wanted_basis(self) -> object:
        project = self._workspace.project
        settings = project.settings
        return (
            project,
            project.store.config.schema,
            settings.model,
            settings.options,
            project.taught,
        )

    def _follow(self) -> None:
        if (basis := self._wanted_basis()) != self._basis:
            self._basis, self._is_cancelled, self.error, self._failures = basis, False, "", {}
            if self._project is not self._workspace.project:
                self._project, self.report, self._against = self._workspace.project, None, None
            self._report_worker.cancel(self._report_job)
            self._end()
        if self._is_watched:
            self.debounce.start()

    def _use_model(self) -> None:
        if self._is_watched:
            self.measure()

    def _update_report(self) -> None:
        self.debounce.stop()
        if self.run is None:
            self._report_worker.cancel(self._report_job)
            job = partial(
                make_report, self._project, dict(self._failures), self._against, self.report
            )
            self._report_job = self._report_worker.call(job, self._on_scores)

    def _on_scores(self, report: object) -> None:
        if isinstance(report, jobs.Failed):
            self.error = report.message
        elif isinstance(report, MeasureReport):
            may_run = self._is_watched and not (self._is_cancelled or self._project.is_read_only)
            if report.due and may_run:
                self.run = ActiveMeasurement(list(report.due))
                self._submit_next(self.run)
            # The last scores stay in view until there are new ones.
            if not (self.run and self.report and self.report.scores):
                self.report = report
        self.changed()

    def _submit_next(self, run: ActiveMeasurement) -> None:
        device = self._workspace.preferences.device
        job = partial(_measure, self._project, run.due[run.done], device)
        run.job = self._engine.submit(job, partial(self._on_report, run))

    def _end(self) -> None:
        self._engine.cancel(self.run.job if self.run else None)
        self.run = None
        self.changed()

    def _on_report(self, run: ActiveMeasurement, report: object) -> None:
        match report:
            case _Measured(failure):
                if failure is not None:
                    self._failures[run.due[run.done]] = failure
                run.done += 1
                if run.done < len(run.due):
                    self._submit_next(run)
                    self.changed()
                else:
                    self.run = None
                    self._update_report()
            case jobs.PartsMissing(parts):
                self.error = "The model is not on this computer yet."
                self.cancel()
                self._downloader.ask(parts)
            case jobs.Failed(message):
                self.error = message
                self.cancel()


def _measure(project: Project, document: int, device: str, context: jobs.JobContext) -> None:
    def run() -> None:
        try:
            task = replace(project.fill_task(document), pins=())
            jobs.fill(task, device, project.measurements.save, context)
            context.report(_Measured())
        except (FillFailed, RequestError, NoSuchDocument) as error:
            context.report(_Measured(str(error)))

    jobs.with_model(project.settings.model, run, context)
