"""The window's interface to the engine and the model registry. Worker threads call it."""

import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from deg import registry
from deg.api import FillRequest
from deg.api.events import Draft, Event, Progress
from deg.api.pins import Pin
from deg.model.generate import GenerateMode, parse_generate
from deg.project import Refused
from deg.registry import Part

from .warmup import import_engine

if TYPE_CHECKING:
    from deg.engine.engine import Engine
    from deg.evaluation.cases import Case
    from deg.explanation.explainer import Explainer


class Backend(Protocol):
    def missing_parts(self, model: str) -> Sequence[Part]: ...

    def download(
        self,
        parts: Sequence[Part],
        on_progress: Callable[[int, int], None],
        cancelled: threading.Event,
    ) -> None: ...

    def devices(self) -> Sequence[str]:
        """The one that `auto` takes comes first."""

    def use_writers(self, writers: Mapping[str, str]) -> None:
        """Each model's generate mode, from the next fill on. Any thread may call this."""

    def binding(self, model: str, taught: Path | None) -> str | None:
        """What a response would carry now; None if that is not known until it is downloaded."""

    def run(
        self, request: FillRequest, device: str, pins: tuple[Pin, ...]
    ) -> Generator[Event, None, None]: ...

    def explain(
        self, request: FillRequest, device: str, pins: tuple[Pin, ...]
    ) -> Generator[Progress | Draft, None, "Explainer"]: ...

    def teach(
        self, cases: Sequence["Case"], folder: Path, model: str, deep: bool, device: str
    ) -> Generator[Progress, None, dict[str, Any]]: ...


class LocalBackend:
    """Imports torch only when it is first needed, and never downloads unless told to."""

    def __init__(self) -> None:
        self._engine: tuple[tuple[str, GenerateMode | None], Engine] | None = None
        self._writers: Mapping[str, str] = {}
        self._downloading = threading.Lock()

    def missing_parts(self, model: str) -> Sequence[Part]:
        return registry.missing_parts(registry.find_model(model))

    def download(
        self,
        parts: Sequence[Part],
        on_progress: Callable[[int, int], None],
        cancelled: threading.Event,
    ) -> None:
        # The download card and the Models dialog may both want the same files.
        while not self._downloading.acquire(timeout=0.1):
            if cancelled.is_set():
                raise registry.DownloadCancelled
        try:
            registry.download(list(parts), on_progress, cancelled)
        finally:
            self._downloading.release()

    def use_writers(self, writers: Mapping[str, str]) -> None:
        self._writers = writers

    def binding(self, model: str, taught: Path | None) -> str | None:
        spec, mode = registry.find_model(model), self._mode(model)
        if not all(part.digest for part in spec.parts):
            return None
        if mode and mode.adapter:
            import_engine()
            from deg.engine.engine import Engine

            return Engine(generate=mode).binding(model, taught)
        if taught:
            spec = registry.with_taught(spec, registry.read_taught(taught))
        return registry.model_binding(spec)

    def devices(self) -> Sequence[str]:
        import_engine()
        from deg.model.devices import available_devices, choose_device

        automatic = str(choose_device("auto"))
        return sorted(available_devices(), key=lambda name: name != automatic)

    def run(
        self, request: FillRequest, device: str, pins: tuple[Pin, ...]
    ) -> Generator[Event, None, None]:
        engine = yield from self._start(request.model, device)
        yield from engine.run(request, pins)

    def explain(
        self, request: FillRequest, device: str, pins: tuple[Pin, ...]
    ) -> Generator[Progress | Draft, None, "Explainer"]:
        engine = yield from self._start(request.model, device)
        from deg.explanation.explainer import explain

        return (yield from explain(engine, request, pins))

    def teach(
        self, cases: Sequence["Case"], folder: Path, model: str, deep: bool, device: str
    ) -> Generator[Progress, None, dict[str, Any]]:
        """Returns the outcome. Deep teaching has its own engine, so any thread may run it."""
        import_engine()
        from deg.model.devices import choose_device, is_thread_safe

        if deep and not is_thread_safe(choose_device(device)):  # Fills go on meanwhile.
            device = "cpu"
        engine = yield from (LocalBackend() if deep else self)._start(model, device)
        from deg.teaching.outcome import TeachingError
        from deg.teaching.teacher import teach

        try:
            return (yield from teach(engine, cases, folder, model, deep)).to_dict()
        except TeachingError as error:
            raise Refused(str(error)) from error

    def _start(self, model: str, device: str) -> Generator[Progress, None, "Engine"]:
        wanted = device, self._mode(model)
        if self._engine is None or self._engine[0] != wanted:
            yield Progress("Starting the engine", None)
            import_engine()
            from deg.engine.engine import Engine

            self._engine = wanted, Engine(device=device, generate=wanted[1])
        return self._engine[1]

    def _mode(self, model: str) -> GenerateMode | None:
        mode = self._writers.get(model)
        return parse_generate(mode) if mode else None
