"""A background thread."""

import itertools
import logging
import queue
import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QThread, Signal, Slot

from deg.api.errors import FillError, FillFailed
from deg.authoring.errors import AuthoringError
from deg.documents import DocumentError
from deg.exchange import ExchangeError
from deg.forms import FormError
from deg.project import ProjectError, Refused
from deg.registry import DownloadCancelled, RegistryError

from .backend import Backend
from .jobs import Failed, Job, JobContext, Listener

_log = logging.getLogger(__name__)
_EXPECTED = (
    AuthoringError,
    DocumentError,
    ExchangeError,
    FillError,
    FormError,
    ProjectError,
    Refused,
)
"""Errors whose message is written for the user."""


class Worker(QThread):
    """Runs jobs in turn. Reports reach their listener on the interface thread.

    Each job has an id, and whatever a cancelled job still reports is dropped.
    """

    _reported = Signal(int, object)  # None in place of a report ends the job

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.backend = backend
        self._ids = itertools.count(1)
        self._queue: queue.SimpleQueue[tuple[int, Job, threading.Event] | None]
        self._queue = queue.SimpleQueue()
        self._live: dict[int, tuple[Listener, threading.Event]] = {}
        self._stopped = False
        # Importing torch nests deeply, and macOS gives a thread only 512 KB.
        self.setStackSize(16 << 20)
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._live

    def submit(self, job: Job, listener: Listener) -> int:
        job_id, cancelled = next(self._ids), threading.Event()
        if not self._stopped:
            self._live[job_id] = listener, cancelled
            self._queue.put((job_id, job, cancelled))
            self.start()
        return job_id

    def call(self, function: Callable[[], object], listener: Listener) -> int:
        """Submit a job whose only report is what `function` returns."""
        return self.submit(lambda context: context.report(function()), listener)

    def cancel(self, job_id: int | None) -> None:
        if job_id is not None and job_id in self._live:
            self._live.pop(job_id)[1].set()

    def stop(self) -> None:
        """Cancel everything and let the thread end, without waiting for it."""
        self._stopped = True
        for job_id in list(self._live):
            self.cancel(job_id)
        self._queue.put(None)

    def run(self) -> None:
        while entry := self._queue.get():
            job_id, job, cancelled = entry
            report = partial(self._reported.emit, job_id)
            try:
                if not cancelled.is_set():
                    job(JobContext(self.backend, report, cancelled))
            except DownloadCancelled:
                pass
            except (*_EXPECTED, RegistryError) as error:
                if isinstance(error, FillFailed) and error.__cause__:
                    _log.exception("The engine failed")
                report(Failed(str(error)))
            except Exception as error:  # The thread must outlive any one job.
                _log.exception("A background job failed")
                report(Failed(f"{type(error).__name__}: {error}"))
            report(None)

    @Slot(int, object)
    def _deliver(self, job_id: int, report: object) -> None:
        if report is None:
            self._live.pop(job_id, None)
        elif job_id in self._live:
            self._live[job_id][0](report)
