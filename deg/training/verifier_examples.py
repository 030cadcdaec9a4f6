"""Questions for the verifier to train on. As in a fill, the reader chooses each one's passage.

So the wrong answers in a passage are the reader's own mistakes.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from deg.engine.context.candidates import peaks, whole_words
from deg.engine.context.document import EncodedDocument
from deg.engine.context.queries import queries_of, question_of
from deg.engine.core.row_regions import RowRegion, row_regions
from deg.engine.encoder.choices import Decision
from deg.engine.encoder.spans import Extractor
from deg.engine.encoder.verification import item_passages, value_passage
from deg.evaluation.cases import Case
from deg.model.head import Channel
from deg.model.models import Models
from deg.model.query import Query, Role
from deg.model.reader import MAX_OPTIONS
from deg.model.verifier import Output, Question
from deg.parsers.parsed_value import Form
from deg.schema.plan import Array, Kind
from deg.spans import Span, overlap
from deg.training.alignment import Aligner, TrueRow, Truth
from deg.training.corpus import find_words
from deg.training.reader_examples import choice_loss

_DESCRIPTIONS_DROPPED = 0.1
_ANSWERS_CUT = 0.12
"""The share of answered questions that are asked again with the answer's sentence cut out."""
_EASY_KEPT = 0.35
_ITEMS_SHOWN = 8
_CELLS = 2
_LONGEST = 220


@dataclass(frozen=True)
class PassageExample:
    question: Question
    role: Role
    answers: list[Span] | None
    """First and last tokens. Empty where there is none; None where it is not known."""
    chosen: tuple[int, ...] = ()
    ignored: tuple[Span, ...] = ()
    """Other mentions of an item."""

    def loss(self, tokens: Tensor, options: Tensor) -> Tensor:
        """Given the verifier's two outputs."""
        if self.role in (Role.ITEM, Role.ANCHOR):
            return self._tagging_loss(tokens)
        is_choice = bool(self.question.options)
        loss = choice_loss(options, list(self.chosen)) if is_choice else tokens.new_zeros(())
        for end in (Output.START, Output.END) if self.answers is not None else ():
            right = sorted({answer[end] for answer in self.answers or ()})
            loss = loss + choice_loss(tokens[:, end], right) * (0.15 if is_choice else 0.5)
        return loss

    def _tagging_loss(self, tokens: Tensor) -> Tensor:
        wanted, answers = torch.zeros_like(tokens), self.answers or []
        weights = [0.0, 0.0, 0.04] if self.role is Role.ANCHOR else [0.3, 0.3, 0.06]
        counted = tokens.new_tensor(weights).repeat(len(tokens), 1)
        for first, last in self.ignored:
            counted[first : last + 1] = 0
        for first, last in answers:
            wanted[first, Output.START] = wanted[last, Output.END] = 1
            wanted[first : last + 1, Output.INSIDE] = 1
        loss = binary_cross_entropy_with_logits(tokens, wanted, counted, reduction="sum")
        return torch.div(loss, max(len(answers), 1) ** 0.5)


_Draw = Callable[[], Iterator[PassageExample]]


class PassageExamples:
    """Draws examples from one case."""

    def __init__(self, case: Case, models: Models, rng: random.Random) -> None:
        request, self._rng = case.request, rng
        document = EncodedDocument(request.context_text, request.options.conventions, models)
        self._document, self._layout, self._tokens = document, document.layout, document.tokens
        self._queries = queries_of(request.plan)
        self._found = Aligner(case, document.layout, document.scanner).align()
        self._whole = list(range(len(self._tokens)))
        self._is_short = document.passages.is_shown_whole

    def draw(self, count: int) -> list[PassageExample]:
        """About at most so many fields."""
        asked = list(self._askable())
        asked = self._rng.sample(asked, min(count, len(asked)))
        if not self._is_short:
            for _ in self._document.read([query for query, _ in asked if query]):
                pass
        examples = (example for _, draw in asked for example in draw())
        return [each for each in examples if 0 < len(each.question.passage) <= _LONGEST]

    def _askable(self) -> Iterator[tuple[Query | None, _Draw]]:
        """Each with the query that the reader must have answered first."""
        for truth in self._found.leaves.values():
            query = self._queries[truth.leaf]
            if truth.leaf.kind is Kind.DECIDE and 0 < len(query.options) <= MAX_OPTIONS:
                yield query, partial(self._choice, truth)
            elif truth.leaf.kind is Kind.EXTRACT and (truth.places or truth.value is None):
                yield query, partial(self._value, truth)
        for array, rows in self._found.arrays.items():
            assert isinstance(array, Array)
            query = self._queries[array]
            if query.role is Role.ITEM and all(row.found_cells for row in rows):
                yield query, partial(self._list, query, [row.cells[0] for row in rows])
            elif query.role is Role.ANCHOR and all(r.anchor and not r.is_column for r in rows):
                yield query, partial(self._rows, query, rows)
                cells = list(self._cells(array, rows))
                for cell in self._rng.sample(cells, min(_CELLS, len(cells))):
                    yield None, partial(self._cell, *cell)

    def _cells(self, array: Array, rows: list[TrueRow]) -> Iterator[tuple[Truth, RowRegion]]:
        placed = sorted(((r.anchor, r) for r in rows if r.anchor), key=lambda pair: pair[0])
        anchors = [anchor for anchor, _ in placed]
        places = row_regions(self._layout, array, anchors, (0, len(self._layout.text)))
        for (anchor, row), place in zip(placed, places, strict=True):
            if not (place.column or self._layout.cell_at(anchor[0]).header):
                cells = (c for c in row.cells if c.chosen or c.value is None)
                yield from ((c, place) for c in cells if c.leaf.kind is Kind.EXTRACT)

    def _cell(self, truth: Truth, row: RowRegion) -> Iterator[PassageExample]:
        query = self._queries[truth.leaf]
        places = value_passage(self._document, query, [], row)
        yield self._example(query, places, [truth.chosen] if truth.chosen else [])

    def _value(self, truth: Truth) -> Iterator[PassageExample]:
        query, places = self._queries[truth.leaf], self._whole
        if not self._is_short:
            extractor = Extractor(self._document, self._queries.values())
            readings = extractor.shortlist(truth.leaf, query, None)
            spans = [reading.span for reading in readings]
            is_right = not truth.places or (spans and spans[0] in truth.places)
            is_easy = is_right and not extractor.is_doubtful(query, readings, None)
            if not spans or (is_easy and self._rng.random() > _EASY_KEPT):
                return
            if not any(overlap(span, place) for span in spans[:4] for place in truth.places):
                spans[1:1] = truth.places[:1]
            places = value_passage(self._document, query, spans, None)
        example = self._example(query, places, truth.places)
        if example.answers or not truth.places:
            yield example
        if example.answers and self._rng.random() < _ANSWERS_CUT:
            mentions = find_words(self._layout.text, self._layout[truth.places[0]])
            ends = (at for start, end in (*truth.places, *mentions) for at in (start, end - 1))
            yield self._example(query, places, [], cut=list(map(self._layout.sentence_at, ends)))

    def _choice(self, truth: Truth) -> Iterator[PassageExample]:
        query, places = self._queries[truth.leaf], self._whole
        if not self._is_short:
            passage = Decision(self._document, truth.leaf, query).verified_passage()
            places = self._document.passages.places(passage)
        example = self._example(query, places, truth.places)
        # A choice is only taught where the passage can be trusted to show it.
        is_shown = example.answers or (not truth.places and len(places) > 0.5 * len(self._whole))
        if truth.value is None:
            yield example
        elif truth.value in truth.leaf.choices and is_shown:
            right = query.options[truth.leaf.choices.index(truth.value)]
            chosen = (example.question.options.index(right),)
            yield replace(example, answers=example.answers or None, chosen=chosen)

    def _list(self, query: Query, items: list[Truth]) -> Iterator[PassageExample]:
        """An item that is mentioned several times is taught at one mention in the passage."""
        for places in self._item_passages(query):
            shown = set(places)
            mentions = [
                [
                    s
                    for s in (item.chosen, *item.places)
                    if s and shown >= {*self._tokens.covering(s)}
                ]
                for item in items
            ]
            answers = [each[0] for each in mentions if each]
            others = [
                s for span in answers for s in find_words(self._layout.text, self._layout[span])
            ]
            others += [span for each in mentions for span in each]
            yield self._example(query, places, answers, [s for s in others if s not in answers])

    def _rows(self, query: Query, rows: list[TrueRow]) -> Iterator[PassageExample]:
        extents = []
        for row in rows:
            start = (row.anchor or (0, 0))[0]
            ends = (c.chosen[1] for c in row.cells if c.chosen and c.chosen[0] < start + 400)
            extents.append((start, max([start + 1, *ends])))
        for places in self._item_passages(query):
            shown = self._document.passages.spans(places)
            parts = [(max(a, c), min(b, d)) for a, b in extents for c, d in shown]
            yield self._example(query, places, [(a, b) for a, b in parts if a < b])

    def _item_passages(self, query: Query) -> list[list[int]]:
        if self._is_short:
            return [self._whole]
        opens = self._document.scores[query].tokens[:, Channel.OPENS]
        best = peaks(opens, min(int((opens > -4.5).sum()) + 1, _ITEMS_SHOWN))
        spans = [self._tokens.span(at, at) for at in best if self._tokens.is_real[at]]
        found = item_passages(self._document, [whole_words(self._layout, span) for span in spans])
        return [places for _, places in found]

    def _example(
        self,
        query: Query,
        places: list[int],
        answers: Sequence[Span],
        ignored: Sequence[Span] = (),
        cut: Sequence[Span] = (),
    ) -> PassageExample:
        """What is `cut` leaves no mark, which would give its absence away."""
        gone = {at for span in cut for at in range(*self._tokens.stretch(span))}
        spelled = [pair for pair in self._document.passages.spelled(places) if pair[1] not in gone]
        index = {place: number for number, (_, place) in enumerate(spelled)}

        def shown(spans: Sequence[Span]) -> list[Span]:
            covered = map(self._tokens.covering, spans)
            return [(index[a], index[b]) for a, b in covered if a in index and b in index]

        query = self._augmented(query)
        question = Question(question_of(query), tuple(token for token, _ in spelled), query.options)
        return PassageExample(question, query.role, shown(answers), ignored=tuple(shown(ignored)))

    def _augmented(self, query: Query) -> Query:
        if not query.options and query.name and self._rng.random() < _DESCRIPTIONS_DROPPED:
            return replace(query, description="")
        if query.form is Form.BOOLEAN:
            return query
        return replace(query, options=tuple(self._rng.sample(query.options, len(query.options))))
