import pytest
import torch

from deg.model.devices import DeviceError, choose_device, is_out_of_memory


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_auto_prefers_cuda_then_mps(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device("auto").type == chosen
    assert choose_device("cpu").type == "cpu"


def test_an_absent_device_is_refused_with_the_choices():
    with pytest.raises(DeviceError, match=r"cuda:99.*auto.*cpu"):
        choose_device("cuda:99")


def test_running_out_of_memory_is_told_from_other_failures():
    assert is_out_of_memory(torch.OutOfMemoryError())
    assert is_out_of_memory(RuntimeError("MPS backend out of memory (MPS allocated: 9 GB)"))
    assert not is_out_of_memory(RuntimeError("shapes cannot be multiplied"))
