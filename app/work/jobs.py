"""What the worker can be asked to do, and what it reports back."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from deg.api import parse_fill_request
from deg.api.errors import ModelUnavailable
from deg.api.events import Event
from deg.registry import Part

from ..state.outcome import Question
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


Report = Event | Missing | Transferred | Devices | Failed


@dataclass(frozen=True)
class Errand:
    """What a job has at hand on the worker thread."""

    backend: Backend
    report: Callable[[Report], None]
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


def fill(question: Question, device: str, errand: Errand) -> None:
    request = parse_fill_request(
        {
            "context": question.text,
            "schema": question.plan.schema,
            "model": question.model,
            "options": question.options.to_dict(),
        }
    )
    missing = tuple(errand.backend.missing_parts(question.model))
    # Many schemas never need the writer, so its absence alone is left for the engine to judge.
    if any(part.role != "writer" for part in missing):
        errand.report(Missing(missing))
        return
    try:
        with closing(errand.backend.run(request, device)) as events:
            for event in events:
                if errand.cancelled.is_set():
                    return
                errand.report(event)
    except ModelUnavailable:
        if not missing:
            raise
        errand.report(Missing(missing))
