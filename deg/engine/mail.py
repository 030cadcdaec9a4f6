"""What a mail's form says about a field: its From header, and the age of its quoted history."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from deg.engine.ballot import Ballot, Candidate, Contest
from deg.engine.candidates import hints_of, valid_readings
from deg.engine.poll import Poll
from deg.layout.mail import sender_of
from deg.layout.words import stems
from deg.parsers.hints import Hint
from deg.parsers.reading import Form, Reading
from deg.schema.plan import Leaf
from deg.spans import Span

_ADDRESS, _NAME = stems("email mail e address"), stems("name")
_SENDER = stems("sender sent by from")
_HEADER_ODDS = 5.0  # nats by which the header outweighs every other answer


def sender_readings(poll: Poll, leaf: Leaf) -> list[Reading]:
    """The parts of the From header that the field asks for; none unless it asks for the sender."""
    words = stems(leaf.name) | (set(leaf.name.lower().split("_")) & {"from"})
    if Hint.SENDER not in hints_of(leaf) or not words <= _SENDER | _ADDRESS | _NAME:
        return []
    sender = sender_of(poll.page.text)
    if sender is None:
        return []
    spans = [span for span in (sender.name, sender.address) if span]
    if Form.EMAIL in leaf.forms or words & stems("email mail"):
        spans = [sender.address]
    elif words & _NAME:
        spans = spans[:-1]
    elif words & _ADDRESS:
        return []  # it may be a postal one
    found = (valid_readings(poll, leaf, span, [span]) for span in spans)
    return [readings[0] for readings in found if readings]


def prefer_header(ballot: Ballot, readings: Sequence[Reading]) -> None:
    """Raise those readings above the rest of a ranked ballot, in their own order."""
    spans = {reading.span for reading in readings}
    own = np.array([each.span in spans for each in ballot.candidates] + [False, False])
    if own.any():
        lead = np.logaddexp.reduce(ballot.logits[own]) - np.logaddexp.reduce(ballot.logits[~own])
        ballot.offsets = own * max(_HEADER_ODDS - lead, 0)
        ballot.logits += ballot.offsets


def newest_first(newest: Ballot, whole: Ballot, history: Sequence[Span]) -> Ballot:
    """From two ranked ballots. What `whole` gives to the history goes to the new text's answers,
    as far as it has any."""
    *new, silent, unlisted = newest.probabilities.tolist()
    *old, null, old_unlisted = whole.probabilities.tolist()

    def key(candidate: Candidate) -> object:
        return candidate.span if whole.contest is Contest.SPAN else repr(candidate.value)

    chances = dict(zip(whole.candidates, old, strict=True))
    quoted = [c for c in chances if c.span and any(a <= c.span[0] < b for a, b in history)]
    mass = sum(chances[each] for each in quoted)
    chances |= {each: chances[each] * silent for each in quoted}
    same = {key(each): each for each in chances}
    for candidate, chance in zip(newest.candidates, new, strict=True):
        known = same.get(key(candidate), candidate)
        chances[known] = chances.get(known, 0.0) + mass * chance
    logits = np.log(np.maximum([*chances.values(), null, old_unlisted + mass * unlisted], 1e-30))
    return replace(whole, candidates=[*chances], logits=logits, asked=newest.asked + whole.asked)
