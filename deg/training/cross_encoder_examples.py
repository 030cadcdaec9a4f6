"""Questions for the cross-encoder to train on, each with a passage that has near misses in it."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from torch import Tensor

from deg.engine.context.passages import PASSAGE_TOKENS, Passages
from deg.engine.context.queries import queries_of, question_of
from deg.engine.core.row_regions import row_regions
from deg.evaluation.cases import Case
from deg.layout.text_layout import TextLayout
from deg.model.query import Query
from deg.model.reader import MAX_OPTIONS
from deg.model.tokens import Tokens, Vocabulary
from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner
from deg.schema.plan import Array, Kind, Leaf
from deg.spans import Span, overlap
from deg.training.alignment import Aligner, Truth
from deg.training.reader_examples import choice_loss

_DESCRIPTIONS_DROPPED = 0.1
_ANSWERS_LEFT_OUT = 0.14  # so that the passage holds only near misses
_LONGEST = 220


@dataclass(frozen=True)
class PassageExample:
    question: str
    passage: list[int]
    answers: list[Span] | None
    """First and last tokens. Empty where there is none; None where it is not known."""
    options: tuple[str, ...] = ()
    chosen: tuple[int, ...] = ()

    def loss(self, tokens: Tensor, options: Tensor) -> Tensor:
        """Given the cross-encoder's two outputs."""
        loss = choice_loss(options, list(self.chosen)) if self.options else tokens.new_zeros(())
        for end in (0, 1) if self.answers is not None else ():
            right = sorted({answer[end] for answer in self.answers or ()})
            loss = loss + choice_loss(tokens[:, end], right) * (0.15 if self.options else 0.5)
        return loss


class PassageExamples:
    """Draws examples from one case."""

    def __init__(self, case: Case, vocabulary: Vocabulary, rng: random.Random) -> None:
        request, self._rng = case.request, rng
        self._layout = TextLayout(request.context_text)
        self._scanner = Scanner(self._layout.text, request.options.conventions)
        self._tokens = Tokens(self._layout, vocabulary)
        self._passages = Passages(self._tokens)
        self._queries = queries_of(request.plan)
        self._found = Aligner(case, self._layout, self._scanner).align()

    def draw(self, values: int, cells: int) -> list[PassageExample]:
        """At most `values` examples about single values, and `cells` about the cells of rows."""
        truths = list(self._found.leaves.values())
        in_rows = list(self._cells())
        examples = [
            self._example(truth, truth.places, self._shortlist(truth))
            for truth in self._rng.sample(truths, min(values, len(truths)))
        ]
        examples += [
            self._example(truth, [truth.chosen] if truth.chosen else [], [row])
            for truth, row in self._rng.sample(in_rows, min(cells, len(in_rows)))
        ]
        return [example for example in examples if example]

    def _cells(self) -> Iterator[tuple[Truth, Span]]:
        for array, rows in self._found.arrays.items():
            if isinstance(array, Array) and not isinstance(array.item, Leaf):
                placed = sorted(((r.anchor, r) for r in rows if r.anchor), key=lambda pair: pair[0])
                anchors = [anchor for anchor, _ in placed]
                places = row_regions(self._layout, array, anchors, (0, len(self._layout.text)))
                for (_, row), place in zip(placed, places, strict=True):
                    yield from ((cell, place.passage) for cell in row.cells if not place.column)

    def _shortlist(self, truth: Truth) -> list[Span]:
        """A passage like an unsure reader's shortlist: the answer, and text that resembles it."""
        rng, query = self._rng, self._queries[truth.leaf]
        starts = [span[0] for other in self._found.leaves.values() for span in other.places[:1]]
        if query.form not in (Form.STRING, Form.BOOLEAN):
            starts = [reading.span[0] for reading in self._scanner.scan(query.form)] or starts
        offsets = self._passages.most_alike(query.text, 2)
        offsets += rng.sample(starts, min(len(starts), 3))
        if truth.places:
            offsets.insert(rng.choice((0, 0, 1)), rng.choice(truth.places)[0])
        passage = self._passages.gather([*offsets, 0], PASSAGE_TOKENS)
        if truth.leaf.kind is Kind.DECIDE or rng.random() > _ANSWERS_LEFT_OUT:
            return passage
        answered = {self._layout.sentence_at(at) for a, b in truth.places for at in (a, b - 1)}
        shown = [s for s in self._layout.sentences if any(overlap(s, span) for span in passage)]
        return [sentence for sentence in shown if sentence not in answered] or passage

    def _example(
        self, truth: Truth, places: list[Span], passage: list[Span]
    ) -> PassageExample | None:
        leaf, query = truth.leaf, self._augmented(self._queries[truth.leaf])
        shown = self._passages.places(passage)
        index = {place: number for number, place in enumerate(shown)}
        covered = map(self._tokens.covering, places)
        answers = [(index[a], index[b]) for a, b in covered if a in index and b in index]
        ids = [self._tokens.ids[place] for place in shown]
        is_unplaced = truth.value is not None and not places
        if len(ids) > _LONGEST or len(query.options) > MAX_OPTIONS:
            return None
        if leaf.kind is not Kind.DECIDE:
            return None if is_unplaced else PassageExample(question_of(query), ids, answers)
        if truth.value is None:
            return PassageExample(question_of(query), ids, [], query.options)
        # A choice is only taught where the passage can be trusted to show it.
        is_shown = answers or (is_unplaced and len(ids) > 0.6 * len(self._tokens))
        if truth.value not in leaf.choices or not is_shown:
            return None
        right = self._queries[leaf].options[leaf.choices.index(truth.value)]
        chosen = (query.options.index(right),)
        return PassageExample(question_of(query), ids, answers or None, query.options, chosen)

    def _augmented(self, query: Query) -> Query:
        if not query.options and query.name and self._rng.random() < _DESCRIPTIONS_DROPPED:
            return replace(query, description="")
        if query.form is Form.BOOLEAN:
            return query
        return replace(query, options=tuple(self._rng.sample(query.options, len(query.options))))
