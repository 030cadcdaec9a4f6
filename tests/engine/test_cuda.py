"""On an NVIDIA card, fills agree with the CPU's. Without one, these are skipped."""

import pytest
import torch

from deg.api import parse_fill_request
from deg.engine.engine import Engine

pytestmark = [
    pytest.mark.models,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA card"),
]

ITEM = {"properties": {"name": {"type": "string"}, "price": {"type": "number"}}}
REQUEST = parse_fill_request(
    {
        "context": "Guest: Ada Byron\nPaid by card.\n\nItem\tPrice\nRoom\t120.00\nDinner\t31.50",
        "schema": {
            "properties": {
                "guest": {"type": "string"},
                "payment": {"enum": ["card", "cash"]},
                "is_paid": {"type": "boolean"},
                "items": {"type": "array", "items": ITEM},
            }
        },
    }
)


@pytest.fixture(scope="module")
def on_the_cpu():
    return Engine(device="cpu", fp32=True).fill(REQUEST)


@pytest.mark.parametrize(("fp32", "tolerance"), [(True, 0.001), (False, 0.02)])
def test_a_fill_agrees_with_the_cpus(on_the_cpu, fp32, tolerance):
    response = Engine(fp32=fp32).fill(REQUEST)
    assert response.usage.device == "cuda" and response.result == on_the_cpu.result
    for pointer, answer in on_the_cpu.fields.items():
        confidence = response.fields[pointer].confidence
        assert confidence == pytest.approx(answer.confidence, abs=tolerance)


def test_a_card_that_is_too_small_is_freed_and_the_cpu_fills(on_the_cpu):
    torch.cuda.empty_cache()
    held, whole = torch.cuda.memory_reserved(), torch.cuda.get_device_properties().total_memory
    torch.cuda.set_per_process_memory_fraction((held + 300e6) / whole)
    try:
        response = (engine := Engine(fp32=True)).fill(REQUEST)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert response.usage.device == "cpu" and response.result == on_the_cpu.result
    assert "ran out of memory" in response.warnings[0].msg
    assert torch.cuda.memory_reserved() < held + 50e6
    assert engine.fill(REQUEST).usage.device == "cpu"
