import random

import pytest

from deg.engine.ballot import Ballot, Candidate, Contest
from deg.engine.ranker import Ranker
from deg.engine.slots import Slot
from deg.layout.page import Page
from deg.schema import compile_schema
from deg.training import ranker
from deg.training.examples import Example, Examples


def ballot(contest, cue):
    return Ballot(contest, [Candidate("a", (0, 1), {"cue": cue}), Candidate("b", (2, 3), {})])


def test_a_fitted_ranker_is_calibrated_and_survives_saving(tmp_path, monkeypatch):
    monkeypatch.setattr(ranker, "_EPOCHS", 1)
    monkeypatch.setattr(ranker, "_FEWEST_STEPS", 120)
    chance, leaf = random.Random(0), compile_schema({"type": "string"}).root
    cases = []
    for number in range(400):
        cue = number % 2
        right = 0 if cue and chance.random() < 0.8 else 2
        ballots = [ballot(contest, cue) for contest in Contest]
        examples = [Example(b, [right], Slot(leaf, "", "", ballot=b)) for b in ballots]
        cases.append(Examples(Page("a b"), str(number), examples))
    ranker.fit_ranker(cases)[0].save(tmp_path / "ranker.safetensors")
    fitted = Ranker.load(tmp_path / "ranker.safetensors")
    assert fitted.rank(ballot(Contest.SPAN, 1)).probabilities[0] == pytest.approx(0.8, abs=0.08)
    assert fitted.rank(ballot(Contest.SPAN, 0)).presence < 0.1
