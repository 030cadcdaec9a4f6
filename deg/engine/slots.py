"""A plan laid over one document: a slot for each leaf, with the arrays' items spelled out."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from deg.api.pins import Row
from deg.api.response import Answer, ArrayAnswer
from deg.engine.ballot import Ballot, Candidate, Contest, softmax
from deg.engine.places import RowPlace
from deg.engine.values import canonical
from deg.schema.plan import Array, Leaf, Positions, Record
from deg.spans import Span


@dataclass(frozen=True)
class Verdict:
    """What a ballot comes to. Candidates with the same value pool their probability."""

    ranked: list[tuple[Candidate, float]]
    """The best candidate for each value, and the value's probability; best first."""
    null: float
    unlisted: float
    prefers_null: bool

    @property
    def choice(self) -> Candidate | None:
        return None if self.prefers_null else self.ranked[0][0]

    @property
    def confidence(self) -> float:
        return self.null if self.prefers_null else self.ranked[0][1]


def verdict_of(ballot: Ballot, logits: NDArray[np.float64], margin: float) -> Verdict:
    *chances, null, unlisted = softmax(logits).tolist()
    by_value: dict[Hashable, list[tuple[float, Candidate]]] = defaultdict(list)
    for chance, candidate in zip(chances, ballot.candidates, strict=True):
        pools = ballot.contest is Contest.SPAN and candidate.value is not None
        by_value[canonical(candidate.value) if pools else candidate].append((chance, candidate))
    ranked = [
        (max(group, key=lambda pair: pair[0])[1], sum(chance for chance, _ in group))
        for group in by_value.values()
    ]
    ranked.sort(key=lambda pair: -pair[1])
    prefers_null = not ranked or _log(ranked[0][1]) < _log(null) + margin
    return Verdict(ranked, null, unlisted, prefers_null)


def _log(chance: float) -> float:
    return math.log(max(chance, 1e-30))


@dataclass(eq=False)
class Slot:
    leaf: Leaf
    pointer: str
    block: str
    """The pointer of the object or array item that it settles with."""
    rows: tuple[Row, ...] = ()
    prior: float = 1.0
    """The probability that the items it is in exist."""
    margin: float = 0.0
    place: RowPlace | None = None
    ballot: Ballot = field(default_factory=lambda: Ballot(Contest.SPAN, []))
    fixed: Answer | None = None
    """Set where no ballot decides: a pinned, generated or constant value."""
    rescored: NDArray[np.float64] | None = None
    doubt: str | None = None
    """Why the model cannot be trusted with the document, but for plainly labelled values."""

    @property
    def verdict(self) -> Verdict:
        logits = self.ballot.logits if self.rescored is None else self.rescored
        return verdict_of(self.ballot, logits, self.margin)

    @property
    def span(self) -> Span | None:
        """Of the present answer."""
        answer = self.fixed or self.verdict.choice
        return answer.span if answer else None

    @property
    def absence(self) -> float:
        return float(self.fixed.value is None) if self.fixed else self.verdict.null


@dataclass(eq=False)
class Group:
    node: Record | Positions
    parts: list[Branch]
    rest: Listing | None = None
    pointer: str = ""

    def addressed(self, count: int, rest: ArrayAnswer) -> ArrayAnswer:
        """An array addressed by index that has its first `count` positions, and then `rest`."""
        rows, confidence = [], rest.confidence
        for index, part in enumerate(self.parts):
            slots = list(slots_of(part))
            spans = [slot.span for slot in slots]
            absence = math.prod(slot.absence for slot in slots)
            confidence *= 1 - absence if index < count else absence
            rows.append(Row(f"p{index}", min(filter(None, spans), default=None)))
        doubt = rest.doubt or next((slot.doubt for slot in slots_of(self)), None)
        return ArrayAnswer((*rows[:count], *rest.rows), round(confidence, 4), doubt)


@dataclass(eq=False)
class Listing:
    node: Array
    pointer: str
    items: list[Branch]
    answer: ArrayAnswer
    ballots: list[Ballot] = field(default_factory=list)
    """Of every possible item, chosen or not."""


Branch = Slot | Group | Listing


def slots_of(branch: Branch) -> Iterator[Slot]:
    match branch:
        case Slot():
            yield branch
        case Group():
            for part in (*branch.parts, *filter(None, [branch.rest])):
                yield from slots_of(part)
        case Listing():
            for item in branch.items:
                yield from slots_of(item)
