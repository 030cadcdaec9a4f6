"""What a ranker was taught: linear weights on top of its networks, for all fields and each."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from deg.engine.core.candidate_set import CandidateSet, Features
from deg.registry.linear_adapter import LinearAdapter, stored_name


def terms(candidate_set: CandidateSet) -> Iterator[tuple[int, str, Features]]:
    """An index into the logits, a scope, and the features that the scope weighs there."""
    rows = [candidate.features for candidate in candidate_set.candidates]
    rows += [candidate_set.null | {"is null": 1.0}, {"is unlisted": 1.0}]
    for index, features in enumerate(rows):
        yield index, candidate_set.task, features
        if candidate_set.subject:
            cues = (
                candidate_set.candidates[index].cues
                if index < len(candidate_set.candidates)
                else ()
            )
            yield (
                index,
                f"{candidate_set.task} {candidate_set.subject}",
                features | dict.fromkeys(cues, 1.0),
            )


def logit_offsets(adapter: LinearAdapter, candidate_set: CandidateSet) -> NDArray[np.float64]:
    """What the adapter adds to the candidate set's logits."""
    added = np.zeros(len(candidate_set.candidates) + 2)
    for index, scope, features in terms(candidate_set) if adapter.weights else ():
        if weights := adapter.weights.get(scope):
            added[index] += sum(
                weights.get(stored_name(adapter.salt, scope, name), 0.0) * x
                for name, x in features.items()
            )
    return added
