"""Which features put one answer ahead of another, found by ranking again without each."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from deg.engine.core.candidate_set import Candidate, CandidateSet, Features
from deg.engine.features.catalogue import FEATURES
from deg.engine.ranking.ranker import Ranker
from deg.explanation.facts import Factor
from deg.explanation.wording import NULL, quoted

SETTLED = "what the other fields have taken"
STRUCTURE = "the document's structure"
TAUGHT = "what was learned from corrections about the words in and around it"

_MOST = 6
_LEAST_WEIGHT = 0.1  # nats

Side = Candidate | None
"""None is null."""


def factors(
    candidate_set: CandidateSet,
    settled: NDArray[np.float64],
    ranker: Ranker,
    ahead: Side,
    behind: Side,
) -> tuple[Factor, ...]:
    """`settled` are the logits after the rounds. The candidate set is left as it is."""
    rows = [*candidate_set.candidates, None]
    first, second = rows.index(ahead), rows.index(behind)

    def lead(logits: NDArray[np.float64]) -> float:
        return float(logits[first] - logits[second])

    own = lead(candidate_set.logits)
    weights: list[tuple[str, float, tuple[str, ...]]] = [(SETTLED, lead(settled) - own, ())]
    weights.append((STRUCTURE, lead(np.zeros_like(settled) + candidate_set.offsets), ()))
    for name, columns in _differences(candidate_set, ahead, behind):
        if ahead is None or behind is None:
            changed = _without(candidate_set, columns)
        else:
            changed = _equalised(candidate_set, columns, ahead, behind)
        weights.append((name, own - lead(ranker.rank(changed).logits), columns))
    if any(side and side.cues for side in (ahead, behind)):
        candidates = [replace(each, cues=()) for each in candidate_set.candidates]
        plain = replace(candidate_set, candidates=candidates)
        weights.append((TAUGHT, own - lead(ranker.rank(plain).logits), ()))
    weights = [each for each in weights if abs(each[1]) >= _LEAST_WEIGHT]
    weights.sort(key=lambda each: -abs(each[1]))
    return tuple(
        Factor(name, round(weight, 2), columns, _sentence(name, weight, ahead, behind))
        for name, weight, columns in weights[:_MOST]
    )


def _differences(
    candidate_set: CandidateSet, ahead: Side, behind: Side
) -> Iterator[tuple[str, tuple[str, ...]]]:
    one, other = (
        candidate_set.null if side is None else candidate_set.shared | side.features
        for side in (ahead, behind)
    )
    groups = defaultdict(list)
    for column in sorted(one.keys() | other.keys()):
        if one.get(column, 0) != other.get(column, 0) and (name := FEATURES[column].words):
            groups[name].append(column)
    return ((name, tuple(columns)) for name, columns in groups.items())


def _equalised(
    candidate_set: CandidateSet, columns: Collection[str], ahead: Candidate, behind: Candidate
) -> CandidateSet:
    """`behind` gets the values that `ahead` has in those columns, so they favour neither."""
    same = {column: (candidate_set.shared | ahead.features).get(column, 0.0) for column in columns}
    changed = replace(behind, features=behind.features | same)
    candidates = [changed if each is behind else each for each in candidate_set.candidates]
    return replace(candidate_set, candidates=candidates)


def _without(candidate_set: CandidateSet, columns: Collection[str]) -> CandidateSet:
    """Null has other features than a candidate, so the columns are removed from the whole set."""

    def rest(features: Features) -> Features:
        return {column: value for column, value in features.items() if column not in columns}

    candidates = [replace(each, features=rest(each.features)) for each in candidate_set.candidates]
    null, shared = rest(candidate_set.null), rest(candidate_set.shared)
    return replace(candidate_set, candidates=candidates, null=null, shared=shared)


def _sentence(name: str, weight: float, ahead: Side, behind: Side) -> str:
    favoured, other = (ahead, behind) if weight > 0 else (behind, ahead)
    how = "strongly " if abs(weight) >= 2 else "slightly " if abs(weight) < 0.5 else ""
    sides = f"{called(favoured, other)} over {called(other, favoured)}"
    return f"{name[0].upper()}{name[1:]} {how}favours {sides}."


def called(side: Side, rival: Side) -> str:
    if side is None:
        return NULL
    if side.value is None:
        return "the text that could not be settled"
    return quoted(side.value, rival and rival.value)
