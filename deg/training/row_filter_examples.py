"""Questions for the row filter to train on: a list's words, and like items that it may want."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, pairwise

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from deg.engine.context.passages import Passages
from deg.engine.context.queries import filter_question, list_words, queries_of
from deg.engine.core.row_regions import row_extents
from deg.engine.encoder.row_filter import row_passages
from deg.evaluation.cases import Case
from deg.layout.text_layout import TextLayout
from deg.model.tokens import Tokens, Vocabulary
from deg.model.verifier import Output, Question
from deg.parsers.scanner import Scanner
from deg.schema.plan import Array
from deg.spans import Span
from deg.training.alignment import Aligner
from deg.training.conditions import LabelledRows
from deg.training.curriculum import draws
from deg.training.sources import Source

_FROM_THE_SOURCES = 0.2
_LONGEST_CASE = 6_000  # characters
_ROWS_COUNTED = 6
_ROWS_MISSED = 0.05  # as the reader misses some
_NARROWED = 0.3
"""The share of lists that are asked about a few words of each row, as a list of names is."""
_LENGTHENED, _MOST_ROWS = 0.35, 24
_SURROUNDED = 0.7
_WORDS = re.compile(r"\w+(?:[ .,/-]\w+){0,2}")


@dataclass(frozen=True)
class RowsExample:
    question: Question
    rows: list[list[int]]
    """Each one's tokens in the passage."""
    wanted: list[bool]

    def loss(self, tokens: Tensor, options: Tensor) -> Tensor:
        """Given the network's two outputs."""
        odds = torch.stack([tokens[row, Output.INSIDE].mean() for row in self.rows])
        loss = binary_cross_entropy_with_logits(odds, odds.new_tensor(self.wanted))
        return loss * min(len(self.rows), _ROWS_COUNTED)


def rows_examples(
    conditions: Sequence[LabelledRows],
    sources: Sequence[Source],
    vocabulary: Vocabulary,
    seed: int,
    is_late: bool,
) -> Iterator[RowsExample]:
    """An endless stream. The sources' lists show that rows are wanted in other kinds of text.

    Late examples are longer, and stand in other text. Else a long document would mean "wanted".
    """
    rng = random.Random(seed)
    written: Iterator[LabelledRows] = cycle(rng.sample(conditions, len(conditions)))
    cases = (case for _, case in draws(sources, lambda source: source.verifier, seed))
    true = (rng.choice(found) for case in cases if (found := list(_true_rows(case))))
    texts = (case.request.context_text for case in cases)
    if is_late:
        written = (_surrounded(_lengthened(each, texts, rng), texts, rng) for each in written)
    while True:
        labelled = next(true if rng.random() < _FROM_THE_SOURCES else written)
        yield _example(labelled, vocabulary, rng, is_late)


def _lengthened(labelled: LabelledRows, texts: Iterator[str], rng: random.Random) -> LabelledRows:
    """Rows that only white space parts are drawn again and again, or set far apart."""
    text, rows = labelled.text, labelled.rows
    gaps = {text[above[1] : below[0]] for above, below in pairwise(rows)}
    if len(gaps) != 1 or (gap := gaps.pop()).strip() or rng.random() > _LENGTHENED:
        return labelled
    is_spread = gap != "\n" and rng.random() < 0.5
    numbers = range(len(rows))
    drawn = numbers if is_spread else rng.choices(numbers, k=rng.randint(8, _MOST_ROWS))
    longer, spans = text[: rows[0][0]], []
    for start, end in (rows[number] for number in drawn):
        spans.append((len(longer), len(longer) + end - start))
        longer += text[start:end] + (f"\n\n{next(texts)[:600]}\n\n" if is_spread else gap)
    wanted = [labelled.wanted[number] for number in drawn]
    return replace(labelled, text=longer, rows=spans, wanted=wanted)


def _surrounded(labelled: LabelledRows, texts: Iterator[str], rng: random.Random) -> LabelledRows:
    before, after = (
        next(texts)[: rng.randint(100, 900)] * (rng.random() < _SURROUNDED) for _ in range(2)
    )
    before += rng.choice(["\n", "\n\n"]) * bool(before)
    rows = [(start + len(before), end + len(before)) for start, end in labelled.rows]
    return replace(labelled, text=f"{before}{labelled.text}\n\n{after}", rows=rows)


def _true_rows(case: Case) -> Iterator[LabelledRows]:
    request, text = case.request, case.request.context_text
    queries = queries_of(request.plan)
    if len(text) > _LONGEST_CASE or not any(isinstance(node, Array) for node in queries):
        return
    layout = TextLayout(text)
    found = Aligner(case, layout, Scanner(text, request.options.conventions)).align()
    for array, rows in found.arrays.items():
        assert isinstance(array, Array)
        if anchors := sorted({row.anchor for row in rows if row.anchor}):
            question = filter_question(queries[array].subject, list_words(array))
            extents = row_extents(layout, array, anchors, (0, len(text)))
            yield LabelledRows(text, question, extents, [True] * len(extents))


def _example(
    labelled: LabelledRows, vocabulary: Vocabulary, rng: random.Random, is_late: bool
) -> RowsExample:
    tokens = Tokens(TextLayout(labelled.text), vocabulary)
    pairs = list(zip(labelled.rows, labelled.wanted, strict=True))
    pairs = [pair for pair in pairs if rng.random() > _ROWS_MISSED] or pairs
    if rng.random() < _NARROWED:
        place = rng.choice([0, 0, 1, 2])
        pairs = [(_narrowed(labelled.text, row, place), is_wanted) for row, is_wanted in pairs]
    pairs = pairs[rng.randrange(len(pairs) - 6) :] if is_late and len(pairs) > 9 else pairs
    places, own = next(row_passages(tokens, [row for row, _ in pairs]))
    spelled = Passages(tokens).spelled(places)
    index = {place: number for number, (_, place) in enumerate(spelled)}
    return RowsExample(
        Question(labelled.question, tuple(token for token, _ in spelled)),
        [[index[at] for at in row] for row in own],
        [is_wanted for _, is_wanted in pairs[: len(own)]],
    )


def _narrowed(text: str, row: Span, place: int) -> Span:
    return [row, *(words.span() for words in _WORDS.finditer(text, *row))][: place + 2][-1]
