"""Filling the current document."""

from dataclasses import dataclass
from functools import partial

from deg.api.events import Draft, Finished, Progress
from deg.limits import MAX_CONTEXT

from ..state.document import Document
from ..state.notices import Notice, Remedy
from ..state.notifier import Notifier
from ..state.outcome import Outcome, Question
from ..state.workspace import Workspace
from . import jobs
from .supplies import Stage, Supplies
from .worker import Worker


@dataclass
class Run:
    job: int
    document: Document
    question: Question
    earlier: Outcome | None
    """What the document had before, which comes back if this run does not finish."""
    progress: Progress


class Filler:
    """One fill at a time; a new one takes the place of the one that is running."""

    def __init__(self, workspace: Workspace, worker: Worker, supplies: Supplies) -> None:
        self.run: Run | None = None
        self.changed: Notifier[[]] = Notifier()
        self._workspace, self._worker, self._supplies = workspace, worker, supplies
        workspace.arrived.listen(self.fill_if_wanted)
        workspace.documents_changed.listen(self._drop_if_closed)
        workspace.history.changed.listen(partial(workspace.notices.withdraw, "fill"))
        supplies.completed.listen(self._fill_if_ready)

    @property
    def is_filling_current(self) -> bool:
        return self.run is not None and self.run.document is self._workspace.current

    def fill(self) -> None:
        workspace = self._workspace
        obstacle, plan = self._obstacle(), workspace.check_schema().plan
        workspace.notices.withdraw("fill")
        if obstacle or plan is None:
            workspace.notices.post(Notice("fill", obstacle))
            return
        self.cancel()
        document, preferences = workspace.current, workspace.preferences
        question = Question(
            document.text, document.buffer.revision, plan, preferences.model, preferences.options
        )
        job = self._worker.submit(partial(jobs.fill, question, preferences.device), self._hear)
        self.run = Run(job, document, question, document.outcome, Progress("Starting", None))
        self.changed()

    def fill_if_wanted(self) -> None:
        """Fill without being asked, if that is the setting and there is something new to learn."""
        workspace = self._workspace
        workspace.check_schema()
        document = workspace.current
        unfilled = document.outcome is None or document.outcome.response is None
        needed = unfilled or workspace.stale_reason(document)
        if workspace.preferences.fill_on_arrival and needed and self._supplies.stage is Stage.QUIET:
            self._fill_if_ready()

    def cancel(self) -> None:
        if run := self.run:
            self._worker.cancel(run.job)
            self.run = None
            if run.earlier and run.earlier.response:
                self._workspace.set_outcome(run.document, run.earlier)
            self.changed()

    def _fill_if_ready(self) -> None:
        if not self._obstacle():
            self.fill()

    def _drop_if_closed(self) -> None:
        if self.run and self.run.document not in self._workspace.documents:
            self.cancel()

    def _obstacle(self) -> str:
        workspace = self._workspace
        if workspace.current.is_blank:
            return "There is nothing to read yet. Paste some text or open a file."
        if (length := len(workspace.current.text)) > MAX_CONTEXT:
            return f"The text has {length:,} characters, and the limit is {MAX_CONTEXT:,}."
        if not workspace.schema.text.strip():
            return "There is no schema yet. Write one, open one, or start from an example."
        check = workspace.check_schema()
        if check.plan is None:
            first = next(problem for problem in check.problems if problem.is_error)
            return f"Fix the schema first. Line {first.line}: {first.message}"
        if self._supplies.stage is Stage.DOWNLOADING:
            return "The model is still downloading. The fill starts as soon as it is here."
        return ""

    def _hear(self, report: jobs.Report) -> None:
        run, workspace = self.run, self._workspace
        assert run is not None, "the worker drops the reports of a cancelled job"
        match report:
            case Progress():
                run.progress = report
                self.changed()
            case Draft(fields, arrays):
                workspace.set_outcome(run.document, Outcome(run.question, fields, arrays))
            case Finished(response):
                self._worker.cancel(run.job)
                self.run = None
                outcome = Outcome(run.question, response.fields, response.arrays, response)
                workspace.set_outcome(run.document, outcome)
                self.changed()
            case jobs.Missing(parts):
                self.cancel()
                self._supplies.ask(parts)
            case jobs.Failed(message):
                self.cancel()
                again = Remedy("Try Again", self.fill)
                text = f"The fill failed. {message}"
                workspace.notices.post(Notice("fill", text, is_error=True, remedy=again))
