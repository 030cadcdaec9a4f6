"""What a fill needs of a model: candidates, with features, for each part of the plan."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.core.candidate_set import CandidateSet
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.slots import Slot
from deg.layout.text_layout import TextLayout
from deg.model.query import Query
from deg.parsers.parsed_value import ParsedValue
from deg.parsers.scanner import Scanner
from deg.schema.plan import Array, Leaf, Node, Problem
from deg.spans import Span


class Scorer(Protocol):
    """Candidate sets come back unranked. `place` is the array item that a node is in, if any."""

    @property
    def layout(self) -> TextLayout: ...

    @property
    def scanner(self) -> Scanner: ...

    @property
    def queries(self) -> Mapping[Node, Query]: ...

    @property
    def context_tokens(self) -> int: ...

    @property
    def device(self) -> str: ...

    @property
    def doubt(self) -> str | None:
        """Why the model cannot be trusted with this document, as a sentence for the user."""
        ...

    def warnings(self) -> Iterable[Problem]: ...

    def closeness(self, query: Query, labels: Sequence[str]) -> list[float]:
        """How near each label is to the field in meaning, from 0 to 1."""
        ...

    def read(self) -> Iterator[float]:
        """Go over the document, before any candidate set; yields the share that is done."""
        ...

    def leaf(
        self, leaf: Leaf, place: RowRegion | None, also: Sequence[ParsedValue] = ()
    ) -> CandidateSet:
        """For an extracted or a decided leaf; `also` stand on it, shortlisted or not."""
        ...

    def items(self, array: Array, region: Span, place: RowRegion | None) -> list[CandidateSet]:
        """One for each possible item, in document order, or for each choice of a multi-select."""
        ...

    def wanted(self, array: Array, rows: Sequence[Span]) -> Iterable[float]:
        """For each of its likely items, in document order, the probability that it wants it."""
        ...

    def write(
        self, slot: Slot, options: FillOptions, place: RowRegion | None
    ) -> Generator[Leaf, None, Answer]:
        """A generated leaf's answer; yields the leaf after each token."""
        ...
