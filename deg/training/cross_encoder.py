"""Trains the cross-encoder's adapters and head."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path

import torch

from deg.evaluation.cases import Case
from deg.model.cross_encoder import CrossEncoder, CrossEncoderTuning
from deg.model.encoder import Encoder
from deg.model.tokens import Vocabulary
from deg.training.checkpoint import Checkpoint
from deg.training.cross_encoder_examples import PassageExample, PassageExamples

_DRAWN = {
    "corpus": (22, 9, 1), "hard": (36, 9, 1), "synthetic-scalars": (6, 3, 0),
    "sgd": (16, 4, 0), "cord": (5, 3, 1),
    "contract-nli": (6, 4, 0), "cuad": (3, 3, 0), "bfcl": (5, 2, 0), "snips": (5, 2, 0),
    "tasteset": (2, 0, 3),
}  # fmt: skip
"""By source: how often a case is drawn, and how many of its values and cells are asked."""

_BATCH = 8
_SHUFFLED = 400
_HEAD_RATE, _ADAPTER_RATE = 1.5e-4, 1e-3
_EASY = 0.15  # an example with less loss is not worth a backward pass
_SAVE_EVERY = 20


def _examples(
    sources: Mapping[str, Sequence[Case]], vocabulary: Vocabulary, seed: int
) -> Iterator[PassageExample]:
    rng = random.Random(seed)
    kept = {name: [case for case in sources[name] if not case.is_held_out] for name in _DRAWN}
    streams = {name: cycle(rng.sample(cases, len(cases))) for name, cases in kept.items()}
    waiting: list[PassageExample] = []
    while True:
        while len(waiting) < _SHUFFLED:
            name = rng.choices(list(_DRAWN), [share for share, _, _ in _DRAWN.values()])[0]
            waiting += PassageExamples(next(streams[name]), vocabulary, rng).draw(*_DRAWN[name][1:])
        yield waiting.pop(rng.randrange(len(waiting)))


class CrossEncoderTraining:
    def __init__(
        self, encoder: Encoder, vocabulary: Vocabulary, squad: Path, checkpoint: Path
    ) -> None:
        """`squad` is the folder of the model that the encoder came from."""
        torch.manual_seed(0)
        self.tuning = CrossEncoderTuning()
        self.tuning.start_from(squad)
        self._cross_encoder = CrossEncoder(encoder, vocabulary, self.tuning.to(encoder.device))
        self._vocabulary = vocabulary
        groups = [{"params": [self.tuning.head]}, {"params": [*self.tuning.adapters.parameters()]}]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._checkpoint = Checkpoint(checkpoint, self.tuning, self._optimizer)
        self.done = self._checkpoint.restore()

    def run(self, sources: Mapping[str, Sequence[Case]], steps: int) -> Iterator[list[float]]:
        """Continue from the checkpoint to `steps`, yielding each step's losses."""
        examples = islice(_examples(sources, self._vocabulary, seed=0), self.done * _BATCH, None)
        while self.done < steps:
            scale = min((self.done + 1) / 20, 1.0, (steps - self.done) / (0.5 * steps) + 0.02)
            head, adapters = self._optimizer.param_groups
            head["lr"], adapters["lr"] = _HEAD_RATE * scale, _ADAPTER_RATE * scale
            self._optimizer.zero_grad()
            losses = [self._learn(example) for example in islice(examples, _BATCH)]
            torch.nn.utils.clip_grad_norm_(self.tuning.parameters(), 2.0)
            self._optimizer.step()
            self.done += 1
            if self.done % _SAVE_EVERY == 0 or self.done == steps:
                self._checkpoint.save(self.done)
            yield losses

    def _learn(self, example: PassageExample) -> float:
        odds = self._cross_encoder.odds(example.question, example.passage, example.options)
        loss = example.loss(*odds)
        if loss > _EASY:
            torch.autograd.backward(loss / _BATCH)
        return loss.item()
