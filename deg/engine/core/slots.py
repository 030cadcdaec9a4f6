"""A plan laid over one document: a slot for each leaf, with the arrays' items spelled out."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from deg.api.pins import Row
from deg.api.response import Answer, ArrayAnswer
from deg.engine.core.absence import prefers_null
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task, softmax
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.values import canonical
from deg.schema.plan import Array, Kind, Leaf, Positions, Record
from deg.spans import Span


@dataclass(frozen=True)
class Prediction:
    """What a candidate set comes to. Candidates with the same value pool their probability."""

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


def predict(candidate_set: CandidateSet, logits: NDArray[np.float64], margin: float) -> Prediction:
    *probabilities, null, unlisted = softmax(logits).tolist()
    by_value: dict[Hashable, list[tuple[float, Candidate]]] = defaultdict(list)
    for probability, candidate in zip(probabilities, candidate_set.candidates, strict=True):
        pools = candidate_set.task is Task.SPAN and candidate.value is not None
        by_value[canonical(candidate.value) if pools else candidate].append(
            (probability, candidate)
        )
    ranked = [
        (max(group, key=lambda pair: pair[0])[1], sum(probability for probability, _ in group))
        for group in by_value.values()
    ]
    ranked.sort(key=lambda pair: -pair[1])
    best = ranked[0][1] if ranked else None
    return Prediction(ranked, null, unlisted, prefers_null(best, null, margin))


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
    place: RowRegion | None = None
    candidate_set: CandidateSet = field(default_factory=lambda: CandidateSet(Task.SPAN, []))
    fixed: Answer | None = None
    """Set where no candidate set decides: a pinned, generated or constant value."""
    rescored: NDArray[np.float64] | None = None
    doubt: str | None = None
    """Why its answer needs review, unless that is a plainly labelled value outside any list."""
    whole: Slot | None = None
    """The sibling whose value its own may be a part of, as a city is of an address."""
    neighbours: list[Slot] = field(default_factory=list, repr=False)
    """The same leaf in the rows before and after its own."""
    captioned: Span | None = None
    """Where its value is, if its label is a caption. Any other answer needs review."""

    @property
    def prediction(self) -> Prediction:
        logits = self.candidate_set.logits if self.rescored is None else self.rescored
        return predict(self.candidate_set, logits, self.margin)

    @property
    def span(self) -> Span | None:
        """Of the present answer."""
        answer = self.fixed or self.prediction.choice
        return answer.span if answer else None

    @property
    def absence(self) -> float:
        return float(self.fixed.value is None) if self.fixed else self.prediction.null

    @property
    def null_confidence(self) -> float:
        """A neighbour that is no row of its own is a part of this one, and may have the value."""
        kept = (1 - (1 - other.prior) * (1 - other.absence) for other in self.neighbours)
        return self.prediction.null * self.prior * math.prod(kept)


@dataclass(eq=False)
class Group:
    node: Record | Positions
    parts: list[Branch]
    rest: ArraySlots | None = None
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
class ArraySlots:
    node: Array
    pointer: str
    items: list[Branch]
    answer: ArrayAnswer
    candidate_sets: list[CandidateSet] = field(default_factory=list)
    """Of every possible item, chosen or not."""


Branch = Slot | Group | ArraySlots


def branches_of(branch: Branch) -> Iterator[Branch]:
    """The branch, and then all below it."""
    yield branch
    if not isinstance(branch, Slot):
        below = branch.items if isinstance(branch, ArraySlots) else [*branch.parts, branch.rest]
        for each in filter(None, below):
            yield from branches_of(each)


def slots_of(branch: Branch) -> Iterator[Slot]:
    return (each for each in branches_of(branch) if isinstance(each, Slot))


def link_neighbours(items: list[Branch], depth: int) -> None:
    """For the leaves of an array's items, which are in `depth` rows."""
    rows = ({s.leaf.path: s for s in slots_of(item) if len(s.rows) == depth} for item in items)
    for above, below in pairwise(rows):
        for path in above.keys() & below.keys():
            above[path].neighbours.append(below[path])
            below[path].neighbours.append(above[path])


def is_open(leaf: Leaf) -> bool:
    """Whether there is anything to decide: a required constant has only one answer."""
    return leaf.kind is Kind.DECIDE and len(leaf.choices) + leaf.may_be_absent > 1
