"""What a mail's form says about a field: its headers, and the age of its quoted history."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from deg.engine.context.candidates import hints_of, valid_readings
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task, softmax
from deg.engine.core.scorer import Scorer
from deg.engine.ranking.ranker import Ranker
from deg.layout.mail import date_header, sender_of
from deg.layout.words import stems
from deg.parsers.hints import Hint
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.plan import Leaf
from deg.spans import Span

_ADDRESS, _NAME = stems("email mail e address"), stems("name")
_SENDER = stems("sender sent by from")
_SENDING = stems("sent send sending received mail message")
_SENDING_TIME_SHARE = 0.25  # of its probability, where the time of something else is asked
_HEADER_ODDS = 5.0  # nats by which the header outweighs every other answer


def sender_readings(scorer: Scorer, leaf: Leaf) -> list[ParsedValue]:
    """The parts of the From header that the field asks for; none unless it asks for the sender."""
    words = stems(leaf.name) | (set(leaf.name.lower().split("_")) & {"from"})
    if Hint.SENDER not in hints_of(leaf) or not words <= _SENDER | _ADDRESS | _NAME:
        return []
    sender = sender_of(scorer.layout.text)
    if sender is None:
        return []
    spans = [span for span in (sender.name, sender.address) if span]
    if Form.EMAIL in leaf.forms or words & stems("email mail"):
        spans = [sender.address]
    elif words & _NAME:
        spans = spans[:-1]
    elif words & _ADDRESS:
        return []  # it may be a postal one
    found = (valid_readings(scorer, leaf, span, [span]) for span in spans)
    return [readings[0] for readings in found if readings]


def prefer_header(
    ranker: Ranker, ranked: CandidateSet, readings: Sequence[ParsedValue]
) -> CandidateSet:
    """With those readings raised above the rest, in their own order."""
    spans, logits = {reading.span for reading in readings}, ranked.logits
    own = np.array([each.span in spans for each in ranked.candidates] + [False, False])
    if not own.any():
        return ranked
    lead = np.logaddexp.reduce(logits[own]) - np.logaddexp.reduce(logits[~own])
    return ranker.overrule(ranked, softmax(logits + own * max(_HEADER_ODDS - lead, 0)).tolist())


def discount_sending_time(
    ranker: Ranker, ranked: CandidateSet, leaf: Leaf, text: str
) -> CandidateSet:
    """Every mail has a time of day in its header, and it is seldom that of what the mail tells."""
    words = stems(leaf.name)
    if leaf.forms != (Form.TIME,) or words == stems("time") or words & _SENDING:
        return ranked
    start, end = date_header(text) or (0, 0)
    own = np.array([bool(each.span and start <= each.span[0] < end) for each in ranked.candidates])
    if not own.any():
        return ranked
    *listed, null, unlisted = ranked.probabilities.tolist()
    kept = np.where(own, _SENDING_TIME_SHARE, 1.0) * listed
    return ranker.overrule(ranked, [*kept, null + sum(listed) - kept.sum(), unlisted])


def newest_first(
    ranker: Ranker, newest: CandidateSet, whole: CandidateSet, history: Sequence[Span]
) -> CandidateSet:
    """Joins two ranked sets. The history's probability passes to the new text's answers, if any."""
    *new, silent, unlisted = newest.probabilities.tolist()
    *old, null, old_unlisted = whole.probabilities.tolist()

    def key(candidate: Candidate) -> object:
        return candidate.span if whole.task is Task.SPAN else repr(candidate.value)

    probabilities = dict(zip(whole.candidates, old, strict=True))
    quoted = [c for c in probabilities if c.span and any(a <= c.span[0] < b for a, b in history)]
    mass = sum(probabilities[each] for each in quoted)
    probabilities |= {each: probabilities[each] * silent for each in quoted}
    same = {key(each): each for each in probabilities}
    for candidate, probability in zip(newest.candidates, new, strict=True):
        known = same.get(key(candidate), candidate)
        probabilities[known] = probabilities.get(known, 0.0) + mass * probability
    joined = replace(whole, candidates=[*probabilities], asked=newest.asked + whole.asked)
    return ranker.overrule(joined, [*probabilities.values(), null, old_unlisted + mass * unlisted])
