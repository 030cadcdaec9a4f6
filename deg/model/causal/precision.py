"""How a backbone's weights are held, and whether they fit in memory."""

import psutil
import torch

from deg.model import int8
from deg.registry import RegistryError

SMALL = 300_000_000
"""With fewer parameters, a model is not worth the loss of precision on a processor."""

_WORKING_BYTES = 500_000_000


class TooLittleMemory(RegistryError):
    pass


def precision_of(count: int, device: torch.device, fp32: bool, has_experts: bool) -> torch.dtype:
    """For a model of so many parameters. Experts are switched inside layers of floats."""
    if fp32:
        return torch.float32
    if device.type == "cpu":
        is_packed = count >= SMALL and int8.is_available() and not has_experts
        return torch.int8 if is_packed else torch.float32
    lacks_bf16 = device.type == "cuda" and not torch.cuda.is_bf16_supported(
        including_emulation=False
    )
    return torch.float16 if lacks_bf16 else torch.bfloat16


def check_memory(name: str, count: int, precision: torch.dtype, device: torch.device) -> None:
    """A CUDA device is not checked, since a fill falls back to the CPU."""
    needed, free = count * precision.itemsize + _WORKING_BYTES, psutil.virtual_memory().available
    if device.type != "cuda" and needed > free:
        raise TooLittleMemory(
            f"{name} needs {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. "
            "Close other programs, or choose a smaller model."
        )
