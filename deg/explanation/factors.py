"""Which evidence put one answer ahead of another, found by ranking again without it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from deg.engine.ballot import Ballot, Candidate, Evidence
from deg.engine.ranker import Ranker
from deg.explanation.evidence import SETTLED, TAUGHT, plain_name
from deg.explanation.facts import Factor
from deg.explanation.wording import NULL, quoted

_MOST = 6
_FAINTEST = 0.1  # nats

Side = Candidate | None
"""None is null."""


def factors(
    ballot: Ballot, settled: NDArray[np.float64], ranker: Ranker, ahead: Side, behind: Side
) -> tuple[Factor, ...]:
    """`settled` are the ballot's logits after the rounds. The ballot is left as it is."""
    rows = [*ballot.candidates, None]
    first, second = rows.index(ahead), rows.index(behind)

    def lead(logits: NDArray[np.float64]) -> float:
        return float(logits[first] - logits[second])

    own = lead(ballot.logits)
    weights: list[tuple[str, float, tuple[str, ...]]] = [(SETTLED, lead(settled) - own, ())]
    for name, columns in _differences(ballot, ahead, behind):
        if ahead is None or behind is None:
            changed = _without(ballot, columns)
        else:
            changed = _levelled(ballot, columns, ahead, behind)
        weights.append((name, own - lead(ranker.rank(changed).logits), columns))
    if any(side and side.cues for side in (ahead, behind)):
        plain = replace(ballot, candidates=[replace(each, cues=()) for each in ballot.candidates])
        weights.append((TAUGHT, own - lead(ranker.rank(plain).logits), ()))
    weights = [each for each in weights if abs(each[1]) >= _FAINTEST]
    weights.sort(key=lambda each: -abs(each[1]))
    return tuple(
        Factor(name, round(weight, 2), columns, _sentence(name, weight, ahead, behind))
        for name, weight, columns in weights[:_MOST]
    )


def _differences(
    ballot: Ballot, ahead: Side, behind: Side
) -> Iterator[tuple[str, tuple[str, ...]]]:
    one, other = (
        ballot.null if side is None else ballot.shared | side.evidence for side in (ahead, behind)
    )
    groups = defaultdict(list)
    for column in sorted(one.keys() | other.keys()):
        if one.get(column, 0) != other.get(column, 0) and (name := plain_name(column)):
            groups[name].append(column)
    return ((name, tuple(columns)) for name, columns in groups.items())


def _levelled(
    ballot: Ballot, columns: Collection[str], ahead: Candidate, behind: Candidate
) -> Ballot:
    """Two candidates are given the same evidence, so that it no longer tells them apart."""
    same = {column: (ballot.shared | ahead.evidence).get(column, 0.0) for column in columns}
    levelled = replace(behind, evidence=behind.evidence | same)
    return replace(ballot, candidates=[levelled if c is behind else c for c in ballot.candidates])


def _without(ballot: Ballot, columns: Collection[str]) -> Ballot:
    """Null has evidence of another sort, so the columns are taken from the whole ballot."""

    def rest(evidence: Evidence) -> Evidence:
        return {column: value for column, value in evidence.items() if column not in columns}

    candidates = [replace(each, evidence=rest(each.evidence)) for each in ballot.candidates]
    return replace(
        ballot, candidates=candidates, null=rest(ballot.null), shared=rest(ballot.shared)
    )


def _sentence(name: str, weight: float, ahead: Side, behind: Side) -> str:
    favoured, other = (ahead, behind) if weight > 0 else (behind, ahead)
    how = "strongly " if abs(weight) >= 2 else "slightly " if abs(weight) < 0.5 else ""
    return f"{name[0].upper()}{name[1:]} {how}favours {called(favoured)} over {called(other)}."


def called(side: Side) -> str:
    if side is None:
        return NULL
    return "the text that could not be settled" if side.value is None else quoted(side.value)
