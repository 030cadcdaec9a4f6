"""Trains the adapters and the head of the verifier, and then those of the row filter."""

import random
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from itertools import chain, islice
from pathlib import Path

import torch
from torch import Tensor

from deg.evaluation.cases import Case
from deg.model.models import Models
from deg.model.verifier import LIST_QUESTION_TOKENS, QUESTION_TOKENS, Verifier, VerifierTuning
from deg.training.checkpoint import Checkpoint
from deg.training.conditions import LabelledRows
from deg.training.curriculum import draws
from deg.training.row_filter_examples import RowsExample, rows_examples
from deg.training.sources import Source
from deg.training.threads import Map, thread_map
from deg.training.verifier_examples import PassageExample, PassageExamples

BATCH = 16

_SHUFFLED = 500
_READ_AT_ONCE = 48
_HEAD_RATE, _ADAPTER_RATE = 2e-4, 7e-4
_EASY = 0.1  # an example with less loss is not worth a backward pass
_SAVE_EVERY = 20

_Example = PassageExample | RowsExample


class _Training:
    def __init__(
        self, models: Models, tuning: VerifierTuning, question_tokens: int, checkpoint: Path
    ) -> None:
        self._models, self.tuning = models, tuning.to(models.device)
        self._verifier = Verifier(models.encoder, models.vocabulary, tuning, question_tokens)
        self._parameters = [self.tuning.head, *self.tuning.adapters.parameters()]
        groups = [{"params": self._parameters[:1]}, {"params": self._parameters[1:]}]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._checkpoint = Checkpoint(checkpoint, self.tuning, self._optimizer)
        self.done = self._checkpoint.restore()

    def _steps(
        self, draw: Callable[[Map], Iterator[_Example]], rates: Sequence[float]
    ) -> Iterator[list[float]]:
        """Continue from the checkpoint, a step for each rate, yielding the questions' losses."""
        with thread_map(self._models.device, BATCH) as each:
            examples = draw(each)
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

    def _pass(self, example: _Example) -> tuple[float, Sequence[Tensor]]:
        loss = example.loss(*self._verifier.odds(example.question))
        gradients = torch.autograd.grad(loss / BATCH, self._parameters) if loss > _EASY else ()
        return loss.item(), gradients


class VerifierTraining(_Training):
    def __init__(self, models: Models, checkpoint: Path) -> None:
        """The models' reader chooses the passages."""
        torch.manual_seed(0)
        tuning = VerifierTuning()
        tuning.start_from(models.locate("reader"))
        super().__init__(models, tuning, QUESTION_TOKENS, checkpoint)

    def run(self, sources: Sequence[Source], rates: Sequence[float]) -> Iterator[list[float]]:
        return self._steps(lambda each: self._examples(sources, each), rates)

    def _examples(self, sources: Sequence[Source], each: Map) -> Iterator[PassageExample]:
        """A resumed run draws afresh, since finding its place again would mean reading it all."""
        rng, cases = random.Random(self.done), draws(sources, lambda s: s.verifier, self.done)
        waiting: list[PassageExample] = []
        while True:
            while len(waiting) < _SHUFFLED:
                drawn = sorted(islice(cases, _READ_AT_ONCE), key=lambda d: -len(d[1].context))
                seeds = [rng.getrandbits(32) for _ in drawn]
                waiting += chain.from_iterable(each(self._ask_about, drawn, seeds))
            yield waiting.pop(rng.randrange(len(waiting)))

    def _ask_about(self, drawn: tuple[Source, Case], seed: int) -> list[PassageExample]:
        source, case = drawn
        return PassageExamples(case, self._models, random.Random(seed)).draw(source.questions)


class RowFilterTraining(_Training):
    def __init__(self, models: Models, checkpoint: Path) -> None:
        """It starts from the models' verifier."""
        tuning = deepcopy(models.verifier.tuning).requires_grad_()
        super().__init__(models, tuning, LIST_QUESTION_TOKENS, checkpoint)

    def run(
        self,
        conditions: Sequence[LabelledRows],
        sources: Sequence[Source],
        early: Sequence[float],
        late: Sequence[float],
    ) -> Iterator[list[float]]:
        """A step for each of the rates: the early ones on short documents, which cost less."""
        draw = partial(rows_examples, conditions, sources, self._models.vocabulary)
        yield from self._steps(lambda _: draw(self.done, is_late=False), early)
        yield from self._steps(lambda _: draw(self.done, is_late=True), [*early, *late])
