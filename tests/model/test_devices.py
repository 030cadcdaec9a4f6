import pytest
import torch

from deg.model import devices
from deg.model.devices import DeviceError, choose_device, fallback_notice, is_out_of_memory


@pytest.fixture(autouse=True)
def working_gpus(monkeypatch):
    monkeypatch.setattr(torch, "ones", lambda *shape, device: torch.zeros(*shape))
    devices._failure.cache_clear()
    yield
    devices._failure.cache_clear()


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_auto_prefers_cuda_then_mps(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device("auto").type == chosen
    assert choose_device("cpu").type == "cpu"
    assert fallback_notice("auto") is None


def test_auto_passes_over_a_card_that_runs_nothing_and_says_so(monkeypatch):
    def too_old(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging, pass…")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", too_old)
    assert choose_device("auto").type == "cpu"
    assert fallback_notice("auto") == (
        "the GPU cannot be used (CUDA error: no kernel image is available), "
        "so this was filled on the CPU"
    )
    assert choose_device("cuda").type == "cuda"
    assert fallback_notice("cpu") is None


def test_an_absent_device_is_refused_with_the_choices():
    with pytest.raises(DeviceError, match=r"cuda:99.*auto.*cpu"):
        choose_device("cuda:99")


def test_running_out_of_memory_is_told_from_other_failures():
    assert is_out_of_memory(torch.OutOfMemoryError())
    assert is_out_of_memory(RuntimeError("MPS backend out of memory (MPS allocated: 9 GB)"))
    assert not is_out_of_memory(RuntimeError("shapes cannot be multiplied"))
