"""A network's cache after some tokens, which can be continued any number of times."""

from __future__ import annotations

import copy
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import torch
from torch import Tensor

from deg.model.causal.lexicon import Lexicon
from deg.registry import RegistryError

_CHUNK = 256  # tokens read between two chances to cancel
_PROBE = "The total on this invoice is 12.50"
_PACKED_ROWS = 32
_ROWS = 8
_COPIED_TOKENS = 16_384  # each row of a batch has its own copy of the cache


@dataclass(frozen=True, eq=False)
class CausalNetwork:
    """A transformers model in one role. `prepare` switches its experts to that role."""

    model: Any
    lexicon: Lexicon
    limit: int
    """How many tokens it can hold."""
    prepare: Callable[[], None] = lambda: None
    is_stepwise: bool = False
    """Whether it forgets its cache unless it is fed a token at a time, as Mamba does."""

    def probed(self) -> CausalNetwork:
        """Sets `is_stepwise` if only feeding single tokens to a cache matches a fresh pass."""
        ids, root = self.lexicon.ids(_PROBE), Branch(self, None, 0, torch.empty(0, 0), None)
        start = root.then(ids[:-2])
        if start.can_pack:
            return self
        fresh, ways = root.then(ids), (start.then(ids[-2:]), start.then(ids[-2:-1]).then(ids[-1:]))
        at_once, by_steps = (float((way.scores - fresh.scores).abs().mean()) for way in ways)
        return replace(self, is_stepwise=at_once > 4 * by_steps + 1e-3)

    def read(
        self, ids: Sequence[int], opening: Mapping[str, Tensor] | None = None
    ) -> Generator[float, None, Branch]:
        """Yields the share done. `opening` is a processor's output, which goes before the ids."""
        branch = Branch(self, None, 0, torch.empty(0, 0), None)
        if opening is not None:
            branch = branch.fed(opening, 1)
        size = len(ids) if self.is_stepwise else _CHUNK
        for start in range(0, len(ids), size):
            yield start / len(ids)
            branch = branch.then(ids[start : start + size])
        return branch


@dataclass(frozen=True, eq=False)
class Branch:
    """Immutable: continuing it makes a new branch."""

    network: CausalNetwork
    cache: Any
    length: int
    scores: Tensor
    """[K, vocabulary]: the log probabilities of what follows each of its last K tokens."""
    rope_deltas: Tensor | None
    """How far images have moved the positions from the token count, in Qwen's models."""
    visible: Tensor | None = None
    """Where it shares its cache with its siblings, which of the cached tokens are its own."""

    @property
    def room(self) -> int:
        return self.network.limit - self.length

    @property
    def can_pack(self) -> bool:
        """Whether every layer is plain attention, which obeys a mask and given positions."""
        from transformers.cache_utils import DynamicLayer

        from deg.model.causal.shared_layer import SharedLayer

        model, layers = self.network.model, getattr(self.cache, "layers", ())
        return (
            {type(layer) for layer in layers} in ({DynamicLayer}, {SharedLayer})
            and getattr(model, "_supports_attention_backend", False)
            and model.config._attn_implementation == "sdpa"
            and not hasattr(model.base_model, "rope_deltas")
        )

    def then(self, ids: Sequence[int], keep: int = 1) -> Branch:
        if self.visible is not None:
            return _packed([(self, tuple(ids))], keep)[0]
        return self.fed({"input_ids": torch.tensor([ids])}, keep)

    def then_each(self, rows: Sequence[Sequence[int]], keep: int) -> list[Branch]:
        """Siblings, which `follow` can take in the same passes."""
        if len(rows) > 1 and self.can_pack:
            return _packed([(self, tuple(row)) for row in rows], keep)
        return [self.then(row, min(keep, len(row))) for row in rows]

    def fed(self, inputs: Mapping[str, Tensor], keep: int) -> Branch:
        cache, scores, rope_deltas = self._run(inputs, keep)
        length = self.length + inputs["input_ids"].shape[1]
        return replace(self, cache=cache, length=length, scores=scores[0], rope_deltas=rope_deltas)

    def weigh(self, rows: Sequence[Sequence[int]]) -> list[float]:
        """The log probability of each row as what comes next."""
        followed = follow([(self, tuple(row[:-1])) for row in rows])
        return [
            float(scores[range(len(row)), list(row)].sum())
            for row, scores in zip(rows, followed, strict=True)
        ]

    @torch.no_grad()
    def _run(
        self, inputs: Mapping[str, Tensor], keep: int | Tensor
    ) -> tuple[Any, Tensor, Tensor | None]:
        """`keep` is how many of the last tokens, or which tokens, to have the scores after."""
        model, rows = self.network.model, len(inputs["input_ids"])
        self.network.prepare()
        cache = _shared(self.cache) if self.can_pack else _forked(self.cache)
        if rows > 1:
            cache.reorder_cache(torch.zeros(rows, dtype=torch.long, device=model.device))
        # transformers keeps this on the model, where it would pass from one document to the next.
        if has_deltas := hasattr(model.base_model, "rope_deltas"):
            model.base_model.rope_deltas = self.rope_deltas
        moved = {
            name: tensor.to(model.device, model.dtype if tensor.is_floating_point() else None)
            for name, tensor in inputs.items()
        }
        count, keep = (keep, keep) if isinstance(keep, int) else (len(keep), keep.to(model.device))
        steps = [moved]
        if self.network.is_stepwise and cache is not None:
            steps = [{"input_ids": ids} for ids in moved["input_ids"].split(1, 1)]
        outs = [model(**step, cache=cache, use_cache=True, logits_to_keep=keep) for step in steps]
        if getattr(out := outs[-1], "cache", None) is None:
            raise RegistryError(f"{type(model).__name__} keeps no cache, so it cannot be used.")
        # An output layer is often padded beyond the last token.
        logits = torch.cat([each.logits for each in outs], 1)
        logits = logits[:, -count:, : len(self.network.lexicon.inventory)]
        rope_deltas = model.base_model.rope_deltas if has_deltas else None
        return out.cache, logits.float().log_softmax(-1).cpu(), rope_deltas


Row = tuple[Branch, tuple[int, ...]]


def follow(rows: Sequence[Row]) -> Iterator[Tensor]:
    """For each row, [length + 1, vocabulary]: log probabilities before and after each token."""
    for _, group in groupby(rows, lambda row: id(row[0].cache)):
        siblings = list(group)
        is_packed, length = siblings[0][0].can_pack, siblings[0][0].length
        size = _PACKED_ROWS if is_packed else max(1, min(_ROWS, _COPIED_TOKENS // length))
        for batch in (siblings[start : start + size] for start in range(0, len(siblings), size)):
            fed = list(dict.fromkeys(row for row in batch if row[1]))
            found = []
            if fed:
                found = [each.scores for each in _packed(fed, None)] if is_packed else _padded(fed)
            scores = dict(zip(fed, found, strict=True))
            for branch, ids in batch:
                before = branch.scores[-1:]
                yield torch.cat([before, scores[branch, ids]]) if ids else before


def _padded(rows: Sequence[Row]) -> list[Tensor]:
    """One branch's rows as a batch. Padding comes last, where it changes nothing before it."""
    width = max(len(ids) for _, ids in rows)
    batch = torch.tensor([ids + ids[-1:] * (width - len(ids)) for _, ids in rows])
    _, scores, _ = rows[0][0]._run({"input_ids": batch}, width)
    return [each[: len(ids)] for each, (_, ids) in zip(scores, rows, strict=True)]


def _packed(rows: Sequence[Row], keep: int | None) -> list[Branch]:
    """Rows on one cache as one sequence, where a token sees only its own branch and row.

    They share their common prefixes, one copy of the cache, and one forward pass.
    """
    nodes: dict[Row, int] = {}
    paths = [
        [nodes.setdefault((branch, ids[: n + 1]), len(nodes)) for n in range(len(ids))]
        for branch, ids in rows
    ]
    first = rows[0][0]
    cached = first.length if first.visible is None else len(first.visible)
    seen = torch.zeros(len(nodes), cached + len(nodes), dtype=torch.bool)
    for (branch, _), path in zip(rows, paths, strict=True):
        seen[path, :cached] = True if branch.visible is None else branch.visible
        for depth, node in enumerate(path):
            seen[path[depth:], cached + node] = True
    inputs = {
        "input_ids": torch.tensor([[ids[-1] for _, ids in nodes]]),
        "position_ids": torch.tensor([[branch.length + len(ids) - 1 for branch, ids in nodes]]),
        "attention_mask": seen[None, None],
    }
    tails = [path[-keep:] if keep else path for path in paths]
    kept = {node: at for at, node in enumerate(sorted({node for tail in tails for node in tail}))}
    cache, scores, _ = first._run(inputs, torch.tensor(list(kept)))
    return [
        replace(
            branch,
            cache=cache,
            length=branch.length + len(ids),
            scores=scores[0, [kept[node] for node in tail]],
            visible=seen[tail[-1]],
        )
        for (branch, ids), tail in zip(rows, tails, strict=True)
    ]


def _shared(cache: Any) -> Any:
    """A cache of plain attention that can be fed without changing or copying this one."""
    from deg.model.causal.shared_layer import SharedLayer

    branched = copy.copy(cache)
    branched.layers = [SharedLayer(layer) for layer in cache.layers]
    return branched


def _forked(cache: Any) -> Any:
    """A cache that can be fed without changing this one.

    A recurrent layer overwrites its state, so it is copied. Growing keys and values are replaced,
    never written to, so they are shared.
    """
    from transformers.cache_utils import DynamicLayer

    layers = [layer for layer in getattr(cache, "layers", ()) if isinstance(layer, DynamicLayer)]
    shared = {id(tensor): tensor for layer in layers for tensor in (layer.keys, layer.values)}
    return copy.deepcopy(cache, shared)
