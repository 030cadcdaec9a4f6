"""An explanation as the lines that the inspector lists."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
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
from deg.wording import counted, percent

from .status import plain_note
from .wording import as_printed, one_line, value_words

_FEW, _REMOTE = 3, 0.02
"""Beyond the first few, candidates below that probability are kept under Advanced."""


class LineStyle(Enum):
    HEADING = auto()
    SENTENCE = auto()
    ASIDE = auto()
    """A sentence that matters less."""
    ENTRY = auto()
    """One line, with its figure at the right."""
    WEIGHT = auto()
    """An entry whose bar goes either way from the middle."""


@dataclass(frozen=True)
class ExplanationLine:
    style: LineStyle
    text: str
    spans: tuple[Span, ...] = ()
    """What it emphasizes in the document."""
    figure: str = ""
    share: float | None = None
    """How much of its bar is filled; a weight's may be below 0."""
    is_chosen: bool = False
    detail: str = ""
    """An entry as a whole sentence, for its tool tip."""
    is_advanced: bool | None = None
    """Whether it is shown only with Advanced on, or only with it off. None is either way."""


def heading(text: str) -> ExplanationLine:
    return ExplanationLine(LineStyle.HEADING, text)


def sentence(text: str, *spans: Span | None) -> ExplanationLine:
    return ExplanationLine(LineStyle.SENTENCE, text, tuple(filter(None, spans)))


def aside(text: str) -> ExplanationLine:
    return ExplanationLine(LineStyle.ASIDE, text)


def entry(text: str, *spans: Span | None, figure: str = "") -> ExplanationLine:
    return ExplanationLine(LineStyle.ENTRY, text, tuple(filter(None, spans)), figure)


def advanced(*lines: ExplanationLine) -> list[ExplanationLine]:
    return [replace(line, is_advanced=True) for line in lines]


def field_lines(explained: FieldExplanation, text: str) -> Iterator[ExplanationLine]:
    yield sentence(plain_note(explained.sentence), explained.span)
    yield from advanced(aside(explained.kind_reason))
    yield from _section("What it could be", _candidates(explained))
    yield from _section("What spoke for the answer, or against it", _weights(explained.factors))
    yield from advanced(*_asked(explained.question, explained.asked, text))
    if read := explained.conversion:
        said = plain_note(read.sentence.replace(f" (rule: {read.rule})", ""))
        if read.value != read.text:
            lines = heading("How the text was read"), sentence(said, explained.span, *read.support)
            yield from (replace(line, is_advanced=False) for line in lines)
        whole = sentence(read.sentence, explained.span, *read.support)
        yield from advanced(heading("How the text was read"), whole)
    ruled_out = [sentence(each.sentence, each.span) for each in explained.rejections]
    if more := explained.rejected_count - len(ruled_out):
        ruled_out.append(aside(f"And {more:,} more."))
    yield from _section("Ruled out by the schema", ruled_out)
    rounds = (sentence(step.sentence, step.span) for step in explained.rounds)
    yield from advanced(*_section("Rounds", rounds))


def array_lines(explained: ArrayExplanation, text: str) -> Iterator[ExplanationLine]:
    whole = sentence(explained.sentence, *(row.span for row in explained.rows))
    sure = f"{percent(explained.confidence)} sure of the count"
    yield replace(whole, text=f"{counted(explained.count, 'row')} ({sure}).", is_advanced=False)
    yield from advanced(whole)
    if explained.anchors:
        likely = (
            f"{explained.predicted_count:,} ({percent(explained.predicted_probability)} likely)"
        )
        yield from advanced(aside(f"The predicted count is {likely}."))
    anchors = (
        _candidate_line(
            _opening(anchor, text) if anchor.value is None else _value(anchor.value, anchor.text),
            anchor.probability,
            anchor.span,
            anchor.row is not None,
            anchor.sentence,
        )
        for anchor in explained.anchors
    )
    yield from _section("What could be a row", anchors)
    rows = (
        entry(
            f"{number:,}.  {one_line(row.text or 'not in the document')}",
            row.span,
            figure="checked" if row.is_pinned else "",
        )
        for number, row in enumerate(explained.rows, 1)
    )
    yield from _section("Where each row came from", rows)
    yield from advanced(*_asked(explained.question, explained.asked, text))


def why_not_lines(explained: WhyNot, selected: str) -> Iterator[ExplanationLine]:
    yield heading(f"Why not “{one_line(selected, 40)}”?")
    yield sentence(explained.sentence, explained.span)
    if explained.factors:
        yield aside("What spoke for the model's answer, or against it:")
        yield from _weights(explained.factors)


def stage_lines(stages: Mapping[str, float]) -> Iterator[ExplanationLine]:
    if total := sum(stages.values()):
        yield heading("Time of each stage")
        for name, seconds in stages.items():
            yield replace(entry(name, figure=f"{seconds:.2f} s"), share=seconds / total)
        yield aside("For the fill behind this explanation. Remembered model output takes no time.")


def _candidates(explained: FieldExplanation) -> Iterator[ExplanationLine]:
    lines = [
        _candidate_line(_value(each.value, each.text), each.probability, each.span, each.is_chosen)
        for each in explained.contenders
    ]
    if null := explained.null:
        is_chosen = not any(line.is_chosen for line in lines)
        lines.append(_candidate_line("“not found”", null.probability, None, is_chosen))
        if null.unlisted >= 0.01:
            lines.append(_candidate_line("something not listed here", null.unlisted, None, False))
    for place, line in enumerate(sorted(lines, key=lambda line: -(line.share or 0))):
        is_remote = place >= _FEW and (line.share or 0) < _REMOTE and not line.is_chosen
        yield from advanced(line) if is_remote else [line]
    if null:
        yield from advanced(aside(null.sentence))


def _value(value: object, text: str | None) -> str:
    return as_printed(value, text or "") or value_words(text if value is None else value)


def _opening(anchor: Anchor, text: str) -> str:
    """A row's anchor is only its first word, which says little without the rest of the line."""
    start = anchor.span[0] if anchor.span else len(text)
    return one_line("".join(text[start : start + 200].splitlines()[:1]))


def _candidate_line(
    words: str, probability: float, span: Span | None, chosen: bool, detail: str = ""
) -> ExplanationLine:
    # Probabilities arrive rounded, and none was ever exactly 0 or 1.
    figure = percent(min(max(probability, 1e-6), 1 - 1e-6))
    line = entry(words, span, figure=figure)
    return replace(line, share=probability, is_chosen=chosen, detail=detail)


def _weights(factors: Sequence[Factor]) -> Iterator[ExplanationLine]:
    most = max((abs(factor.weight) for factor in factors), default=0) or 1
    for factor in factors:
        name = factor.name[:1].upper() + factor.name[1:]
        figure = f"{factor.weight:+.1f}".replace("-", "−")
        share, side = factor.weight / most, "for" if factor.weight > 0 else "against"
        line = ExplanationLine(LineStyle.WEIGHT, name, (), figure, share, detail=factor.sentence)
        yield replace(line, figure=side, is_advanced=False)
        yield from advanced(line)


def _asked(question: str, asked: Sequence[Question], text: str) -> Iterator[ExplanationLine]:
    if question:
        yield heading("What was asked and read")
    if question and all(each.text != question for each in asked):
        yield sentence(f"Its name and description became “{question}”.")
    for each in asked:
        yield sentence(each.sentence, *each.passages)
        if each.passages != ((0, len(text)),):
            for start, end in each.passages:
                words = f"“{one_line(text[start:end], 120)}”"
                yield entry(words, (start, end), figure=counted(end - start, "character"))


def _section(title: str, lines: Iterable[ExplanationLine]) -> list[ExplanationLine]:
    listed = list(lines)
    return listed and [heading(title), *listed]
