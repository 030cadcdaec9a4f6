"""Trains the reader's adapters and head.

A step through RoBERTa costs ten times a step through the head alone, and the head starts from
nothing; so each example's encoding is kept for a while and replayed to the head.
"""

import random
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor

from deg.evaluation.cases import Case
from deg.model.embedder import Embedder
from deg.model.encoder import Encoder
from deg.model.head import Encoded
from deg.model.reader import Reader, Tuning
from deg.model.tokens import Vocabulary
from deg.training.checkpoint import Checkpoint
from deg.training.reader_examples import Target, losses, window_example
from deg.training.threads import thread_map

BATCH = 2
"""Cases a step, each on a thread of its own except on MPS."""

_REPLAYS = 3
_REPLAY_BUFFER = 700
_ADAPTER_RATE, _HEAD_RATE = 6e-4, 1.2e-3
_SAVE_EVERY = 20

_Replay = tuple[Encoded, list[Target]]
_Gradients = Sequence[Tensor | None]


class ReaderTraining:
    def __init__(
        self,
        encoder: Encoder,
        vocabulary: Vocabulary,
        embedder: Embedder,
        checkpoint: Path | None = None,
        start: Path | None = None,
    ) -> None:
        torch.manual_seed(0)
        self._device = encoder.device
        self.tuning = Tuning().to(encoder.device)
        if start:
            self.tuning.load_state_dict(load_file(start))
        self._reader = Reader(encoder, vocabulary, self.tuning)
        self._vocabulary, self._embedder = vocabulary, embedder
        self._head = list(self.tuning.head.parameters())
        self._adapters = list(self.tuning.adapters.parameters())
        groups: Any = [{"params": self._head, "weight_decay": 0.05}, {"params": self._adapters}]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._kept: deque[_Replay] = deque(maxlen=_REPLAY_BUFFER)
        self._checkpoint = checkpoint and Checkpoint(checkpoint, self.tuning, self._optimizer)
        self.done = self._checkpoint.restore() if self._checkpoint else 0

    def run(self, batches: Iterable[list[Case]], rates: Sequence[float]) -> Iterator[list[float]]:
        """Continue from the checkpoint, a step for each rate, yielding the queries' losses."""
        steps = len(rates)
        with thread_map(self._device, BATCH) as each:
            for batch in islice(batches, self.done, steps):
                head, adapters = self._optimizer.param_groups
                head["lr"] = _HEAD_RATE * rates[self.done]
                adapters["lr"] = _ADAPTER_RATE * rates[self.done]
                rng = random.Random(self.done)
                seeds = [rng.getrandbits(32) for _ in batch]
                passes = [result for result in each(self._full_pass, batch, seeds) if result]
                self._update([gradients for gradients, _, _ in passes])
                self._kept.extend(kept for _, kept, _ in passes)
                for _ in range(_REPLAYS if len(self._kept) > 30 else 0):
                    drawn = sorted(rng.sample(self._kept, 2 * BATCH), key=_size)
                    again = drawn[rng.choice((0, BATCH)) :][:BATCH]
                    seeds = [rng.getrandbits(32) for _ in again]
                    self._update(list(each(self._replay, again, seeds)))
                self.done += 1
                if self._checkpoint and (self.done % _SAVE_EVERY == 0 or self.done == steps):
                    self._checkpoint.save(self.done)
                yield [loss for _, _, losses in passes for loss in losses]

    def _full_pass(self, case: Case, seed: int) -> tuple[_Gradients, _Replay, list[float]] | None:
        example = window_example(case, self._vocabulary, self._embedder, random.Random(seed))
        if example is None:
            return None
        queries = [target.query for target in example.targets]
        encoded = self._reader.encode(self._reader.read(example.token_features), queries)
        parameters = self._head + self._adapters
        loss, gradients = self._backward((encoded, example.targets), seed, parameters)
        detached = Encoded(*(getattr(encoded, part.name).detach() for part in fields(Encoded)))
        return gradients, (detached, example.targets), loss.tolist()

    def _replay(self, kept: _Replay, seed: int) -> _Gradients:
        return self._backward(kept, seed, self._head)[1]

    def _backward(
        self, kept: _Replay, seed: int, parameters: Sequence[Tensor]
    ) -> tuple[Tensor, _Gradients]:
        encoded, targets = kept
        loss = losses(targets, *self.tuning.head(encoded, torch.Generator().manual_seed(seed)))
        return loss.detach(), torch.autograd.grad(loss.sum() / 30, parameters, allow_unused=True)

    def _update(self, gradients: list[_Gradients]) -> None:
        self._optimizer.zero_grad()
        for parameter, *parts in zip(self._head + self._adapters, *gradients, strict=False):
            found = [part for part in parts if part is not None]
            if found:
                parameter.grad = torch.stack(found).sum(0)
        torch.nn.utils.clip_grad_norm_(self._head, 2.0)
        torch.nn.utils.clip_grad_norm_(self._adapters, 2.0)
        self._optimizer.step()


def _size(kept: _Replay) -> int:
    return kept[0].clues.numel()
