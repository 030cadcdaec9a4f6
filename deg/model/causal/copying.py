"""Decoding that can only copy: every token must continue some stretch of the text.

The search is best-first over the inventory's bytes. Since the text says what must follow a prefix,
one pass scores many tokens ahead, and with them every place where the copy could end.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from deg.model.causal.branches import Branch, follow

_WIDTHS = (4, 2, 1, 1, 1, 1)
"""How many prefixes each pass may follow. The first finds candidates; the rest finish long ones."""
_BEAM_MARGIN = 4.0  # a prefix this many nats below the likeliest is not followed
_AHEAD = 8  # tokens, doubled as a copy grows
_AHEAD_OF_OTHERS = 4

Stretch = tuple[int, int]
"""Byte offsets."""


@dataclass(frozen=True)
class Copyable:
    """What may be copied from a text, in bytes."""

    data: bytes
    reach: Mapping[int, int]
    """By each place where a copy may start, how far it may run."""
    accepts: Callable[[Stretch], bool]
    closers: tuple[bytes, ...] = (b'"',)
    """A copy ends when the model goes on with one of these."""
    hints: tuple[Stretch, ...] = ()
    """These are scored, however unlikely their first tokens."""


@dataclass(frozen=True)
class Copy:
    stretches: tuple[Stretch, ...]
    """Every accepted place that has these bytes."""
    score: float
    """The log probability of writing them and stopping, over all the spellings that were tried."""


@dataclass(order=True)
class _Prefix:
    cost: float
    ids: tuple[int, ...]
    size: int = field(compare=False)
    starts: Sequence[int] = field(compare=False)


class _CopySearch:
    def __init__(self, branch: Branch, text: Copyable) -> None:
        self.branch, self._text, self._lexicon = branch, text, branch.network.lexicon
        self._closers = self._lexicon.starting_with(*text.closers)
        self._waiting: dict[tuple[int, ...], _Prefix] = {(): _Prefix(0.0, (), 0, list(text.reach))}
        self._open: list[_Prefix] = []
        self._found: dict[tuple[Stretch, ...], float] = {}
        self._hints = text.hints
        self.walk((), branch.scores[-1:])

    @property
    def copies(self) -> list[Copy]:
        copies = [Copy(stretches, score) for stretches, score in self._found.items()]
        return sorted(copies, key=lambda copy: (-copy.score, copy.stretches))

    def rows(self, width: int) -> list[tuple[int, ...]]:
        """What to follow in the next pass."""
        rows = [self._ahead(prefix, n == 0) for n, prefix in enumerate(self._best(width))]
        hinted = (self._text.data[start:end].decode() for start, end in self._hints)
        rows += [tuple(self._lexicon.ids(words)[: self.branch.room]) for words in hinted]
        self._hints = ()
        return rows

    def _best(self, width: int) -> list[_Prefix]:
        """The likeliest prefixes, of those that could still end better than the best copy."""
        floor = max(self._found.values(), default=-math.inf)
        prefixes: list[_Prefix] = []
        while self._open and len(prefixes) < width and -self._open[0].cost > floor:
            prefix = heapq.heappop(self._open)
            if prefix.ids in self._waiting and len(prefix.ids) <= self.branch.room:
                prefixes.append(prefix)
                floor = max(floor, -prefix.cost - _BEAM_MARGIN)
        return prefixes

    def _ahead(self, prefix: _Prefix, leads: bool) -> tuple[int, ...]:
        """The prefix, and the tokenizer's own spelling of what follows it at its first place."""
        start = prefix.starts[0]
        count = max(_AHEAD, len(prefix.ids)) if leads else _AHEAD_OF_OTHERS
        rest = self._text.data[start + prefix.size : self._text.reach[start]][: 16 * count]
        if rest and 0x80 <= rest[0] < 0xC0:  # within a character, which the tokenizer cannot take
            ids = list(self._lexicon.heads(rest, 0, 1))[:1]
        else:
            ids = self._lexicon.ids(rest.decode(errors="ignore"))[:count]
        return (*prefix.ids, *ids)[: self.branch.room]

    def walk(self, row: tuple[int, ...], scores: Tensor) -> None:
        """Scores each copy that ends along the row, and queues each prefix that leaves it."""
        for depth in range(len(row) + 1):
            if (prefix := self._waiting.pop(row[:depth], None)) is None:
                continue
            stretches = ((start, start + prefix.size) for start in prefix.starts if depth)
            if accepted := tuple(filter(self._text.accepts, stretches)):
                score = float(torch.logsumexp(scores[depth, self._closers], 0)) - prefix.cost
                before = self._found.get(accepted, -math.inf)
                self._found[accepted] = float(np.logaddexp(before, score))
            for child in self._children(prefix, scores[depth]):
                self._waiting[child.ids] = child
                heapq.heappush(self._open, child)

    def _children(self, prefix: _Prefix, scores: Tensor) -> list[_Prefix]:
        places: dict[int, list[int]] = defaultdict(list)
        data, reach = self._text.data, self._text.reach
        for start in prefix.starts:
            for token in self._lexicon.heads(data, start + prefix.size, reach[start]):
                places[token].append(start)
        logs = scores[torch.tensor(list(places), dtype=torch.long)].tolist()
        sizes = (len(self._lexicon.inventory[token].data) for token in places)
        return [
            _Prefix(prefix.cost - log, (*prefix.ids, token), prefix.size + size, starts)
            for (token, starts), log, size in zip(places.items(), logs, sizes, strict=True)
        ]


def likely_copies(asked: Sequence[tuple[Branch, Copyable]]) -> list[list[Copy]]:
    """For each branch, which has just opened a quotation, its copies from the best down."""
    searches = [_CopySearch(branch, text) for branch, text in asked]
    for width in _WIDTHS:
        rows = [(search, row) for search in searches for row in search.rows(width)]
        followed = follow([(search.branch, row) for search, row in rows])
        for (search, row), scores in zip(rows, followed, strict=True):
            search.walk(row, scores)
    return [search.copies for search in searches]
