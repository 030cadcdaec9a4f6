"""A linear layer whose weights never change, on the fastest kernel that the device has."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from deg.model import int8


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
        return layer.multiply(x)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.transposed.multiply(grads[0].contiguous()), None


class FrozenLinear(nn.Module):
    weight: Tensor
    bias: Tensor | None

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.register_buffer("bias", bias)
        self._int8: int8.Int8Matrix | None = None

    def quantise(self, keep_floats: bool = True) -> None:
        """Multiply in int8 from now on. The floats serve `exact` products and training."""
        if self.weight.shape[1] % int8.BLOCK == 0:
            self._int8 = int8.Int8Matrix(self.weight)
            if not keep_floats:
                self.weight = self.weight.new_empty(0)

    @cached_property
    def transposed(self) -> "FrozenLinear":
        """For the backward pass, where a strided view would cost half as much again."""
        layer = FrozenLinear(self.weight.T.contiguous(), None)
        if self._int8:
            layer.quantise(keep_floats=False)
        return layer

    def multiply(self, x: Tensor) -> Tensor:
        if self._int8:
            return self._int8.product(x, self.bias)
        return product(x, self.weight, self.bias)

    def forward(self, x: Tensor, exact: bool = False) -> Tensor:
        if x.requires_grad:
            out: Tensor = _Product.apply(x, self)  # type: ignore[no-untyped-call]
            return out
        return product(x, self.weight, self.bias) if exact else self.multiply(x)


def quantise(network: nn.Module, keep_floats: bool = True) -> None:
    for module in network.modules():
        if isinstance(module, FrozenLinear):
            module.quantise(keep_floats)
