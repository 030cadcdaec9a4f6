"""A cache layer that branches share, where transformers' own would give each a whole copy."""

from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import DynamicLayer


class SharedLayer(DynamicLayer):
    """Goes on from another layer. Its parts are joined only while the layer attends."""

    is_initialized = True

    def __init__(self, before: Any) -> None:
        is_shared = isinstance(before, SharedLayer)
        self._parts: list[tuple[Tensor, Tensor]] = (
            [*before._parts] if is_shared else [(before.keys, before.values)]
        )

    def update(
        self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        self._parts.append((key_states, value_states))
        keys, values = zip(*self._parts, strict=True)
        return torch.cat(keys, -2), torch.cat(values, -2)

    def get_seq_length(self) -> int:
        return sum(keys.shape[-2] for keys, _ in self._parts)
