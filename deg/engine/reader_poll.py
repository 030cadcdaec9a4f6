"""The default model's poll: the reader first, then the slower models where they are needed."""

from collections.abc import Generator, Iterator, Sequence

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.anchors import anchor_ballots
from deg.engine.ballot import Ballot
from deg.engine.choices import Decision, is_open
from deg.engine.comparisons import comparisons
from deg.engine.doubts import language_doubt
from deg.engine.extraction import Extractor
from deg.engine.itemiser import Itemiser
from deg.engine.places import RowPlace
from deg.engine.questions import columns_of, queries_of
from deg.engine.second_opinion import consult, is_doubtful
from deg.engine.slots import Slot
from deg.engine.study import Study
from deg.engine.writing import write
from deg.model.query import Query, Role
from deg.parsers.reading import Reading
from deg.schema.plan import Array, FillPlan, Kind, Leaf, walk
from deg.spans import Span


class ReaderPoll:
    def __init__(self, study: Study, plan: FillPlan) -> None:
        self._study, self._plan = study, plan
        self.page, self.scanner, self.models = study.page, study.scanner, study.models
        self.queries = queries_of(plan)
        self.context_tokens, self.device = len(study.tokens), str(study.models.device)
        self.doubt = language_doubt(study.scanner)
        self._extractor = Extractor(study, self.queries.values())
        self._itemiser = Itemiser(self._extractor)

    def read(self) -> Iterator[float]:
        return self._study.read(list(self._whole_document_queries()))

    def _whole_document_queries(self) -> Iterator[Query]:
        """A choice inside an item is asked of that item alone."""
        inside = {
            below
            for node in walk(self._plan.root)
            if isinstance(node, Array) and not isinstance(node.item, Leaf)
            for below in walk(node.item)
        }
        for node, query in self.queries.items():
            if query.role is Role.ANCHOR or (isinstance(node, Leaf) and node.kind is Kind.EXTRACT):
                yield query
            elif isinstance(node, Leaf) and node not in inside and _is_asked(node, query):
                yield from Decision(self._study, node, query).queries

    def leaf(self, leaf: Leaf, place: RowPlace | None, also: Sequence[Reading] = ()) -> Ballot:
        query = self.queries[leaf]
        if leaf.kind is Kind.DECIDE:
            return Decision(self._study, leaf, query, place).ballots()[0]
        ballot = self._extractor.value(leaf, query, place, also)
        if is_doubtful(ballot, self.page, place):
            return consult(self._extractor, leaf, query, ballot, place)
        return ballot

    def items(self, array: Array, region: Span, place: RowPlace | None) -> list[Ballot]:
        item, query = array.item, self.queries[array]
        if not isinstance(item, Leaf):
            grids = comparisons(self.page, array, region)
            columns = columns_of(array, self.queries)
            return anchor_ballots(self._study, query, columns, region, grids)
        if item.kind is Kind.DECIDE and item.choices:
            return Decision(self._study, item, query, place).ballots()
        return self._itemiser.ballots(item, query, region) if item.kind is Kind.EXTRACT else []

    def write(
        self, slot: Slot, options: FillOptions, place: RowPlace | None
    ) -> Generator[Leaf, None, Answer]:
        within = place.passage if place else None
        return write(self._study, slot, self.queries[slot.leaf], options, within)


def _is_asked(leaf: Leaf, query: Query) -> bool:
    return is_open(leaf) or (query.role is Role.CHOICES and bool(leaf.choices))
