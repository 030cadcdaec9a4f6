"""Opening a project off the interface thread, since checking a large file takes a while."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from deg.project import Project, ProjectError
from deg.project.batches import carry_over

from ..state import projects
from ..state.workspace import Workspace
from .jobs import Failed, JobContext
from .worker import Worker


class ProjectOpener:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self._workspace, self._worker = workspace, worker
        self._opening: set[Path] = set()

    def open(self, path: Path) -> None:
        if not (self._workspace.project.is_at(path) or path in self._opening):
            self._opening.add(path)
            job = partial(_open, partial(projects.load_project, path))
            self._worker.submit(job, partial(self._on_report, path))

    def create(self) -> None:
        with self._workspace.notices.reporting(ProjectError):
            projects.switch_project(self._workspace, Project.untitled(), self.open)

    def create_like_this(self) -> None:
        """A project with all that this one has, except its documents."""
        source = self._workspace.project
        self._workspace.schema.check()
        if source.path not in self._opening:
            self._opening.add(source.path)
            job = partial(_open, partial(_new_batch, source))
            self._worker.submit(job, partial(self._on_report, source.path))

    def _on_report(self, path: Path, report: object) -> None:
        self._opening.discard(path)
        if isinstance(report, Project):
            projects.switch_project(self._workspace, report, self.open)
        elif isinstance(report, Failed):
            self._workspace.notices.error("open-project", report.message)


def _new_batch(source: Project) -> Project:
    project = Project.untitled()
    try:
        carry_over(source, project)
    except BaseException:
        project.discard()
        raise
    return project


def _open(load: Callable[[], Project], context: JobContext) -> None:
    project = load()
    if context.cancelled.is_set():
        project.close()
    else:
        context.report(project)
