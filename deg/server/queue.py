"""The queue of requests that wait for the one engine."""

import asyncio
import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from deg.api import FillFailed, FillRequest
from deg.api.events import Finished
from deg.api.response import Response
from deg.project.fill_all import FillRunner

_TIMED = 20
"""Retry-After goes by this many of the latest fills."""


class QueueFull(Exception):
    pass


class FillQueue:
    """First come, first served, on a thread of its own. Use it from one event loop."""

    def __init__(self, engine: FillRunner, size: int) -> None:
        """`size` counts the request that is being filled."""
        self._engine, self.size = engine, size
        self.held = 0
        self._thread = ThreadPoolExecutor(1, "fill")
        self._seconds: deque[float] = deque(maxlen=_TIMED)

    @property
    def retry_after(self) -> int:
        """Seconds until a place is likely to be free."""
        seconds = tuple(self._seconds)
        return max(math.ceil(sum(seconds) / max(len(seconds), 1)), 1)

    @contextmanager
    def place(self) -> Iterator[None]:
        """Taken before a body is read, so that the queue bounds memory too. Raises `QueueFull`."""
        if self.held >= self.size:
            raise QueueFull
        self.held += 1
        try:
            yield
        finally:
            self.held -= 1

    async def fill(self, request: FillRequest) -> Response:
        """Cancelling it stops the fill at the engine's next event."""
        abandoned = threading.Event()
        try:
            return await asyncio.wrap_future(self._thread.submit(self._run, request, abandoned))
        finally:
            abandoned.set()

    def _run(self, request: FillRequest, abandoned: threading.Event) -> Response:
        started = time.monotonic()
        with closing(self._engine.run(request, ())) as events:
            for event in events:
                if isinstance(event, Finished):
                    # The engine's own figure leaves out the loading of models.
                    self._seconds.append(event.response.usage.seconds or time.monotonic() - started)
                    return event.response
                if abandoned.is_set():
                    break
        raise FillFailed("the fill ended without a result")
