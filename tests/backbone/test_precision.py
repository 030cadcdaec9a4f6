from types import SimpleNamespace

import pytest
import torch

from deg.model import int8
from deg.model.causal import backbone, precision
from deg.model.linear import FrozenLinear
from deg.registry import RegistryError


def next_token(loaded):
    reading = loaded.reader.read(loaded.reader.lexicon.ids("What is the total?"))
    try:
        while True:
            next(reading)
    except StopIteration as stop:
        return stop.value.scores[-1].exp()


@pytest.mark.skipif(not int8.is_available(), reason="8 bits need an x86 processor")
@pytest.mark.parametrize("name", ["llama", "llama_gguf", "qwen"])
def test_a_large_model_is_held_in_8_bits_and_answers_alike(name, request, load, monkeypatch):
    path = request.getfixturevalue(name)
    plain = next_token(load(path))
    monkeypatch.setattr(precision, "SMALL", 0)
    monkeypatch.setattr(backbone, "_NARROWEST_INT8", 0)
    packed = load(path)
    layers = [each for each in packed.reader.model.modules() if isinstance(each, FrozenLinear)]
    assert any(layer.weight.numel() == 0 for layer in layers)
    torch.testing.assert_close(next_token(packed), plain, atol=0.03, rtol=0)


def test_too_little_memory_is_said_before_loading(llama, load, monkeypatch):
    monkeypatch.setattr(precision.psutil, "virtual_memory", lambda: SimpleNamespace(available=2e8))
    with pytest.raises(RegistryError, match=r"needs 0\.5 GB of memory, and 0\.2 GB is free"):
        load(llama)
