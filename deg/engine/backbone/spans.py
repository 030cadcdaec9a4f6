"""Extraction: the valid spans that a backbone would copy for a leaf, and their ballot."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from deg.engine.backbone import prompts
from deg.engine.backbone.prompts import Prompt
from deg.engine.backbone.sitting import Sitting, Window, fork
from deg.engine.ballot import Asked, Ballot, Candidate, Contest, log_softmax, scaled
from deg.engine.candidates import is_valid, tidy, valid_readings
from deg.engine.places import RowPlace
from deg.engine.shapes import Shapes
from deg.engine.values import canonical
from deg.layout.words import share, stems
from deg.model.causal.branches import Branch
from deg.model.causal.copying import likely_copies
from deg.model.query import Query
from deg.parsers.reading import Form, Reading
from deg.schema.plan import Leaf
from deg.spans import Span

MODEL = "language model"

_KEPT = 8
_MENTIONS = 3
_LABEL_PULL = 3.0  # nats, among the mentions of one text
_ROW_PULL = 4.0


@dataclass(frozen=True)
class Quote:
    readings: tuple[Reading, ...]
    """Each place where the same words stand."""
    score: float
    """A log probability; or, once `quotes_for` has set it against null's, log odds."""


def quote(
    sitting: Sitting,
    branch: Branch,
    leaf: Leaf,
    region: Span,
    is_free: Callable[[Span], bool] = lambda span: True,
) -> list[Quote]:
    """The valid spans of the region that the branch would copy, best first."""
    page, scanner = sitting.page, sitting.scanner
    is_text = Form.STRING in leaf.forms
    if is_text and not (leaf.constraints.patterns or leaf.choices):

        def read(span: Span) -> Reading | None:
            for form in leaf.forms:
                reading = scanner.parse(span, form)
                if (
                    reading
                    and is_valid(leaf, reading)
                    and (form is Form.STRING or reading.span == span)
                ):
                    return reading
            return None

        text = sitting.quotable(region)
        copyable = text.anything(lambda s: is_free(s) and tidy(page, s) == s and bool(read(s)))
        if copies := likely_copies(branch, copyable):
            return [
                Quote(tuple(filter(None, (read(text.span(s)) for s in copy.stretches))), copy.score)
                for copy in copies
            ]
    spans: list[Span] = []
    if is_text:
        spans += [span for cell in page.cells_in(region) for span in page.values(cell)]
        spans += [*page.phrases(region), *page.words(region)]
    readings = [r for r in valid_readings(sitting, leaf, region, spans) if is_free(r.span)]
    return quote_among(sitting, branch, readings, typed=not is_text)


def quote_among(
    sitting: Sitting, branch: Branch, readings: Sequence[Reading], typed: bool
) -> list[Quote]:
    if not readings:
        return []
    by_span = {reading.span: reading for reading in readings}
    around = max(min(by_span)[0] - 8, 0), max(end for _, end in by_span)
    copyable, meant = sitting.quotable(around).only(by_span, typed)
    return [
        Quote(tuple(by_span[meant[stretch]] for stretch in copy.stretches), copy.score)
        for copy in likely_copies(branch, copyable)
    ]


def _opened(sitting: Sitting, window: Window, prompt: Prompt) -> tuple[Branch, float]:
    """The reply up to its opening quotation mark, and the log odds of that against null."""
    taken, other = prompt.lead + prompts.QUOTE, prompt.lead + prompts.NULL
    branch, _, null = fork(sitting.prefix(window), sitting.question_ids(prompt), taken, other)
    # A model that would have left a number unquoted still means that there is one.
    return branch, math.log(max(-math.expm1(null), 1e-12)) - null


def quotes_for(
    sitting: Sitting, window: Window, prompt: Prompt, leaf: Leaf, region: Span
) -> list[Quote]:
    def work() -> list[Quote]:
        branch, odds = _opened(sitting, window, prompt)
        return [Quote(q.readings, q.score + odds) for q in quote(sitting, branch, leaf, region)]

    return sitting.remember(key_of(window, prompt, leaf, region), work)


def key_of(window: Window, prompt: Prompt, leaf: Leaf, region: Span) -> Hashable:
    return window, prompt, region, leaf.forms, repr((leaf.constraints, leaf.choices))


def clipped(region: Span, window: Window) -> Span:
    return max(region[0], window.span[0]), min(region[1], window.span[1])


class Extraction:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._page = sitting, sitting.page
        self._shapes = Shapes(sitting.page, sitting.scanner)

    def value(
        self, leaf: Leaf, query: Query, row: RowPlace | None, also: Sequence[Reading]
    ) -> Ballot:
        sitting = self._sitting
        prompt = prompts.value(query, self._page[row.passage] if row else "")
        region = row.reach if row else (0, len(self._page.text))
        windows = [sitting.window_of(row.anchor)] if row else sitting.windows
        quotes = [
            found
            for window in windows
            for found in quotes_for(sitting, window, prompt, leaf, clipped(region, window))
        ]
        odds = self._mentions(query, quotes, row)
        kept = dict(sorted(odds.items(), key=lambda pair: (-pair[1], pair[0].span))[:_KEPT])
        for reading in also:
            if all(reading.span != other.span for other in kept):
                kept[reading] = odds.get(reading) or self._odds_of(reading, leaf, prompt)
        ballot = self.ballot(leaf, query, kept, row)
        shown = tuple(window.span for window in windows)
        ballot.asked.append(Asked(MODEL, prompt.question, shown))
        return ballot

    def _odds_of(self, reading: Reading, leaf: Leaf, prompt: Prompt) -> float:
        branch, odds = _opened(self._sitting, self._sitting.window_of(reading.span), prompt)
        found = quote_among(self._sitting, branch, [reading], Form.STRING not in leaf.forms)
        return odds + float(np.logaddexp.reduce([-99.0, *(each.score for each in found)]))

    def _mentions(
        self, query: Query, quotes: Sequence[Quote], row: RowPlace | None
    ) -> dict[Reading, float]:
        """The model says the words but not where; the labels share its score among their places."""

        def fit(reading: Reading) -> float:
            inside = row is not None and row.holds(reading.span)
            whole = not reading.fragment
            return (
                _LABEL_PULL * (max(self._labels(query, reading.span)) + whole) + _ROW_PULL * inside
            )

        odds: dict[Reading, float] = defaultdict(lambda: -math.inf)
        for each in quotes:
            readings = sorted(each.readings, key=lambda reading: -fit(reading))[:_MENTIONS]
            for reading, part in zip(readings, log_softmax([*map(fit, readings)]), strict=True):
                odds[reading] = float(np.logaddexp(odds[reading], each.score + part))
        return dict(odds)

    def _labels(self, query: Query, span: Span) -> list[float]:
        name, at = stems(query.name or query.description), span[0]
        return [share(name, stems(words)) for words in (self._page.label(at), self._page.above(at))]

    def ballot(
        self, leaf: Leaf, query: Query, odds: dict[Reading, float], row: RowPlace | None = None
    ) -> Ballot:
        """From each reading's log odds against null."""
        *shares, none = log_softmax([*odds.values(), 0.0])
        by_value: dict[Hashable, float] = defaultdict(float)
        for reading, log_share in zip(odds, shares, strict=True):
            by_value[canonical(reading.value)] += math.exp(log_share)
        candidates = []
        for (reading, strength), log_share in zip(odds.items(), shares, strict=True):
            label, above = self._labels(query, reading.span)
            evidence = opinion(log_share) | self._shapes.of(reading)
            evidence |= {
                "reader": scaled(strength),
                "reader share of the value": by_value[canonical(reading.value)],
                "label has the name": label,
                "header has the name": above,
                "heading has the name": share(
                    stems(query.subject), stems(self._page.heading(reading.span[0]))
                ),
            }
            evidence |= row.evidence(self._page, reading.span) if row else {}
            candidates.append(Candidate(reading.value, reading.span, evidence, reading))
        shared = {
            f"is {query.role.name.lower()}": 1.0,
            "wants text": leaf.forms[0] is Form.STRING,
            "wants a number": leaf.forms[0] in (Form.NUMBER, Form.INTEGER),
            "has a description": bool(query.description),
            "windows": math.log(len(self._sitting.windows)),
        }
        return Ballot(Contest.SPAN, candidates, opinion(none), shared)


def opinion(log_share: float) -> dict[str, float]:
    """Under the names that the default reader's scores have, so that one fitting serves both.

    The log share is not cut off as theirs is: untaught, it alone orders the candidates.
    """
    return {"reader log share": max(log_share, -60.0) / 4, "reader share": math.exp(log_share)}
