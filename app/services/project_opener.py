"""Opening a project off the interface thread, since checking a large file takes a while."""

from functools import partial
from pathlib import Path

from deg.forms import Form
from deg.project import Project, ProjectError
from deg.project import operations as ops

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
            self._worker.submit(partial(_open, path), partial(self._on_report, path))

    def create(self) -> None:
        """The new project starts with the same schema and form, since batches are often alike."""
        with self._workspace.notices.reporting(ProjectError):
            project = Project.untitled()
            if form := self._workspace.project.form:
                ops.set_form(project, Form(form.name, form.kind, form.data, {}))
            ops.change_output(project, self._workspace.project.output)
            ops.edit_schema(project, self._workspace.schema.text)
            projects.switch_project(self._workspace, project, self.open)

    def _on_report(self, path: Path, report: object) -> None:
        self._opening.discard(path)
        if isinstance(report, Project):
            projects.switch_project(self._workspace, report, self.open)
        elif isinstance(report, Failed):
            self._workspace.notices.error("open-project", report.message)


def _open(path: Path, context: JobContext) -> None:
    project = projects.load_project(path)
    if context.cancelled.is_set():
        project.close()
    else:
        context.report(project)
