"""Whether the project's model is still here, and still the one that gave its saved results."""

from dataclasses import replace
from functools import partial

from deg.project import Project
from deg.registry import DEFAULT_MODEL

from ..state.notices import Notice, Remedy
from ..state.workspace import Workspace
from ..work.jobs import Errand, Failed
from ..work.supplies import Supplies
from ..work.worker import Worker
from .stock import Stock

_TOPIC = "model"


class ModelWatch:
    def __init__(
        self, workspace: Workspace, worker: Worker, supplies: Supplies, stock: Stock
    ) -> None:
        self._workspace, self._worker = workspace, worker
        self._supplies, self._stock = supplies, stock
        self._watched: object = None
        self._job: int | None = None

    def start(self) -> None:
        for notifier in (self._workspace.project_changed, self._workspace.preferences_changed):
            notifier.listen(self._follow)
        self._supplies.completed.listen(self._check)
        self._supplies.completed.listen(self._stock.refresh)
        self._stock.settled.listen(self._follow_chore)
        self._stock.refresh()
        self._follow()

    def _follow(self) -> None:
        workspace, preferences = self._workspace, self._workspace.preferences
        self._worker.backend.use_writers(preferences.writers)
        watched = workspace.project, preferences.model, preferences.writer
        if watched != self._watched:
            self._watched = watched
            self._supplies.check()
            self._check()

    def _follow_chore(self) -> None:
        self._supplies.check()
        self._check()

    def _check(self) -> None:
        workspace = self._workspace
        workspace.notices.withdraw(_TOPIC)
        self._worker.cancel(self._job)
        job = partial(_expect_binding, workspace.project, workspace.preferences.model)
        self._job = self._worker.submit(job, self._hear)

    def _hear(self, report: object) -> None:
        workspace, remedy = self._workspace, None
        if isinstance(report, Failed):
            if workspace.preferences.model != DEFAULT_MODEL and not workspace.project.is_read_only:
                remedy = Remedy(f"Use {DEFAULT_MODEL}", self._use_default)
            text = f"This project's model cannot be used. {report.message}"
            workspace.notices.post(Notice(_TOPIC, text, is_error=True, remedy=remedy))

    def _use_default(self) -> None:
        self._workspace.set_preferences(replace(self._workspace.preferences, model=DEFAULT_MODEL))


def _expect_binding(project: Project, model: str, errand: Errand) -> None:
    """Results that were given under another binding become stale."""
    lesson = project.lesson
    binding = errand.backend.binding(model, project.taught_folder(model))
    if binding and not project.is_read_only:
        with project.transaction():
            if project.lesson == lesson and not errand.cancelled.is_set():
                project.expect_binding(model, binding)
