"""Picks the parts of a document that the slower models are shown."""

from collections.abc import Iterable

from deg.engine.study import Study
from deg.layout.words import stems
from deg.spans import Span


def gather(study: Study, offsets: Iterable[int], budget: int) -> list[Span]:
    """About `budget` tokens: the sentences at the offsets, best first, then those around them."""
    page, tokens = study.page, study.tokens
    if len(tokens) <= budget * 1.15:
        return [(0, len(page.text))]
    centres = list(dict.fromkeys(map(page.sentence_number, offsets)))
    steps = (0, -1, 1, -2, 2, -3, 3)
    wanted = sorted(
        (rank + 2.5 * abs(step), centre + step)
        for rank, centre in enumerate(centres)
        for step in steps
        if 0 <= centre + step < len(page.sentences)
    )
    chosen: set[int] = set()
    for _, number in wanted:
        start, stop = tokens.stretch(page.sentences[number])
        if number not in chosen and (stop - start <= budget or not chosen):
            chosen.add(number)
            budget -= stop - start
    spans: list[Span] = []
    for number in sorted(chosen):
        start, end = page.sentences[number]
        spans.append((spans.pop()[0] if number - 1 in chosen else start, end))
    return spans


def as_prose(study: Study, spans: Iterable[Span]) -> str:
    """The spans on one line, for a model whose vocabulary has no line break."""
    lines = [line.strip(" |") for span in spans for line in study.tokens.viewed(span).split("\n")]
    lines = [line.replace(" | ", ", ") for line in lines if line]
    joined = ""
    for line in lines:
        runs_on = not joined or joined[-1] in ".:,;!?" or line[0].islower()
        joined += (" " if runs_on else ". ") + line
    return joined.strip()


def most_alike(study: Study, words: str, count: int) -> list[int]:
    """Where the sentences start that share the most, and the rarest, of the words."""
    scores: dict[int, float] = {}
    for stem in sorted(stems(words)):
        numbers = study.sentences_with.get(stem, ())
        for number in numbers:
            scores[number] = scores.get(number, 0) + len(numbers) ** -0.5
    best = sorted(scores, key=lambda number: (-scores[number], number))[:count]
    return [study.page.sentences[number][0] for number in best]
