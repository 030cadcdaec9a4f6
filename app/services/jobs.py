"""What the worker can be asked to do, and what it reports back."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from deg.api.errors import ModelUnavailable
from deg.api.events import Finished, Progress
from deg.api.response import Response
from deg.project import FillTask, Project
from deg.project.fill_all import FillAllReport
from deg.registry import Part

from .backend import Backend


@dataclass(frozen=True)
class PartsMissing:
    """The parts of the model that are not on this machine; possibly none."""

    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Transferred:
    done: int
    total: int


@dataclass(frozen=True)
class Failed:
    message: str


@dataclass(frozen=True)
class Ended:
    """The job has nothing more to do."""


@dataclass(frozen=True)
class JobContext:
    """What a job is given on the worker thread."""

    backend: Backend
    report: Callable[[object], None]
    cancelled: threading.Event

    def report_bytes(self, done: int, total: int) -> None:
        self.report(Transferred(done, total))


Job = Callable[[JobContext], None]
Listener = Callable[[object], None]


def look_for_parts(model: str, context: JobContext) -> None:
    context.report(PartsMissing(tuple(context.backend.missing_parts(model))))


def download(model: str, parts: Sequence[Part], context: JobContext) -> None:
    context.backend.download(parts, context.report_bytes, context.cancelled)
    look_for_parts(model, context)


def fill(
    task: FillTask,
    device: str,
    save: Callable[[FillTask, Response], object],
    context: JobContext,
) -> None:
    """Reports the fill's events. The result is saved before `Finished` is reported."""
    with closing(context.backend.run(task.request, device, task.pins)) as events:
        for event in events:
            if context.cancelled.is_set():
                return
            if isinstance(event, Finished):
                save(task, event.response)
            context.report(event)


def fill_document(project: Project, document: int, device: str, context: JobContext) -> None:
    """Or the documents of a group: those that are not up to date, or else all of them."""
    reviews = [project.review(each) for each in project.members(document)]
    reviews = [each for each in reviews if each.text.strip()] or reviews
    due = [each for each in reviews if not each.is_filled or each.stale or each.needs_rescoring]
    tasks = [project.fill_task(each.document) for each in due or reviews]

    def report(number: int, event: object) -> None:
        if isinstance(event, Progress) and tasks[1:]:
            stage = f"Document {number + 1:,} of {len(tasks):,}: {event.stage}"
            event = Progress(stage, (number + (event.fraction or 0)) / len(tasks))
        if not isinstance(event, Finished) or number == len(tasks) - 1:
            context.report(event)

    def run() -> None:
        for number, task in enumerate(tasks):
            if not context.cancelled.is_set():
                own = replace(context, report=partial(report, number))
                fill(task, device, project.save_result, own)

    with_model(tasks[0].request.model, run, context)


def fill_next(
    model: str, reports: Generator[FillAllReport, None, None], context: JobContext
) -> None:
    """Run Fill All until one more document is done."""

    def run() -> None:
        for report in reports:
            if context.cancelled.is_set():
                reports.close()
                return
            context.report(report)
            if report.is_settled:
                return
        context.report(Ended())

    with_model(model, run, context)


def with_model(model: str, run: Callable[[], None], context: JobContext) -> None:
    missing = tuple(context.backend.missing_parts(model))
    # Many schemas never need the writer, so its absence alone is left for the engine to judge.
    if any(part.role != "writer" for part in missing):
        context.report(PartsMissing(missing))
        return
    try:
        run()
    except ModelUnavailable:
        if not missing:
            raise
        context.report(PartsMissing(missing))
