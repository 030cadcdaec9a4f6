"""Matrix products in 8-bit integers, about twice as fast as floats on an x86 processor.

Each token is scaled by itself, so that its result does not depend on what it is batched with.
A few of a transformer's dimensions are many times the rest and would take all the precision, so
inputs and weights both get the same rotation, which spreads them and cancels out.
"""

import math
import platform
from functools import cache

import torch
from torch import Tensor

BLOCK = 32
"""Dimensions are rotated in blocks of this size; an input's width must be a multiple."""

_ZERO = 128
_INPUT_LEVELS = 127
_WEIGHT_LEVELS = 63  # AVX2 adds pairs of products in 16 bits, which 127 would overflow


def is_available() -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and torch.backends.mkldnn.is_available()


@cache
def _hadamard() -> Tensor:
    pair, matrix = torch.tensor([[1.0, 1.0], [1.0, -1.0]]), torch.ones(1, 1)
    while len(matrix) < BLOCK:
        matrix = torch.kron(pair, matrix)
    return matrix / math.sqrt(BLOCK)


def _scaled(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """The rows rotated and scaled to ±levels, and the size of one level in each."""
    rotated = (rows.reshape(-1, BLOCK) @ _hadamard()).view(-1, rows.shape[-1])
    largest = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True))
    step = largest.clamp_(min=1e-20) / levels
    return rotated.mul_(1 / step), step


class Int8Matrix:
    def __init__(self, weight: Tensor) -> None:
        levels, step = _scaled(weight, _WEIGHT_LEVELS)
        self._packed = torch.ops.onednn.qlinear_prepack(
            levels.round_().to(torch.int8), [128, weight.shape[1]]
        )
        self._steps = step.flatten()
        self._zeros = torch.zeros(len(weight), dtype=torch.long)

    def product(self, x: Tensor, bias: Tensor | None = None) -> Tensor:
        """`x @ weight.T + bias`."""
        levels, step = _scaled(x, _INPUT_LEVELS)
        unsigned = levels.add_(_ZERO + 0.5).to(torch.uint8)
        out: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(unsigned, 1.0, _ZERO),
            *(self._packed, self._steps, self._zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        )
        out = out.mul_(step) if bias is None else torch.addcmul(bias, out, step, out=out)
        return out.view(*x.shape[:-1], -1)
