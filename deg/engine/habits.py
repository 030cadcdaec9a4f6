"""What a ranker was taught: linear weights on top of its networks, for all fields and for each."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from deg.engine.ballot import Ballot, Evidence
from deg.registry.cue_hashes import stored_name

Habits = Mapping[str, Mapping[str, float]]
"""By scope, the weight of each piece of evidence and each cue, under its `stored_name`."""


def terms(ballot: Ballot) -> Iterator[tuple[int, str, Evidence]]:
    """An index into the ballot's logits, a scope, and the measurements that it weighs there."""
    rows = [candidate.evidence for candidate in ballot.candidates]
    rows += [ballot.null | {"is null": 1.0}, {"is unlisted": 1.0}]
    for index, evidence in enumerate(rows):
        yield index, ballot.contest, evidence
        if ballot.subject:
            cues = ballot.candidates[index].cues if index < len(ballot.candidates) else ()
            yield index, f"{ballot.contest} {ballot.subject}", evidence | dict.fromkeys(cues, 1.0)


def nudges(habits: Habits, salt: str, ballot: Ballot) -> NDArray[np.float64]:
    """What the habits add to the ballot's logits."""
    added = np.zeros(len(ballot.candidates) + 2)
    for index, scope, evidence in terms(ballot) if habits else ():
        if weights := habits.get(scope):
            added[index] += sum(
                weights.get(stored_name(salt, scope, name), 0.0) * x for name, x in evidence.items()
            )
    return added
