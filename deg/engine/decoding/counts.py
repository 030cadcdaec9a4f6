"""How many items an array has, and which anchors they are."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from deg.api import ArrayDecode

_PLAUSIBLE = 0.25


def count_distribution(probabilities: Sequence[float]) -> NDArray[np.float64]:
    """The probability of each count from 0 up, if each anchor is an item with its own chance."""
    counts = np.ones(1)
    for probability in probabilities:
        counts = np.convolve(counts, [1 - probability, probability])
    return counts


def choose_anchors(
    probabilities: Sequence[float], decode: ArrayDecode, at_least: int = 0
) -> list[int]:
    """The chosen anchors' indexes, in order."""
    count = sum(probability > 0.5 for probability in probabilities)
    if decode is ArrayDecode.COUNT_PEAKS or (decode is ArrayDecode.HYBRID and not count):
        # Like rows are right or wrong together, so 200 at 0.9 are not 180, nor 200 at 0.02 four.
        plausible = sum(probability > _PLAUSIBLE for probability in probabilities)
        count = int(np.clip(count_distribution(probabilities).argmax(), count, plausible))
    best = sorted(range(len(probabilities)), key=lambda index: -probabilities[index])
    return sorted(best[: max(count, at_least)])
