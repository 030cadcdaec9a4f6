"""A set of workers, each with an engine, and the work that is out with them."""

from __future__ import annotations

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from typing import Any, Generic, TypeVar

import dask
from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster

from deg.api import FillError, FillFailed
from deg.cluster.worker import Errand

_T = TypeVar("_T")

_PACKAGE = "deg-desk"
CONNECT_SECONDS = 15
WORKERLESS_SECONDS = 120
RETRIES = 1
"""How often a local worker's death sends a task to another, before it is tried alone."""
_GLANCE = 0.2  # seconds between looks at whether the cluster has been closed
_ROLL_CALL = 5  # seconds between counts of the workers, while waiting
_AHEAD = 4  # documents in hand for each worker, so that a slow one holds up no other


class ClusterError(Exception):
    """The workers cannot be started or reached."""


class Cluster:
    """`window` is how many tasks are worth having out at once."""

    def __init__(self, client: Client, recipe: Callable[[], Any], window: int) -> None:
        self.window = window
        self._client, self._recipe = client, recipe
        self._ending = ""
        """Why nothing more is waited for."""
        self._out: set[Future[Any]] = set()
        self._gate = threading.RLock()

    def submit(self, task: Callable[[Any], _T]) -> Pending[_T]:
        """Starts `task(engine)` on some worker."""
        return Pending(self, Errand(self._recipe, task))

    def close(self) -> None:
        """Any `Pending.result` that is waiting gives up."""
        self._ending = "it was closed"

    def _send(self, errand: Errand[Any]) -> Future[Any]:
        with self._gate:
            future: Future[Any] = self._client.submit(
                errand, key=f"fill-{uuid.uuid4().hex}", pure=False
            )
            self._out.add(future)
            return future

    def _receive(self, future: Future[Any]) -> Any:
        try:
            self._wait(future)
            return future.result()
        finally:
            with self._gate:
                self._out.discard(future)

    def _alone(self, errand: Errand[Any]) -> Any:
        """Runs it when nothing else is running."""
        with self._gate:
            for other in self._out:
                self._wait(other)
            return self._receive(self._send(errand))

    def _wait(self, future: Future[Any]) -> None:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        staffed = checked = time.monotonic()
        while not (future.done() or done.wait(_GLANCE)):
            if self._ending or self._client.status == "closed":
                raise ClusterError(self._ending or "the scheduler has gone")
            if time.monotonic() - checked > _ROLL_CALL:
                checked = time.monotonic()
                if self._client.nthreads():
                    staffed = checked
                elif checked - staffed > WORKERLESS_SECONDS:
                    self._ending = f"it has had no worker for {WORKERLESS_SECONDS} seconds"


class Pending(Generic[_T]):
    def __init__(self, cluster: Cluster, errand: Errand[_T]) -> None:
        self._cluster, self._errand = cluster, errand
        self._future: Future[Any] | Exception
        try:
            self._future = cluster._send(errand)
        except Exception as error:  # the scheduler has gone, which `result` tells in its turn
            self._future = error

    def result(self) -> _T:
        """Waits for it. What a lost worker had in hand is redone by another. Raises `FillError`."""
        try:
            if isinstance(self._future, Exception):
                raise self._future
            try:
                outcome: _T | FillError = self._cluster._receive(self._future)
            except KilledWorker:
                # Dask blames every task that a dying worker held, and one at most is the cause.
                outcome = self._cluster._alone(self._errand)
        except KilledWorker:
            msg = "every worker that tried this document died; it may need more memory"
            raise FillFailed(msg) from None
        except Exception as error:
            raise FillFailed(f"the cluster could not fill it: {error}") from error
        if isinstance(outcome, FillError):
            raise outcome
        return outcome


@contextmanager
def local_cluster(workers: int, recipe: Callable[[], Any]) -> Iterator[Cluster]:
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
        cluster = Cluster(client, recipe, _AHEAD * workers)
        stack.callback(cluster.close)
        yield cluster


@contextmanager
def remote_cluster(
    address: str, recipe: Callable[[], Any], on_wait: Callable[[], object] = lambda: None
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
        cluster = Cluster(client, recipe, _AHEAD * max(workers, 16))  # more may yet join
        try:
            yield cluster
        finally:
            cluster.close()


def _check_release(client: Client) -> None:
    """Tasks and responses travel as Python objects, so both ends must have the same classes."""
    own = version(_PACKAGE)
    for worker, theirs in client.run(version, _PACKAGE, on_error="return").items():
        if theirs != own:
            has = f"has {theirs}" if isinstance(theirs, str) else "does not have it"
            raise ClusterError(f"every worker needs {_PACKAGE} {own}, and {worker} {has}")
