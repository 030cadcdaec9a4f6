"""What the worker can be asked to do, and what it reports back."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass

from deg.api.errors import ModelUnavailable
from deg.api.events import Finished
from deg.jobs import Report
from deg.project import Project
from deg.registry import Part

from .backend import Backend


@dataclass(frozen=True)
class Missing:
    """The parts of the model that are not on this machine; possibly none."""

    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Transferred:
    done: int
    total: int


@dataclass(frozen=True)
class Devices:
    names: tuple[str, ...]


@dataclass(frozen=True)
class Failed:
    message: str


@dataclass(frozen=True)
class Ended:
    """The job has nothing more to do."""


@dataclass(frozen=True)
class Errand:
    """What a job has at hand on the worker thread."""

    backend: Backend
    report: Callable[[object], None]
    cancelled: threading.Event


Job = Callable[[Errand], None]


def look_for_parts(model: str, errand: Errand) -> None:
    errand.report(Missing(tuple(errand.backend.missing_parts(model))))


def download(model: str, parts: Sequence[Part], errand: Errand) -> None:
    errand.backend.download(
        parts, lambda done, total: errand.report(Transferred(done, total)), errand.cancelled
    )
    look_for_parts(model, errand)


def list_devices(errand: Errand) -> None:
    errand.report(Devices(tuple(errand.backend.devices())))


def fill(project: Project, document: int, device: str, errand: Errand) -> None:
    question = project.question(document)

    def run() -> None:
        with closing(errand.backend.run(question.request, device, question.pins)) as events:
            for event in events:
                if errand.cancelled.is_set():
                    return
                if isinstance(event, Finished):
                    project.save_result(question, event.response)
                errand.report(event)

    with_model(question.request.model, run, errand)


def fill_next(model: str, reports: Generator[Report, None, None], errand: Errand) -> None:
    """Take Fill All one document further."""

    def run() -> None:
        for report in reports:
            if errand.cancelled.is_set():
                reports.close()
                return
            errand.report(report)
            if report.is_settled:
                return
        errand.report(Ended())

    with_model(model, run, errand)


def with_model(model: str, run: Callable[[], None], errand: Errand) -> None:
    missing = tuple(errand.backend.missing_parts(model))
    # Many schemas never need the writer, so its absence alone is left for the engine to judge.
    if any(part.role != "writer" for part in missing):
        errand.report(Missing(missing))
        return
    try:
        run()
    except ModelUnavailable:
        if not missing:
            raise
        errand.report(Missing(missing))
