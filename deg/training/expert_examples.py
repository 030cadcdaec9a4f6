"""What a backbone should reply to each of a case's questions, in the tokens that a fill uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from deg.engine.causal_lm import prompts
from deg.engine.causal_lm.lists import key_leaf
from deg.engine.causal_lm.prefix_cache import PrefixCache
from deg.engine.causal_lm.prompts import Prompt
from deg.engine.causal_lm.scorer import CausalLMScorer
from deg.engine.core.row_regions import row_regions
from deg.engine.core.slots import is_open
from deg.evaluation.cases import Case
from deg.model.causal.backbone import Backbone
from deg.schema.plan import Array, Kind, Leaf, Node, Record
from deg.spans import Span
from deg.training.alignment import Aligner, TrueRow, Truth


@dataclass(frozen=True)
class Reply:
    role: str
    document: Sequence[int]
    question: Sequence[int]
    answer: Sequence[int]


class _ReplyBuilder:
    def __init__(self, case: Case, prefix_cache: PrefixCache) -> None:
        self._case, self._prefix_cache, self._layout = case, prefix_cache, prefix_cache.layout
        self._scorer = CausalLMScorer(prefix_cache, case.request.plan)
        (window,) = prefix_cache.windows
        self._document = prefix_cache.backbone.chat.opening + prefix_cache.document_ids(window)

    def replies(self) -> Iterator[Reply]:
        case = self._case
        found = Aligner(case, self._layout, self._prefix_cache.scanner).align()
        for truth in found.leaves.values():
            if case.knows(truth.leaf.path):
                yield from self._leaf(truth, "")
        for array, rows in found.arrays.items():
            if isinstance(array, Array) and case.known is None:
                yield from self._array(array, rows)
        yield from self._written(case.request.plan.root, case.gold)

    def _reply(self, prompt: Prompt, first: str, *pieces: str) -> Reply:
        """Each piece is tokenized apart, as a fill feeds or decodes it."""
        ids_of = self._prefix_cache.lexicon.ids
        lead, ids = ids_of(prompt.lead), ids_of(prompt.lead + first)
        given = next((n for n, token in enumerate(lead) if ids[n : n + 1] != [token]), len(lead))
        answer = ids[given:] + [token for piece in pieces for token in ids_of(piece)]
        question = self._prefix_cache.question_ids(prompt) + ids[:given]
        room = self._prefix_cache.backbone.reader.limit - len(self._document) - len(question)
        return Reply("reader", self._document, question, answer[:room])

    def _words(self, span: Span) -> str:
        return self._prefix_cache.quotable(span).data.decode()

    def _leaf(self, truth: Truth, row: str) -> Iterator[Reply]:
        leaf, query = truth.leaf, self._scorer.queries[truth.leaf]
        if leaf.kind is Kind.DECIDE and not is_open(leaf):
            return
        prompt = (prompts.choice if leaf.kind is Kind.DECIDE else prompts.value)(query, row)
        if truth.value is None:
            yield self._reply(prompt, prompts.NULL + prompts.CLOSE)
        elif leaf.kind is Kind.DECIDE and truth.value in leaf.choices:
            options = prompts.options(query, leaf.choices)
            yield self._reply(prompt, options[leaf.choices.index(truth.value)])
        elif leaf.kind is Kind.EXTRACT and truth.places:
            words = self._words(truth.chosen or truth.places[0])
            yield self._reply(prompt, prompts.QUOTE, words, '"' + prompts.CLOSE)

    def _array(self, array: Array, rows: list[TrueRow]) -> Iterator[Reply]:
        query, key = self._scorer.queries[array], key_leaf(array)
        cells = [cell for row in rows for cell in row.cells if cell.leaf is key]
        if array.is_multi_select:
            chosen = [cell.value for cell in cells]
            for choice, words in zip(key.choices, query.options, strict=True):
                answer = prompts.selected(words, choice in chosen)
                yield self._reply(prompts.selection(query, ""), answer)
            return
        anchors = sorted(cell.chosen for cell in cells if cell.chosen)
        if len(anchors) < len(rows):
            return
        listing = self._scorer.listing(array, "")
        if not rows:
            yield self._reply(listing, prompts.NO_ITEM)
            return
        pieces = [self._words(anchor) + prompts.NEXT_ITEM for anchor in anchors]
        pieces[-1] = self._words(anchors[-1]) + prompts.LAST_ITEM
        yield self._reply(listing, prompts.FIRST_ITEM, *pieces)
        places = row_regions(self._layout, array, anchors, (0, len(self._layout.text)))
        passages = {place.anchor: self._layout[place.passage] for place in places}
        for row, anchor in zip(rows, cells, strict=False) if key is not array.item else ():
            for cell in row.cells:
                yield from self._leaf(cell, passages[anchor.chosen or anchors[0]])

    def _written(self, node: Node, gold: Any) -> Iterator[Reply]:
        if isinstance(node, Record) and isinstance(gold, dict):
            for below in node.properties:
                yield from self._written(below, gold.get(below.name))
        elif isinstance(node, Leaf) and node.kind is Kind.GENERATE and isinstance(gold, str):
            reply = self._reply(prompts.writing(self._scorer.queries[node], ""), gold)
            answer = [*reply.answer, *self._prefix_cache.backbone.chat.ending]
            yield Reply("writer", reply.document, reply.question, answer)


def replies_of(case: Case, backbone: Backbone) -> list[Reply]:
    """Empty for a document that is longer than one window."""
    request = case.request
    prefix_cache = PrefixCache(request.context_text, request.options.conventions, backbone, None)
    if len(prefix_cache.windows) > 1:
        return []
    return [reply for reply in _ReplyBuilder(case, prefix_cache).replies() if reply.answer]
