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


class Errand(Generic[_T]):
    """Work for an engine. A worker keeps the engine for as long as the recipes that come are equal.

    It travels packed: Dask logs a task's arguments, and a worker that cannot unpack a task quits.
    """

    def __init__(self, recipe: Callable[[], Any], task: Callable[[Any], _T]) -> None:
        self._packed: bytes = cloudpickle.dumps((recipe, task))

    def __call__(self) -> _T | FillError:
        """A failure is returned, since Dask would log one that was raised."""
        # A local worker shares the command's standard output, which is for results alone.
        with _one_at_a_time, redirect_stdout(sys.stderr):
            try:
                recipe, task = cloudpickle.loads(self._packed)
                outcome: _T = task(_engine(recipe))
                return outcome
            except FillError as error:
                return error
            except Exception as error:
                return FillFailed(f"failed: {error!r}")


@lru_cache(maxsize=1)
def _engine(recipe: Callable[[], Any]) -> Any:
    return recipe()
