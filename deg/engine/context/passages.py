"""Picks the parts of a document that the slower models are shown."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from deg.layout.words import stems
from deg.model.tokens import Tokens
from deg.spans import Span

PASSAGE_TOKENS = 96
"""How much the cross-encoder reads for one field."""

_LONGEST = 400


class Passages:
    def __init__(self, tokens: Tokens) -> None:
        self._layout, self._tokens = tokens.layout, tokens

    def gather(self, offsets: Iterable[int], budget: int) -> list[Span]:
        """About `budget` tokens: the sentences at the offsets, best first, then those near."""
        layout, tokens = self._layout, self._tokens
        if len(tokens) <= budget * 1.15:
            return [(0, len(layout.text))]
        centres = list(dict.fromkeys(map(layout.sentence_number, offsets)))
        steps = (0, -1, 1, -2, 2, -3, 3)
        wanted = sorted(
            (rank + 2.5 * abs(step), centre + step)
            for rank, centre in enumerate(centres)
            for step in steps
            if 0 <= centre + step < len(layout.sentences)
        )
        chosen: set[int] = set()
        for _, number in wanted:
            start, stop = tokens.stretch(layout.sentences[number])
            if number not in chosen and (stop - start <= budget or not chosen):
                chosen.add(number)
                budget -= stop - start
        spans: list[Span] = []
        for number in sorted(chosen):
            start, end = layout.sentences[number]
            spans.append((spans.pop()[0] if number - 1 in chosen else start, end))
        return spans

    def places(self, spans: Iterable[Span]) -> list[int]:
        """The spans' tokens, as many as the cross-encoder can take."""
        return [at for span in spans for at in range(*self._tokens.stretch(span))][:_LONGEST]

    def as_prose(self, spans: Iterable[Span]) -> str:
        """The spans on one line, for a model whose vocabulary has no line break."""
        viewed = (self._tokens.viewed(span) for span in spans)
        lines = [line.strip(" |") for text in viewed for line in text.split("\n")]
        joined = ""
        for line in (line.replace(" | ", ", ") for line in lines if line):
            runs_on = not joined or joined[-1] in ".:,;!?" or line[0].islower()
            joined += (" " if runs_on else ". ") + line
        return joined.strip()

    def most_alike(self, words: str, count: int) -> list[int]:
        """Where the sentences start that share the most, and the rarest, of the words."""
        scores = self.likeness(words)
        best = sorted(scores, key=lambda number: (-scores[number], number))[:count]
        return [self._layout.sentences[number][0] for number in best]

    def likeness(self, words: str) -> dict[int, float]:
        """By sentence number, for the sentences that have any of the words."""
        scores: dict[int, float] = defaultdict(float)
        for stem in sorted(stems(words)):
            numbers = self._sentences_with.get(stem, ())
            for number in numbers:
                scores[number] += len(numbers) ** -0.5
        return scores

    @cached_property
    def _sentences_with(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, span in enumerate(self._layout.sentences):
            for stem in stems(self._layout[span]):
                found[stem].append(number)
        return found
