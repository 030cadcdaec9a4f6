"""LoRA adapters in peft's layout, each with the binding of the model that it was trained on."""

import json
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from deg.model.devices import is_out_of_memory
from deg.registry import Part, RegistryError, locate
from deg.registry.binding import composite_binding, file_digest, part_binding
from deg.registry.checkpoints import inventory_of
from deg.registry.records import read_record, write_record

_CONFIG, _WEIGHTS, _BINDING = "adapter_config.json", "adapter_model.safetensors", "binding.json"
_FORMAT = 1


@dataclass(frozen=True)
class Adapter:
    folder: Path
    digest: str
    is_bound: bool
    """One that was trained elsewhere has no binding, and can be checked only by its shapes."""


def find_adapter(folder: Path) -> Adapter:
    """Checks all that can be checked without the model."""
    if not folder.is_dir():
        raise RegistryError(f"The adapter's folder {folder} does not exist.")
    for name in (_CONFIG, _WEIGHTS):
        if not (folder / name).is_file():
            raise RegistryError(f"{folder} is not a LoRA in safetensors: it has no {name}.")
    try:
        kind = json.loads((folder / _CONFIG).read_bytes())["peft_type"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise RegistryError(f"{folder / _CONFIG} is damaged.") from error
    if kind != "LORA":
        raise RegistryError(f"{folder} holds a {kind} adapter, and only a LoRA can be used.")
    digest = composite_binding(file_digest(folder / name) for name in (_CONFIG, _WEIGHTS))
    return Adapter(folder, digest, (folder / _BINDING).is_file())


def bind(folder: Path, part: Part) -> None:
    write_record(folder / _BINDING, _FORMAT, {"model_id": part.repo, "binding": part.digest})


def check_binding(adapter: Adapter, part: Part) -> None:
    """The same weights and tokens under another name are the same model."""
    if not adapter.is_bound:
        return
    record = read_record(adapter.folder / _BINDING, _FORMAT)
    model_id, binding = str(record.get("model_id")), part.digest
    if model_id != part.repo and part.weights:
        tokens = inventory_of(part, locate(part))
        binding = part_binding(model_id, part.weights, tokens, bool(part.gguf))
    if binding != record.get("binding"):
        raise RegistryError(
            f"The adapter in {adapter.folder} was trained on {model_id} (binding "
            f"{str(record.get('binding'))[:12]}), and {part.repo} has other weights or tokens."
        )


def _attached(model: Any, adapters: Sequence[tuple[str, Adapter]]) -> Any:
    from peft import LoraConfig, PeftModel, get_peft_model_state_dict

    tuned = None
    for name, adapter in adapters:
        misfit = RegistryError(f"The adapter in {adapter.folder} does not fit this model's layers.")
        try:
            with safe_open(adapter.folder / _WEIGHTS, "pt") as file:
                given = set(file.keys())
            config = LoraConfig.from_pretrained(str(adapter.folder))
            config.inference_mode = True
            with warnings.catch_warnings(action="ignore"):  # of missing weights, refused below
                if tuned is None:
                    tuned = PeftModel(model, config, name)
                else:
                    tuned.add_adapter(name, config)
                tuned.load_adapter(str(adapter.folder), name, torch_device="cpu")
        except (SafetensorError, ValueError, RuntimeError, TypeError, KeyError) as error:
            if is_out_of_memory(error):
                raise
            raise misfit from error
        needed = get_peft_model_state_dict(tuned, adapter_name=name, save_embedding_layers=False)
        if {key for key in given if "lora_" in key} != {key for key in needed if "lora_" in key}:
            raise misfit
    return tuned


def merged(model: Any, adapter: Adapter) -> Any:
    """Changes the model's own weights."""
    tuned = _attached(model, [("default", adapter)])
    with warnings.catch_warnings(action="ignore"):  # of untied embeddings, which matters to saving
        return tuned.merge_and_unload().eval()


def switchable(model: Any, experts: dict[str, Adapter]) -> Callable[[str | None], None]:
    """Puts the experts beside the model's weights; returns what picks one of them, or none."""
    layers = _attached(model, list(experts.items())).base_model
    model.eval()
    active: str | None = ""

    def switch(role: str | None) -> None:
        nonlocal active
        if role == active:
            return
        if role is None:
            layers.disable_adapter_layers()
        else:
            layers.enable_adapter_layers()
            layers.set_adapter(role, inference_mode=True)
        active = role

    return switch
