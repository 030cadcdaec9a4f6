"""Fails when the default model gets worse on a small, model-labelled set of cases.

To record new figures: DEG_RECORD_GUARD=1 pytest tests/evaluation/test_guard.py
"""

import json
import os
from pathlib import Path

import pytest

from deg.evaluation.cases import read_cases
from deg.evaluation.report import EvalReport
from deg.evaluation.runs import Marked, run_cases

CASES = Path(__file__).with_name("guard.jsonl")
RECORDED = CASES.with_suffix(".json")
# Processors round differently, which can change an answer or two of some 250. More answers
# than that are near the threshold, so `accepted` gets more room.
TOLERANCE = {"f1": 0.01, "slipped": 0.012, "accepted": 0.03}


@pytest.mark.models
def test_accuracy_has_not_fallen(engine):
    steps = run_cases(read_cases(CASES), engine)
    report = EvalReport.of([step.card for step in steps if isinstance(step, Marked)])
    assert report.figures.errors == 0
    found = {name: round(getattr(report.figures, name), 4) for name in TOLERANCE}
    if os.environ.get("DEG_RECORD_GUARD") == "1":
        RECORDED.write_text(json.dumps(found, indent=1) + "\n")
    recorded = json.loads(RECORDED.read_text())
    mistakes = "\n".join(map(str, report.mistakes))
    assert found["f1"] >= recorded["f1"] - TOLERANCE["f1"], mistakes
    assert found["slipped"] <= recorded["slipped"] + TOLERANCE["slipped"], mistakes
    assert found["accepted"] >= recorded["accepted"] - TOLERANCE["accepted"]
