"""The engine: keeps a model loaded on a device, and fills requests with it."""

import gc
import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import cached_property

import torch

from deg import registry
from deg.api import FillError, FillFailed, FillRequest, ModelUnavailable
from deg.api.events import Draft, Event, Finished, Progress
from deg.api.pins import Pin, check_pins
from deg.api.response import Response
from deg.engine.choices import is_open
from deg.engine.filling import Workings, run_fill
from deg.engine.ranker import Ranker
from deg.engine.reader_poll import ReaderPoll
from deg.engine.study import Study
from deg.model.devices import DeviceError, choose_device, is_out_of_memory
from deg.model.generate import GenerateMode
from deg.model.models import Models
from deg.model.weights import RANKER, SHIPPED
from deg.parsers.reading import Conventions
from deg.schema.formats import format_checker
from deg.schema.plan import Array, FillPlan, Kind, Problem, walk

_KEPT_STUDIES = 2
_FELL_BACK = Problem(("device",), "the GPU ran out of memory, so this was filled on the CPU")

Working = Generator[Progress | Draft, None, Workings]


class Engine:
    """Runs one fill at a time.

    `download` is given the parts of a model that are not on this machine, and fetches them;
    without it, a missing part is `ModelUnavailable`. `null_margin` serves requests that set none.
    """

    def __init__(
        self,
        *,
        device: str = "auto",
        generate: GenerateMode | None = None,
        null_margin: float = 0.0,
        download: Callable[[list[registry.Part]], None] | None = None,
    ) -> None:
        self._device, self._generate = device, generate
        self._null_margin, self._download = null_margin, download
        self._fell_back = False
        self._models: dict[str, Models] = {}
        self._bindings: dict[str, str] = {}
        self._studies: dict[tuple[str, str, Conventions], Study] = {}

    def fill(self, request: FillRequest, pins: Iterable[Pin] = ()) -> Response:
        return next(e.response for e in self.run(request, pins) if isinstance(e, Finished))

    def run(self, request: FillRequest, pins: Iterable[Pin] = ()) -> Generator[Event, None, None]:
        """Ends with `Finished`, or raises `FillError`. Closing the generator cancels the fill."""
        workings = yield from self.work(request, pins)
        yield Finished(workings.response)

    def work(self, request: FillRequest, pins: Iterable[Pin] = ()) -> Working:
        """As `run`, but returns the workings in place of `Finished`."""
        checked = check_pins(pins, request)
        while True:
            try:
                return (yield from self._attempt(request, checked))
            except (FillError, registry.DownloadCancelled):
                raise
            except (registry.RegistryError, DeviceError) as error:
                raise ModelUnavailable(str(error)) from error
            except Exception as error:
                if not is_out_of_memory(error) or self._torch_device().type == "cpu":
                    raise FillFailed(f"{type(error).__name__}: {error}") from error
            # Outside the handler, whose traceback would keep the GPU's tensors alive.
            self._fall_back()
            yield Progress("The GPU is out of memory; moving to the CPU", None)

    def _attempt(self, request: FillRequest, pins: tuple[Pin, ...]) -> Working:
        models = yield from self._load(request)
        ranker = self._ranker
        format_checker()  # its first call imports jsonschema, which is no part of this request
        started = time.perf_counter()
        options = request.options
        if options.null_margin is None:
            options = replace(options, null_margin=self._null_margin)
        poll = ReaderPoll(self._study(request, models), request.plan)
        workings = yield from run_fill(request, options, pins, poll, ranker)
        response = workings.response
        response = replace(
            response,
            binding=self._bindings[request.model],
            warnings=response.warnings + (_FELL_BACK,) * self._fell_back,
            usage=replace(response.usage, seconds=round(time.perf_counter() - started, 3)),
        )
        return replace(workings, response=response)

    def _load(self, request: FillRequest) -> Generator[Progress, None, Models]:
        spec = registry.find_model(request.model)
        if self._generate and self._generate.name != "base":
            raise ModelUnavailable(
                f"{spec.name} cannot serve --generate {self._generate}; use base."
            )
        if spec.name not in self._models:
            device = self._torch_device()
            self._models[spec.name] = Models(lambda role: registry.locate(spec.part(role)), device)
            self._bindings[spec.name] = registry.model_binding(spec)
        models = self._models[spec.name]
        roles = ["embedder", "reader"] + ["writer"] * _needs_writer(request.plan)
        roles = [role for role in roles if not models.is_loaded(role)]
        missing = [p for p in registry.missing_parts(spec) if p.role in roles] if roles else []
        if missing and self._download:
            self._download(missing)
        for role in roles:
            yield Progress("Loading the model", None)
            models.load(role)
        return models

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker.load(SHIPPED / RANKER)

    def _torch_device(self) -> torch.device:
        return choose_device("cpu" if self._fell_back else self._device)

    def _study(self, request: FillRequest, models: Models) -> Study:
        conventions = request.options.conventions
        key = request.model, request.context_text, conventions
        study = self._studies.pop(key, None) or Study(request.context_text, conventions, models)
        self._studies = dict([*self._studies.items(), (key, study)][-_KEPT_STUDIES:])
        return study

    def _fall_back(self) -> None:
        device = self._torch_device()
        self._fell_back = True
        self._models.clear()
        self._studies.clear()
        gc.collect()
        torch.get_device_module(device).empty_cache()


def _needs_writer(plan: FillPlan) -> bool:
    leaves = any(leaf.kind is Kind.GENERATE or is_open(leaf) for leaf in plan.leaves)
    return leaves or any(isinstance(n, Array) and n.is_multi_select for n in walk(plan.root))
