"""Finding and downloading the missing parts of the project's model, and listing devices."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import partial

from deg.registry import Part

from ..state.notifier import Notifier
from ..state.workspace import Workspace
from . import jobs
from .worker import Worker


class DownloadStage(Enum):
    IDLE = auto()
    """Nothing is missing, or the user said "Not now"."""
    ASKING = auto()
    DOWNLOADING = auto()
    FAILED = auto()


class ModelDownloader:
    """Nothing is downloaded until `download` is called, which only the user's click does."""

    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self.stage = DownloadStage.IDLE
        self.model = workspace.preferences.model
        """What is being asked for or downloaded."""
        self.missing: tuple[Part, ...] = ()
        self.transferred = jobs.Transferred(0, 0)
        self.error = ""
        self.devices: tuple[str, ...] | None = None
        self.changed: Notifier[[]] = Notifier()
        self.completed: Notifier[[]] = Notifier()
        self.devices_listed: Notifier[[]] = Notifier()
        self._workspace, self._worker = workspace, worker
        self._job: int | None = None

    @property
    def is_idle(self) -> bool:
        return self.stage is DownloadStage.IDLE

    def check(self) -> None:
        if self.stage is not DownloadStage.DOWNLOADING:
            if self.model != self._workspace.preferences.model:
                self.ask(())
            self._submit(partial(jobs.look_for_parts, self.model))

    def ask(self, missing: tuple[Part, ...]) -> None:
        self.model, self.missing = self._workspace.preferences.model, missing
        self._enter(DownloadStage.ASKING if missing else DownloadStage.IDLE)

    def decline(self) -> None:
        self._enter(DownloadStage.IDLE)

    def download(self) -> None:
        self.transferred = jobs.Transferred(0, sum(part.size for part in self.missing))
        self._enter(DownloadStage.DOWNLOADING)
        self._submit(partial(jobs.download, self.model, self.missing))

    def cancel(self) -> None:
        self._enter(DownloadStage.ASKING)
        self.check()

    def list_devices(self) -> None:
        if self.devices is None:
            self._worker.call(self._worker.backend.devices, self._on_devices)

    def _submit(self, job: jobs.Job) -> None:
        self._worker.cancel(self._job)
        self._job = self._worker.submit(job, self._on_report)

    def _enter(self, stage: DownloadStage) -> None:
        self.stage = stage
        self.changed()

    def _on_report(self, report: object) -> None:
        match report:
            case jobs.Transferred():
                self.transferred = report
                self.changed()
            case jobs.PartsMissing(parts):
                # The Models dialog may have downloaded it while the card was asking.
                fetched = self.stage is not DownloadStage.IDLE and not parts
                self.ask(parts)
                if fetched:
                    self.completed()
            case jobs.Failed(message) if self.stage is DownloadStage.DOWNLOADING:
                self.error = message
                self._enter(DownloadStage.FAILED)

    def _on_devices(self, report: object) -> None:
        self.devices = tuple(report) if isinstance(report, Sequence) else ()
        self.devices_listed()
