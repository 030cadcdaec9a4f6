"""The answers on a form: what is written against each label, and which boxes are ticked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from deg.layout.structure import Pair
from deg.layout.text_layout import TextLayout
from deg.parsers.booleans import BOX
from deg.spans import Span

_QUESTION = re.compile(r"(?P<label>[^\W\d].{0,120}?)(?:[?:]+|\s?\.{3,})(?:\s+(?P<reply>.{1,60}))?")
_LONGEST = 60


@dataclass(frozen=True)
class FormAnswer:
    label: Span
    words: Span
    """Empty where the label was left blank."""
    is_ticked: bool | None = None
    """None for words that were written, and not offered beside a box."""


def form_answers(layout: TextLayout) -> list[FormAnswer]:
    """In the order of their words. A doubtful layout gives each way of reading it."""
    pairs = [pair for record in layout.records.series for pair in record.pairs]
    pairs += [pair for grid in layout.grids for column in grid.columns for pair in column]
    pairs += [Pair(cell.header.span, cell.span) for cell in layout.cells if cell.header]
    pairs += _questions(layout)
    found = {FormAnswer(p.label, p.value) for p in pairs if _is_written(layout[p.value])}
    choices = layout.structure.choices
    # A box in a grid is no answer by itself: its column says what it means.
    asked = {layout.line_number(choice.question[0]) for choice in choices if choice.question[1]}
    found = {each for each in found if not _is_in_grid(layout, each, asked)}
    found |= {FormAnswer(choice.question, choice.option, choice.is_ticked) for choice in choices}
    return sorted(found, key=lambda answer: (answer.words, answer.label, answer.is_ticked is None))


def _is_in_grid(layout: TextLayout, answer: FormAnswer, lines: set[int]) -> bool:
    return layout.line_number(answer.words[0]) in lines and bool(
        BOX.fullmatch(layout[answer.words])
    )


def _is_written(words: str) -> bool:
    return len(words) <= _LONGEST and bool(BOX.fullmatch(words) or not BOX.search(words))


def _questions(layout: TextLayout) -> Iterator[Pair]:
    """Those too long to be a record's labels, and those answered on the next line."""
    for line, below in pairwise([*layout.lines, None]):
        if line and len(line.cells) == 1:
            start, end = layout.after_bullet(line.cells[0]), line.cells[0].span[1]
            asked = _QUESTION.fullmatch(layout.text, start, end)
            under = below.cells[0].span if below and len(below.cells) == 1 else None
            is_short = end - start <= _LONGEST
            if asked and asked["reply"]:
                yield Pair(asked.span("label"), asked.span("reply"))
            elif (asked or is_short) and under and not _QUESTION.fullmatch(layout[under]):
                yield Pair((start, end), under)
