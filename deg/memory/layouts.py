"""The layout memory: exemplars of checked documents, and which of them a document resembles."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import sqrt
from secrets import token_hex
from typing import NamedTuple

from deg.memory.exemplars import Exemplar

Fingerprint = tuple[Collection[int], Collection[int]]

SAME_LAYOUT = 0.45
"""The `similarity` from which two documents have one layout."""
MOST_HEEDED = 3
"""Exemplars for each field: the latest of those that are about as similar as any."""
_ABOUT_AS_SIMILAR = 0.15
_FEWEST_FEATURES = 3


class Match(NamedTuple):
    number: int
    exemplar: Exemplar
    similarity: float


def similarity(one: tuple[frozenset[int], frozenset[int]], other: Fingerprint) -> float:
    """From 0 to 1. Cells' openings suit forms with long answers, and word pairs suit letters."""
    pairs, openings = (
        len(a.intersection(b)) / sqrt(max(len(a), _FEWEST_FEATURES) * max(len(b), _FEWEST_FEATURES))
        for a, b in zip(one, other, strict=True)
    )
    return max(pairs, (pairs + 2 * openings) / 3)


def layout_numbers(fingerprints: Iterable[tuple[frozenset[int], frozenset[int]]]) -> Iterator[int]:
    """Each document's layout, counted from 0. A layout is known by its first document."""
    firsts: list[Fingerprint] = []
    for each in fingerprints:
        alike = (n for n, first in enumerate(firsts) if similarity(each, first) >= SAME_LAYOUT)
        if (number := next(alike, len(firsts))) == len(firsts):
            firsts.append(each)
        yield number


@dataclass(frozen=True, eq=False)
class LayoutMemory:
    exemplars: Mapping[int, Exemplar] = field(default_factory=dict)
    """By a number that their holder gives them, the oldest first."""
    salt: str = field(default_factory=lambda: token_hex(16))

    def matches(self, fingerprint: Fingerprint, without: int | None = None) -> list[Match]:
        """The exemplars of a document's layout, the latest first."""
        return [
            Match(number, exemplar, alike)
            for number, exemplar in reversed([*self.exemplars.items()])
            if number != without
            and (alike := similarity(exemplar.fingerprint, fingerprint)) >= SAME_LAYOUT
        ]

    def pruned(self) -> "LayoutMemory":
        """Without the exemplars that later ones of their layout have taken the place of."""
        kept: dict[int, Exemplar] = {}
        for number, exemplar in reversed([*self.exemplars.items()]):
            later = LayoutMemory(kept, self.salt).matches(exemplar.fingerprint)
            close = [
                each.exemplar for each in later if each.similarity >= 1 - 2 * _ABOUT_AS_SIMILAR
            ]
            known = (sum(path in each.paths for each in close) for path in exemplar.paths)
            if min(known, default=len(close)) < MOST_HEEDED:
                kept[number] = exemplar
        return LayoutMemory(dict(reversed(kept.items())), self.salt)

    def count_layouts(self) -> int:
        return len({*layout_numbers(each.fingerprint for each in self.exemplars.values())})


def heeded(matches: list[Match]) -> Iterator[Match]:
    best = max((each.similarity for each in matches), default=0.0)
    near = [each for each in matches if each.similarity >= best - _ABOUT_AS_SIMILAR]
    return iter(near[:MOST_HEEDED])
