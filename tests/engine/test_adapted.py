"""The default model with a LoRA merged into a second writer."""

import json

import pytest
import torch
from safetensors.torch import save_file

from deg import registry
from deg.api import parse_fill_request
from deg.engine.engine import Engine
from deg.model import parse_generate
from deg.model.causal.adapters import bind


@pytest.mark.models
def test_the_adapter_changes_what_is_written_and_not_what_is_decided(engine, tmp_path):
    layer, generator = (
        "decoder.block.11.layer.2.DenseReluDense.wo",
        torch.Generator().manual_seed(0),
    )
    config = {"peft_type": "LORA", "r": 1, "lora_alpha": 1, "target_modules": [layer]}
    (tmp_path / "adapter_config.json").write_text(json.dumps(config))
    tensors = {
        f"base_model.model.{layer}.lora_{side}.weight": 30 * torch.randn(shape, generator=generator)
        for side, shape in (("A", (1, 2048)), ("B", (768, 1)))
    }
    save_file(tensors, tmp_path / "adapter_model.safetensors")
    bind(tmp_path, registry.find_model(registry.DEFAULT_MODEL).part("writer"))
    fields = {"paid": {"type": "boolean"}, "gist": {"type": "string", "x-deg-mode": "generate"}}
    body = {"context": "The bill is paid.", "schema": {"properties": fields}}
    request = parse_fill_request(body | {"options": {"max_new_tokens": 3}})
    plain = engine.fill(request)
    adapted = Engine(device="cpu", generate=parse_generate(f"base+lora:{tmp_path}")).fill(request)
    assert adapted.fields["/paid"] == plain.fields["/paid"] and not adapted.warnings
    assert adapted.result["gist"] != plain.result["gist"] and adapted.binding != plain.binding
