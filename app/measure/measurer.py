"""Refilling the reviewed documents without their pins, a document a job so that fills go between.

It follows the schema and the model only while somebody is looking.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer

from deg.api import FillFailed, RequestError
from deg.api.events import Finished
from deg.project import NoSuchDocument, Project

from ..state.notifier import Notifier
from ..state.workspace import Workspace
from ..work import jobs
from ..work.supplies import Supplies
from ..work.worker import Worker
from .survey import Survey, make_survey

_REST_MS = 900


@dataclass
class Run:
    due: list[int]
    done: int = 0
    job: int | None = None


@dataclass(frozen=True)
class _Measured:
    failure: str | None = None


class Measurer:
    def __init__(
        self, workspace: Workspace, engine: Worker, surveyor: Worker, supplies: Supplies
    ) -> None:
        self.survey: Survey | None = None
        self.run: Run | None = None
        self.error = ""
        self.changed: Notifier[[]] = Notifier()
        self.rest = QTimer(singleShot=True, interval=_REST_MS)
        """Runs until the project has stopped changing for a moment."""
        self._workspace, self._supplies = workspace, supplies
        self._engine, self._surveyor = engine, surveyor
        self._project, self._basis = workspace.project, self._wanted_basis()
        self._is_watched = self._is_held = False
        self._surveying: int | None = None
        self._against: int | None = None
        self._failures: dict[int, str] = {}
        self.rest.timeout.connect(self._look)
        for notifier in (workspace.listed, workspace.schema_checked, workspace.project_changed):
            notifier.listen(self._follow)
        supplies.completed.listen(self._use_model)

    def watch(self, is_watched: bool) -> None:
        """A run that has begun goes on unwatched."""
        was_watched, self._is_watched = self._is_watched, is_watched
        if is_watched and not was_watched:
            self._look()

    def measure(self) -> None:
        """Go on after a cancel or an error, and try the documents that failed again."""
        self._is_held, self.error, self._failures = False, "", {}
        self._look()

    def cancel(self) -> None:
        """Until it is asked again, or the schema or the model changes."""
        self._is_held = True
        self._end()
        self._look()

    def compare_with(self, measurement: int) -> None:
        self._against = measurement
        self._look()

    def _wanted_basis(self) -> object:
        project = self._workspace.project
        settings = project.settings
        return project, project.store.setup.schema, settings.model, settings.options, project.lesson

    def _follow(self) -> None:
        if (basis := self._wanted_basis()) != self._basis:
            self._basis, self._is_held, self.error, self._failures = basis, False, "", {}
            if self._project is not self._workspace.project:
                self._project, self.survey, self._against = self._workspace.project, None, None
            self._surveyor.cancel(self._surveying)
            self._end()
        if self._is_watched:
            self.rest.start()

    def _use_model(self) -> None:
        if self._is_watched:
            self.measure()

    def _look(self) -> None:
        self.rest.stop()
        if self.run is None:
            self._surveyor.cancel(self._surveying)
            survey = partial(
                make_survey, self._project, dict(self._failures), self._against, self.survey
            )
            self._surveying = self._surveyor.submit(partial(_report, survey), self._hear_survey)

    def _hear_survey(self, report: object) -> None:
        if isinstance(report, jobs.Failed):
            self.error = report.message
        elif isinstance(report, Survey):
            may_run = self._is_watched and not (self._is_held or self._project.is_read_only)
            if report.due and may_run:
                self.run = Run(list(report.due))
                self._go_on(self.run)
            # The last scores stay in view until there are new ones.
            if not (self.run and self.survey and self.survey.scores):
                self.survey = report
        self.changed()

    def _go_on(self, run: Run) -> None:
        device = self._workspace.preferences.device
        job = partial(_measure, self._project, run.due[run.done], device)
        run.job = self._engine.submit(job, partial(self._hear, run))

    def _end(self) -> None:
        self._engine.cancel(self.run.job if self.run else None)
        self.run = None
        self.changed()

    def _hear(self, run: Run, report: object) -> None:
        match report:
            case _Measured(failure):
                if failure is not None:
                    self._failures[run.due[run.done]] = failure
                run.done += 1
                if run.done < len(run.due):
                    self._go_on(run)
                    self.changed()
                else:
                    self.run = None
                    self._look()
            case jobs.Missing(parts):
                self.error = "The model is not on this computer yet."
                self.cancel()
                self._supplies.ask(parts)
            case jobs.Failed(message):
                self.error = message
                self.cancel()


def _report(make: Callable[[], object], errand: jobs.Errand) -> None:
    errand.report(make())


def _measure(project: Project, document: int, device: str, errand: jobs.Errand) -> None:
    def run() -> None:
        try:
            question = project.question(document)
            with closing(errand.backend.run(question.request, device, ())) as events:
                for event in events:
                    if errand.cancelled.is_set():
                        return
                    if isinstance(event, Finished):
                        project.measurements.save(question, event.response)
                        errand.report(_Measured())
        except (FillFailed, RequestError, NoSuchDocument) as error:
            errand.report(_Measured(str(error)))

    jobs.with_model(project.settings.model, run, errand)
