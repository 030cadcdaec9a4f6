"""The way into the engine: a request in, a response out."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from pathlib import Path

from deg import registry
from deg.api import FillError, FillFailed, FillRequest, ModelUnavailable
from deg.api.events import Event, Finished, Progress
from deg.api.pins import Pin, check_pins
from deg.api.response import Response
from deg.engine.loading import ModelLoader
from deg.engine.pipeline import run_fill
from deg.model.devices import DeviceError
from deg.model.generate import GenerateMode


class Engine:
    """Runs one fill at a time.

    `download` is given the parts of a model that are not on this machine, and fetches them;
    without it, a missing part is `ModelUnavailable`. `null_margin` serves requests that set none.
    `fp32` keeps the default model out of int8 and half precision.
    """

    def __init__(
        self,
        *,
        device: str = "auto",
        generate: GenerateMode | None = None,
        null_margin: float = 0.0,
        fp32: bool = False,
        download: Callable[[list[registry.Part]], None] | None = None,
    ) -> None:
        self._loader = ModelLoader(device, generate, fp32, download)
        self._null_margin = null_margin

    def use_taught(self, folder: Path | None) -> None:
        self._loader.use_taught(folder)

    def binding(self, model: str, taught: Path | None = None) -> str:
        """What a response from that model would carry now. It loads nothing."""
        return self._loader.binding(self._loader.spec(model, taught))

    def fill(self, request: FillRequest, pins: Iterable[Pin] = ()) -> Response:
        """`run`, to its end."""
        return next(e.response for e in self.run(request, pins) if isinstance(e, Finished))

    def run(self, request: FillRequest, pins: Iterable[Pin] = ()) -> Generator[Event, None, None]:
        """Ends with a `FillState`, which is a `Finished`, or raises `FillError`.

        Closing the generator cancels the fill.
        """
        checked, options = check_pins(pins, request), request.options
        if options.null_margin is None:
            request = replace(request, options=replace(options, null_margin=self._null_margin))
        while True:
            try:
                state = yield from run_fill(
                    request, checked, (yield from self._loader.load(request))
                )
                break
            except (FillError, registry.DownloadCancelled):
                raise
            except (registry.RegistryError, DeviceError) as error:
                raise ModelUnavailable(str(error)) from error
            except Exception as error:
                if not self._loader.can_fall_back(error):
                    raise FillFailed(f"{type(error).__name__}: {error}") from error
            # Outside the handler, whose traceback would keep the GPU's tensors alive.
            self._loader.fall_back()
            yield Progress("The GPU is out of memory; moving to the CPU", None)
        yield state
