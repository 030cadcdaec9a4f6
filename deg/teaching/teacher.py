"""Teaches a model from cases, and writes the result as a taught folder if it is better."""

import random
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from deg import registry
from deg.api.events import Progress
from deg.api.response import Response
from deg.engine.encoder.scorer import EncoderScorer
from deg.engine.engine import Engine
from deg.engine.pipeline import FillState
from deg.engine.ranking.ranker import Ranker
from deg.evaluation.cases import Case
from deg.memory.layouts import layout_numbers
from deg.memory.outline import Outline
from deg.model.models import Models
from deg.model.weights import READER, save_tuning
from deg.registry.linear_adapter import LinearAdapter
from deg.teaching.adapter_fitting import AdapterFit
from deg.teaching.outcome import Grade, TeachingError, TeachingOutcome, grade
from deg.teaching.sizes import FEWEST_CASES, FEWEST_CASES_FOR_DEEP, MOST_CASES
from deg.training.curriculum import rate_schedule
from deg.training.examples import Example, examples_of
from deg.training.reader import BATCH, ReaderTraining

_FOLDS = 4
_MOST_EXAMPLES = 5_000
_HELD_OUT = 0.3
_EPOCHS = 3
_FEWEST_STEPS, _MOST_STEPS = 40, 300
_RATE = 0.6

Teaching = Generator[Progress, None, TeachingOutcome]
_Documents = list[list[Example]]


def teach(
    engine: Engine,
    cases: Sequence[Case],
    folder: Path,
    model: str = registry.DEFAULT_MODEL,
    deep: bool = False,
    responses: dict[int, Response] | None = None,
) -> Teaching:
    """Fit the ranker, and if `deep` the reader too. Closing the generator cancels it.

    `folder` is written only at the end, and only if the outcome `is_better`. The engine is left
    untaught. `responses` is given the untaught model's, by the `id()` of each case that it filled.

    Raises `TeachingError`, and what a fill raises.
    """
    cases, spec = cases[-MOST_CASES:], registry.find_model(model)
    if len(cases) < (fewest := FEWEST_CASES_FOR_DEEP if deep else FEWEST_CASES):
        raise TeachingError(f"It takes {fewest} reviewed documents, and there are {len(cases)}.")
    if deep and spec.is_backbone:
        raise TeachingError(f"{model} has no reader to tune; teach it without the deeper option.")
    engine.use_taught(None)
    with TemporaryDirectory() as name:
        try:
            outcome = yield from _Teacher(engine, spec, Path(name), responses).teach(cases, deep)
        finally:
            engine.use_taught(None)
        if outcome.is_better:
            registry.write_taught(Path(name), spec, outcome.to_dict())
            (folder / READER).unlink(missing_ok=True)
            registry.copy_taught(Path(name), folder)
    return outcome


class _Teacher:
    def __init__(
        self,
        engine: Engine,
        spec: registry.ModelSpec,
        work: Path,
        responses: dict[int, Response] | None,
    ) -> None:
        self._responses = {} if responses is None else responses
        self._engine, self._spec, self._work = engine, spec, work
        self._last: FillState

    def teach(self, cases: Sequence[Case], deep: bool) -> Teaching:
        shuffled = random.Random(0).sample(cases, len(cases))
        layouts = _layouts(shuffled)
        if deep:
            # A tuned reader overfits its own layouts, so the ranker is fitted on the others.
            pairs = sorted(zip(layouts, shuffled, strict=True), key=itemgetter(0))
            layouts, shuffled = [n for n, _ in pairs], [case for _, case in pairs]
        aside = shuffled[: round(len(cases) * _HELD_OUT)] if deep else shuffled
        labelled = yield from self._examples(aside, 0.0, 0.1 if deep else 0.9)
        aside, base = aside[: len(labelled)], self._last.ranker
        examples = [example for case in labelled for example in case]
        before = grade(examples, (example.candidate_set.logits for example in examples))
        if deep:
            yield from self._tune(shuffled[len(aside) :], 0.1, 0.85)
            base.adapter.save(self._work)
            registry.write_taught(self._work, self._spec, {})
            self._engine.use_taught(self._work)
            labelled = yield from self._examples(aside, 0.85, 0.95)
        after, adapter = yield from _fit(labelled, layouts, base, not self._spec.is_backbone)
        adapter.save(self._work)
        used = len(cases) if deep else len(labelled)
        return TeachingOutcome(used, len(labelled), deep, before, after)

    def _examples(
        self, cases: Sequence[Case], start: float, end: float
    ) -> Generator[Progress, None, _Documents]:
        labelled: _Documents = []
        for case in cases:
            if len(labelled) >= FEWEST_CASES and sum(map(len, labelled)) > _MOST_EXAMPLES:
                break
            done = start + (end - start) * len(labelled) / len(cases)
            stage = f"Reading document {len(labelled) + 1:,} of {len(cases):,}"
            with closing(self._engine.run(replace(case.request, model=self._spec.name))) as events:
                for event in events:
                    if isinstance(event, FillState):
                        self._last = event
                    yield Progress(stage, done)
            self._responses.setdefault(id(case), self._last.response)
            labelled.append(examples_of(case, self._last.scorer).all)
            for example in labelled[-1]:
                self._last.ranker.rank(example.candidate_set)
        if sum(map(bool, labelled)) < 2:
            raise TeachingError("The documents have too few checked values to learn from.")
        return labelled

    def _tune(self, cases: Sequence[Case], start: float, end: float) -> Iterator[Progress]:
        assert isinstance(self._last.scorer, EncoderScorer)
        models, rng = self._last.scorer.models, random.Random(0)
        # Gradients need more than a GPU's half precision.
        on_cpu = models.device.type == "cpu"
        encoder = (models if on_cpu else Models(models.locate, models.device, fp32=True)).encoder
        training = ReaderTraining(encoder, models.vocabulary, models.embedder)
        training.tuning.load_state_dict(models.reader.tuning.state_dict())
        steps = min(max(_EPOCHS * len(cases) // BATCH, _FEWEST_STEPS), _MOST_STEPS)
        drawn: list[Case] = []
        while len(drawn) < steps * BATCH:
            drawn += rng.sample(cases, len(cases))
        batches = (drawn[at : at + BATCH] for at in range(0, len(drawn), BATCH))
        for _ in training.run(batches, rate_schedule(steps, _RATE)):
            yield Progress("Tuning the reader", start + (end - start) * training.done / steps)
        save_tuning(training.tuning, self._work / READER)


def _layouts(cases: Sequence[Case]) -> list[int]:
    """Each case's. They are numbered at random, or the large ones would come first."""
    outlines = (Outline(case.request.context_text, salt="") for case in cases)
    numbers = [*layout_numbers(outline.fingerprint for outline in outlines)]
    renumbered = random.Random(0).sample(range(len(cases)), len(cases))
    return [renumbered[number] for number in numbers]


def _fit(
    labelled: _Documents, layouts: list[int], base: Ranker, is_fitted: bool
) -> Generator[Progress, None, tuple[Grade, LinearAdapter]]:
    """Each quarter of the documents is graded by weights fitted on the other three."""
    examples = [example for case in labelled for example in case]
    folds = torch.tensor([number % _FOLDS for number, case in enumerate(labelled) for _ in case])
    problem = AdapterFit(labelled, layouts[: len(labelled)], is_fitted)
    logits = problem.logits(problem.untaught())
    for fold in range(_FOLDS):
        yield Progress("Fitting the ranker", 0.95 + 0.01 * fold)
        logits[folds == fold] = problem.logits(problem.fit(folds != fold))[folds == fold]
    adapter = problem.adapter(base, problem.fit(folds >= 0))
    return grade(examples, logits.double().numpy()), adapter
