"""A set of rival answers with the evidence for each, which the ranker turns into probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deg.parsers.reading import Reading
from deg.spans import Span

Evidence = dict[str, float]
"""Named measurements, scaled to about ±1. One that is left out is 0."""


class Contest(StrEnum):
    """The sorts of ballot; each has a network of its own."""

    SPAN = "span"
    ANCHOR = "anchor"
    CHOICE = "choice"


@dataclass(eq=False)
class Candidate:
    value: Any
    span: Span | None
    evidence: Evidence = field(default_factory=dict)
    reading: Reading | None = None
    cues: Sequence[str] = ()
    """Words in and around it, which only a taught ranker weighs."""


@dataclass(frozen=True)
class Asked:
    """What one model was asked, and the parts of the document that it was shown."""

    model: str
    question: str
    passages: tuple[Span, ...]


@dataclass(eq=False)
class Ballot:
    contest: Contest
    candidates: list[Candidate]
    null: Evidence = field(default_factory=dict)
    """The evidence that there is no answer."""
    shared: Evidence = field(default_factory=dict)
    """What holds for every candidate."""
    logits: NDArray[np.float64] = field(default_factory=lambda: np.array([0.0, -np.inf]))
    """From the ranker: each candidate, then null, then an answer that is not on the ballot."""
    offsets: NDArray[np.float64] | float = 0.0
    """Added to the logits whenever it is ranked, for what the ranker cannot know."""
    asked: list[Asked] = field(default_factory=list)
    subject: str = ""
    """The field's name, by which a taught ranker knows it."""

    @property
    def probabilities(self) -> NDArray[np.float64]:
        return softmax(self.logits)

    @property
    def presence(self) -> float:
        """The probability that there is an answer."""
        return 1 - float(self.probabilities[-2])

    @property
    def leader(self) -> Candidate:
        return self.candidates[int(self.logits[:-2].argmax())]


def log_softmax(logits: Any) -> NDArray[np.float64]:
    shifted: NDArray[np.float64] = np.asarray(logits, np.float64) - np.logaddexp.reduce(logits)
    return shifted


def softmax(logits: Any) -> NDArray[np.float64]:
    return np.exp(log_softmax(logits))


def sigmoid(log_odds: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(np.asarray(log_odds) / 2)


def scaled(log_odds: float) -> float:
    """Log odds as evidence, with the extremes cut off."""
    return max(-12.0, min(float(log_odds), 12.0)) / 4
