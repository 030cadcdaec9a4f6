"""What a running fill reports. It is cancelled by closing the iterator between two events."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from deg.api.response import Answer, ArrayAnswer, Response

_T = TypeVar("_T")


@dataclass(frozen=True)
class Progress:
    stage: str
    """A few words for the user, such as "Reading the document"."""
    fraction: float | None
    """Of the whole fill, from 0 to 1; None while a model loads."""


@dataclass(frozen=True)
class Draft:
    """All that has been found so far. Later rounds may still change it."""

    fields: Mapping[str, Answer]
    arrays: Mapping[str, ArrayAnswer]


@dataclass(frozen=True)
class Finished:
    response: Response


Event = Progress | Draft | Finished


def finish(
    steps: Generator[Progress | Draft, None, _T],
    on_progress: Callable[[Progress], object] = lambda _: None,
) -> _T:
    """Runs a fill or a teaching to its end, for a caller that will not cancel it."""
    while True:
        try:
            event = next(steps)
        except StopIteration as stop:
            value: _T = stop.value
            return value
        if isinstance(event, Progress):
            on_progress(event)
