"""`--workers` and `--scheduler`: a command's fills, spread over a cluster and kept in order."""

from __future__ import annotations

import argparse
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from deg.api import FillRequest, RequestError
from deg.api.checks import apply_checks
from deg.api.events import Event, Finished
from deg.api.pins import Pin
from deg.cli import engines, extras, flags
from deg.cli.console import UsageError, say, show_status
from deg.cli.tasks import Task, TaskResult
from deg.limits import MAX_WORKERS
from deg.project import Project, ProjectError

if TYPE_CHECKING:
    from deg.cluster.cluster import Cluster

_T = TypeVar("_T")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filling several documents at once (on Dask)")
    add = group.add_mutually_exclusive_group().add_argument
    add("--workers", type=flags.positive, metavar="N", help="in N processes, each with a model")
    add("--scheduler", metavar="ADDRESS", help="on a cluster's workers, as tcp://HOST:8786")


@contextmanager
def cluster_for(args: argparse.Namespace) -> Iterator[Cluster | None]:
    """None where the flags leave the filling to this process."""
    if args.scheduler is None and (args.workers or 1) == 1:
        yield None
        return
    if args.scheduler is not None and not args.scheduler.strip():
        raise UsageError("--scheduler needs an address, such as tcp://HOST:8786")
    if (args.workers or 0) > MAX_WORKERS:
        raise UsageError(f"--workers: the limit is {MAX_WORKERS}")
    extras.require("cluster", "--workers" if args.scheduler is None else "--scheduler")
    from deg.cluster.cluster import ClusterError, local_cluster, remote_cluster

    recipe = engines.recipe(args)
    if args.scheduler is None:
        opening = local_cluster(args.workers, recipe)
    else:
        opening = remote_cluster(args.scheduler, recipe, lambda: say("Waiting for a worker."))
    if not args.quiet:
        show_status("Starting")
    try:
        with opening as cluster:
            yield cluster
    except ClusterError as error:
        raise UsageError(str(error)) from None


def submit(cluster: Cluster, task: Task) -> Callable[[], TaskResult]:
    """Returns how to wait for it. The user's lists stay in this process, and are applied here."""
    request = task.request
    wait = cluster.submit(replace(task, request=replace(request, lists=None)))

    def looked_up() -> TaskResult:
        done = wait()
        checked = apply_checks(
            done.response, request.plan, {None: request.context_text}, request.lists
        )
        return replace(done, response=checked)

    return looked_up if request.plan.lookups else wait


def in_order(
    waits: Iterable[Callable[[], _T]], deliver: Callable[[_T], object], cluster: Cluster
) -> None:
    """Starts several of `waits` ahead, and delivers their results in order.

    Delivery has a thread of its own, since the next input may be long in coming.
    """
    stopped = threading.Event()

    def step(wait: Callable[[], _T]) -> None:
        if not stopped.is_set():
            outcome = wait()
            if not stopped.is_set():
                deliver(outcome)

    queued: deque[Future[None]] = deque()
    with ThreadPoolExecutor(1, "delivery") as deliverer:
        try:
            for wait in waits:
                queued.append(deliverer.submit(step, wait))
                while queued and (len(queued) >= cluster.window or queued[0].done()):
                    queued.popleft().result()
            for each in queued:
                each.result()
        finally:
            stopped.set()
            cluster.close()


class Prefetcher:
    """Stands in for the engine in Fill All, and starts the next documents on the cluster early."""

    def __init__(self, cluster: Cluster, project: Project) -> None:
        self._cluster, self._project = cluster, project
        self.upcoming: deque[int] = deque()
        self._begun: list[tuple[Task, Callable[[], TaskResult]]] = []

    def run(self, request: FillRequest, pins: tuple[Pin, ...]) -> Generator[Event, None, None]:
        while self.upcoming and len(self._begun) < self._cluster.window:
            # Fill All meets the same fault in its turn, and records it.
            with suppress(RequestError, ProjectError):
                question = self._project.fill_task(self.upcoming.popleft())
                task = Task(question.request, question.pins)
                self._begun.append((task, submit(self._cluster, task)))
        for index, (task, wait) in enumerate(self._begun):
            if (task.request.context_text, task.pins) == (request.context_text, pins):
                del self._begun[index]
                yield Finished(wait().response)
                return
        wait = submit(self._cluster, Task(request, pins))
        yield Finished(wait().response)
