"""`deg fill`: a line of JSON for each document or request."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deg.api import FillError, FillFailed, RequestError, parse_fill_request
from deg.api.events import Progress
from deg.api.pins import check_pins
from deg.api.placing import place_response
from deg.api.response import Response
from deg.api.trace import Trace, merge_traces
from deg.cli import engines, fill_project, flags, inputs, workers
from deg.cli.console import (
    STDIN,
    UsageError,
    check_output,
    emit,
    json_line,
    say,
    show_status,
    stdout_is_utf8,
)
from deg.cli.documents import add_reading_flags
from deg.cli.inputs import Entry
from deg.cli.tasks import Task, TaskResult
from deg.documents import Document

if TYPE_CHECKING:
    from deg.cluster.cluster import Cluster
    from deg.engine.engine import Engine

SUMMARY = "Fill a schema from each document, or answer a file of requests, a line of JSON for each."

TRACE_VERSION = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "deg fill --schema SCHEMA.json [flags] FILE...\n"
        "       deg fill --requests FILE.jsonl [flags]\n"
        "       deg fill --project PROJECT.deg [--schema SCHEMA.json] [flags] [FILE...]"
    )
    parser.epilog = "Exit status: 0 if all were filled, 1 if any was not, 2 if none could be tried."
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="a PDF, image, DOCX, XLSX, EML, HTML or text file; - is standard input",
    )
    source = parser.add_mutually_exclusive_group().add_argument
    source("--schema", metavar="SCHEMA.json", help="the JSON Schema to fill from each FILE")
    source("--requests", metavar="FILE.jsonl", help="a request a line; - is standard input")
    add("--pins", metavar="FILE", help="JSON of values to keep fixed in every request")
    add("--trace", metavar="FILE", type=Path, help="write there how each request's fields settled")
    add("--explain", action="store_true", help="add to each response why it answered as it did")
    add("--quiet", action="store_true", help="show no progress")
    add_reading_flags(parser)
    fill_project.add_arguments(parser)
    workers.add_arguments(parser)
    flags.add_option_flags(parser)
    flags.add_engine_flags(parser)


def run(args: argparse.Namespace) -> int:
    _check_usage(args)
    if args.project is not None:
        return fill_project.run(args)
    batch = _Batch(args)
    with ExitStack() as stack:
        entries = _entries(args, stack)
        cluster = stack.enter_context(workers.cluster_for(args))
        if args.trace is not None:
            stack.callback(_write_traces, args.trace, batch.traces)
        if cluster is None:
            for entry in entries:
                batch.deliver(batch.begin(entry, None)())
        else:
            workers.in_order((batch.begin(e, cluster) for e in entries), batch.deliver, cluster)
    if not batch.filled:
        say(f"{args.requests} holds no requests.")
    return 0 if all(batch.filled) else 1


@dataclass(frozen=True)
class _Answered:
    entry: Entry
    line: str
    outcome: Response | FillError


class _Batch:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._options = flags.options_from(args, seed_may_follow=args.requests is not None)
        self._pins = None if args.pins is None else inputs.read_pins(args.pins)
        self._engine: Engine | None = None
        self._ascii_only = not stdout_is_utf8()
        self.filled: list[bool] = []
        self.traces: list[dict[str, Trace]] = []

    def begin(self, entry: Entry, cluster: Cluster | None) -> Callable[[], _Answered]:
        """Returns how to wait for the answer. A batch goes on, whatever one request meets."""
        try:
            if isinstance(entry.body, RequestError):
                raise entry.body
            request = parse_fill_request(self._with_defaults(entry.body))
            if (document := entry.document) and not request.may_use_pages:
                document = _text_only(document)
            request = replace(request, document=document)
            task = Task(request, check_pins(self._pins, request), self._args.explain)
        except Exception as error:
            return partial(self._failed, entry, error)
        if cluster is None:
            return partial(self._answered, entry, partial(self._fill, entry.label, task))
        return partial(self._answered, entry, cluster.submit(task))

    def deliver(self, answered: _Answered) -> None:
        entry, outcome = answered.entry, answered.outcome
        if isinstance(outcome, FillError):
            say(f"{entry.label}: {outcome}")
        elif not self._args.quiet:
            found = sum(answer.value is not None for answer in outcome.fields.values())
            seconds = outcome.usage.seconds
            say(f"{entry.label}: {found} of {len(outcome.fields)} filled in {seconds:.1f} s")
        if self._args.trace is not None:
            self.traces.append(
                {entry.id: outcome.trace if isinstance(outcome, Response) else Trace()}
            )
        self.filled.append(isinstance(outcome, Response))
        emit(answered.line)

    def _answered(self, entry: Entry, wait: Callable[[], TaskResult]) -> _Answered:
        try:
            outcome = wait()
            response = outcome.response
            if entry.document is not None:
                response = place_response(response, entry.document)
            body = {**response.to_dict(), **entry.origin}
            if outcome.explanation is not None:
                body["explanation"] = outcome.explanation
            return _Answered(entry, json_line(body, self._ascii_only), response)
        except Exception as error:
            return self._failed(entry, error)

    def _failed(self, entry: Entry, error: Exception) -> _Answered:
        failure = error if isinstance(error, FillError) else FillFailed(f"failed: {error!r}")
        line = json_line({**failure.body(), **entry.origin}, self._ascii_only)
        return _Answered(entry, line, failure)

    def _with_defaults(self, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        body = dict(body)
        if body.get("model") is None:
            body["model"] = self._args.model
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


def _text_only(document: Document) -> Document:
    """With its typed cells. The file's bytes, attachments and password need not go to a worker."""
    return Document(document.name, document.text, typed_values=document.typed_values)


def _entries(args: argparse.Namespace, stack: ExitStack) -> Iterator[Entry]:
    if args.requests is not None:
        return inputs.request_entries(args.requests, args.encoding, stack)
    return inputs.document_entries(args.schema, args.files, args)


def _check_usage(args: argparse.Namespace) -> None:
    if args.project is None and args.schema is None and args.requests is None:
        raise UsageError("one of the arguments --schema --requests --project is required")
    if args.project is None and (args.text_column, args.name_column) != (None, None):
        raise UsageError("--text-column and --name-column need --project")
    if args.project is None and args.schema is not None and not args.files:
        raise UsageError("name at least one FILE to fill the schema from (- is standard input)")
    if args.requests is not None and args.files:
        raise UsageError("--requests takes no other FILE; each request holds its own context")
    read = [path for path in (args.schema, args.requests, args.pins, *args.files) if path]
    if read.count(STDIN) > 1:
        raise UsageError("standard input (-) can be read only once")
    if args.trace is not None and args.project is None:
        check_output("--trace", args.trace, read)
    flags.check_model(args.model)


def _write_traces(path: Path, traces: list[dict[str, Trace]]) -> None:
    by_id = {key: trace.to_dict() for key, trace in merge_traces(traces).items()}
    path.write_text(json_line({"version": TRACE_VERSION, "traces": by_id}), encoding="utf-8")
