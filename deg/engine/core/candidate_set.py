"""The rival answers to one field, with the features that the ranker weighs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deg.parsers.parsed_value import ParsedValue
from deg.spans import Span

Features = dict[str, float]
"""Named measurements, scaled to about ±1. One that is left out is 0."""


class Task(StrEnum):
    """The sorts of candidate set; each has a network of its own."""

    SPAN = "span"
    ANCHOR = "anchor"
    CHOICE = "choice"


@dataclass(eq=False)
class Candidate:
    value: Any
    span: Span | None
    features: Features = field(default_factory=dict)
    reading: ParsedValue | None = None
    cues: Sequence[str] = ()
    """Words in and around it, which only a taught ranker weighs."""


@dataclass(frozen=True)
class ModelCall:
    """What one model was asked, and the parts of the document that it was shown."""

    model: str
    question: str
    passages: tuple[Span, ...]


@dataclass(eq=False)
class CandidateSet:
    task: Task
    candidates: list[Candidate]
    null: Features = field(default_factory=dict)
    """The features of there being no answer."""
    shared: Features = field(default_factory=dict)
    """What holds for every candidate."""
    logits: NDArray[np.float64] = field(default_factory=lambda: np.array([0.0, -np.inf]))
    """From the ranker: each candidate, then null, then an answer that is not listed."""
    offsets: NDArray[np.float64] | float = 0.0
    """Added to the logits whenever it is ranked, for what the ranker cannot know."""
    asked: list[ModelCall] = field(default_factory=list)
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
    """Log odds as features, with the extremes cut off."""
    return max(-12.0, min(float(log_odds), 12.0)) / 4
