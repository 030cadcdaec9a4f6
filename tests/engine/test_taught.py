"""An engine on taught weights."""

from dataclasses import replace

import pytest
from safetensors.torch import load_file

from deg import registry
from deg.api import ModelUnavailable, parse_fill_request
from deg.engine.core.candidate_set import Task
from deg.model.weights import READER, SHIPPED, save_weights
from deg.registry.linear_adapter import ADAPTER, LinearAdapter

pytestmark = pytest.mark.models

REQUEST = parse_fill_request(
    {"context": "Net: 4\nTotal: 5", "schema": {"properties": {"total": {"type": "number"}}}}
)


@pytest.fixture
def taught(tmp_path, models):
    """A ranker that is less sure of everything."""
    LinearAdapter(inverse_temperature=dict.fromkeys(Task, 0.2)).save(tmp_path)
    registry.write_taught(tmp_path, registry.find_model(registry.DEFAULT_MODEL), {})
    yield tmp_path
    models.use_weights(SHIPPED)


def test_a_taught_ranker_is_switched_in_and_out_without_reading_again(engine, taught, models):
    plain = engine.fill(REQUEST)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(models.reader, "ask", None)
        engine.use_taught(taught)
        unsure = engine.fill(REQUEST)
        assert engine.binding(REQUEST.model) == unsure.binding != plain.binding
        assert unsure.fields["/total"].confidence < plain.fields["/total"].confidence
        engine.use_taught(None)
        assert replace(engine.fill(REQUEST), usage=plain.usage) == plain
        registry.add_taught("mine", taught)
        named = engine.fill(replace(REQUEST, model="mine"))
    assert (named.model, named.binding, named.fields) == ("mine", unsure.binding, unsure.fields)


def test_a_taught_reader_replaces_the_shipped_one(engine, taught):
    engine.use_taught(taught)
    before = engine.fill(REQUEST)
    save_weights({k: v * 0.8 for k, v in load_file(SHIPPED / READER).items()}, taught / READER)
    assert engine.fill(REQUEST).fields != before.fields
    (taught / READER).unlink()
    assert engine.fill(REQUEST).fields == before.fields


def test_damaged_weights_are_refused(engine, taught):
    engine.use_taught(taught)
    (taught / ADAPTER).write_bytes(b"cut short")
    with pytest.raises(ModelUnavailable, match=r"adapter\.json is damaged"):
        engine.fill(REQUEST)
    with pytest.raises(ModelUnavailable, match="cannot be used"):
        engine.use_taught(taught)
