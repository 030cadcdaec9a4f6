"""Keeps a model loaded on a device, with its adapter and taught weights."""

from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

import torch
from cachetools import LRUCache
from safetensors import SafetensorError

from deg import garbage, registry
from deg.api import FillRequest, ModelUnavailable
from deg.api.events import Progress
from deg.api.response import UNCALIBRATED
from deg.engine.careful import CarefulScorer
from deg.engine.causal_lm.backbone import LoadedBackbone
from deg.engine.causal_lm.ranking import untaught_ranker
from deg.engine.causal_lm.scorer import CausalLMScorer
from deg.engine.context.document import EncodedDocument
from deg.engine.core.scorer import Scorer
from deg.engine.core.slots import is_open
from deg.engine.encoder.scorer import EncoderScorer
from deg.engine.pipeline import LoadedModel, Scorers
from deg.engine.ranking.ranker import Ranker
from deg.layout.mail import quoted_history, without
from deg.layout.structure import Structure
from deg.memory.storage import read_layouts
from deg.model.causal.adapters import Adapter, check_binding, find_adapter, merged
from deg.model.causal.precision import TooLittleMemory
from deg.model.devices import choose_device, fallback_notice, is_out_of_memory
from deg.model.generate import GenerateMode, check_mode
from deg.model.models import Models
from deg.model.weights import RANKER, READER, SHIPPED
from deg.model.writer import Writer
from deg.parsers.language import identifier
from deg.registry.binding import composite_binding, file_digest
from deg.schema.formats import format_checker
from deg.schema.plan import Array, FillPlan, Kind, Node, Problem, walk

_KEPT_DOCUMENTS = 2
_LOADING = Progress("Loading the model", None)
_FELL_BACK = Problem(("device",), "the GPU ran out of memory, so this was filled on the CPU")
_OUTDATED = (
    "the project was taught on another version of its model, so only part of what it learned is "
    "used; it teaches itself again when it is opened in the window or filled with --project"
)
_UNBOUND = Problem(
    ("generate",), "the adapter has no binding.json, so it may have been trained on another model"
)
_QUICK_ONLY = "These are the quick answers, with no second reading."


class ModelLoader:
    def __init__(
        self,
        device: str,
        generate: GenerateMode | None,
        fp32: bool,
        download: Callable[[list[registry.Part]], None] | None,
    ) -> None:
        self._device, self._generate, self._fp32, self._download = device, generate, fp32, download
        self._fell_back = False
        self._taught: registry.Taught | None = None
        self._models: dict[tuple[registry.Part, ...], Models] = {}
        self._backbone: LoadedBackbone | None = None
        self._adapted_writer: Writer | None = None
        self._reader_digest = ""
        self._documents: LRUCache[object, EncodedDocument] = LRUCache(_KEPT_DOCUMENTS)

    def use_taught(self, folder: Path | None) -> None:
        """Answer requests for the folder's base model with what it learned; None goes back.

        Raises `ModelUnavailable`, and changes nothing, if the folder is damaged.
        """
        try:
            taught = None if folder is None else registry.read_taught(folder)
            if taught:
                registry.adapter_of(registry.with_taught(registry.find_model(taught.base), taught))
        except registry.RegistryError as error:
            raise ModelUnavailable(f"What was taught cannot be used. {error}") from error
        self._taught = taught

    def spec(self, name: str, taught: Path | None = None) -> registry.ModelSpec:
        spec = registry.find_model(name)
        if not taught and self._taught and registry.suits(self._taught, spec):
            taught = self._taught.folder
        return registry.with_taught(spec, registry.read_taught(taught)) if taught else spec

    def binding(self, spec: registry.ModelSpec) -> str:
        own = registry.model_binding(spec)
        return composite_binding([own, self._lora.digest]) if self._lora else own

    def load(self, request: FillRequest) -> Generator[Progress, None, LoadedModel]:
        """All that the request needs, so that none of the loading counts in its time."""
        spec = self.spec(request.model, request.taught)
        check_mode(spec, self._generate)
        warnings = tuple(self._warnings(spec))
        if not self._loaded(spec) and self._fetch(spec, registry.BACKBONE):
            spec = self.spec(request.model, request.taught)  # the download has pinned its files
        model = yield from (
            self._load_backbone(spec) if spec.is_backbone else self._load_encoder(spec, request)
        )
        format_checker()
        identifier()
        return replace(
            model,
            binding=self.binding(spec),
            warnings=warnings + model.warnings,
            memories=tuple(filter(None, map(read_layouts, spec.taught))),
        )

    def can_fall_back(self, error: Exception) -> bool:
        return is_out_of_memory(error) and self._torch_device().type != "cpu"

    def fall_back(self) -> None:
        """Free the GPU, and use the CPU from now on."""
        device = self._torch_device()
        self._fell_back = True
        self._models.clear()
        self._documents.clear()
        self._backbone = self._adapted_writer = None
        garbage.collect()
        torch.get_device_module(device).empty_cache()

    @cached_property
    def _lora(self) -> Adapter | None:
        folder = self._generate and self._generate.adapter
        return find_adapter(folder) if folder else None

    def _warnings(self, spec: registry.ModelSpec) -> Iterator[Problem]:
        if self._taught and not registry.suits(self._taught, registry.find_model(spec.name)):
            unused = f"what was taught belongs to {self._taught.base}, so it was not used"
            yield Problem(("model",), unused)
        if spec.is_outdated:
            is_named = spec.adapter_file == registry.find_model(spec.name).adapter_file
            words = registry.outdated_words(spec.name, spec.base or "") if is_named else _OUTDATED
            yield Problem(("model",), words)
        if not spec.is_calibrated:
            yield UNCALIBRATED
        if notice := fallback_notice(self._device):
            yield Problem(("device",), notice)
        if self._fell_back:
            yield _FELL_BACK
        if self._lora and not self._lora.is_bound:
            yield _UNBOUND

    def _fetch(self, spec: registry.ModelSpec, *roles: str) -> bool:
        """Whether anything had to be downloaded."""
        missing = [p for p in registry.missing_parts(spec) if p.role in roles] if roles else []
        if missing and self._download:
            self._download(missing)
        return bool(missing)

    def _loaded(self, spec: registry.ModelSpec) -> LoadedBackbone | None:
        return self._backbone if self._backbone and self._backbone.part in spec.parts else None

    def _language_model(
        self, spec: registry.ModelSpec
    ) -> Generator[Progress, None, LoadedBackbone]:
        if (backbone := self._loaded(spec)) is None:
            yield _LOADING
            self._backbone = None  # two may not fit in memory
            garbage.collect()
            part, generate = (
                spec.part(registry.BACKBONE),
                self._generate if spec.is_backbone else None,
            )
            self._backbone = backbone = LoadedBackbone(
                part, self._torch_device(), generate, self._fp32
            )
        return backbone

    def _load_backbone(self, spec: registry.ModelSpec) -> Generator[Progress, None, LoadedModel]:
        cache = (yield from self._language_model(spec)).prefix_cache
        return LoadedModel(
            partial(_scorers, lambda r: CausalLMScorer(cache(r), r.plan, spec.is_calibrated)),
            untaught_ranker().adapted(registry.adapter_of(spec)),
        )

    def _load_encoder(
        self, spec: registry.ModelSpec, request: FillRequest
    ) -> Generator[Progress, None, LoadedModel]:
        if self._lora:
            check_binding(self._lora, spec.part("writer"))
        parts = tuple(part for part in spec.parts if part.role != registry.BACKBONE)
        if parts not in self._models:
            self._models[parts] = Models(
                lambda role: registry.locate(spec.part(role)), self._torch_device(), fp32=self._fp32
            )
        models = self._models[parts]
        tuning = spec.tuned_reader or SHIPPED / READER
        digest = file_digest(tuning)
        if self._reader_digest not in ("", digest) or models.weights != tuning.parent:
            models.use_weights(tuning.parent)
        self._reader_digest = digest
        roles = ["embedder", "reader"] + ["writer"] * _needs_writer(request.plan)
        roles = [role for role in roles if not models.is_loaded(role)]
        self._fetch(spec, *roles)
        for role in roles:
            yield _LOADING
            with (
                _refusing_damage(tuning)
                if role == "reader" and spec.tuned_reader
                else nullcontext()
            ):
                models.load(role)
        if self._lora and self._adapted_writer is None:
            self._fetch(spec, "writer")
            yield Progress("Loading the adapter", None)
            folder, adapt = (
                registry.locate(spec.part("writer")),
                partial(merged, adapter=self._lora),
            )
            self._adapted_writer = Writer(folder, models.device, adapt=adapt)
        writer, untaught = self._adapted_writer, _read_ranker(SHIPPED / RANKER)
        model = LoadedModel(
            partial(_scorers, lambda r: EncoderScorer(self._encoded(r, models), r.plan, writer)),
            untaught.adapted(registry.adapter_of(spec)),
        )
        if not spec.has_second_reader:
            return model
        try:
            cache = (yield from self._language_model(spec)).prefix_cache
        except TooLittleMemory as error:
            return replace(model, warnings=(Problem(("model",), f"{error} {_QUICK_ONLY}"),))

        def careful(doubtful: Collection[Node], each: FillRequest) -> Scorer:
            document = self._encoded(each, models)
            return CarefulScorer(document, each.plan, writer, cache(each), untaught, doubtful)

        return replace(
            model, open_careful_scorers=lambda nodes, r: _scorers(partial(careful, nodes), r)
        )

    def _torch_device(self) -> torch.device:
        return choose_device("cpu" if self._fell_back else self._device)

    def _encoded(self, request: FillRequest, models: Models) -> EncodedDocument:
        key = self._reader_digest, request.context_text, request.conventions
        structure = request.document.structure if request.document else None
        if (key, structure) not in self._documents:
            self._documents[key, structure] = EncodedDocument(*key[1:], models, structure)
        return self._documents[key, structure]


def _scorers(open_scorer: Callable[[FillRequest], Scorer], request: FillRequest) -> Scorers:
    text, newest = request.context_text, None
    if history := quoted_history(text):
        document = request.document and replace(request.document, structure=Structure())
        newest = open_scorer(
            replace(request, context_text=without(text, history), document=document)
        )
    return open_scorer(request), newest


def _needs_writer(plan: FillPlan) -> bool:
    leaves = any(leaf.kind is Kind.GENERATE or is_open(leaf) for leaf in plan.leaves)
    return leaves or any(isinstance(n, Array) and n.is_multi_select for n in walk(plan.root))


def _read_ranker(path: Path) -> Ranker:
    return _cached_ranker(path, file_digest(path))


@lru_cache(maxsize=1)
def _cached_ranker(path: Path, _digest: str) -> Ranker:
    with _refusing_damage(path):
        return Ranker.load(path)


@contextmanager
def _refusing_damage(weights: Path) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        if is_out_of_memory(error):
            raise
        raise ModelUnavailable(f"{weights} is damaged, or is not for this model.") from error
