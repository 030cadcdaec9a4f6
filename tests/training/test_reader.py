from collections import defaultdict

import pytest
import torch

from deg.evaluation.cases import Case
from deg.training import cross_encoder, curriculum
from deg.training.cross_encoder import CrossEncoderTraining
from deg.training.reader import ReaderTraining

pytestmark = pytest.mark.models

CASE = Case(
    "a",
    "Guest: Ada",
    {"properties": {"guest": {"type": "string"}}},
    {"guest": "Ada"},
    group="hotel",
)


def test_the_reader_learns_and_resumes_where_it_stopped(models, tmp_path):
    own = ("corpus", "hard", "mixed", "lists", "relayouts", "questionnaires")
    sources = {name: [CASE] for name in (*curriculum.SOURCES, *own)}

    def start():
        parts = models.encoder, models.vocabulary, models.embedder
        return ReaderTraining(*parts, tmp_path / "checkpoint.safetensors")

    first = start()
    losses = list(first.run(curriculum.batches(sources, 6), [0.3] * 6))
    assert losses[-1][0] < losses[0][0]
    second = start()
    torch.testing.assert_close(second.tuning.state_dict(), first.tuning.state_dict())
    assert len(list(second.run(curriculum.batches(sources, 7), [0.3] * 7))) == 1


def test_the_cross_encoder_learns_and_resumes(models, folder_of, tmp_path, monkeypatch):
    for name, value in {"_BATCH": 1, "_SHUFFLED": 1, "_EASY": 0}.items():
        monkeypatch.setattr(cross_encoder, name, value)
    sources = defaultdict(lambda: [CASE])

    def start():
        parts = models.encoder, models.vocabulary, folder_of("reader")
        return CrossEncoderTraining(*parts, tmp_path / "checkpoint.safetensors")

    losses = list(start().run(sources, 6))
    assert losses[-1][0] < losses[0][0]
    assert len(list(start().run(sources, 7))) == 1
