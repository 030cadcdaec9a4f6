"""The real rounds and assembly, over ballots that are read off the text, and a linear ranker.

A value scores for the field's name in its label. A line that starts with a percentage is a row
that likely.
"""

import math
import re
from collections import defaultdict

import numpy as np

from deg.api import parse_fill_request
from deg.api.events import finish
from deg.api.pins import check_pins
from deg.api.response import Answer, Status
from deg.engine.ballot import Asked, Ballot, Candidate, Contest
from deg.engine.filling import run_fill
from deg.engine.questions import queries_of
from deg.explanation.explainer import explain
from deg.layout.page import Page
from deg.parsers.reading import Form
from deg.parsers.scanner import Scanner
from deg.schema.plan import Kind

WEIGHTS = {"label has the name": 4.0, "reader": 1.0, "phase of the moon": -1.0}


class LinearRanker:
    def __init__(self):
        self.rescoring = defaultdict(float, {"taken by a surer leaf": -3.0})

    def rank(self, ballot):
        rows = [*(candidate.evidence for candidate in ballot.candidates), ballot.null]
        scores = [sum(WEIGHTS[name] * x for name, x in row.items()) for row in rows]
        ballot.logits = np.array([*scores, -9.0])
        return ballot


class ScriptedPoll:
    context_tokens, device = 1, "cpu"

    doubt = None

    def __init__(self, request, calls):
        self.page, self.queries = Page(request.context_text), queries_of(request.plan)
        self.scanner = Scanner(request.context_text, request.options.conventions)
        self.calls = calls

    def read(self):
        yield 1.0

    def leaf(self, leaf, place, also=()):
        self.calls.append(leaf.path)
        start, end = place.own if place else (0, len(self.page.text))
        if leaf.kind is Kind.DECIDE:
            return Ballot(Contest.CHOICE, self._choices(leaf), {"reader": 1.0})
        pairs = re.compile(r"(?m)(\w+): (.+)$").finditer(self.page.text, start, end)
        found = {self.scanner.parse(pair.span(2), leaf.forms[0]): pair[1] for pair in pairs}
        found = {r: n for r, n in found.items() if r and leaf.forms[0] is not Form.STRING} or {
            r: n for r, n in found.items() if r and n == leaf.name
        }
        found = dict.fromkeys(also, "") | found
        candidates = [
            Candidate(reading.value, reading.span, self._evidence(leaf, label), reading)
            for reading, label in found.items()
            if reading.value is None or not leaf.constraints.rejects(reading.value)
        ]
        asked = [Asked("reader", self.queries[leaf].text, ((start, end),))]
        return Ballot(Contest.SPAN, candidates, {"reader": 1.0}, asked=asked)

    def _evidence(self, leaf, label):
        return {"label has the name": leaf.name in label, "phase of the moon": "sub" in label}

    def _choices(self, leaf):
        found = ((choice, re.search(str(choice), self.page.text)) for choice in leaf.choices)
        return [Candidate(c, at and at.span(), {"reader": 4.0 * bool(at)}) for c, at in found]

    def items(self, array, region, place):
        self.calls.append(array.path)
        if array.is_multi_select:
            return [Ballot(Contest.CHOICE, [c], {"reader": 1.0}) for c in self._choices(array.item)]
        rows = re.compile(r"(?m)^(\d+)% (\w+)").finditer(self.page.text, *region)
        odds = ((row.span(2), math.log(int(row[1]) / (100 - int(row[1])))) for row in rows)
        return [Ballot(Contest.ANCHOR, [Candidate(True, at, {"reader": x})]) for at, x in odds]

    def write(self, slot, options, place):
        self.calls.append(slot.leaf.path)
        yield slot.leaf
        return Answer(slot.leaf.path, Kind.GENERATE, Status.FILLED, "A summary", 0.5)


class PollingEngine:
    def __init__(self):
        self.calls = []

    def work(self, request, pins=()):
        poll, pins = ScriptedPoll(request, self.calls), check_pins(pins, request)
        return run_fill(request, request.options, pins, poll, LinearRanker())


def explained(text, properties, pins=(), engine=None, required=(), **options):
    schema = {"properties": properties, "required": list(required)}
    request = parse_fill_request({"context": text, "schema": schema, "options": options})
    return finish(explain(engine or PollingEngine(), request, check_pins(pins, request)))
