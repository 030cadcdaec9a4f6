"""Fill All: every document that has no current result, saved one by one."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Protocol

from deg.api import FillError, FillFailed, FillRequest, ModelUnavailable, RequestError
from deg.api.events import Event, Finished, Progress
from deg.api.pins import Pin
from deg.project import DocumentStatus, NoSuchDocument, Project, ProjectDamaged, ProjectError
from deg.project.membership import members_of
from deg.registry import DownloadCancelled

_RUNNING = "fill-all/running"
_CURRENT = "fill-all/in-hand"
_DUE = (DocumentStatus.UNFILLED, DocumentStatus.STALE)
_TIMED = 20
"""The time left is estimated from this many of the latest documents."""


class FillRunner(Protocol):
    def run(
        self, request: FillRequest, pins: tuple[Pin, ...], /
    ) -> Generator[Event, None, None]: ...


@dataclass(frozen=True)
class FillAllReport:
    """Where the job stands. A document's last report has `is_settled`, unless it was broken off."""

    document: int
    event: Event | None
    """The engine's latest, for a window that shows this document."""
    is_settled: bool
    failure: str | None
    done: int
    """Documents of this job that are filled or have failed."""
    failed: int
    total: int
    seconds_left: float | None
    """None until a document has been timed."""


def was_interrupted(project: Project) -> bool:
    """Whether a job was running, not paused, when the project was last closed or killed."""
    return bool(project.recall(_RUNNING, False))


class FillAll:
    """Iterate `run` on a worker; `pause` and `prefer` may be called from any thread.

    What is left to do is read from the project, so a new job resumes an old one, and documents
    that are added or made stale meanwhile are taken in. `documents` limits it to those.
    """

    def __init__(
        self,
        project: Project,
        engine: FillRunner,
        *,
        documents: Iterable[int] | None = None,
        retry_failed: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._project, self._engine, self._clock = project, engine, clock
        self._only = (
            None if documents is None else {m for d in documents for m in _members(project, d)}
        )
        self._statuses = (*_DUE, DocumentStatus.FAILED) if retry_failed else _DUE
        self._paused, self._interrupted = threading.Event(), threading.Event()
        self._preferred: tuple[int, ...] = ()
        self._current: int | None = None
        self._suspect: int | None = None
        self._done: set[int] = set()
        self._failed: set[int] = set()
        self._seconds: deque[float] = deque(maxlen=_TIMED)

    @property
    def is_paused(self) -> bool:
        return self._paused.is_set()

    def pause(self) -> None:
        """`run` ends at the engine's next event, and stays paused after a restart."""
        self._paused.set()

    def resume(self) -> None:
        """After this, `run` goes on with the same counts."""
        self._paused.clear()

    def prefer(self, document: int | None, *, interrupt: bool = False) -> None:
        """It is filled next, if it needs it; with `interrupt`, the current fill is broken off."""
        self._preferred = () if document is None else _members(self._project, document)
        if interrupt and self._current not in self._preferred:
            # Not by `remaining`, which is slow in a large project: a window calls this.
            with suppress(NoSuchDocument):
                if any(self._is_due(d, self._project.review(d).status) for d in self._preferred):
                    self._interrupted.set()

    def remaining(self) -> list[int]:
        """In the order in which they will be filled: earlier failures last."""
        entries = self._project.queries.documents(statuses=self._statuses)
        entries.sort(
            key=lambda e: (
                e.id not in self._preferred,
                e.id == self._suspect,
                e.status is DocumentStatus.FAILED,
            )
        )
        return [each.id for each in entries if self._is_due(each.id, each.status)]

    def _is_due(self, document: int, status: DocumentStatus) -> bool:
        is_open = status in (_DUE if document in self._failed else self._statuses)
        return is_open and (self._only is None or document in self._only)

    def run(self) -> Generator[FillAllReport, None, None]:
        """Closing the iterator stops the job, and `was_interrupted` is then true.

        Raises `ModelUnavailable`, `RequestError` and `ProjectError`, for what would fail every
        document alike.
        """
        project = self._project
        # The document that was being filled at a crash may have caused it, so it goes last.
        self._suspect = project.recall(_CURRENT)
        project.remember(_RUNNING, True)
        try:
            while not self.is_paused:
                self._interrupted.clear()
                if not (due := self.remaining()):
                    break
                self._current = due[0]
                project.remember(_CURRENT, due[0])
                yield from self._fill(due[0], len(due))
        except (FillError, DownloadCancelled):
            self._stop(running=False)
            raise
        except (GeneratorExit, KeyboardInterrupt):
            self._stop(running=not self.is_paused)
            raise
        self._stop(running=False)

    def _stop(self, running: bool) -> None:
        self._current = None
        # The project may be closed already, or the disk full; no result depends on this.
        with suppress(ProjectError), self._project.transaction():
            self._project.remember(_RUNNING, running)
            self._project.remember(_CURRENT, None)

    def _fill(self, document: int, left: int) -> Generator[FillAllReport, None, None]:
        self._done.discard(document)
        self._failed.discard(document)
        started, event = self._clock(), None
        try:
            task = self._project.fill_task(document)
            yield self._report(document, None, left)
            with closing(self._engine.run(task.request, task.pins)) as events:
                for event in events:
                    if isinstance(event, Finished):
                        break
                    if self.is_paused or self._interrupted.is_set():
                        return
                    yield self._report(document, event, left, self._clock() - started)
            if not isinstance(event, Finished):
                raise FillFailed("the fill ended without a result")
        except NoSuchDocument as gone:
            self._project.save_failure(document, str(gone))  # so that it is not tried for ever
            return
        except Exception as error:
            if _stops_all(error):
                raise
            failure = str(error) if isinstance(error, FillError | ProjectError) else repr(error)
            self._project.save_failure(document, failure)
            self._failed.add(document)
            self._done.add(document)
            yield self._report(document, None, left - 1, failure=failure)
            return
        self._project.save_result(task, event.response)
        # The engine's own figure leaves out the loading of models.
        self._seconds.append(event.response.usage.seconds or self._clock() - started)
        self._done.add(document)
        yield self._report(document, event, left - 1)

    def _report(
        self,
        document: int,
        event: Event | None,
        left: int,
        spent: float = 0.0,
        failure: str | None = None,
    ) -> FillAllReport:
        seconds = None
        if self._seconds:
            each = sum(self._seconds) / len(self._seconds)
            share = event.fraction if isinstance(event, Progress) else None
            seconds = each * left - (min(spent, each) if share is None else each * share)
        done, is_settled = len(self._done), failure is not None or isinstance(event, Finished)
        failed = len(self._failed)
        return FillAllReport(
            document, event, is_settled, failure, done, failed, done + left, seconds
        )


def _members(project: Project, record: int) -> tuple[int, ...]:
    """Without loading it, since a damaged document must fail only in its turn."""
    with project.store.reading() as connection:
        return members_of(connection, record) or (record,)


def _stops_all(error: Exception) -> bool:
    if isinstance(error, RequestError):
        return any(problem.loc[1:2] in (("schema",), ("model",)) for problem in error.problems)
    is_shared = isinstance(error, ModelUnavailable | DownloadCancelled | ProjectError)
    return is_shared and not isinstance(error, ProjectDamaged)
