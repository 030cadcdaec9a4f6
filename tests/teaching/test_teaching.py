import json
import random
import threading
from dataclasses import replace

import pytest
import torch

from deg.cli.main import main
from deg.engine.causal_lm.ranking import untaught_ranker
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task
from deg.evaluation.cases import Case
from deg.layout.text_layout import TextLayout
from deg.parsers.parsed_value import Conventions
from deg.parsers.scanner import Scanner
from deg.teaching import teacher
from deg.teaching.adapter_fitting import AdapterFit
from deg.teaching.outcome import Grade, TeachingError, TeachingOutcome
from deg.teaching.teacher import teach
from deg.training.alignment import Aligner
from deg.training.examples import Example
from deg.training.reader import ReaderTraining

# Only a teacher could know that this office's "reference" is the shelf mark.
SCHEMA = {"properties": {"reference": {"type": ["string", "null"]}}}


def case(number):
    rng = random.Random(number)
    feature_cache, ticket = (f"{letter}-{rng.randrange(1000, 9999)}" for letter in "KT")
    return Case(
        str(number),
        f"Reference: {ticket}\nShelf: {feature_cache}",
        SCHEMA,
        {"reference": feature_cache},
    )


def finish(steps):
    try:
        while True:
            assert 0 <= next(steps).fraction <= 1
    except StopIteration as stop:
        return stop.value


@pytest.mark.models
def test_deg_teach_names_a_model_that_has_learned(engine, tmp_path, capsys):
    path, unseen = tmp_path / "cases.jsonl", case(99)
    records = [
        {"context": c.context, "schema": SCHEMA, "gold": c.gold} for c in map(case, range(8))
    ]
    path.write_text("\n".join(map(json.dumps, records)))
    assert engine.fill(unseen.request).result != unseen.gold
    assert main(["teach", str(path), "--name", "shelves"]) == 0
    assert "held aside" in capsys.readouterr().out

    asked = {"context": unseen.context, "schema": SCHEMA, "model": "shelves"}
    path.write_text(json.dumps(asked))
    assert main(["fill", "--requests", str(path)]) == 0
    response = json.loads(capsys.readouterr().out)
    assert (response["model"], response["result"]) == ("shelves", unseen.gold)
    assert main(["teach", str(path), "--name", "shelves"]) == 2


@pytest.mark.models
def test_deeper_teaching_tunes_the_reader_and_can_be_cancelled(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(teacher, "_FEWEST_STEPS", 1)
    cases, folder, unseen = [case(number) for number in range(12)], tmp_path / "taught", case(99)
    cancelled = teach(engine, cases, folder, deep=True)
    next(step for step in cancelled if step.stage == "Tuning the reader")
    cancelled.close()
    assert not folder.exists()

    outcome = finish(teach(engine, cases, folder, deep=True))
    assert outcome.is_better and (outcome.documents, outcome.held_aside) == (12, 4)
    assert (folder / "reader.safetensors").is_file()
    assert not any(b"shelf" in path.read_bytes().lower() for path in folder.iterdir())
    assert engine.fill(unseen.request).result != unseen.gold
    engine.use_taught(folder)
    assert engine.fill(unseen.request).result == unseen.gold
    engine.use_taught(None)
    assert engine.fill(unseen.request).result != unseen.gold


@pytest.mark.models
def test_mps_is_used_from_one_thread(models, monkeypatch):
    training = ReaderTraining(models.encoder, models.vocabulary, models.embedder)
    monkeypatch.setattr(training, "_device", torch.device("mps"))
    threads = set()
    training.tuning.head.register_forward_hook(lambda *_: threads.add(threading.current_thread()))
    list(training.run([[case(1), case(2)]], [0.1]))
    assert threads == {threading.current_thread()}


def test_documents_of_one_layout_teach_less_than_as_many_of_different_ones():
    base = untaught_ranker()

    def document():
        candidates = [Candidate("a", (0, 1), {"digits": 1.0}), Candidate("b", (2, 3))]
        return [Example(base.rank(CandidateSet(Task.SPAN, candidates, subject="code")), [0])]

    def certainty(layouts):
        problem = AdapterFit([document() for _ in layouts], layouts)
        return problem.logits(problem.fit(torch.ones(9, dtype=torch.bool))).softmax(1)[0, 0]

    assert 1 / 3 < certainty([0] * 9) < certainty(range(9)) - 0.1


@pytest.mark.models
def test_the_reader_is_not_tuned_on_the_layout_that_is_held_aside(engine, tmp_path, monkeypatch):
    heads = [
        "Quarry Depot\nGate open\nDriver waiting\nLoad checked\nSeal intact\n",
        "Harbour Books\nReader informed\nCover torn\nPages clean\nLoan ended\n",
        "Ridge Clinic\nStock counted\nFridge cold\nBatch sealed\nNurse signed\n",
    ]
    cases = [replace(case(n), context=heads[n % 3] + case(n).context) for n in range(12)]
    tuned = []
    monkeypatch.setattr(teacher._Teacher, "_tune", lambda _, some, *__: tuned.extend(some) or ())
    finish(teach(engine, cases, tmp_path, deep=True))
    assert len(tuned) == 8 and len({each.context.splitlines()[0] for each in tuned}) == 2


def test_too_few_documents_are_refused_at_once(tmp_path):
    with pytest.raises(TeachingError, match="takes 3 reviewed documents, and there are 2"):
        next(teach(None, [case(1), case(2)], tmp_path))


@pytest.mark.parametrize(
    ("after", "is_better"),
    [((0.9, 2.0), True), ((0.8, 0.5), True), ((0.8, 0.99), False), ((0.7, 0.1), False)],
)
def test_a_result_is_kept_only_if_it_is_better(after, is_better):
    assert TeachingOutcome(9, 9, False, Grade(0.8, 1.0), Grade(*after)).is_better is is_better


def test_a_field_that_nobody_checked_is_not_taken_for_absent():
    schema = {"properties": {"a": {"type": "string"}, "b": {"type": "string"}}}
    partial = Case("1", "x y", schema, {"a": None, "b": None}, known=frozenset({"/a"}))
    found = Aligner(partial, TextLayout("x y"), Scanner("x y", Conventions())).align()
    assert [truth.leaf.name for truth in found.leaves.values()] == ["a"]
