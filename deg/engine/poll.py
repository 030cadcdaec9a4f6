"""What a fill needs of a model: ballots on one plan over one document."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Protocol

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.ballot import Ballot
from deg.engine.places import RowPlace
from deg.engine.slots import Slot
from deg.layout.page import Page
from deg.model.query import Query
from deg.parsers.reading import Reading
from deg.parsers.scanner import Scanner
from deg.schema.plan import Array, Leaf, Node
from deg.spans import Span


class Poll(Protocol):
    """Ballots come back unranked. `place` is the array item that a node is in, if any."""

    @property
    def page(self) -> Page: ...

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

    def read(self) -> Iterator[float]:
        """Go over the document, before any ballot; yields the share that is done."""
        ...

    def leaf(self, leaf: Leaf, place: RowPlace | None, also: Sequence[Reading] = ()) -> Ballot:
        """For an extracted or a decided leaf; `also` stand on it, shortlisted or not."""
        ...

    def items(self, array: Array, region: Span, place: RowPlace | None) -> list[Ballot]:
        """One for each possible item, in document order, or for each choice of a multi-select."""
        ...

    def write(
        self, slot: Slot, options: FillOptions, place: RowPlace | None
    ) -> Generator[Leaf, None, Answer]:
        """A generated leaf's answer; yields the leaf after each token."""
        ...
