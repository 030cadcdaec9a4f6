"""Where the models run."""

import re

import torch


class DeviceError(ValueError):
    """The chosen device is not on this machine."""


def available_devices() -> list[str]:
    """Best first; the CPU is always there."""
    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [name for name, is_there in found.items() if is_there] + ["cpu"]


def choose_device(name: str) -> torch.device:
    devices = available_devices()
    if name == "auto":
        return torch.device(devices[0])
    numbered = re.fullmatch(r"cuda:(\d{1,3})", name)
    if name in devices or (numbered and int(numbered[1]) < torch.cuda.device_count()):
        return torch.device(name)
    choices = ", ".join(["auto", *devices])
    raise DeviceError(f'The device "{name}" is not available here. Choose one of: {choices}.')


def is_out_of_memory(error: BaseException) -> bool:
    """CUDA's allocator has an exception of its own; MPS and cuBLAS only say so in words."""
    said = isinstance(error, RuntimeError) and re.search("out of memory|ALLOC_FAILED", str(error))
    return isinstance(error, torch.OutOfMemoryError) or bool(said)
