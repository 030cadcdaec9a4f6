import pytest
import torch

from deg.evaluation.cases import Case
from deg.training.reader import SOURCES, ReaderTraining

pytestmark = pytest.mark.models


def test_training_lowers_the_loss_and_resumes_where_it_stopped(models, tmp_path):
    schema = {"properties": {"guest": {"type": "string"}}}
    case = Case("a", "Guest: Ada", schema, {"guest": "Ada"}, group="hotel")
    assert not case.is_held_out
    sources = {name: [case] for name in (*SOURCES, "corpus")}

    def start():
        parts = models.encoder, models.vocabulary, models.embedder
        return ReaderTraining(*parts, tmp_path / "checkpoint.safetensors")

    first = start()
    losses = [step.losses[0][2] for step in first.run(sources, 6)]
    assert losses[-1] < losses[0]
    second = start()
    torch.testing.assert_close(second.tuning.state_dict(), first.tuning.state_dict())
    assert [step.number for step in second.run(sources, 7)] == [7]
