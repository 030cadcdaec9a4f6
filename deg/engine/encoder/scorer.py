"""The default model's scorer: the reader first, then the slower models where they are needed."""

from collections.abc import Generator, Iterable, Iterator, Sequence

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.context.document import EncodedDocument
from deg.engine.context.queries import columns_of, filter_question, list_words, queries_of
from deg.engine.core.candidate_set import CandidateSet
from deg.engine.core.comparisons import comparisons
from deg.engine.core.language import language_doubt
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.slots import Slot, is_open
from deg.engine.encoder.choices import Decision
from deg.engine.encoder.generation import write
from deg.engine.encoder.list_items import ListItems
from deg.engine.encoder.row_filter import wanted
from deg.engine.encoder.rows import row_candidates
from deg.engine.encoder.spans import Extractor
from deg.layout.words import in_english
from deg.model.query import Query, Role
from deg.model.writer import Writer
from deg.parsers.parsed_value import ParsedValue
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Problem, walk
from deg.spans import Span


class EncoderScorer:
    def __init__(
        self, document: EncodedDocument, plan: FillPlan, writer: Writer | None = None
    ) -> None:
        """A `writer` with an adapter writes generated fields; choices stay with the plain one."""
        self._writer = writer
        self._document, self._plan = document, plan
        self.layout, self.scanner, self.models = document.layout, document.scanner, document.models
        self.queries = queries_of(plan)
        self.context_tokens, self.device = len(document.tokens), str(document.models.device)
        self.doubt = language_doubt(document.scanner)
        self._extractor = Extractor(document, self.queries.values())
        self._list_items = ListItems(self._extractor)

    def warnings(self) -> Iterable[Problem]:
        return ()

    def closeness(self, query: Query, labels: Sequence[str]) -> list[float]:
        asked = [in_english(query.name), query.description, *map(in_english, labels)]
        vectors = self.models.embedder.phrases(asked)
        return [float(each) for each in (vectors[2:] @ vectors[:2].T).max(1)]

    def read(self) -> Iterator[float]:
        return self._document.read(list(self._whole_document_queries()))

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
                yield from Decision(self._document, node, query).queries

    def leaf(
        self, leaf: Leaf, place: RowRegion | None, also: Sequence[ParsedValue] = ()
    ) -> CandidateSet:
        query = self.queries[leaf]
        if leaf.kind is Kind.DECIDE:
            return Decision(self._document, leaf, query, place).candidate_sets()[0]
        return self._extractor.value(leaf, query, place, also)

    def items(self, array: Array, region: Span, place: RowRegion | None) -> list[CandidateSet]:
        item, query = array.item, self.queries[array]
        if not isinstance(item, Leaf):
            grids = comparisons(self.layout, array, region)
            columns = columns_of(array, self.queries)
            return row_candidates(self._document, query, columns, region, grids)
        if item.kind is Kind.DECIDE and item.choices:
            return Decision(self._document, item, query, place).candidate_sets()
        return (
            self._list_items.candidate_sets(item, query, region)
            if item.kind is Kind.EXTRACT
            else []
        )

    def wanted(self, array: Array, rows: Sequence[Span]) -> Iterable[float]:
        question = filter_question(self.queries[array].subject, list_words(array))
        return wanted(self._document, question, rows)

    def write(
        self, slot: Slot, options: FillOptions, place: RowRegion | None
    ) -> Generator[Leaf, None, Answer]:
        within = place.passage if place else None
        return write(self._document, slot, self.queries[slot.leaf], options, within, self._writer)


def _is_asked(leaf: Leaf, query: Query) -> bool:
    return is_open(leaf) or (query.role is Role.CHOICES and bool(leaf.choices))
