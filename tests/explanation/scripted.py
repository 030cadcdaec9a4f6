"""The real rounds and assembly, over candidates read off the text, and a linear ranker.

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
from deg.engine.context.queries import queries_of
from deg.engine.core.candidate_set import Candidate, CandidateSet, ModelCall, Task
from deg.engine.pipeline import LoadedModel, run_fill
from deg.explanation.explainer import explain
from deg.layout.text_layout import TextLayout
from deg.layout.words import share, stems
from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner
from deg.schema.plan import Kind

WEIGHTS = {"label has the name": 4.0, "reader": 1.0, "words": -1.0}


class LinearRanker:
    def __init__(self):
        self.rescoring = defaultdict(float, {"taken by a surer leaf": -3.0})

    def rank(self, candidate_set):
        rows = [*(candidate.features for candidate in candidate_set.candidates), candidate_set.null]
        scores = [sum(WEIGHTS[name] * x for name, x in row.items()) for row in rows]
        candidate_set.logits = np.array([*scores, -9.0]) + candidate_set.offsets
        return candidate_set


class ScriptedScorer:
    context_tokens, device = 1, "cpu"

    doubt, warnings = None, tuple

    def __init__(self, request, calls):
        self.layout, self.queries = TextLayout(request.context_text), queries_of(request.plan)
        self.scanner = Scanner(request.context_text, request.options.conventions)
        self.calls = calls

    def closeness(self, query, labels):
        return [share(stems(label), stems(query.text)) for label in labels]

    def wanted(self, array, rows):
        return [1.0] * len(rows)

    def read(self):
        yield 1.0

    def leaf(self, leaf, place, also=()):
        self.calls.append(leaf.path)
        start, end = place.own if place else (0, len(self.layout.text))
        if leaf.kind is Kind.DECIDE:
            return CandidateSet(Task.CHOICE, self._choices(leaf), {"reader": 1.0})
        pairs = re.compile(r"(?m)(\w+): (.+)$").finditer(self.layout.text, start, end)
        found = {self.scanner.parse(pair.span(2), leaf.forms[0]): pair[1] for pair in pairs}
        found = {r: n for r, n in found.items() if r and leaf.forms[0] is not Form.STRING} or {
            r: n for r, n in found.items() if r and n == leaf.name
        }
        found = dict.fromkeys(also, "") | found
        candidates = [
            Candidate(reading.value, reading.span, self._features(leaf, label), reading)
            for reading, label in found.items()
            if reading.value is None or not leaf.constraints.rejects(reading.value)
        ]
        asked = [ModelCall("reader", self.queries[leaf].text, ((start, end),))]
        return CandidateSet(Task.SPAN, candidates, {"reader": 1.0}, asked=asked)

    def _features(self, leaf, label):
        return {"label has the name": leaf.name in label, "words": "sub" in label}

    def _choices(self, leaf):
        found = ((choice, re.search(str(choice), self.layout.text)) for choice in leaf.choices)
        return [Candidate(c, at and at.span(), {"reader": 4.0 * bool(at)}) for c, at in found]

    def items(self, array, region, place):
        self.calls.append(array.path)
        if array.is_multi_select:
            return [
                CandidateSet(Task.CHOICE, [c], {"reader": 1.0}) for c in self._choices(array.item)
            ]
        rows = re.compile(r"(?m)^(\d+)% (\w+)").finditer(self.layout.text, *region)
        odds = ((row.span(2), math.log(int(row[1]) / (100 - int(row[1])))) for row in rows)
        return [CandidateSet(Task.ANCHOR, [Candidate(True, at, {"reader": x})]) for at, x in odds]

    def write(self, slot, options, place):
        self.calls.append(slot.leaf.path)
        yield slot.leaf
        return Answer(slot.leaf.path, Kind.GENERATE, Status.FILLED, "A summary", 0.5)


class ScriptedEngine:
    def __init__(self, memories=()):
        self.calls, self.memories = [], memories

    def run(self, request, pins=()):
        scorer, pins = ScriptedScorer(request, self.calls), check_pins(pins, request)
        model = LoadedModel(lambda _: (scorer, None), LinearRanker(), memories=self.memories)
        yield (yield from run_fill(request, pins, model))


def explained(text, properties, pins=(), engine=None, required=(), **options):
    schema = {"properties": properties, "required": list(required)}
    request = parse_fill_request({"context": text, "schema": schema, "options": options})
    return finish(explain(engine or ScriptedEngine(), request, check_pins(pins, request)))
