"""The default model's scorer, with a language model as second reader of the doubtful fields."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from deg.api.review import DEFAULT_THRESHOLD
from deg.engine.causal_lm.prefix_cache import PrefixCache
from deg.engine.causal_lm.scorer import CausalLMScorer
from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import (
    Candidate,
    CandidateSet,
    ModelCall,
    Task,
    sigmoid,
    softmax,
)
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.slots import predict
from deg.engine.core.timing import stage
from deg.engine.core.values import canonical
from deg.engine.encoder.scorer import EncoderScorer
from deg.engine.features.second_reader import SECOND_READER, add_opinions
from deg.engine.ranking.ranker import Ranker
from deg.model.writer import Writer
from deg.parsers.parsed_value import ParsedValue
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, Problem
from deg.spans import Span, overlap

_SHARE = "reader share of the value"
_NEW_READINGS = 3
_FAINTEST = 0.05
"""A value that the second reader gives less does not join the candidates."""
_OF_AN_ITEM = ", of an item"


class CarefulScorer(EncoderScorer):
    """`first` is the untaught ranker, so that teaching does not shift the features that it fits."""

    def __init__(
        self,
        document: EncodedDocument,
        plan: FillPlan,
        writer: Writer | None,
        prefix_cache: PrefixCache,
        first: Ranker,
        doubtful: Collection[Node],
    ) -> None:
        super().__init__(document, plan, writer)
        self._second = CausalLMScorer(prefix_cache, plan, only=doubtful)
        self._rank, self._doubtful = first.rank, doubtful

    def warnings(self) -> Iterable[Problem]:
        return self._second.warnings()

    def read(self) -> Iterator[float]:
        yield from (0.0 for _ in super().read())
        yield from self._second.read()

    def leaf(
        self, leaf: Leaf, place: RowRegion | None, also: Sequence[ParsedValue] = ()
    ) -> CandidateSet:
        found = super().leaf(leaf, place, also)
        if leaf not in self._doubtful or not self._is_doubtful(found, place):
            return found
        if leaf.kind is Kind.DECIDE:
            odds, call = self._odds(leaf, leaf, place)
            *shares, none = softmax([*(odds[canonical(c.value)] for c in found.candidates), 0.0])
            return self._compared(found, shares, none, [call])
        with stage("Second reader"):
            opinion = self._second.leaf(leaf, place)
        if new := _readings(opinion, unlike=found.candidates):
            found = super().leaf(leaf, place, [*also, *new])
        shares = _shares(found, opinion.candidates)
        return self._compared(found, shares, opinion.null["reader share"], opinion.asked)

    def _is_doubtful(self, found: CandidateSet, place: RowRegion | None) -> bool:
        """A column may be doubtful in only some of its rows."""
        return (
            not place or predict(found, self._rank(found).logits, 0).confidence < DEFAULT_THRESHOLD
        )

    def items(self, array: Array, region: Span, place: RowRegion | None) -> list[CandidateSet]:
        found, item = super().items(array, region, place), array.item
        if array not in self._doubtful or not found:
            return found
        if isinstance(item, Leaf) and item.kind is Kind.DECIDE:
            odds, call = self._odds(item, array, place)
            shares = [[float(sigmoid(odds[canonical(s.candidates[0].value)]))] for s in found]
            calls = [call]
        else:
            with stage("Second reader"):
                opinions = self._second.items(array, region, place)
            listed = [candidate for each in opinions for candidate in each.candidates]
            if isinstance(item, Leaf):
                found = self._with_new_items(array, item, found, opinions)
            shares = [self._item_shares(each, listed) for each in found]
            calls = list(dict.fromkeys(call for each in opinions for call in each.asked))
        return [
            self._compared(each, own, 1 - max(own), calls, _OF_AN_ITEM)
            for each, own in zip(found, shares, strict=True)
        ]

    def _with_new_items(
        self, array: Array, item: Leaf, found: list[CandidateSet], opinions: list[CandidateSet]
    ) -> list[CandidateSet]:
        known = [candidate for each in found for candidate in each.candidates]
        for opinion in opinions:
            new = _readings(opinion, unlike=known)
            if new and not any(c.span and overlap(c.span, new[0].span) for c in known):
                found = [*found, self._extractor.candidate_set(item, self.queries[array], new)]
        return sorted(found, key=lambda each: each.candidates[0].span or (0, 0))

    def _item_shares(self, found: CandidateSet, listed: Sequence[Candidate]) -> list[float]:
        """A row is listed by one of its values, which need not be its anchor."""
        if found.task is not Task.ANCHOR:
            return _shares(found, listed)
        row = self.layout.sentence_at((found.candidates[0].span or (0, 0))[0])
        near = (c.features["reader chance"] for c in listed if c.span and overlap(c.span, row))
        return [max(near, default=0.0)]

    @stage("Second reader")
    def _odds(
        self, leaf: Leaf, node: Node, place: RowRegion | None
    ) -> tuple[dict[object, float], ModelCall]:
        prompt = self._second.choice(leaf, node, place)
        best = map(max, zip(*map(prompt.odds, prompt.windows), strict=True))
        return dict(zip(map(canonical, leaf.choices), best, strict=True)), prompt.call

    def _compared(
        self,
        found: CandidateSet,
        shares: Sequence[float],
        none: float,
        calls: Sequence[ModelCall],
        suffix: str = "",
    ) -> CandidateSet:
        add_opinions(self._rank(found), shares, none, suffix)
        found.asked += [ModelCall(SECOND_READER, call.question, call.passages) for call in calls]
        return found


def _shares(found: CandidateSet, opinions: Sequence[Candidate]) -> list[float]:
    """The second reader's probability of each candidate's value."""
    ordered = sorted(opinions, key=lambda each: each.features[_SHARE])
    by_value = {canonical(each.value): each.features[_SHARE] for each in ordered}
    return [by_value.get(canonical(each.value), 0.0) for each in found.candidates]


def _readings(opinion: CandidateSet, unlike: Sequence[Candidate]) -> list[ParsedValue]:
    """The second reader's likeliest values that are not among those."""
    seen, new = {canonical(each.value) for each in unlike}, []
    for each in sorted(opinion.candidates, key=lambda each: -each.features["reader share"]):
        if each.reading and each.features[_SHARE] > _FAINTEST and canonical(each.value) not in seen:
            seen.add(canonical(each.value))
            new.append(each.reading)
    return new[:_NEW_READINGS]
