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


def quantise(network: nn.Module) -> None:
    for module in network.modules():
        if isinstance(module, FrozenLinear):
            module.quantise()


def freeze(network: nn.Module, in_int8: bool, narrowest: int = 0) -> None:
    """Swaps a transformers model's linear layers for frozen ones, one at a time to save memory."""
    for module in [each for each in network.modules() if not isinstance(each, nn.Linear)]:
        for name in [name for name, part in module.named_children() if type(part) is nn.Linear]:
            weight, bias = getattr(module, name).weight, getattr(module, name).bias
            if min(weight.shape) >= narrowest:
                frozen = FrozenLinear(
                    weight.detach().float(), None if bias is None else bias.float()
                )
                if in_int8:
                    frozen.quantise(keep_floats=False)
                setattr(module, name, frozen)
    # The few floats that are left would keep the whole of their mapped file in memory.
    for weights in network.parameters() if in_int8 else ():
        weights.data = weights.data.to(torch.float32, copy=True)
