"""A set of workers, each with an engine, and the tasks that they are running."""

from __future__ import annotations

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

import dask
from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster

from deg.api import FillError, FillFailed
from deg.cluster.worker import PackedTask

_T = TypeVar("_T")

_PACKAGE = "deg-desk"
CONNECT_SECONDS = 15
WORKERLESS_SECONDS = 120
RETRIES = 1
"""How often a local worker's death sends a task to another, before it is tried alone."""
_POLL_SECONDS = 0.2  # between checks of whether the cluster has been closed
_COUNT_SECONDS = 5  # between counts of the workers, while waiting
_TASKS_PER_WORKER = 4  # queued, so that one slow document does not hold up the others


class ClusterError(Exception):
    """The workers cannot be started or reached."""


class Cluster:
    """`window` is how many tasks are worth having out at once."""

    def __init__(self, client: Client, make_engine: Callable[[], Any], workers: int) -> None:
        self.window = _TASKS_PER_WORKER * workers
        self._client, self._make_engine = client, make_engine
        self._stop_reason = ""
        """Once it is set, waiting for a result fails with it."""
        self._out: set[Future[Any]] = set()
        self._lock = threading.RLock()

    def submit(self, task: Callable[[Any], _T]) -> Callable[[], _T]:
        """Starts `task(engine)` on some worker, and returns a function that waits for its result.

        That function raises `FillError`. What a lost worker was running is redone by another.
        """
        packed = PackedTask(self._make_engine, task)
        try:
            return partial(self._result, packed, self._send(packed))
        except Exception as error:  # the scheduler has gone, which is reported on waiting
            return partial(self._result, packed, error)

    def close(self) -> None:
        """Whatever is waiting for a result gives up."""
        self._stop_reason = "it was closed"

    def _result(self, packed: PackedTask[_T], sent: Future[Any] | Exception) -> _T:
        try:
            if isinstance(sent, Exception):
                raise sent
            try:
                outcome: _T | FillError = self._receive(sent)
            except KilledWorker:
                # Dask blames every task that a dying worker held, and one at most is the cause.
                outcome = self._alone(packed)
        except KilledWorker:
            msg = "every worker that tried this document died; it may need more memory"
            raise FillFailed(msg) from None
        except Exception as error:
            raise FillFailed(f"the cluster could not fill it: {error}") from error
        if isinstance(outcome, FillError):
            raise outcome
        return outcome

    def _send(self, packed: PackedTask[Any]) -> Future[Any]:
        with self._lock:
            future: Future[Any] = self._client.submit(
                packed, key=f"fill-{uuid.uuid4().hex}", pure=False
            )
            self._out.add(future)
            return future

    def _receive(self, future: Future[Any]) -> Any:
        try:
            self._wait(future)
            return future.result()
        finally:
            with self._lock:
                self._out.discard(future)

    def _alone(self, packed: PackedTask[Any]) -> Any:
        """Runs it when nothing else is running."""
        with self._lock:
            for other in self._out:
                self._wait(other)
            return self._receive(self._send(packed))

    def _wait(self, future: Future[Any]) -> None:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        had_workers = checked = time.monotonic()
        while not (future.done() or done.wait(_POLL_SECONDS)):
            if self._stop_reason or self._client.status == "closed":
                raise ClusterError(self._stop_reason or "the scheduler has gone")
            if time.monotonic() - checked > _COUNT_SECONDS:
                checked = time.monotonic()
                if self._client.nthreads():
                    had_workers = checked
                elif checked - had_workers > WORKERLESS_SECONDS:
                    self._stop_reason = f"it has had no worker for {WORKERLESS_SECONDS} seconds"


@contextmanager
def local_cluster(workers: int, make_engine: Callable[[], Any]) -> Iterator[Cluster]:
    """Processes of this machine, which share its cores. One that dies is replaced."""
    threads = max(CPU_COUNT // workers, 1)  # Dask lets the user's own variables overrule it
    environ = {f"{library}_NUM_THREADS": threads for library in ("OMP", "MKL", "OPENBLAS")}
    settings = {
        "distributed.nanny.pre-spawn-environ": environ,
        "distributed.scheduler.allowed-failures": RETRIES,
        "distributed.scheduler.http.routes": [],
        "distributed.worker.http.routes": [],
        "distributed.worker.profile.enabled": False,
    }
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(settings))
        try:
            # Workers run what they are sent, so even on loopback only this process may reach them.
            local = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                security=True,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                memory_limit=0,  # with a limit, Dask pauses workers and spills results to disk
                silence_logs=logging.CRITICAL,
                preload=["deg.cluster.preload"],
            )
            stack.enter_context(local)
            client = stack.enter_context(Client(local, set_as_default=False))
        except (OSError, RuntimeError) as error:
            raise ClusterError(f"the workers could not be started: {error}") from error
        yield stack.enter_context(closing(Cluster(client, make_engine, workers)))


@contextmanager
def remote_cluster(
    address: str, make_engine: Callable[[], Any], on_wait: Callable[[], object] = lambda: None
) -> Iterator[Cluster]:
    """The workers of a scheduler that is running. `on_wait` is called if it has none yet."""
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise ClusterError(f"the scheduler at {address} cannot be reached: {error}") from error
    with client:
        if not client.nthreads():
            on_wait()
            with suppress(TimeoutError):
                client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
        if not (workers := len(client.nthreads())):
            raise ClusterError(f"no worker joined {address} in {WORKERLESS_SECONDS} seconds")
        _check_release(client)
        with closing(Cluster(client, make_engine, max(workers, 16))) as cluster:  # more may join
            yield cluster


def _check_release(client: Client) -> None:
    """Tasks and responses travel as Python objects, so both ends must have the same classes."""
    own = version(_PACKAGE)
    for worker, theirs in client.run(version, _PACKAGE, on_error="return").items():
        if theirs != own:
            has = f"has {theirs}" if isinstance(theirs, str) else "does not have it"
            raise ClusterError(f"every worker needs {_PACKAGE} {own}, and {worker} {has}")
