"""Features that compare a second reader's opinion with the first's.

They are ranks and probabilities only, so the same weights serve any language model.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence

from deg.engine.core.candidate_set import CandidateSet
from deg.engine.core.values import canonical

SECOND_READER = "second reader"

_LEAST_SECOND, _LEAST_FIRST = 1e-3, 1e-12
_LONG_SHOT = -4.0  # log probability


def add_opinions(
    ranked: CandidateSet, shares: Sequence[float], none: float, suffix: str = ""
) -> None:
    """`shares` is the second reader's probability of each candidate's value, and `none` of null."""
    *own, null, _ = ranked.probabilities
    pooled: dict[Hashable, float] = defaultdict(float)
    for candidate, probability in zip(ranked.candidates, own, strict=True):
        pooled[canonical(candidate.value)] += probability
    firsts = [*(pooled[canonical(each.value)] for each in ranked.candidates), null]
    seconds = [*shares, none]
    rows = [*(each.features for each in ranked.candidates), ranked.null]
    for features, first, second in zip(rows, firsts, seconds, strict=True):
        is_best = second == max(seconds) > _LEAST_SECOND
        log_first = math.log(max(first, _LEAST_FIRST))
        found = {
            "on null" if features is ranked.null else "on a value": 1.0,
            "share": second,
            "log share": math.log(max(second, _LEAST_SECOND)) / 4,
            "best": float(is_best),
            "agrees": float(is_best and first == max(firsts)),
            "beside the first's log share": log_first / 4,
            "beside a long shot": min(log_first - _LONG_SHOT, 0.0) / 4,
        }
        features |= {f"{SECOND_READER} {name}{suffix}": x for name, x in found.items()}
