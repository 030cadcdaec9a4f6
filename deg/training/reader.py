"""Trains the reader's adapters and head.

A step through RoBERTa costs ten times a step through the head alone, and the head starts from
nothing; so each lesson's encoding is kept for a while and replayed to the head.
"""

import json
import random
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from deg.evaluation.cases import Case
from deg.model.embedder import Embedder
from deg.model.encoder import Encoder
from deg.model.head import Encoded
from deg.model.reader import Reader, Tuning
from deg.model.tokens import Vocabulary
from deg.model.weights import save_weights
from deg.training.lessons import Target, losses, make_lesson

_PUBLIC = {
    "synthetic-scalars": 9, "sgd": 5, "cord": 5, "tasteset": 3, "crossner": 4, "snips": 3,
    "bfcl": 3, "phee": 2, "viggo": 2, "contract-nli": 2, "cuad": 2, "ssla-defendants": 1,
}  # fmt: skip
"""How often each public set is drawn, against `_CORPUS`."""
_CORPUS = 59
_PUBLIC_ONLY_STEPS = 120

_BATCH = 2
_SORTED_BATCHES = 6
_REPLAYS = 3
_REPLAYED = 700
_ADAPTER_RATE, _HEAD_RATE = 6e-4, 1.2e-3
_SAVE_EVERY = 20

SOURCES = tuple(_PUBLIC)

_Drawn = tuple[str, Case]
_Kept = tuple[Encoded, list[Target]]


@dataclass(frozen=True)
class Step:
    number: int
    losses: list[tuple[str, Target, float]]
    """Each query's source and loss, before the step."""


def _batches(sources: Mapping[str, Sequence[Case]], seed: int) -> Iterator[list[_Drawn]]:
    """An endless seeded stream, in batches of like size so that no thread waits long."""
    chance = random.Random(seed)
    streams = {}
    for name, cases in sources.items():
        kept = [case for case in cases if not case.is_held_out]
        streams[name] = cycle(kept if name == "corpus" else chance.sample(kept, len(kept)))
    for step in count(0, _SORTED_BATCHES):
        shares = _PUBLIC | {"corpus": _CORPUS * (step >= _PUBLIC_ONLY_STEPS)}
        names = chance.choices(list(shares), list(shares.values()), k=_BATCH * _SORTED_BATCHES)
        drawn = sorted(((name, next(streams[name])) for name in names), key=_cost)
        starts = chance.sample(range(0, len(drawn), _BATCH), _SORTED_BATCHES)
        yield from (drawn[start : start + _BATCH] for start in starts)


def _cost(drawn: _Drawn) -> int:
    case = drawn[1]
    return min(len(case.request.context_text), 1300) + 35 * len(case.request.plan.leaves)


class ReaderTraining:
    def __init__(
        self, encoder: Encoder, vocabulary: Vocabulary, embedder: Embedder, checkpoint: Path
    ) -> None:
        torch.manual_seed(0)
        self.tuning = Tuning().to(encoder.device)
        self._reader = Reader(encoder, vocabulary, self.tuning)
        self._vocabulary, self._embedder, self._checkpoint = vocabulary, embedder, checkpoint
        self._head = list(self.tuning.head.parameters())
        self._adapters = list(self.tuning.adapters.parameters())
        groups: list[dict[str, Any]] = [
            {"params": self._head, "weight_decay": 0.05},
            {"params": self._adapters},
        ]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._kept: deque[_Kept] = deque(maxlen=_REPLAYED)
        self.done = self._restore() if checkpoint.exists() else 0

    def run(self, sources: Mapping[str, Sequence[Case]], steps: int) -> Iterator[Step]:
        """Train on from the checkpoint to `steps`."""
        threads = max(torch.get_num_threads() // _BATCH, 1)
        with ThreadPoolExecutor(
            _BATCH, initializer=torch.set_num_threads, initargs=(threads,)
        ) as pool:
            for batch in islice(_batches(sources, seed=0), self.done, steps):
                self._set_rates(steps)
                chance = random.Random(self.done)
                seeds = [chance.getrandbits(32) for _ in batch]
                studied = [result for result in pool.map(self._study, batch, seeds) if result]
                self._update([gradients for gradients, _, _ in studied])
                self._kept.extend(kept for _, kept, _ in studied)
                for _ in range(_REPLAYS if len(self._kept) > 30 else 0):
                    pool_of = sorted(chance.sample(self._kept, 2 * _BATCH), key=_size)
                    again = pool_of[chance.choice((0, _BATCH)) :][:_BATCH]
                    seeds = [chance.getrandbits(32) for _ in again]
                    self._update(list(pool.map(self._replay, again, seeds)))
                self.done += 1
                if self.done % _SAVE_EVERY == 0 or self.done == steps:
                    self._save()
                yield Step(self.done, [loss for _, _, reported in studied for loss in reported])

    def _set_rates(self, steps: int) -> None:
        scale = min((self.done + 1) / 15, 1.0, (steps - self.done) / (0.45 * steps) + 0.02)
        head, adapters = self._optimizer.param_groups
        head["lr"], adapters["lr"] = _HEAD_RATE * scale, _ADAPTER_RATE * scale

    def _study(
        self, drawn: _Drawn, seed: int
    ) -> tuple[Sequence[Tensor | None], _Kept, list[tuple[str, Target, float]]] | None:
        source, case = drawn
        lesson = make_lesson(case, self._vocabulary, self._embedder, random.Random(seed))
        if lesson is None:
            return None
        queries = [target.query for target in lesson.targets]
        encoded = self._reader.encode(self._reader.read(lesson.sheet), queries)
        loss, gradients = self._learn((encoded, lesson.targets), seed, self._head + self._adapters)
        detached = Encoded(*(getattr(encoded, part.name).detach() for part in fields(Encoded)))
        reported = [(source, t, x) for t, x in zip(lesson.targets, loss.tolist(), strict=True)]
        return gradients, (detached, lesson.targets), reported

    def _replay(self, kept: _Kept, seed: int) -> Sequence[Tensor | None]:
        return self._learn(kept, seed, self._head)[1]

    def _learn(
        self, kept: _Kept, seed: int, parameters: Sequence[Tensor]
    ) -> tuple[Tensor, Sequence[Tensor | None]]:
        encoded, targets = kept
        loss = losses(targets, *self.tuning.head(encoded, torch.Generator().manual_seed(seed)))
        return loss.detach(), torch.autograd.grad(loss.sum() / 30, parameters, allow_unused=True)

    def _update(self, gradients: list[Sequence[Tensor | None]]) -> None:
        self._optimizer.zero_grad()
        for parameter, *parts in zip(self._head + self._adapters, *gradients, strict=False):
            found = [part for part in parts if part is not None]
            if found:
                parameter.grad = torch.stack(found).sum(0)
        torch.nn.utils.clip_grad_norm_(self._head, 2.0)
        torch.nn.utils.clip_grad_norm_(self._adapters, 2.0)
        self._optimizer.step()

    def _save(self) -> None:
        tensors = {f"tuning.{name}": value for name, value in self.tuning.state_dict().items()}
        for number, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{number}.{name}": value for name, value in state.items()}
        save_weights(tensors, self._checkpoint, {"steps": json.dumps(self.done)})

    def _restore(self) -> int:
        weights, state = {}, self._optimizer.state_dict()
        for key, tensor in load_file(self._checkpoint).items():
            owner, name = key.split(".", 1)
            if owner == "tuning":
                weights[name] = tensor
            else:
                number, name = name.split(".")
                state["state"].setdefault(int(number), {})[name] = tensor.clone()
        self.tuning.load_state_dict(weights)
        self._optimizer.load_state_dict(state)
        with safe_open(self._checkpoint, "pt") as file:
            return int(file.metadata()["steps"])


def _size(kept: _Kept) -> int:
    return kept[0].clues.numel()
