"""One causal model on one device, with its reader and writer networks."""

from dataclasses import replace
from functools import partial
from typing import Any

import torch

from deg.model.causal import adapters
from deg.model.causal.adapters import Adapter
from deg.model.causal.branches import CausalNetwork
from deg.model.causal.chat import Chat, load_processor
from deg.model.causal.lexicon import Lexicon
from deg.model.causal.precision import check_memory, precision_of
from deg.model.devices import is_out_of_memory
from deg.model.generate import GenerateMode
from deg.model.linear import freeze
from deg.registry import Part, RegistryError, locate
from deg.registry.checkpoints import inventory_of
from deg.registry.inventory import load_tokenizer
from deg.registry.records import read_record

EXPERTS = "experts.json"
EXPERTS_FORMAT = 1
ROLES = ("reader", "writer")

_FEWEST_POSITIONS = 512
_UNSTATED_POSITIONS = 8192
_NARROWEST_INT8 = 256  # gates and routers are small, and some models read their weights directly


class Backbone:
    """Raises `RegistryError`, with the reason, for a model or a mode that cannot be served."""

    def __init__(
        self, part: Part, device: torch.device, generate: GenerateMode | None, fp32: bool = False
    ) -> None:
        self._part, self._folder, self.device = part, locate(part), device
        experts = self._experts()
        self._fp32, self._has_experts = fp32, bool(experts)
        mode = generate.name if generate else "moe" if experts else "self"
        lora = adapters.find_adapter(generate.adapter) if generate and generate.adapter else None
        for adapter in filter(None, (lora, *experts.values())):
            adapters.check_binding(adapter, part)
        try:
            plain = self._load()
        except Exception as error:  # transformers has no exception of its own
            if isinstance(error, RegistryError) or is_out_of_memory(error):
                raise
            reason = str(error).strip().partition("\n")[0]
            if "trust_remote_code" in str(error) or "custom code" in reason:
                reason = "it needs code from its repository, and no downloaded code is run"
            raise RegistryError(f"{part.repo} cannot be loaded: {reason.rstrip('.')}.") from error
        self.reader = self.writer = plain
        if experts:
            switch = adapters.switchable(plain.model, experts)
            self.reader = self.writer = replace(plain, prepare=partial(switch, "reader"))
            if mode != "self":
                role = "writer" if mode == "moe" else None
                self.writer = replace(plain, prepare=partial(switch, role))
        if lora:
            self.writer = replace(plain, model=self._model(lora))

    def _experts(self) -> dict[str, Adapter]:
        if not self._part.expert_files:
            return {}
        read_record(self._folder / EXPERTS, EXPERTS_FORMAT)
        experts = {role: adapters.find_adapter(self._folder / "experts" / role) for role in ROLES}
        for expert in experts.values():
            if not expert.is_bound:
                raise RegistryError(f"The expert in {expert.folder} has no binding.json.")
        return experts

    @property
    def _where(self) -> dict[str, Any]:
        gguf = {"gguf_file": self._part.gguf} if self._part.gguf else {}
        folder = {"pretrained_model_name_or_path": str(self._folder)}
        return folder | gguf | {"local_files_only": True, "trust_remote_code": False}

    def _load(self) -> CausalNetwork:
        # Importing transformers takes seconds, so a mode is refused before it.
        from transformers import AutoConfig, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()
        logging.set_verbosity_error()
        self._config = AutoConfig.from_pretrained(**self._where)
        limit = getattr(self._config.get_text_config(), "max_position_embeddings", None)
        if (limit := limit or _UNSTATED_POSITIONS) < _FEWEST_POSITIONS:
            raise ValueError(f"it holds {limit} tokens, and {_FEWEST_POSITIONS} are needed")
        self._processor = load_processor(self._folder, self._config)
        tokenizer: Any = AutoTokenizer.from_pretrained(**self._where)
        running = tokenizer.backend_tokenizer if self._part.gguf else load_tokenizer(self._folder)
        lexicon = Lexicon(running, inventory_of(self._part, self._folder))
        model = self._model()
        if (rows := model.get_input_embeddings().num_embeddings) < len(lexicon.inventory):
            raise ValueError(f"it has {rows} tokens but its tokenizer {len(lexicon.inventory)}")
        stated = model.generation_config.eos_token_id
        stops = {tokenizer.eos_token_id, *(stated if isinstance(stated, list) else [stated])}
        self.chat = Chat(tokenizer, self._processor, lexicon, stops - {None})
        return CausalNetwork(model, lexicon, limit).probed()

    def _model(self, lora: Adapter | None = None) -> Any:
        from transformers import AutoModelForCausalLM, AutoModelForImageTextToText, GgufConfig

        loader: Any = AutoModelForImageTextToText if self._processor else AutoModelForCausalLM
        packing: dict[str, Any] = {"use_safetensors": True}
        if self._part.gguf:  # left packed, it would need a kernel, which is downloaded code
            packing = {"quantization_config": GgufConfig(dequantize=True)}
        with torch.device("meta"):
            count = loader.from_config(self._config, trust_remote_code=False).num_parameters()
        precision = precision_of(count, self.device, self._fp32, self._has_experts)
        check_memory(self._part.repo, count, precision, self.device)
        dtype = torch.bfloat16 if precision is torch.int8 else precision
        model, report = loader.from_pretrained(
            **self._where, **packing, dtype=dtype, output_loading_info=True
        )
        if missing := sorted(report["missing_keys"]):
            raise RegistryError(
                f"{self._part.repo} is not a whole causal language model: it lacks {missing[0]}."
            )
        model = (adapters.merged(model, lora) if lora else model).requires_grad_(False)
        if precision is torch.int8:
            freeze(model, in_int8=True, narrowest=_NARROWEST_INT8)
        return model.to(self.device).eval()
