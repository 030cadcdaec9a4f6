"""Filling a command's entries in turn, here or on a cluster."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from deg.api import FillError, FillFailed, RequestError, parse_fill_request
from deg.api.events import Progress
from deg.api.pins import check_pins
from deg.api.placing import place_response
from deg.api.response import Response
from deg.api.trace import Trace
from deg.cli import engines, flags, inputs, workers
from deg.cli.console import say, show_status
from deg.cli.inputs import Entry
from deg.cli.tasks import Task, TaskResult
from deg.exchange.lookup_files import LookupFiles
from deg.project import Project

if TYPE_CHECKING:
    from deg.cluster.cluster import Cluster
    from deg.engine.engine import Engine


@dataclass(frozen=True)
class Answered:
    """The outcome for one document or request, or for several documents together."""

    label: str
    name: str
    """The document's own name, without the file that it is attached to."""
    outcome: Response | FillError
    extras: Mapping[str, object] = field(default_factory=dict)
    """Keys to add to its line of output."""
    text_hash: int | None = None
    """Equal for two copies of a document."""

    @property
    def is_attachment(self) -> bool:
        return "attachment" in self.extras


class Batch:
    def __init__(self, args: argparse.Namespace, like: Project | None = None) -> None:
        """`like` gives its learning, and the settings that the flags leave open."""
        self._args, self._like = args, like
        seed_may_follow = args.requests is not None or like is not None
        self._model, self._options = args.model, flags.options_from(args, seed_may_follow)
        if like:
            self._model = args.model or like.settings.model
            self._options = like.settings.options.to_dict() | self._options
        self._pins = None if args.pins is None else inputs.read_pins(args.pins)
        self.lists = LookupFiles(dict(args.lookup), like.lists if like else None)
        self._engine: Engine | None = None
        self.filled: list[bool] = []
        self.traces: list[dict[str, Trace]] = []

    def run(self, entries: Iterable[Entry], deliver: Callable[[Answered], object]) -> None:
        """Delivers in the order of the entries, and goes on whatever one of them meets."""

        def finish(result: tuple[Entry, TaskResult | FillError]) -> None:
            deliver(self._recorded(*result))

        with workers.cluster_for(self._args) as cluster:
            waits = (partial(_outcome, entry, self._begin(entry, cluster)) for entry in entries)
            if cluster is None:
                for wait in waits:
                    finish(wait())
            else:
                workers.in_order(waits, finish, cluster)

    def _begin(self, entry: Entry, cluster: Cluster | None) -> Callable[[], TaskResult]:
        """Returns how to wait for the result."""
        try:
            if isinstance(entry.body, RequestError):
                raise entry.body
            request = parse_fill_request(self._with_defaults(entry.body), self.lists)
            if (document := entry.document) and not request.may_use_pages:
                document = document.text_only()  # Its bytes and password need not go to a worker.
            request = replace(request, document=document)
            request = self._like.with_learning(request) if self._like else request
            task = Task(request, check_pins(self._pins, request), self._args.explain)
        except Exception as error:
            return partial(_raise, error)
        if cluster is None:
            return partial(self._fill, entry.label, task)
        return workers.submit(cluster, task)

    def _recorded(self, entry: Entry, result: TaskResult | FillError) -> Answered:
        name = entry.document.name if entry.document else entry.label
        self.filled.append(isinstance(result, TaskResult))
        if self._args.trace is not None:
            trace = result.response.trace if isinstance(result, TaskResult) else Trace()
            self.traces.append({entry.id: trace})
        if isinstance(result, FillError):
            say(f"{entry.label}: {result}")
            return Answered(entry.label, name, result, entry.origin)
        response = result.response
        if self._like:
            response = replace(response, threshold=self._like.settings.threshold)
        if not self._args.quiet:
            found = sum(answer.value is not None for answer in response.fields.values())
            seconds = response.usage.seconds
            say(f"{entry.label}: {found} of {len(response.fields)} filled in {seconds:.1f} s")
        explained = {} if result.explanation is None else {"explanation": result.explanation}
        text_hash = hash(entry.document.text) if entry.document else None
        return Answered(entry.label, name, response, {**entry.origin, **explained}, text_hash)

    def _with_defaults(self, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        body = dict(body)
        if body.get("model") is None:
            body["model"] = self._model
        if isinstance(own := body.get("options"), dict | None):
            body["options"] = self._options | (own or {})
        return body

    def _fill(self, label: str, task: Task) -> TaskResult:
        # Nothing that a library prints may come between the lines of JSON.
        with redirect_stdout(sys.stderr):
            if self._engine is None:
                self._show(label, Progress("Starting", None))
                self._engine = engines.load(self._args)
            return task(self._engine, partial(self._show, label))

    def _show(self, label: str, progress: Progress) -> None:
        if not self._args.quiet:
            share = "" if progress.fraction is None else f" {progress.fraction:.0%}"
            show_status(f"{label}: {progress.stage}{share}")


def _outcome(entry: Entry, wait: Callable[[], TaskResult]) -> tuple[Entry, TaskResult | FillError]:
    try:
        result = wait()
        if entry.document is not None:
            result = replace(result, response=place_response(result.response, entry.document))
        return entry, result
    except Exception as error:
        return entry, error if isinstance(error, FillError) else FillFailed(f"failed: {error!r}")


def _raise(error: Exception) -> TaskResult:
    raise error
