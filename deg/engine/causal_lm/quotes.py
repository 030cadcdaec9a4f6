"""The valid spans that a backbone would copy for a leaf."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from deg.engine.causal_lm import prompts
from deg.engine.causal_lm.prefix_cache import PrefixCache, TextWindow
from deg.engine.causal_lm.prompts import Prompt
from deg.engine.context.candidates import hints_of, is_valid, tidy, valid_readings
from deg.model.causal.branches import Branch
from deg.model.causal.copying import Copyable, Stretch, likely_copies
from deg.model.causal.forks import Fork, take
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.plan import Leaf
from deg.spans import Span

Offer = tuple[Copyable, Callable[[Stretch], ParsedValue | None]]
"""What may be copied, and what each copy reads as."""


@dataclass(frozen=True)
class Quote:
    readings: tuple[ParsedValue, ...]
    """Each place where the same words stand."""
    score: float


@dataclass(frozen=True)
class QuoteRequest:
    prompt: Prompt
    leaf: Leaf
    region: Span
    hints: tuple[Span, ...] = ()
    """Spans to score even if the search would not reach them."""

    def key(self, window: TextWindow) -> Hashable:
        """The same for an equal leaf of another plan."""
        leaf = self.leaf
        return window, self.prompt, self.region, leaf.forms, repr((leaf.constraints, leaf.choices))


def offers(
    prefix_cache: PrefixCache,
    question: QuoteRequest,
    is_free: Callable[[Span], bool] = lambda span: True,
) -> Iterator[Offer]:
    """For free text, first any words. Then the valid spans that the parsers and layout find."""
    layout, leaf, region = prefix_cache.layout, question.leaf, question.region
    is_text = Form.STRING in leaf.forms

    def read(span: Span) -> ParsedValue | None:
        for form in leaf.forms:
            reading = prefix_cache.scanner.parse(span, form, hints_of(leaf))
            is_whole = reading and (form is Form.STRING or reading.span == span)
            if reading and is_whole and is_valid(leaf, reading):
                return reading
        return None

    if is_text and not (leaf.constraints.patterns or leaf.choices):
        text = prefix_cache.quotable(region)
        copyable = text.anything(lambda s: is_free(s) and tidy(layout, s) == s and bool(read(s)))
        hints = tuple(map(text.stretch, question.hints))
        yield replace(copyable, hints=hints), lambda stretch: read(text.span(stretch))
    spans: list[Span] = []
    if is_text:
        spans += [span for cell in layout.cells_in(region) for span in layout.values(cell)]
        spans += [*layout.phrases(region), *layout.words(region)]
    valid = valid_readings(prefix_cache, leaf, region, spans)
    if readings := [reading for reading in valid if is_free(reading.span)]:
        yield among(prefix_cache, question, readings)


def among(
    prefix_cache: PrefixCache, question: QuoteRequest, readings: Sequence[ParsedValue]
) -> Offer:
    by_span = {reading.span: reading for reading in readings}
    text = prefix_cache.quotable((max(min(by_span)[0] - 8, 0), max(end for _, end in by_span)))
    copyable, meant = text.only(by_span, typed=Form.STRING not in question.leaf.forms)
    hints = tuple(stretch for stretch, span in meant.items() if span in question.hints)
    return replace(copyable, hints=hints), lambda stretch: by_span[meant[stretch]]


def quote(asked: Sequence[tuple[Branch, Iterator[Offer]]]) -> list[list[Quote]]:
    """For each branch, its quotes from the first offer that gives any, with log probabilities."""
    found: list[list[Quote]] = [[] for _ in asked]
    while waiting := [
        (quotes, branch, offer)
        for quotes, (branch, left) in zip(found, asked, strict=True)
        if not quotes and (offer := next(left, None))
    ]:
        copied = likely_copies([(branch, offer[0]) for _, branch, offer in waiting])
        for (quotes, _, (_, read)), copies in zip(waiting, copied, strict=True):
            quotes += [Quote(tuple(filter(None, map(read, c.stretches))), c.score) for c in copies]
    return found


def answer(
    prefix_cache: PrefixCache, window: TextWindow, asked: Sequence[tuple[Prompt, Iterator[Offer]]]
) -> list[list[Quote]]:
    """Puts the questions to the window together. Each quote has its log odds against null."""
    forks = [
        Fork(prefix_cache.question_ids(p), p.lead + prompts.QUOTE, p.lead + prompts.NULL)
        for p, _ in asked
    ]
    opened = take(prefix_cache.prefix(window), forks)
    found = quote([(way[0], left) for way, (_, left) in zip(opened, asked, strict=True)])
    # Every reply but null counts as an answer, since a model may leave a number unquoted.
    return [
        [Quote(each.readings, each.score + log_complement(null) - null) for each in quotes]
        for (_, _, null), quotes in zip(opened, found, strict=True)
    ]


def log_complement(log_probability: float) -> float:
    return math.log(max(-math.expm1(log_probability), 1e-12))
