"""One request's work, in a form that can be sent to a cluster's worker."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from deg.api import FillFailed, FillRequest
from deg.api.events import Finished, Progress, finish
from deg.api.pins import Pin
from deg.api.response import Response

if TYPE_CHECKING:
    from deg.engine.engine import Engine


@dataclass(frozen=True)
class TaskResult:
    response: Response
    explanation: dict[str, Any] | None = None


@dataclass(frozen=True)
class Task:
    request: FillRequest
    pins: tuple[Pin, ...]
    explain: bool = False

    def __call__(
        self, engine: Engine, on_progress: Callable[[Progress], object] = lambda _: None
    ) -> TaskResult:
        if self.explain:
            from deg.explanation.explainer import explain  # loads torch

            explainer = finish(explain(engine, self.request, self.pins), on_progress)
            return TaskResult(explainer.response, explainer.to_dict())
        with closing(engine.run(self.request, self.pins)) as events:
            for event in events:
                if isinstance(event, Finished):
                    return TaskResult(event.response)
                if isinstance(event, Progress):
                    on_progress(event)
        raise FillFailed("the fill ended without a result")
