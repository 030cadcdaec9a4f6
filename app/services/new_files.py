"""Offering the files that have come into the project's folders."""

import time
from functools import partial
from pathlib import Path

from deg.exchange import new_files
from deg.exchange.wording import some_of
from deg.project import ProjectError
from deg.wording import counted

from ..state.notices import Notice, NoticeAction
from ..state.workspace import Workspace
from .importer import Importer
from .worker import Worker

_TOPIC = "new-files"
_SECONDS_BETWEEN_LOOKS = 5


class NewFiles:
    def __init__(self, workspace: Workspace, worker: Worker, importer: Importer) -> None:
        self._workspace, self._worker, self._importer = workspace, worker, importer
        self._job: int | None = None
        self._offered: set[Path] = set()
        self._next_look = 0.0

    def start(self) -> None:
        self._workspace.project_opened.listen(self._start_again)
        self._start_again()

    def look_again(self) -> None:
        """The user has come back to the window, perhaps from saving files into a folder."""
        if self._worker.is_idle and time.monotonic() >= self._next_look:
            self._look()

    def add(self) -> None:
        """For the menu, so it answers even if there is nothing to add."""
        self._look(is_asked=True)

    def forget_folders(self) -> None:
        notices = self._workspace.notices
        with notices.reporting(ProjectError):
            self._workspace.project.arrivals.forget_folders()
            notices.withdraw(_TOPIC)
            notices.announced("New files in those folders will not be offered")

    def _start_again(self) -> None:
        self._offered = set()
        self._look()

    def _look(self, *, is_asked: bool = False) -> None:
        self._worker.cancel(self._job)
        if not (project := self._workspace.project).is_read_only:
            self._job = self._worker.call(
                partial(new_files, project), partial(self._on_report, is_asked)
            )

    def _on_report(self, is_asked: bool, files: object) -> None:
        notices = self._workspace.notices
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        if not isinstance(files, list) or (self._importer.running and not is_asked):
            return
        if is_asked or not files:
            notices.withdraw(_TOPIC)
        if is_asked and files:
            self._importer.read_new_files()
        elif is_asked:
            notices.announced("This project's folders hold no new files")
        elif not self._offered.issuperset(files):  # A dismissed offer is not made again.
            self._offered.update(files)
            folders = some_of([*dict.fromkeys(file.parent.name for file in files)])
            text = f"{counted(len(files), 'new file')} in {folders}."
            add = NoticeAction("Add", self._importer.read_new_files)
            ignore = NoticeAction("Ignore", partial(self._ignore, files))
            details = "\n".join(map(str, files))
            notices.post(Notice(_TOPIC, text, False, add, details, ignore, is_lasting=True))

    def _ignore(self, files: list[Path]) -> None:
        with self._workspace.notices.reporting(ProjectError):
            self._workspace.project.arrivals.mark_seen(files)
