"""Arrays: the backbone lists the items one by one, each copied from a place not yet taken."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from deg.engine.causal_lm import prompts
from deg.engine.causal_lm.prefix_cache import PrefixCache, TextWindow
from deg.engine.causal_lm.quotes import QuoteRequest, log_complement, offers, quote
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task, scaled, sigmoid
from deg.layout.text_layout import TextLayout
from deg.model.causal.forks import Fork, take
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.plan import Array, Kind, Leaf, walk
from deg.spans import Span, overlap

_MOST_READINGS = 3
_ROOM = 96  # tokens for one more item
_ANY_WORDS = Leaf(path="", name="", kind=Kind.EXTRACT)


@dataclass(frozen=True)
class ListedItem:
    reading: ParsedValue
    odds: dict[ParsedValue, float]
    """The log odds of it, and of readings that overlap it, against the list ending here."""


def key_leaf(array: Array) -> Leaf:
    """What an item is listed by: itself, or its first text property, if possible a required one."""
    if isinstance(array.item, Leaf):
        return array.item
    nested = {n for inner in walk(array.item) if isinstance(inner, Array) for n in walk(inner)}
    leaves = [n for n in walk(array.item) if isinstance(n, Leaf) and n.kind is Kind.EXTRACT]
    return min(
        leaves,
        key=lambda leaf: (leaf in nested, leaf.may_be_absent, leaf.forms[0] is not Form.STRING),
        default=_ANY_WORDS,
    )


def entries(
    prefix_cache: PrefixCache, window: TextWindow, question: QuoteRequest, at_least: int
) -> Iterator[ListedItem]:
    """Up to and including the first that is less likely than the list's end."""
    key = "list", at_least, question.key(window)
    if prefix_cache.knows(key):
        yield from prefix_cache.remember(key, list)
        return
    found = []
    for entry in _entries(prefix_cache, window, question, at_least):
        found.append(entry)
        yield entry
    prefix_cache.remember(key, lambda: found)


def _entries(
    prefix_cache: PrefixCache, window: TextWindow, question: QuoteRequest, at_least: int
) -> Iterator[ListedItem]:
    prompt, region = question.prompt, question.region
    taken = bytearray(region[1] - region[0])

    def is_free(span: Span) -> bool:
        return not any(taken[span[0] - region[0] : span[1] - region[0]])

    openings = prompt.lead + prompts.FIRST_ITEM, prompt.lead + prompts.NO_ITEM
    fork = Fork(prefix_cache.question_ids(prompt), *openings)
    start, _, stop = take(prefix_cache.prefix(window), [fork])[0]
    # Models spell the start of a list in several ways, so all but the empty list count as one.
    branch, more = start, log_complement(stop)
    cursor, count = region[0], 0
    while quotes := quote([(branch, offers(prefix_cache, question, is_free))])[0]:
        mentions = quotes[0].readings
        reading = next((r for r in mentions if r.span[0] >= cursor), mentions[0])
        overlapping: dict[ParsedValue, float] = {}
        for each in quotes:
            for other in each.readings:
                if overlap(other.span, reading.span) and len(overlapping) < _MOST_READINGS:
                    overlapping.setdefault(other, each.score)
        # The other items that could come next do not make this one less likely to be an item.
        offset = more - stop + _log_sum(q.score for q in quotes) - _log_sum(overlapping.values())
        entry = ListedItem(reading, {r: score + offset for r, score in overlapping.items()})
        yield entry
        count += 1
        if presence(entry) < 0 and count >= at_least:
            return
        first, cursor = reading.span
        taken[first - region[0] : cursor - region[0]] = b"\1" * (min(cursor, region[1]) - first)
        words = " ".join(prefix_cache.layout[reading.span].split())
        # A list that outgrows the model's context continues from its last item alone.
        if branch.room < len(prefix_cache.lexicon.ids(words)) + _ROOM:
            branch, words = start, words[: start.room // 8]
        fork = Fork([], words + prompts.NEXT_ITEM, words + prompts.LAST_ITEM)
        branch, more, stop = take(branch, [fork])[0]


def presence(entry: ListedItem) -> float:
    """The log odds that it is an item."""
    return _log_sum(entry.odds.values())


def _log_sum(scores: Iterable[float]) -> float:
    return float(np.logaddexp.reduce(list(scores)))


def row_candidate(layout: TextLayout, entry: ListedItem) -> CandidateSet:
    span, odds = entry.reading.span, presence(entry)
    line = layout.line_at(span[0])
    features = {
        "reader": scaled(odds),
        "reader chance": float(sigmoid(odds)),
        "under a header": layout.cell_at(span[0]).header is not None,
        "in a header": line.is_header,
        "cells in its line": math.log1p(len(line.cells)),
    }
    return CandidateSet(Task.ANCHOR, [Candidate(True, span, features)])
