"""Picks the parts of a document that the slower models are shown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from deg.layout.headers import cell_above
from deg.layout.words import stems
from deg.model.tokens import GAP, Tokens
from deg.spans import Span

PASSAGE_TOKENS = 96
"""How much the verifier reads for one field."""

_LONGEST = 400
_REACH = 60
"""How remote a token may be from a candidate, about in tokens, and still be shown."""
_NEXT_CANDIDATE = 6
_MOST_CANDIDATES = 4
_LABEL_TOKENS = 10
_MARGIN = 6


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
            (rank + 2.5 * abs(step), centre + step, step)
            for rank, centre in enumerate(centres)
            for step in steps
            if 0 <= centre + step < len(layout.sentences)
        )
        chosen: set[int] = set()
        for _, number, step in wanted:
            start, stop = tokens.stretch(layout.sentences[number])
            is_wanted = number not in chosen and (not step or chosen & {number - 1, number + 1})
            if is_wanted and (stop - start <= budget or not chosen):
                chosen.add(number)
                budget -= stop - start
        spans: list[Span] = []
        for number in sorted(chosen):
            start, end = layout.sentences[number]
            spans.append((spans.pop()[0] if number - 1 in chosen else start, end))
        return spans

    @property
    def is_shown_whole(self) -> bool:
        """Whether the document is so short that the verifier reads all of it."""
        return len(self._tokens) <= PASSAGE_TOKENS * 1.15

    def around(self, spans: Sequence[Span], equally: bool = False) -> list[int]:
        """The tokens of some candidates, with their labels, headings and nearest words.

        Unless `equally`, the earlier candidates get more room.
        """
        if self.is_shown_whole:
            return list(range(len(self._tokens)))
        remoteness: dict[int, float] = {}
        count = 0
        for span in spans:
            is_new = any(
                remoteness.get(at, _REACH) > _REACH / 3 for at in self._tokens.covering(span)
            )
            if not (equally or is_new) or count == _MOST_CANDIDATES:
                continue
            for at, cost in self._neighbours(span):
                cost += count * _NEXT_CANDIDATE * (cost > 0 and not equally)
                if cost < remoteness.get(at, _REACH):
                    remoteness[at] = cost
            count += 1
        own = sum(cost == 0 for cost in remoteness.values())
        nearest = sorted(remoteness, key=lambda at: (remoteness[at], at))
        return self._whole_words(nearest[: PASSAGE_TOKENS + own // 2])

    def _whole_words(self, places: Sequence[int]) -> list[int]:
        """In order. Half a number or a name would be read as another."""
        whole = dict.fromkeys(at for place in places for at in self._tokens.word(place))
        return sorted([*whole][:_LONGEST])

    def _neighbours(self, span: Span) -> Iterator[tuple[int, float]]:
        """Tokens with their remoteness. Words before a value say more than those after it."""
        layout, tokens = self._layout, self._tokens
        first, last = tokens.covering(span)
        opening, closing = tokens.stretch(layout.sentence_at(span[0]))
        for at in range(max(first - _REACH, 0), min(last + _REACH, len(tokens))):
            distance = max(first - at, 1.7 * (at - last), 0)
            yield at, distance * (0.6 if opening <= at < closing else 1.0)
        cell = layout.cell_at(span[0])
        line = layout.lines[cell.line]
        above = (
            None if cell.header or not cell.line else cell_above(cell, layout.lines[cell.line - 1])
        )
        labels = [each.span for each in (*line.cells[:1], above) if each and len(line.cells) > 1]
        for label in filter(None, [*labels, layout.heading_span(span[0])]):
            start, stop = tokens.stretch(label)
            yield from ((at, 8.0) for at in range(start, min(stop, start + _LABEL_TOKENS)))

    def margins(self, span: Span) -> range:
        """The span's tokens, and a few on each side."""
        first, last = self._tokens.covering(span)
        return range(max(first - 2 * _MARGIN, 0), min(last + _MARGIN, len(self._tokens)))

    def places(self, spans: Iterable[Span]) -> list[int]:
        """The spans' tokens, as many as the verifier can take."""
        return [at for span in spans for at in range(*self._tokens.stretch(span))][:_LONGEST]

    def spans(self, places: Sequence[int]) -> tuple[Span, ...]:
        """The stretches of the document that the tokens show."""
        runs = groupby(enumerate(places), key=lambda pair: pair[1] - pair[0])
        real = ([at for _, at in run if self._tokens.is_real[at]] for _, run in runs)
        return tuple(self._tokens.span(run[0], run[-1]) for run in real if run)

    def spelled(self, places: Sequence[int]) -> list[tuple[int, int | None]]:
        """Each token's id and place, with a mark that has no place wherever text is left out."""
        found: list[tuple[int, int | None]] = []
        for number, place in enumerate(places):
            found += [(GAP, None)] * (number > 0 and places[number - 1] != place - 1)
            found.append((self._tokens.ids[place], place))
        return found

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
