"""The order in which documents are drawn from the sources, and the learning rates."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice

from deg.evaluation.cases import Case
from deg.training.reader import BATCH
from deg.training.sources import Source

_SORTED_BATCHES = 6


def draws(
    sources: Sequence[Source], share: Callable[[Source], float], seed: int = 0
) -> Iterator[tuple[Source, Case]]:
    """An endless seeded stream, which goes through all of a source before it repeats any."""
    rng = random.Random(seed)
    drawn = [(each, cases) for each in sources if share(each) and (cases := each.network_cases)]
    streams = [(source, cycle(rng.sample(cases, len(cases)))) for source, cases in drawn]
    while True:
        source, stream = rng.choices(streams, [share(source) for source, _ in drawn])[0]
        yield source, next(stream)


def batches(sources: Sequence[Source], early_steps: int = 0) -> Iterator[list[Case]]:
    """The reader's. Its head starts from nothing, so the long, untidy documents come late."""
    yield from islice(_batches([each for each in sources if not each.is_late], 0), early_steps)
    yield from _batches(sources, 1)


def _batches(sources: Sequence[Source], seed: int) -> Iterator[list[Case]]:
    """Each is of cases of like size, so that no thread waits long."""
    rng, stream = random.Random(seed), draws(sources, lambda source: source.reader, seed)
    while True:
        drawn = sorted((case for _, case in islice(stream, BATCH * _SORTED_BATCHES)), key=_cost)
        starts = rng.sample(range(0, len(drawn), BATCH), _SORTED_BATCHES)
        yield from (drawn[start : start + BATCH] for start in starts)


def _cost(case: Case) -> int:
    return min(len(case.request.context_text), 1300) + 35 * len(case.request.plan.leaves)


def rate_schedule(steps: int, peak: float = 1.0) -> list[float]:
    """The learning rate at each step, as a factor: a short warm-up, a plateau, a linear decay."""
    return [
        peak * min((done + 1) / 15, 1.0, (steps - done) / (0.45 * steps) + 0.02)
        for done in range(steps)
    ]
