import pytest
import torch

from deg.evaluation.cases import Case
from deg.training import verifier
from deg.training.conditions import LabelledRows, read_conditions
from deg.training.curriculum import batches
from deg.training.reader import ReaderTraining
from deg.training.sources import Source
from deg.training.verifier import RowFilterTraining, VerifierTraining

pytestmark = pytest.mark.models

CASE = Case(
    "a",
    "Guest: Ada",
    {"properties": {"guest": {"type": "string"}}},
    {"guest": "Ada"},
    group="hotel",
)
SOURCES = [Source("hotel", [CASE], reader=1, verifier=1, questions=1)]


def test_the_reader_learns_and_resumes_where_it_stopped(models, tmp_path):
    def start():
        parts = models.encoder, models.vocabulary, models.embedder
        return ReaderTraining(*parts, tmp_path / "checkpoint.safetensors")

    first = start()
    losses = list(first.run(batches(SOURCES), [0.3] * 6))
    assert losses[-1][0] < losses[0][0]
    second = start()
    torch.testing.assert_close(second.tuning.state_dict(), first.tuning.state_dict())
    assert len(list(second.run(batches(SOURCES), [0.3] * 7))) == 1


def test_the_verifier_learns_and_resumes(models, tmp_path, monkeypatch):
    for name, value in {"BATCH": 1, "_SHUFFLED": 1, "_READ_AT_ONCE": 1, "_EASY": 0}.items():
        monkeypatch.setattr(verifier, name, value)

    def start():
        return VerifierTraining(models, tmp_path / "checkpoint.safetensors")

    losses = list(start().run(SOURCES, [0.3] * 6))
    assert losses[-1][0] < losses[0][0]
    assert len(list(start().run(SOURCES, [0.3] * 7))) == 1


def test_the_row_filter_learns_and_leaves_the_verifier_as_it_was(models, tmp_path, monkeypatch):
    monkeypatch.setattr(verifier, "BATCH", 1)
    monkeypatch.setattr("deg.training.row_filter_examples._FROM_THE_SOURCES", 0)
    conditions = [LabelledRows("Ada, Bo", "List every guest", [(0, 3), (5, 7)], [True, False])]
    head = models.verifier.tuning.head.clone()
    training = RowFilterTraining(models, tmp_path / "checkpoint.safetensors")
    losses = list(training.run(conditions, SOURCES, [0.3] * 6, [0.3]))
    assert len(losses) == 7 and losses[5][0] < losses[0][0]
    assert torch.equal(head, models.verifier.tuning.head)


def test_a_list_with_a_condition_wants_some_of_the_marked_rows():
    trained, held_out = read_conditions(), read_conditions(held_out=True)
    assert not {each.text for each in trained} & {each.text for each in held_out}
    assert not any(mark in each.text for each in trained for mark in "⟦⟧")
    assert 0.4 < sum(all(each.wanted) for each in trained) / len(trained) < 0.6


def test_the_ranker_gets_only_cases_that_the_networks_do_not():
    cases = [Case(str(number), "text", {}, {}, group=str(number // 2)) for number in range(60)]
    source = Source("some", cases, reader=1, ranker=100)
    groups = [{case.group for case in part} for part in (source.network_cases, source.ranker_cases)]
    assert all(groups)
    assert not groups[0] & groups[1]
