"""Learning as the user reviews: similar documents are updated in the background."""

import time
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial

from deg.memory.layouts import LayoutMemory
from deg.project import Project
from deg.project import operations as ops
from deg.project.layouts import LayoutUpdate
from deg.wording import counted

from ..state.notices import Notice, NoticeAction
from ..state.notifier import Notifier
from ..state.workspace import Workspace
from . import jobs
from .worker import Worker

_TOPIC = "layouts"
_REPORT_EVERY, _PAUSE = 0.25, 0.001
"""Seconds. The pause lets the window's thread have the interpreter."""
_AHEAD = 5


@dataclass(frozen=True)
class LayoutCounts:
    layouts: int = 0
    documents: int = 0


@dataclass(frozen=True)
class _Effects:
    """A copy of a `LayoutUpdate` that is safe to hand to the window's thread."""

    fixed: int = 0
    surer: int = 0
    doubted: int = 0
    causes: frozenset[tuple[int, str]] = frozenset()


class LayoutController:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self.counts = LayoutCounts()
        self.changed: Notifier[[]] = Notifier()
        self._workspace, self._worker = workspace, worker
        self._job: int | None = None
        self._is_behind = False
        self._source = 0
        self._done, self._shown = LayoutUpdate(), _Effects()
        """What the changes to the source document have done so far, and what was said of it."""
        workspace.changes.history.changed.listen(self._follow_change)
        workspace.documents.listed.listen(self._catch_up)
        workspace.project_opened.listen(self._start_afresh)

    def _start_afresh(self) -> None:
        self._workspace.notices.withdraw(_TOPIC)
        self._done, self._shown = LayoutUpdate(), _Effects()
        self._restart()

    def _follow_change(self) -> None:
        if (document := self._workspace.current.id) != self._source:
            self._workspace.notices.withdraw(_TOPIC)
            self._source, self._done, self._shown = document, LayoutUpdate(), _Effects()
        self._restart()

    def _catch_up(self) -> None:
        """An erasure or an import of annotations is on no undo stack."""
        if self._job is None:
            self._restart()
        else:
            self._is_behind = True

    def _restart(self) -> None:
        workspace = self._workspace
        self._worker.cancel(self._job)
        listing, current = workspace.documents.listing, workspace.current.id
        start = listing.rows.get(current, 0)
        upcoming = [each.id for each in listing.entries[start : start + _AHEAD]]
        first = [current, *upcoming, *(each.document for each in listing.queue[:_AHEAD])]
        job = partial(_update, workspace.project, self._done, first)
        self._job, self._is_behind = self._worker.submit(job, self._on_report), False

    def _on_report(self, report: object) -> None:
        match report:
            case _Effects():
                self._tell(report)
            case LayoutCounts():
                self._job, was, self.counts = None, self.counts, report
                if was != report:
                    self.changed()
                if self._is_behind:
                    self._restart()
            case jobs.Failed(message):
                self._job = None
                text = f"Similar documents could not be updated. {message}"
                self._workspace.notices.error(_TOPIC, text)

    def _tell(self, effects: _Effects) -> None:
        workspace, (was, self._shown) = self._workspace, (self._shown, effects)
        if effects == was:
            return
        if not effects.fixed:
            if was.fixed:
                workspace.notices.withdraw(_TOPIC)
            if effects.surer > was.surer:
                surer = counted(effects.surer, "similar document")
                workspace.notices.announced(f"Less to review in {surer}")
            return
        text = f"Fixed {counted(effects.fixed, 'similar document')}."
        if effects.doubted:
            text += f" There is more to review in {counted(effects.doubted, 'document')}."
        show = NoticeAction("Show", workspace.documents.changes_wanted)
        undo = NoticeAction("Undo", partial(self._undo, effects.causes))
        other = undo if effects.causes else None
        # The Enter after a correction often goes straight on to the next document.
        notice = Notice(_TOPIC, text, action=show, other_action=other, is_lasting=True)
        workspace.notices.post(notice)

    def _undo(self, causes: frozenset[tuple[int, str]]) -> None:
        """The user's own correction stays."""
        workspace = self._workspace
        workspace.notices.withdraw(_TOPIC)
        workspace.changes.perform(lambda: ops.keep_to_document(workspace.project, causes))


def _update(
    project: Project, done: LayoutUpdate, first: list[int], context: jobs.JobContext
) -> None:
    def report() -> float:
        counts = len(done.fixed), len(done.surer), len(done.doubted)
        context.report(_Effects(*counts, frozenset(done.causes)))
        return time.monotonic() + _REPORT_EVERY

    due = time.monotonic() + _REPORT_EVERY
    with closing(project.layouts.updating(done, first)) as steps:
        for _ in steps:
            if context.cancelled.is_set():
                return
            due = report() if time.monotonic() > due else due
            time.sleep(_PAUSE)
    report()
    context.report(_counts(project.layouts.memory()))


@lru_cache(maxsize=1)
def _counts(memory: LayoutMemory) -> LayoutCounts:
    return LayoutCounts(memory.count_layouts(), len(memory.exemplars))
