"""How a model did before and after it was taught, on documents that it was not taught on."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deg.engine.core.candidate_set import softmax
from deg.engine.core.slots import predict
from deg.training.examples import Example

_LOSS_RATIO_TO_KEEP = 0.97


class TeachingError(ValueError):
    """The documents are not enough to teach with."""


@dataclass(frozen=True)
class Grade:
    f1: float
    """Over the checked values, each filled on its own and with its row given."""
    surprise: float
    """The log loss: the mean negative log probability of the right answer."""


@dataclass(frozen=True)
class TeachingOutcome:
    documents: int
    held_aside: int
    """How many of them the grades are from."""
    is_deep: bool
    before: Grade
    after: Grade

    @property
    def is_better(self) -> bool:
        before, after = self.before, self.after
        is_surer = after.surprise < _LOSS_RATIO_TO_KEEP * before.surprise
        return after.f1 > before.f1 or (after.f1 == before.f1 and is_surer)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        return (
            f"On {self.held_aside:,} documents held aside, F1 was {self.before.f1:.2f} before "
            f"teaching and {self.after.f1:.2f} after."
        )


@dataclass(frozen=True)
class Learned:
    documents: int
    layouts: int
    """How many documents the layout memory has, and how many layouts they come to."""
    weights: TeachingOutcome | None
    """None if there were too few documents to fit any."""

    @property
    def is_kept(self) -> bool:
        return bool(self.layouts or (self.weights and self.weights.is_better))


def grade(examples: Sequence[Example], logits: Iterable[NDArray[np.float64]]) -> Grade:
    right = wanted = filled = 0
    losses = []
    for example, row in zip(examples, logits, strict=True):
        candidate_set = example.candidate_set
        row = row[: len(candidate_set.candidates) + 2]
        losses.append(-np.log(max(softmax(row)[example.right].sum(), 1e-6)))
        choice = predict(candidate_set, row, 0.0).choice
        # Finding or inventing a row's anchor counts as it does for a value.
        is_right = choice is not None and candidate_set.candidates.index(choice) in example.right
        right += is_right
        filled += choice is not None
        wanted += is_right or len(candidate_set.candidates) not in example.right
    f1 = 2 * right / (wanted + filled) if wanted + filled else 1.0
    return Grade(round(f1, 4), round(float(np.mean(losses)), 4))
