"""An explanation as the lines that the inspector lists."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from deg.explanation.facts import (
    Anchor,
    ArrayExplanation,
    Factor,
    FieldExplanation,
    Question,
    WhyNot,
)
from deg.spans import Span
from deg.wording import counted

from ..results.wording import as_printed, one_line, percent, value_words


class Form(Enum):
    HEADING = auto()
    SENTENCE = auto()
    ASIDE = auto()
    """A sentence that matters less."""
    ENTRY = auto()
    """One line, with its figure at the right."""
    WEIGHT = auto()
    """An entry whose bar goes either way from the middle."""


@dataclass(frozen=True)
class Line:
    form: Form
    text: str
    spans: tuple[Span, ...] = ()
    """What it lights in the document."""
    figure: str = ""
    share: float | None = None
    """How much of its bar is filled; a weight's may be below 0."""
    is_chosen: bool = False
    detail: str = ""
    """An entry, said in full."""


def field_lines(told: FieldExplanation, text: str) -> Iterator[Line]:
    yield Line(Form.SENTENCE, told.sentence, _spans(told.span))
    yield Line(Form.ASIDE, told.kind_reason)
    yield from _section("Candidates", _candidates(told))
    yield from _section("Evidence that moved it most", _weights(told.factors))
    yield from _asked(told.question, told.asked, text)
    if read := told.conversion:
        yield Line(Form.HEADING, "Text to value")
        yield Line(Form.SENTENCE, read.sentence, _spans(told.span, *read.support))
    ruled_out = [Line(Form.SENTENCE, each.sentence, (each.span,)) for each in told.rejections]
    if more := told.rejected_count - len(ruled_out):
        ruled_out.append(Line(Form.ASIDE, f"And {more:,} more."))
    yield from _section("Ruled out by the schema", ruled_out)
    rounds = (Line(Form.SENTENCE, step.sentence, _spans(step.span)) for step in told.rounds)
    yield from _section("Rounds", rounds)


def array_lines(told: ArrayExplanation, text: str) -> Iterator[Line]:
    yield Line(Form.SENTENCE, told.sentence, _spans(*(row.span for row in told.rows)))
    if told.anchors:
        likely = f"{told.predicted_count:,} ({percent(told.predicted_probability)} likely)"
        yield Line(Form.ASIDE, f"The predicted count is {likely}.")
    anchors = (
        _chance(
            _opening(anchor, text) if anchor.value is None else _value(anchor.value, anchor.text),
            anchor.probability,
            anchor.span,
            anchor.row is not None,
            anchor.sentence,
        )
        for anchor in told.anchors
    )
    yield from _section("Anchors", anchors)
    rows = (
        Line(
            Form.ENTRY,
            f"{number:,}.  {one_line(row.text or 'not in the document')}",
            _spans(row.span),
            "checked" if row.is_pinned else "",
        )
        for number, row in enumerate(told.rows, 1)
    )
    yield from _section("Where each row came from", rows)
    yield from _asked(told.question, told.asked, text)


def why_not_lines(told: WhyNot, selected: str) -> Iterator[Line]:
    yield Line(Form.HEADING, f"Why not “{one_line(selected, 40)}”?")
    yield Line(Form.SENTENCE, told.sentence, (told.span,))
    if told.factors:
        yield Line(Form.ASIDE, "What spoke for the answer (+), and for this text (−):")
        yield from _weights(told.factors)


def _candidates(told: FieldExplanation) -> Iterator[Line]:
    lines = [
        _chance(
            _value(each.value, each.text),
            each.probability,
            each.span,
            each.is_chosen,
        )
        for each in told.contenders
    ]
    if null := told.null:
        is_chosen = not any(line.is_chosen for line in lines)
        lines.append(_chance("“not found”", null.probability, None, is_chosen))
        if null.unlisted >= 0.01:
            lines.append(_chance("something not listed here", null.unlisted, None, False))
    yield from sorted(lines, key=lambda line: -(line.share or 0))
    if null:
        yield Line(Form.ASIDE, null.sentence)


def _value(value: object, text: str | None) -> str:
    return as_printed(value, text or "") or value_words(text if value is None else value)


def _opening(anchor: Anchor, text: str) -> str:
    """A row's anchor is only its first word, which says little without the rest of the line."""
    start = anchor.span[0] if anchor.span else len(text)
    return one_line("".join(text[start : start + 200].splitlines()[:1]))


def _chance(words: str, chance: float, span: Span | None, chosen: bool, detail: str = "") -> Line:
    # Probabilities arrive rounded, and none was ever exactly 0 or 1.
    figure = percent(min(max(chance, 1e-6), 1 - 1e-6))
    return Line(Form.ENTRY, words, _spans(span), figure, chance, chosen, detail)


def _weights(factors: Sequence[Factor]) -> Iterator[Line]:
    most = max((abs(factor.weight) for factor in factors), default=0) or 1
    for factor in factors:
        name = factor.name[:1].upper() + factor.name[1:]
        figure = f"{factor.weight:+.1f}".replace("-", "−")
        yield Line(Form.WEIGHT, name, (), figure, factor.weight / most, detail=factor.sentence)


def _asked(question: str, asked: Sequence[Question], text: str) -> Iterator[Line]:
    if question:
        yield Line(Form.HEADING, "What was asked and read")
    if question and all(each.text != question for each in asked):
        yield Line(Form.SENTENCE, f"Its name and description became “{question}”.")
    for each in asked:
        yield Line(Form.SENTENCE, each.sentence, each.passages)
        if each.passages != ((0, len(text)),):
            for start, end in each.passages:
                words = f"“{one_line(text[start:end], 120)}”"
                yield Line(Form.ENTRY, words, ((start, end),), counted(end - start, "character"))


def _section(title: str, lines: Iterable[Line]) -> list[Line]:
    listed = list(lines)
    return listed and [Line(Form.HEADING, title), *listed]


def _spans(*spans: Span | None) -> tuple[Span, ...]:
    return tuple(filter(None, spans))
