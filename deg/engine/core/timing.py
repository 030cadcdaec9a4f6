"""How long each stage of a fill takes."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Event = TypeVar("_Event")
_Result = TypeVar("_Result")

_running: ContextVar[tuple[dict[str, float], str] | None] = ContextVar("stage", default=None)


@contextmanager
def stage(name: str, seconds: dict[str, float] | None = None) -> Iterator[None]:
    """Counts the block's time under the name, and not under the stage around it.

    The block must not yield. Outside `timed` it counts nothing.
    """
    outer = _running.get()
    seconds = outer[0] if outer else {} if seconds is None else seconds
    token, started = _running.set((seconds, name)), time.perf_counter()
    try:
        yield
    finally:
        _running.reset(token)
        took = time.perf_counter() - started
        seconds[name] = seconds.get(name, 0.0) + took
        if outer:
            seconds[outer[1]] = seconds.get(outer[1], 0.0) - took


def timed(
    name: str, steps: Generator[_Event, None, _Result], seconds: dict[str, float]
) -> Generator[_Event, None, _Result]:
    """The same steps, as a stage. The time that the caller takes between them is not counted."""
    with closing(steps):
        while True:
            try:
                with stage(name, seconds):
                    event = next(steps)
            except StopIteration as stop:
                result: _Result = stop.value
                return result
            yield event
