"""What runs in a worker's process."""

import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache
from typing import Any, Generic, TypeVar

import cloudpickle

from deg.api import FillError, FillFailed

_T = TypeVar("_T")

_one_at_a_time = threading.Lock()


class PackedTask(Generic[_T]):
    """A task and its engine's factory. A worker keeps its engine while the factory stays equal.

    It is sent as bytes because Dask logs a task's arguments, and a worker that cannot unpack quits.
    """

    def __init__(self, make_engine: Callable[[], Any], task: Callable[[Any], _T]) -> None:
        self._packed: bytes = cloudpickle.dumps((make_engine, task))

    def __call__(self) -> _T | FillError:
        """A failure is returned, since Dask would log one that was raised."""
        # A local worker shares the command's standard output, which is for results alone.
        with _one_at_a_time, redirect_stdout(sys.stderr):
            try:
                make_engine, task = cloudpickle.loads(self._packed)
                outcome: _T = task(_engine(make_engine))
                return outcome
            except FillError as error:
                return error
            except Exception as error:
                return FillFailed(f"failed: {error!r}")


@lru_cache(maxsize=1)
def _engine(make_engine: Callable[[], Any]) -> Any:
    return make_engine()
