"""Questions for the question model to train on, each with a passage that has near misses in it."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from torch import Tensor

from deg.engine.passages import PASSAGE_TOKENS, Passages
from deg.engine.places import row_places
from deg.engine.questions import queries_of, question_of
from deg.evaluation.cases import Case
from deg.layout.page import Page
from deg.model.query import Query
from deg.model.reader import MAX_OPTIONS
from deg.model.tokens import Tokens, Vocabulary
from deg.parsers.reading import Form
from deg.parsers.scanner import Scanner
from deg.schema.plan import Array, Kind, Leaf
from deg.spans import Span, overlap
from deg.training.alignment import Aligner, Truth
from deg.training.lessons import choice_loss

_DESCRIPTIONS_DROPPED = 0.1
_ANSWERS_LEFT_OUT = 0.14  # so that the passage holds only near misses
_LONGEST = 220


@dataclass(frozen=True)
class Drill:
    question: str
    passage: list[int]
    answers: list[Span] | None
    """First and last tokens. Empty where there is none; None where it is not known."""
    options: tuple[str, ...] = ()
    chosen: tuple[int, ...] = ()

    def loss(self, tokens: Tensor, options: Tensor) -> Tensor:
        """Given the question model's two outputs."""
        loss = choice_loss(options, list(self.chosen)) if self.options else tokens.new_zeros(())
        for end in (0, 1) if self.answers is not None else ():
            right = sorted({answer[end] for answer in self.answers or ()})
            loss = loss + choice_loss(tokens[:, end], right) * (0.15 if self.options else 0.5)
        return loss


class Drills:
    """Those of one case."""

    def __init__(self, case: Case, vocabulary: Vocabulary, chance: random.Random) -> None:
        request, self._chance = case.request, chance
        self._page = Page(request.context_text)
        self._scanner = Scanner(self._page.text, request.options.conventions)
        self._tokens = Tokens(self._page, vocabulary)
        self._passages = Passages(self._tokens)
        self._queries = queries_of(request.plan)
        self._found = Aligner(case, self._page, self._scanner).align()

    def draw(self, values: int, cells: int) -> list[Drill]:
        """At most so many about single values, and so many about the cells of rows."""
        truths = list(self._found.leaves.values())
        in_rows = list(self._cells())
        drills = [
            self._drill(truth, truth.places, self._shortlist(truth))
            for truth in self._chance.sample(truths, min(values, len(truths)))
        ]
        drills += [
            self._drill(truth, [truth.chosen] if truth.chosen else [], [row])
            for truth, row in self._chance.sample(in_rows, min(cells, len(in_rows)))
        ]
        return [drill for drill in drills if drill]

    def _cells(self) -> Iterator[tuple[Truth, Span]]:
        for array, rows in self._found.arrays.items():
            if isinstance(array, Array) and not isinstance(array.item, Leaf):
                placed = sorted(((r.anchor, r) for r in rows if r.anchor), key=lambda pair: pair[0])
                anchors = [anchor for anchor, _ in placed]
                places = row_places(self._page, array, anchors, (0, len(self._page.text)))
                for (_, row), place in zip(placed, places, strict=True):
                    yield from ((cell, place.passage) for cell in row.cells if not place.column)

    def _shortlist(self, truth: Truth) -> list[Span]:
        """As a reader that is unsure would make it: the answer, and places that resemble it."""
        chance, query = self._chance, self._queries[truth.leaf]
        rivals = [span[0] for other in self._found.leaves.values() for span in other.places[:1]]
        if query.form not in (Form.STRING, Form.BOOLEAN):
            rivals = [reading.span[0] for reading in self._scanner.scan(query.form)] or rivals
        offsets = self._passages.most_alike(query.text, 2)
        offsets += chance.sample(rivals, min(len(rivals), 3))
        if truth.places:
            offsets.insert(chance.choice((0, 0, 1)), chance.choice(truth.places)[0])
        passage = self._passages.gather([*offsets, 0], PASSAGE_TOKENS)
        if truth.leaf.kind is Kind.DECIDE or chance.random() > _ANSWERS_LEFT_OUT:
            return passage
        answered = {self._page.sentence_at(at) for a, b in truth.places for at in (a, b - 1)}
        shown = [s for s in self._page.sentences if any(overlap(s, span) for span in passage)]
        return [sentence for sentence in shown if sentence not in answered] or passage

    def _drill(self, truth: Truth, places: list[Span], passage: list[Span]) -> Drill | None:
        leaf, query = truth.leaf, self._varied(self._queries[truth.leaf])
        shown = self._passages.places(passage)
        index = {place: number for number, place in enumerate(shown)}
        covered = map(self._tokens.covering, places)
        answers = [(index[a], index[b]) for a, b in covered if a in index and b in index]
        ids = [self._tokens.ids[place] for place in shown]
        is_unplaced = truth.value is not None and not places
        if len(ids) > _LONGEST or len(query.options) > MAX_OPTIONS:
            return None
        if leaf.kind is not Kind.DECIDE:
            return None if is_unplaced else Drill(question_of(query), ids, answers)
        if truth.value is None:
            return Drill(question_of(query), ids, [], query.options)
        # A choice is only taught where the passage can be trusted to show it.
        is_shown = answers or (is_unplaced and len(ids) > 0.6 * len(self._tokens))
        if truth.value not in leaf.choices or not is_shown:
            return None
        right = self._queries[leaf].options[leaf.choices.index(truth.value)]
        chosen = (query.options.index(right),)
        return Drill(question_of(query), ids, answers or None, query.options, chosen)

    def _varied(self, query: Query) -> Query:
        if not query.options and query.name and self._chance.random() < _DESCRIPTIONS_DROPPED:
            return replace(query, description="")
        if query.form is Form.BOOLEAN:
            return query
        return replace(query, options=tuple(self._chance.sample(query.options, len(query.options))))
