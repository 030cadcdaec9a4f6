"""The engine: keeps a model loaded on a device, and fills requests with it."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import torch

from deg import garbage, registry
from deg.api import FillError, FillFailed, FillRequest, ModelUnavailable
from deg.api.events import Draft, Event, Finished, Progress
from deg.api.pins import Pin, check_pins
from deg.api.response import UNCALIBRATED, Response
from deg.engine.adapted import AdaptedPoll
from deg.engine.backbone.host import Host
from deg.engine.backbone.poll import BackbonePoll
from deg.engine.choices import is_open
from deg.engine.filling import Workings, run_fill
from deg.engine.poll import Poll
from deg.engine.reader_poll import ReaderPoll
from deg.engine.study import Study
from deg.engine.weights import fitting, ranker_of
from deg.layout.mail import quoted_history, without
from deg.model.causal.adapters import Adapter, check_binding, find_adapter, merged
from deg.model.devices import DeviceError, choose_device, fallback_notice, is_out_of_memory
from deg.model.generate import GenerateMode, check_mode
from deg.model.models import Models
from deg.model.weights import READER, SHIPPED
from deg.model.writer import Writer
from deg.parsers.language import identifier
from deg.parsers.reading import Conventions
from deg.registry.binding import composite_binding, file_digest
from deg.schema.formats import format_checker
from deg.schema.plan import Array, FillPlan, Kind, Problem, walk

_KEPT_STUDIES = 2
_FELL_BACK = Problem(("device",), "the GPU ran out of memory, so this was filled on the CPU")
_UNBOUND = Problem(
    ("generate",), "the adapter has no binding.json, so it may have been trained on another model"
)

Working = Generator[Progress | Draft, None, Workings]
_Loading = Generator[Progress, None, Callable[[FillRequest], Poll]]
"""Returns what opens the poll, which is part of a request's time as loading is not."""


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
        self._device, self._generate, self._fp32 = device, generate, fp32
        self._null_margin, self._download = null_margin, download
        self._fell_back = False
        self._taught: registry.Taught | None = None
        self._models: dict[tuple[registry.Part, ...], Models] = {}
        self._host: Host | None = None
        self._adapted: Writer | None = None
        self._reader = ""
        """The digest of the reader's tuning that is in use."""
        self._studies: dict[tuple[str, str, Conventions], Study] = {}

    def use_taught(self, folder: Path | None) -> None:
        """Answer requests for the folder's base model with its weights; None goes back.

        Raises `ModelUnavailable`, and changes nothing, if the folder does not fit its base.
        """
        try:
            taught = None if folder is None else registry.read_taught(folder)
            if taught:
                registry.with_taught(registry.find_model(taught.base), taught)
        except registry.RegistryError as error:
            raise ModelUnavailable(f"What was taught cannot be used. {error}") from error
        self._taught = taught

    def binding(self, model: str, taught: Path | None = None) -> str:
        """What a response from that model would carry now. It loads nothing."""
        return self._binding(self._spec(model, taught))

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
        spec = self._spec(request.model, request.taught)
        check_mode(spec, self._generate)
        lora = self._lora
        if spec.is_backbone and not self._hosts(spec) and self._fetch(spec, registry.BACKBONE):
            spec = self._spec(request.model, request.taught)  # the download has pinned its files
        load = self._load_backbone if spec.is_backbone else self._load_reader
        open_poll = yield from load(spec, request)
        binding, ranker = self._binding(spec), ranker_of(spec)
        format_checker()  # its first call imports jsonschema, which is no part of this request
        identifier()
        started = time.perf_counter()
        options = request.options
        if options.null_margin is None:
            options = replace(options, null_margin=self._null_margin)
        text, newest = request.context_text, None
        if history := quoted_history(text):
            newest = open_poll(replace(request, context_text=without(text, history)))
        workings = yield from run_fill(request, options, pins, open_poll(request), ranker, newest)
        response = workings.response
        warnings = [*response.warnings, *self._warnings(spec)]
        if isinstance(workings.poll, BackbonePoll):
            warnings += workings.poll.warnings()
        if lora and not lora.is_bound:
            warnings.append(_UNBOUND)
        response = replace(
            response,
            binding=binding,
            warnings=tuple(warnings),
            usage=replace(response.usage, seconds=round(time.perf_counter() - started, 3)),
        )
        return replace(workings, response=response)

    @cached_property
    def _lora(self) -> Adapter | None:
        folder = self._generate and self._generate.adapter
        return find_adapter(folder) if folder else None

    def _binding(self, spec: registry.ModelSpec) -> str:
        own = registry.model_binding(spec)
        return composite_binding([own, self._lora.digest]) if self._lora else own

    def _spec(self, name: str, taught: Path | None = None) -> registry.ModelSpec:
        spec = registry.find_model(name)
        if taught:
            return registry.with_taught(spec, registry.read_taught(taught))
        if self._taught and self._taught.base == name:
            return registry.with_taught(spec, registry.read_taught(self._taught.folder))
        return spec

    def _warnings(self, spec: registry.ModelSpec) -> Iterator[Problem]:
        if self._taught and self._taught.base != spec.name:
            unused = f"what was taught belongs to {self._taught.base}, so it was not used"
            yield Problem(("model",), unused)
        if not spec.is_calibrated:
            yield UNCALIBRATED
        if notice := fallback_notice(self._device):
            yield Problem(("device",), notice)
        if self._fell_back:
            yield _FELL_BACK

    def _fetch(self, spec: registry.ModelSpec, *roles: str) -> bool:
        """Whether anything had to be downloaded."""
        missing = [p for p in registry.missing_parts(spec) if p.role in roles] if roles else []
        if missing and self._download:
            self._download(missing)
        return bool(missing)

    def _hosts(self, spec: registry.ModelSpec) -> Host | None:
        return self._host if self._host and self._host.part == spec.parts[0] else None

    def _load_backbone(self, spec: registry.ModelSpec, request: FillRequest) -> _Loading:
        if (host := self._hosts(spec)) is None:
            yield Progress("Loading the model", None)
            self._host = None  # two may not fit in memory
            garbage.collect()
            self._host = host = Host(spec.parts[0], self._torch_device(), self._generate)
        return lambda request: BackbonePoll(host.sitting(request), request.plan, spec.is_calibrated)

    def _load_reader(self, spec: registry.ModelSpec, request: FillRequest) -> _Loading:
        if self._lora:
            check_binding(self._lora, spec.part("writer"))
        if spec.parts not in self._models:
            device = self._torch_device()
            self._models[spec.parts] = Models(
                lambda role: registry.locate(spec.part(role)), device, fp32=self._fp32
            )
        models = self._models[spec.parts]
        tuning = spec.taught_file(READER) or SHIPPED / READER
        digest = file_digest(tuning)
        if self._reader not in ("", digest) or models.weights != tuning.parent:
            models.use_weights(tuning.parent)
        self._reader = digest
        roles = ["embedder", "reader"] + ["writer"] * _needs_writer(request.plan)
        roles = [role for role in roles if not models.is_loaded(role)]
        self._fetch(spec, *roles)
        for role in roles:
            yield Progress("Loading the model", None)
            with fitting(tuning) if role == "reader" and spec.taught else nullcontext():
                models.load(role)
        if self._lora is None:
            return lambda request: ReaderPoll(self._study(request, models), request.plan)
        if (writer := self._adapted) is None:
            self._fetch(spec, "writer")
            yield Progress("Loading the adapter", None)
            folder = registry.locate(spec.part("writer"))
            writer = Writer(folder, models.device, adapt=partial(merged, adapter=self._lora))
            self._adapted = writer
        return lambda request: AdaptedPoll(self._study(request, models), request.plan, writer)

    def _torch_device(self) -> torch.device:
        return choose_device("cpu" if self._fell_back else self._device)

    def _study(self, request: FillRequest, models: Models) -> Study:
        conventions = request.conventions
        key = self._reader, request.context_text, conventions
        study = self._studies.pop(key, None) or Study(request.context_text, conventions, models)
        self._studies = dict([*self._studies.items(), (key, study)][-_KEPT_STUDIES:])
        return study

    def _fall_back(self) -> None:
        device = self._torch_device()
        self._fell_back = True
        self._models.clear()
        self._studies.clear()
        self._host = self._adapted = None
        garbage.collect()
        torch.get_device_module(device).empty_cache()


def _needs_writer(plan: FillPlan) -> bool:
    leaves = any(leaf.kind is Kind.GENERATE or is_open(leaf) for leaf in plan.leaves)
    return leaves or any(isinstance(n, Array) and n.is_multi_select for n in walk(plan.root))
