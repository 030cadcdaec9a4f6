"""A linear layer whose weights never change, on the fastest kernel that the device has."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn


def product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`x @ weight.T + bias`. On x86, oneDNN is up to a third faster than torch's default, MKL."""
    if x.device.type == "cpu" and x.dtype is torch.float32 and torch.backends.mkl.is_available():
        out: Tensor = torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
        return out
    return nn.functional.linear(x, weight, bias)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, layer: "FrozenLinear") -> Tensor:
        ctx.layer = layer
        return product(x, layer.weight, layer.bias)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, None]:
        return product(grads[0].contiguous(), ctx.layer.transposed), None


class FrozenLinear(nn.Module):
    weight: Tensor
    bias: Tensor | None

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.register_buffer("bias", bias)

    @cached_property
    def transposed(self) -> Tensor:
        """For the backward pass, where a strided view would cost half as much again."""
        return self.weight.T.contiguous()

    def forward(self, x: Tensor) -> Tensor:
        if x.requires_grad:
            out: Tensor = _Product.apply(x, self)  # type: ignore[no-untyped-call]
            return out
        return product(x, self.weight, self.bias)
