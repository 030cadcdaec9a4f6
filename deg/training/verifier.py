"""Trains the verifier's adapters and head."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from deg.model.devices import is_thread_safe
from deg.model.models import Models
from deg.model.verifier import Verifier, VerifierTuning
from deg.training.checkpoint import Checkpoint
from deg.training.curriculum import draws
from deg.training.sources import Source
from deg.training.verifier_examples import PassageExample, PassageExamples

BATCH = 16

_SHUFFLED = 320
_HEAD_RATE, _ADAPTER_RATE = 2e-4, 1e-3
_EASY = 0.1  # an example with less loss is not worth a backward pass
_SAVE_EVERY = 20


class VerifierTraining:
    def __init__(self, models: Models, checkpoint: Path, start: Path | None = None) -> None:
        """The models' reader chooses the passages."""
        torch.manual_seed(0)
        self.tuning = VerifierTuning()
        self.tuning.start_from(models.locate("reader"))
        if start:
            self.tuning.load_state_dict(load_file(start))
        self._models = models
        self._verifier = Verifier(models.encoder, models.vocabulary, self.tuning.to(models.device))
        self._parameters = [self.tuning.head, *self.tuning.adapters.parameters()]
        groups = [{"params": self._parameters[:1]}, {"params": self._parameters[1:]}]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._checkpoint = Checkpoint(checkpoint, self.tuning, self._optimizer)
        self.done = self._checkpoint.restore()

    def run(self, sources: Sequence[Source], rates: Sequence[float]) -> Iterator[list[float]]:
        """Continue from the checkpoint, a step for each rate, yielding the questions' losses."""
        threads = min(torch.get_num_threads(), BATCH) if self._models.device.type == "cpu" else 1
        examples = self._examples(sources)
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            each = pool.map if is_thread_safe(self._models.device) else map
            while self.done < len(rates):
                head, adapters = self._optimizer.param_groups
                head["lr"] = _HEAD_RATE * rates[self.done]
                adapters["lr"] = _ADAPTER_RATE * rates[self.done]
                batch = sorted(islice(examples, BATCH), key=lambda e: -len(e.question.passage))
                passes = list(each(self._pass, batch))
                self._optimizer.zero_grad()
                found = [gradients for _, gradients in passes if gradients]
                for parameter, *parts in (
                    zip(self._parameters, *found, strict=True) if found else ()
                ):
                    parameter.grad = torch.stack(parts).sum(0)
                torch.nn.utils.clip_grad_norm_(self._parameters, 2.0)
                self._optimizer.step()
                self.done += 1
                if self.done % _SAVE_EVERY == 0 or self.done == len(rates):
                    self._checkpoint.save(self.done)
                yield [loss for loss, _ in passes]

    def _examples(self, sources: Sequence[Source]) -> Iterator[PassageExample]:
        """A resumed run draws afresh, since finding its place again would mean reading it all."""
        rng, cases = random.Random(self.done), draws(sources, lambda s: s.verifier, self.done)
        waiting: list[PassageExample] = []
        while True:
            while len(waiting) < _SHUFFLED:
                source, case = next(cases)
                waiting += PassageExamples(case, self._models, rng).draw(source.questions)
            yield waiting.pop(rng.randrange(len(waiting)))

    def _pass(self, example: PassageExample) -> tuple[float, Sequence[Tensor]]:
        loss = example.loss(*self._verifier.odds(example.question))
        gradients = torch.autograd.grad(loss / BATCH, self._parameters) if loss > _EASY else ()
        return loss.item(), gradients
