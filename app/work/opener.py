"""Opening a project off the interface thread, since checking a large file takes a while."""

from functools import partial
from pathlib import Path

from deg.project import Project

from ..state import projects
from ..state.notices import Notice
from ..state.workspace import Workspace
from .jobs import Errand, Failed
from .worker import Worker


class Opener:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self._workspace, self._worker = workspace, worker
        self._opening: set[Path] = set()

    def open(self, path: Path) -> None:
        if not (self._workspace.project.is_at(path) or path in self._opening):
            self._opening.add(path)
            self._worker.submit(partial(_open, path), partial(self._hear, path))

    def _hear(self, path: Path, report: object) -> None:
        self._opening.discard(path)
        if isinstance(report, Project):
            projects.move_to(self._workspace, report)
        elif isinstance(report, Failed):
            self._workspace.notices.post(Notice("open-project", report.message, is_error=True))


def _open(path: Path, errand: Errand) -> None:
    project = projects.opened(path)
    if errand.cancelled.is_set():
        project.close()
    else:
        errand.report(project)
