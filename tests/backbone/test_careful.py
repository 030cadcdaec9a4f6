"""The default model with a second reader that is told what to say."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from deg import registry
from deg.api import RequestError
from deg.api.events import Draft
from deg.api.pins import Pin
from deg.engine import pipeline
from deg.engine.core.slots import slots_of
from deg.explanation.factors import factors
from deg.model.causal import precision
from deg.registry.linear_adapter import LinearAdapter

from .oracle import Oracle

CAREFUL = "deg-careful+tiny"
TEXT = {"type": ["string", "null"]}
NOTE = """Quarry visit

Anna Berg met Tom Lind at the north gate, and both signed the book.
They took a lamp, a rope and a flask. The pump was left running.
"""
SHARE = "second reader share"


@pytest.fixture
def told(engine, load, llama, monkeypatch):
    """`told(script)`: the second reader's oracle. Every field counts as doubtful."""

    def told(script):
        backbone = load(llama)
        oracle = Oracle(backbone.reader.lexicon, script)
        backbone.reader = replace(backbone.reader, model=oracle)
        monkeypatch.setattr("deg.engine.causal_lm.backbone.Backbone", lambda *_: backbone)
        monkeypatch.setattr(pipeline, "DEFAULT_THRESHOLD", 1.1)
        return oracle

    return told


def confidence_of(answer, value):
    rivals = {each.value: each.confidence for each in answer.alternatives}
    return answer.confidence if answer.value == value else rivals.get(value, 0.0)


@pytest.mark.models
def test_its_opinion_moves_a_doubtful_field_and_is_explained(engine, told, ask):
    oracle = told({"signer": ['{"signer": "Tom Lind"}'], "pump": ['{"pump": "running"}']})
    fields = {"signer": TEXT, "pump": {"enum": ["running", "stopped"]}}
    quick = engine.fill(ask(NOTE, fields, "deg-latest")).fields
    *events, state = engine.run(ask(NOTE, fields, CAREFUL))
    careful = state.response.fields
    assert confidence_of(careful["/signer"], "Tom Lind") > confidence_of(
        quick["/signer"], "Tom Lind"
    )
    assert NOTE[slice(*careful["/signer"].span)] == careful["/signer"].text
    assert oracle.documents_read == 1 and state.response.calibrated
    assert [e for e in events if isinstance(e, Draft)][-1].fields == quick
    signer, pump = (slot.candidate_set for slot in slots_of(state.root))
    assert [round(each.features[SHARE]) for each in pump.candidates] == [1, 0]
    assert signer.asked[-1].model == "second reader"
    tom = next(each for each in signer.candidates if each.value == "Tom Lind")
    why = factors(signer, signer.logits, state.ranker, tom, None)
    assert "the second reader's opinion" in [each.name for each in why]


@pytest.mark.models
def test_values_that_only_it_finds_join_the_candidates(engine, told, ask):
    odd = "at the north gate, and both"
    told({"signer": [f'{{"signer": "{odd}"}}'], "List": ['{"tools": ["rope", "Quarry"]}']})
    fields = {"signer": TEXT, "tools": {"type": "array", "items": {"type": "string"}}}
    *_, state = engine.run(ask(NOTE, fields, CAREFUL))
    signer, tools = state.root.parts
    assert [c.value for c in signer.candidate_set.candidates if c.features[SHARE] > 0.5] == [odd]
    items = (each for found in tools.candidate_sets for each in found.candidates)
    assert {c.value for c in items if c.features[f"{SHARE}, of an item"] > 0.5} >= {"rope"}


@pytest.mark.models
def test_it_is_not_asked_about_sure_or_checked_fields(engine, told, ask, monkeypatch):
    oracle, request = (
        told({"signer": ['{"signer": "Tom Lind"}']}),
        ask(NOTE, {"signer": TEXT}, CAREFUL),
    )
    assert engine.fill(request, [Pin("/signer", "Anna Berg")]).result == {"signer": "Anna Berg"}
    monkeypatch.setattr(pipeline, "DEFAULT_THRESHOLD", 0.0)
    quick = engine.fill(replace(request, model="deg-latest"))
    assert (engine.fill(request).fields, oracle.documents_read) == (quick.fields, 0)


@pytest.mark.models
def test_with_too_little_memory_the_quick_answers_stand(engine, llama, ask, monkeypatch):
    registry.add_model("tiny", llama)
    monkeypatch.setattr(precision.psutil, "virtual_memory", lambda: SimpleNamespace(available=2e8))
    careful = engine.fill(ask(NOTE, {"signer": TEXT}, CAREFUL))
    assert careful.fields == engine.fill(ask(NOTE, {"signer": TEXT}, "deg-latest")).fields
    assert "0.2 GB is free" in careful.warnings[0].msg and "quick" in careful.warnings[0].msg


def test_only_a_registered_language_model_can_be_the_second_reader(llama, ask, tmp_path):
    with pytest.raises(RequestError, match="unknown model"):
        ask(NOTE, {"signer": TEXT}, CAREFUL)
    with pytest.raises(registry.RegistryError, match="not a language model"):
        registry.find_model("deg-careful+deg-latest")
    tiny = registry.add_model("tiny", llama)
    assert registry.find_model(CAREFUL).parts[-1] == tiny.parts[0]
    with pytest.raises(registry.RegistryError, match="export deg-latest and tiny instead"):
        registry.export_model(CAREFUL, tmp_path / "out")


def test_what_the_default_model_was_taught_serves_beside_the_shipped_opinions(tmp_path):
    careful = registry.find_model("deg-careful")
    LinearAdapter({"span": {"mentions": 2.0}}).save(tmp_path)
    taught = registry.write_taught(tmp_path, registry.find_model("deg-latest"), None)
    spec = registry.with_taught(careful, taught)
    shipped = registry.adapter_of(careful).weights["span"]
    assert registry.suits(taught, careful) and not spec.is_outdated and shipped[SHARE]
    assert registry.adapter_of(spec).weights["span"] == shipped | {"mentions": 2.0}
