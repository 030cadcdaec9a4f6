"""Long jobs that move documents in or out, which the status bar shows and can cancel."""

import threading
from dataclasses import dataclass, field, replace

from ..state.notifier import Notifier
from ..state.workspace import Workspace
from .jobs import Ended, Failed, Job, JobContext, Listener
from .worker import Worker


@dataclass(frozen=True)
class TransferProgress:
    words: str
    fraction: float | None = None


@dataclass(eq=False)
class Transfer:
    progress: TransferProgress
    job: int = 0
    stop: threading.Event = field(default_factory=threading.Event)
    """Unlike cancelling the job, this lets it still report what it had saved."""


class TransferController:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self.running: list[Transfer] = []
        self.changed: Notifier[[]] = Notifier()
        self._workspace, self._worker = workspace, worker
        workspace.project_opened.listen(self._abandon)

    def cancel(self) -> None:
        for transfer in self.running:
            transfer.stop.set()

    def _start(self, words: str, job: Job, listener: Listener) -> Transfer:
        """The job sees `stop` as its `cancelled`. Its last report is `Ended` or `Failed`."""
        transfer = Transfer(TransferProgress(words))

        def work(context: JobContext) -> None:
            if not transfer.stop.is_set():
                job(replace(context, cancelled=transfer.stop))
            context.report(Ended())

        def on_report(report: object) -> None:
            if isinstance(report, TransferProgress):
                transfer.progress = report
            else:
                if isinstance(report, Ended | Failed):
                    self.running.remove(transfer)
                listener(report)
            self.changed()

        transfer.job = self._worker.submit(work, on_report)
        self.running.append(transfer)
        self.changed()
        return transfer

    def _abandon(self) -> None:
        self.cancel()
        while self.running:
            self._worker.cancel(self.running.pop().job)
        self.changed()
