"""Starting, opening, naming and leaving projects."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from deg.project import (
    SUFFIX,
    Project,
    ProjectError,
    ProjectLocked,
    ProjectReadOnly,
    remember_project,
)
from deg.project.recent import untitled_folder, untitled_projects

from .examples import is_example_schema
from .notices import Notice, NoticeAction
from .operations import scratch_documents
from .workspace import Workspace


def first_project(wanted: Path | None, last: Path | None) -> tuple[Project, list[Notice]]:
    """The one that was asked for or last open, or else an empty one."""
    notices = []
    if path := wanted or last:
        try:
            project = load_project(path)
        except ProjectError as error:
            # A second window is expected to find the last project taken.
            is_expected = isinstance(error, ProjectLocked) or _was_empty(path)
            if wanted or not is_expected:
                notices.append(Notice("open-project", str(error), is_error=True))
        else:
            return project, notices
    if recovered := Project.recover():
        return recovered, notices
    try:
        return Project.untitled(), notices
    except ProjectError as error:
        path = Path(tempfile.mkdtemp(prefix="deg-desk-")) / f"Untitled{SUFFIX}"
        text = f"{error} Until you use Save Project As, your work is only in {path}."
        notices.append(Notice("temporary", text, is_error=True))
        return Project.open(path, create=True), notices


def save_project_as(workspace: Workspace, path: Path) -> bool:
    try:
        workspace.project.save_as(path)
    except ProjectError as error:
        workspace.notices.project_error(error)
        return False
    remember_project(path)
    for topic in ("project", "temporary"):
        workspace.notices.withdraw(topic)
    workspace.schema.check()
    workspace.project_changed()
    return True


def load_project(path: Path) -> Project:
    try:
        project = Project.open(path)
    except ProjectReadOnly:
        project = Project.open(path, read_only=True)
    if not project.is_untitled:
        remember_project(path)
    return project


def _was_empty(path: Path) -> bool:
    """An untitled project with nothing in it is deleted when it is closed."""
    return path.parent == untitled_folder().absolute() and path not in untitled_projects()


def _holds_work(workspace: Workspace) -> bool:
    project, source = workspace.project, workspace.schema.text
    try:
        return (
            len(project.queries.documents()) > len(scratch_documents(workspace))
            or bool(workspace.documents.listing.removed)
            or bool(source.strip() and not is_example_schema(source))
        )
    except ProjectError:
        return True


def switch_project(workspace: Workspace, project: Project, reopen: Callable[[Path], None]) -> None:
    workspace.schema.check()
    workspace.viewer.remember()
    old = workspace.project
    is_kept = old.is_untitled and _holds_work(workspace)
    for notice in workspace.notices.all:
        workspace.notices.withdraw(notice.topic)
    workspace.open(project)
    workspace.schema.check()
    if is_kept:
        old.close()
        text = "Your untitled project is kept under File › Recent Projects."
        back = NoticeAction("Go Back", partial(reopen, old.path))
        workspace.notices.info("left", text, back)
    else:
        old.discard()
