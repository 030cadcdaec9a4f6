import random

import pytest

from deg.engine.core.candidate_set import Candidate, CandidateSet, Task
from deg.engine.core.slots import Slot
from deg.engine.ranking.ranker import Ranker
from deg.layout.text_layout import TextLayout
from deg.schema import compile_schema
from deg.training import ranker
from deg.training.examples import Example, Examples


def candidate_set(task, cue):
    return CandidateSet(task, [Candidate("a", (0, 1), {"cue": cue}), Candidate("b", (2, 3), {})])


def test_a_fitted_ranker_is_calibrated_and_survives_saving(tmp_path, monkeypatch):
    monkeypatch.setattr(ranker, "_EPOCHS", 1)
    monkeypatch.setattr(ranker, "_FEWEST_STEPS", 120)
    rng, leaf = random.Random(0), compile_schema({"type": "string"}).root
    cases = []
    for number in range(400):
        cue = number % 2
        right = 0 if cue and rng.random() < 0.8 else 2
        candidate_sets = [candidate_set(task, cue) for task in Task]
        examples = [
            Example(b, [right], Slot(leaf, "", "", candidate_set=b)) for b in candidate_sets
        ]
        cases.append(Examples(TextLayout("a b"), str(number), examples))
    ranker.fit_ranker(cases)[0].save(tmp_path / "ranker.safetensors")
    fitted = Ranker.load(tmp_path / "ranker.safetensors")
    assert fitted.rank(candidate_set(Task.SPAN, 1)).probabilities[0] == pytest.approx(0.8, abs=0.08)
    assert fitted.rank(candidate_set(Task.SPAN, 0)).presence < 0.1
