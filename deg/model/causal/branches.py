"""A network that has read some tokens, and can go on from there any number of times."""

from __future__ import annotations

import copy
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from deg.model.causal.lexicon import Lexicon
from deg.registry import RegistryError

_CHUNK = 256  # tokens read between two chances to cancel
_PACKED_ROWS = 24
_ROWS = 8
_COPIED_TOKENS = 16_384  # each row of a batch has its own copy of the cache


@dataclass(frozen=True, eq=False)
class Network:
    """A transformers model in one role. `prepare` switches its experts to that role."""

    model: Any
    lexicon: Lexicon
    limit: int
    """How many tokens it can hold."""
    prepare: Callable[[], None] = lambda: None

    def read(
        self, ids: Sequence[int], opening: Mapping[str, Tensor] | None = None
    ) -> Generator[float, None, Branch]:
        """Yields the share done. `opening` is a processor's output, which goes before the ids."""
        branch = Branch(self, None, 0, torch.empty(0, 0), None)
        if opening is not None:
            branch = branch.fed(opening, 1)
        for start in range(0, len(ids), _CHUNK):
            yield start / len(ids)
            branch = branch.then(ids[start : start + _CHUNK])
        return branch


@dataclass(frozen=True, eq=False)
class Branch:
    """It never changes: going on from it makes another."""

    network: Network
    cache: Any
    length: int
    scores: Tensor
    """[K, vocabulary]: the log probabilities of what follows each of its last K tokens."""
    drift: Tensor | None
    """How far images have moved the positions from the token count, in Qwen's models."""

    @property
    def room(self) -> int:
        return self.network.limit - self.length

    def then(self, ids: Sequence[int], keep: int = 1) -> Branch:
        return self.fed({"input_ids": torch.tensor([ids])}, keep)

    def fed(self, inputs: Mapping[str, Tensor], keep: int) -> Branch:
        cache, scores, drift = self._run(inputs, keep)
        length = self.length + inputs["input_ids"].shape[1]
        return replace(self, cache=cache, length=length, scores=scores[0], drift=drift)

    def follow(self, rows: Sequence[Sequence[int]]) -> Generator[Tensor, None, None]:
        """For each row, [length + 1, vocabulary]: what is expected before and after each token."""
        is_packed = _can_pack(self.network.model, self.cache)
        size = _PACKED_ROWS if is_packed else max(1, min(_ROWS, _COPIED_TOKENS // self.length))
        for start in range(0, len(rows), size):
            batch = [tuple(row) for row in rows[start : start + size]]
            fed = list(dict.fromkeys(filter(None, batch)))
            found = (self._packed if is_packed else self._padded)(fed) if fed else []
            scores = dict(zip(fed, found, strict=True))
            for row in batch:
                yield torch.cat([self.scores[-1:], scores[row]]) if row else self.scores[-1:]

    def _padded(self, rows: Sequence[tuple[int, ...]]) -> list[Tensor]:
        """As a batch. Padding comes last, where it changes nothing before it."""
        width = max(map(len, rows))
        ids = torch.tensor([row + row[-1:] * (width - len(row)) for row in rows])
        _, scores, _ = self._run({"input_ids": ids}, width)
        return [each[: len(row)] for each, row in zip(scores, rows, strict=True)]

    def _packed(self, rows: Sequence[tuple[int, ...]]) -> list[Tensor]:
        """As one sequence, where a token sees only the cache and its own row's earlier tokens.

        Rows share their common beginnings and the one copy of the cache.
        """
        nodes: dict[tuple[int, ...], int] = {}
        paths = [
            [nodes.setdefault(row[: n + 1], len(nodes)) for n in range(len(row))] for row in rows
        ]
        seen = torch.zeros(len(nodes), self.length + len(nodes), dtype=torch.bool)
        seen[:, : self.length] = True
        for path in paths:
            for depth, node in enumerate(path):
                seen[path[depth:], self.length + node] = True
        inputs = {
            "input_ids": torch.tensor([[node[-1] for node in nodes]]),
            "position_ids": torch.tensor([[self.length + len(node) - 1 for node in nodes]]),
            "attention_mask": seen[None, None],
        }
        _, scores, _ = self._run(inputs, len(nodes))
        return [scores[0, path] for path in paths]

    def weigh(self, rows: Sequence[Sequence[int]]) -> list[float]:
        """The log probability of each row as what comes next."""
        followed = self.follow([row[:-1] for row in rows])
        return [
            float(scores[range(len(row)), list(row)].sum())
            for row, scores in zip(rows, followed, strict=True)
        ]

    @torch.no_grad()
    def _run(self, inputs: Mapping[str, Tensor], keep: int) -> tuple[Any, Tensor, Tensor | None]:
        model, rows = self.network.model, len(inputs["input_ids"])
        self.network.prepare()
        cache = _forked(self.cache)
        if rows > 1:
            cache.reorder_cache(torch.zeros(rows, dtype=torch.long, device=model.device))
        # transformers keeps this on the model, where it would pass from one document to the next.
        if drifts := hasattr(model.base_model, "rope_deltas"):
            model.base_model.rope_deltas = self.drift
        moved = {
            name: tensor.to(model.device, model.dtype if tensor.is_floating_point() else None)
            for name, tensor in inputs.items()
        }
        out = model(**moved, cache=cache, use_cache=True, logits_to_keep=keep)
        if getattr(out, "cache", None) is None:
            raise RegistryError(f"{type(model).__name__} keeps no cache, so it cannot be used.")
        # An output layer is often padded beyond the last token.
        logits = out.logits[:, -keep:, : len(self.network.lexicon.inventory)]
        drift = model.base_model.rope_deltas if drifts else None
        return out.cache, logits.float().log_softmax(-1).cpu(), drift


def _can_pack(model: Any, cache: Any) -> bool:
    """Whether every layer is plain attention, which obeys a mask and given positions."""
    from transformers.cache_utils import DynamicLayer

    return (
        getattr(model, "_supports_attention_backend", False)
        and model.config._attn_implementation == "sdpa"
        and not hasattr(model.base_model, "rope_deltas")
        and {type(layer) for layer in getattr(cache, "layers", ())} == {DynamicLayer}
    )


def _forked(cache: Any) -> Any:
    """A cache that can be fed without changing this one.

    A recurrent layer overwrites its state, so it is copied. Growing keys and values are replaced,
    never written to, so they are shared.
    """
    from transformers.cache_utils import DynamicLayer

    layers = [layer for layer in getattr(cache, "layers", ()) if isinstance(layer, DynamicLayer)]
    shared = {id(tensor): tensor for layer in layers for tensor in (layer.keys, layer.values)}
    return copy.deepcopy(cache, shared)
