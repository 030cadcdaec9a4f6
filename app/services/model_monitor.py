"""Whether the project's model is still here, and still the one that gave its saved results."""

from dataclasses import replace
from functools import partial

from deg.project import Project
from deg.registry import DEFAULT_MODEL

from ..state.notices import NoticeAction
from ..state.workspace import Workspace
from .installed_models import InstalledModels
from .jobs import Failed, JobContext
from .model_downloader import ModelDownloader
from .worker import Worker

_TOPIC = "model"


class ModelMonitor:
    def __init__(
        self,
        workspace: Workspace,
        worker: Worker,
        downloader: ModelDownloader,
        installed: InstalledModels,
    ) -> None:
        self._workspace, self._worker = workspace, worker
        self._downloader, self._installed = downloader, installed
        self._watched: object = None
        self._job: int | None = None

    def start(self) -> None:
        for notifier in (self._workspace.project_changed, self._workspace.preferences_changed):
            notifier.listen(self._follow)
        self._downloader.completed.listen(self._check)
        self._downloader.completed.listen(self._installed.refresh)
        self._installed.job_ended.listen(self._check_all)
        self._installed.refresh()
        self._follow()

    def _follow(self) -> None:
        workspace, preferences = self._workspace, self._workspace.preferences
        self._worker.backend.use_writers(preferences.writers)
        watched = workspace.project, preferences.model, preferences.writer
        if watched != self._watched:
            self._watched = watched
            self._check_all()

    def _check_all(self) -> None:
        self._downloader.check()
        self._check()

    def _check(self) -> None:
        workspace = self._workspace
        workspace.notices.withdraw(_TOPIC)
        self._worker.cancel(self._job)
        job = partial(_expect_binding, workspace.project, workspace.preferences.model)
        self._job = self._worker.submit(job, self._on_report)

    def _on_report(self, report: object) -> None:
        workspace, action = self._workspace, None
        if isinstance(report, Failed):
            if workspace.preferences.model != DEFAULT_MODEL and not workspace.project.is_read_only:
                action = NoticeAction(f"Use {DEFAULT_MODEL}", self._use_default)
            text = f"This project's model cannot be used. {report.message}"
            workspace.notices.error(_TOPIC, text, action)

    def _use_default(self) -> None:
        self._workspace.set_preferences(replace(self._workspace.preferences, model=DEFAULT_MODEL))


def _expect_binding(project: Project, model: str, context: JobContext) -> None:
    """Results that were given under another binding become stale."""
    taught = project.taught
    binding = context.backend.binding(model, project.taught_folder(model))
    if binding and not project.is_read_only:
        with project.transaction():
            if project.taught == taught and not context.cancelled.is_set():
                project.expect_binding(model, binding)
