"""The phases of the reader's training: each one's mix of sources and its learning rates."""

import random
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, cycle, pairwise

from deg.evaluation.cases import Case
from deg.training.reader import BATCH

_PUBLIC = {
    "synthetic-scalars": 9, "sgd": 5, "cord": 5, "tasteset": 3, "crossner": 4, "snips": 3,
    "bfcl": 3, "phee": 2, "viggo": 2, "contract-nli": 2, "cuad": 2, "ssla-defendants": 1,
}  # fmt: skip
"""How often each public set is drawn, against the corpus's shares below."""

SOURCES = tuple(_PUBLIC)


@dataclass(frozen=True)
class _Phase:
    steps: int
    rate: float
    shares: Mapping[str, int]


_PHASES = (
    _Phase(800, 1.0, {"corpus": 59}),
    _Phase(350, 0.55, {"corpus": 22, "hard": 90, "cord": 16, "synthetic-scalars": 3}),
    _Phase(
        1000,
        0.55,
        {"corpus": 30, "hard": 26, "mixed": 110, "lists": 30}
        | {"cord": 16, "sgd": 14, "tasteset": 5, "contract-nli": 5},
    ),
    _Phase(
        1000,
        0.5,
        {"corpus": 36, "hard": 34, "mixed": 50, "lists": 16, "relayouts": 100}
        | {"questionnaires": 40, "cord": 16, "sgd": 14, "tasteset": 5, "contract-nli": 6},
    ),
)
STEPS = sum(each.steps for each in _PHASES)
_PUBLIC_ONLY = 120  # of the first steps
_SORTED_BATCHES = 6


def batches(sources: Mapping[str, Sequence[Case]], steps: int) -> Iterator[list[Case]]:
    """An endless seeded stream, in batches of like size so that no thread waits long."""
    rng = random.Random(0)
    streams = {}
    for name, cases in sources.items():
        kept = [case for case in cases if not case.is_held_out]
        streams[name] = cycle(kept if name not in _PUBLIC else rng.sample(kept, len(kept)))
    for step in count(0, _SORTED_BATCHES):
        shares = dict(_PUBLIC)
        if step >= _PUBLIC_ONLY * steps / STEPS:
            shares |= _PHASES[bisect_right(_ends(steps)[:-1], step)].shares
        names = rng.choices(list(shares), list(shares.values()), k=BATCH * _SORTED_BATCHES)
        drawn = sorted((next(streams[name]) for name in names), key=_cost)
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


def _ends(steps: int) -> list[int]:
    """The step at which each phase ends, in a run of this length."""
    return [round(end * steps / STEPS) for end in accumulate(each.steps for each in _PHASES)]


def rates(steps: int) -> list[float]:
    spans = zip(_PHASES, pairwise([0, *_ends(steps)]), strict=True)
    return [rate for each, (start, end) in spans for rate in rate_schedule(end - start, each.rate)]
