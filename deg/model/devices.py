"""Where the models run."""

import re
from functools import cache

import torch


class DeviceError(ValueError):
    """The chosen device is not on this machine."""


def available_devices() -> list[str]:
    """Best first; the CPU is always there."""
    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [name for name, is_there in found.items() if is_there] + ["cpu"]


def choose_device(name: str) -> torch.device:
    """`auto` is the best device that can run a small operation."""
    devices = available_devices()
    if name == "auto":
        return torch.device(next(each for each in devices if not _failure(each)))
    numbered = re.fullmatch(r"cuda:(\d{1,3})", name)
    if name in devices or (numbered and int(numbered[1]) < torch.cuda.device_count()):
        return torch.device(name)
    choices = ", ".join(["auto", *devices])
    raise DeviceError(f'The device "{name}" is not available here. Choose one of: {choices}.')


def fallback_notice(name: str) -> str | None:
    """Why `auto` passed over the best device, if it did."""
    best = available_devices()[0]
    if name != "auto" or not (failure := _failure(best)):
        return None
    used = choose_device(name).type.upper()
    return f"the GPU cannot be used ({failure}), so this was filled on the {used}"


@cache
def _failure(device: str) -> str | None:
    """A card that is too old for the installed torch counts as available, but runs nothing."""
    if device != "cuda":
        return None
    try:
        square = torch.ones(2, 2, device=device)
        (square @ square).sum().item()  # `item` waits, since a kernel's error comes late
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        return str(error).strip().partition("\n")[0] or type(error).__name__
    return None


def is_thread_safe(device: torch.device) -> bool:
    """MPS aborts the process if two threads use it at once."""
    return device.type != "mps"


def is_out_of_memory(error: BaseException) -> bool:
    """CUDA's allocator has an exception of its own; MPS and cuBLAS only say so in words."""
    said = isinstance(error, RuntimeError) and re.search("out of memory|ALLOC_FAILED", str(error))
    return isinstance(error, torch.OutOfMemoryError) or bool(said)
