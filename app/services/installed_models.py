"""The models on this computer, and the one job that is running on them."""

from collections.abc import Sequence

from deg import registry
from deg.registry import CAREFUL_MODEL, InstalledModel, ModelState

from ..state.notifier import Notifier
from .jobs import Failed, Transferred
from .model_jobs import Done, ModelJob
from .worker import Worker


class InstalledModels:
    """A job goes on after the dialog is closed. It has its own thread, so fills do not wait."""

    def __init__(self, worker: Worker) -> None:
        self.all: Sequence[InstalledModel] = ()
        self.job: ModelJob | None = None
        self.transferred: Transferred | None = None
        self.is_ending = False
        """The job is over or cancelled, and the list is being read again."""
        self.outcome: Done | Failed | None = None
        """Of the last job, unless it was cancelled."""
        self.changed: Notifier[[]] = Notifier()
        self.job_ended: Notifier[[]] = Notifier()
        """The models' files may have changed."""
        self._worker = worker
        self._job_id: int | None = None

    def find(self, name: str) -> InstalledModel | None:
        return next((each for each in self.all if each.name == name), None)

    def refresh(self) -> None:
        if self.job is None:
            self._list()

    def begin(self, job: ModelJob) -> None:
        if self.job is None:
            self._worker.cancel(self._job_id)
            self.job, self.outcome = job, None
            self._job_id = self._worker.submit(lambda e: e.report(job.work(e)), self._on_job_report)
            self.changed()

    def cancel(self) -> None:
        if self.job and self.job.can_stop and not self.is_ending:
            self._end(None)

    def _end(self, outcome: Done | Failed | None) -> None:
        self.outcome, self.is_ending = outcome, True
        self._list()
        self.changed()

    def _list(self) -> None:
        self._worker.cancel(self._job_id)
        self._job_id = self._worker.call(registry.installed_models, self._on_models)

    def _on_job_report(self, report: object) -> None:
        if isinstance(report, Transferred):
            self.transferred = report
            self.changed()
        elif isinstance(report, Done | Failed):
            self._end(report)

    def _on_models(self, report: object) -> None:
        if isinstance(report, Sequence):
            # The careful model gains too little to be offered: see docs/benchmarks.md.
            self.all = [m for m in report if m.name != CAREFUL_MODEL or m.state is ModelState.READY]
        elif isinstance(report, Failed):
            self.outcome = report
        had_job = self.job is not None
        self.job, self.transferred, self.is_ending = None, None, False
        self.changed()
        if had_job:
            self.job_ended()
