"""The window's door to the engine and the model registry. It is called on the worker thread."""

import threading
from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Protocol

from deg import registry
from deg.api import FillRequest
from deg.api.events import Draft, Event, Progress
from deg.api.pins import Pin
from deg.registry import Part

from .warmup import import_engine

if TYPE_CHECKING:
    from deg.engine.engine import Engine
    from deg.explanation.explainer import Explainer


class Backend(Protocol):
    def missing_parts(self, model: str) -> Sequence[Part]: ...

    def download(
        self,
        parts: Sequence[Part],
        on_progress: Callable[[int, int], None],
        cancelled: threading.Event,
    ) -> None: ...

    def devices(self) -> Sequence[str]: ...

    def run(
        self, request: FillRequest, device: str, pins: tuple[Pin, ...]
    ) -> Generator[Event, None, None]: ...

    def explain(
        self, request: FillRequest, device: str, pins: tuple[Pin, ...]
    ) -> Generator[Progress | Draft, None, "Explainer"]: ...


class LocalBackend:
    """Imports torch only when it is first needed, and never downloads unless told to."""

    def __init__(self) -> None:
        self._engine: tuple[str, Engine] | None = None

    def missing_parts(self, model: str) -> Sequence[Part]:
        return registry.missing_parts(registry.find_model(model))

    def download(
        self,
        parts: Sequence[Part],
        on_progress: Callable[[int, int], None],
        cancelled: threading.Event,
    ) -> None:
        registry.download(list(parts), on_progress, cancelled)

    def devices(self) -> Sequence[str]:
        import_engine()
        from deg.model.devices import available_devices

        return available_devices()

    def run(
        self, request: FillRequest, device: str, pins: tuple[Pin, ...]
    ) -> Generator[Event, None, None]:
        engine = yield from self._start(request, device)
        yield from engine.run(request, pins)

    def explain(
        self, request: FillRequest, device: str, pins: tuple[Pin, ...]
    ) -> Generator[Progress | Draft, None, "Explainer"]:
        engine = yield from self._start(request, device)
        from deg.explanation.explainer import explain

        return (yield from explain(engine, request, pins))

    def _start(self, request: FillRequest, device: str) -> Generator[Progress, None, "Engine"]:
        if self._engine is None or self._engine[0] != device:
            yield Progress("Starting the engine", None)
            import_engine()
            from deg.engine.engine import Engine

            self._engine = device, Engine(device=device)
        return self._engine[1]
