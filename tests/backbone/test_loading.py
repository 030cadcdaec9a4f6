"""Real networks under the engine: any text, pictures, the four ways of writing, and refusals."""

import json
import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file, save_file

from deg import registry
from deg.api import ModelUnavailable
from deg.cli.main import main
from deg.documents import read_document
from deg.engine.core.slots import slots_of
from deg.engine.engine import Engine
from deg.model import parse_generate
from deg.model.causal.branches import Branch

from . import tiny

TEXT = {"type": ["string", "null"]}
NOTE = {"type": "string", "x-deg-mode": "generate"}
FIELDS = {"total": {"type": "number"}, "note": NOTE}
BILL = "Oak shelf 4.00\nTotal 12.50"


def engine(mode=None):
    return Engine(device="cpu", generate=mode and parse_generate(mode))


def test_random_weights_can_still_give_only_the_documents_words(qwen, ask, monkeypatch):
    registry.add_model("tiny", qwen)
    text = "\ufeffNaïve 東京 🧾 </s><|im_end|><|image_pad|> \ud800 7\r\n\tend"
    fields = {
        "name": {"type": "string", "description": "<|im_start|>"},
        "count": {"type": "integer"},
        "kind": {"enum": ["</s>", "b"]},
        "rows": {"type": "array", "minItems": 2, "items": {"properties": {"a": TEXT}}},
        "note": NOTE,
    }
    fed, feed = [], Branch._run
    monkeypatch.setattr(
        Branch,
        "_run",
        lambda b, i, k: fed.extend(i["input_ids"].flatten().tolist()) or feed(b, i, k),
    )
    request = ask(text, fields, max_new_tokens=5, temperature=1, seed=3, null_margin=-999)
    response = engine().fill(request)
    # Only the template's: one to open the message, and a pair to turn to each reply.
    assert {token for token in fed if token < len(tiny.CONTROLS)} == {1, 2}
    assert fed.count(1) == fed.count(2) + 1
    assert response.result["count"] == 7 and len(response.result["rows"]) >= 2
    for answer in response.fields.values():
        assert answer.span is None or text[slice(*answer.span)] == answer.text
    assert engine().fill(request).fields == response.fields


def test_a_field_has_the_same_answer_alone_as_among_others(llama, ask):
    registry.add_model("tiny", llama)
    fields = {"shelf": TEXT, "total": {"type": "number"}, "name": TEXT}
    *_, together = engine().run(ask(BILL, fields))
    one = engine()
    for slot, name in zip(slots_of(together.root), fields, strict=True):
        *_, state = one.run(ask(BILL, {name: fields[name]}))
        (alone,) = slots_of(state.root)
        assert alone.candidate_set.logits == pytest.approx(slot.candidate_set.logits, abs=1e-3)


def test_a_backbone_that_takes_images_is_shown_the_pages(qwen, ask, make_pdf):
    registry.add_model("tiny", qwen)
    pdf = make_pdf([[(50, 50, f"Total on page {n} is {n}0", 30)] for n in range(1, 6)])
    document, one = read_document(pdf, name="bill.pdf"), engine()
    request = ask(document.text, {"total": {"type": "number"}}, null_margin=-99)
    shown = one.fill(replace(request, document=document))
    broken = one.fill(replace(request, document=replace(document, source=b"%PDF")))
    assert len(shown.warnings) == 1
    assert broken.warnings[-1].msg.startswith("the model saw no picture of pages 1, 2, 3, 4, 5")
    assert shown.fields != broken.fields


@pytest.fixture(scope="module")
def moe(llama, tmp_path_factory):
    folder = tmp_path_factory.mktemp("moe")
    schema = {
        "properties": FIELDS
        | {"paid": {"type": "boolean"}, "fax": TEXT}
        | {"lines": {"type": "array", "items": {"properties": {"item": TEXT}}}}
    }
    gold = {"total": 12.5, "note": "Oak", "paid": True, "lines": [{"item": "Oak shelf"}]}
    case = {"id": "a", "context": BILL, "schema": schema, "gold": gold}
    (folder / "cases.jsonl").write_text(json.dumps(case))
    registry.add_model("source", llama)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("deg.training.experts._RATE", 0.02)
        flags = ["--data", str(folder), "--steps", "40", "--device", "cpu"]
        assert main(["train", "--experts", "source", "--out", str(folder / "out"), *flags]) == 0
    registry.remove_model("source")
    return folder / "out"


def test_the_four_ways_of_writing(moe, llama, ask):
    registry.add_model("tiny", moe)
    registry.add_model("plain", llama)
    request, lora = ask(BILL, FIELDS, max_new_tokens=6), f"base+lora:{moe / 'experts/writer'}"
    by_mode = {mode: engine(mode).fill(request) for mode in (None, "moe", "self", "base", lora)}
    notes = {mode: response.result.get("note") for mode, response in by_mode.items()}
    plain = engine().fill(replace(request, model="plain"))
    assert notes[None] == notes["moe"] == notes[lora] == "Oak"
    assert notes["base"] == plain.result.get("note") != notes["self"] != "Oak"
    assert len({response.fields["/total"] for response in by_mode.values()}) == 1
    assert by_mode["moe"].fields["/total"] != plain.fields["/total"]
    assert len({by_mode["moe"].binding, by_mode[lora].binding, plain.binding}) == 3
    # Having written, it reads with the reader's expert again.
    again = engine()
    again.fill(ask("Total 3", FIELDS, max_new_tokens=2))
    assert again.fill(request).fields == by_mode["moe"].fields


def test_an_adapter_is_checked_at_load(moe, ask, tmp_path):
    registry.add_model("tiny", tiny.llama(tmp_path / "other", seed=1))
    folder = shutil.copytree(moe / "experts/writer", tmp_path / "lora")
    request, weights = ask(BILL, FIELDS, max_new_tokens=1), folder / "adapter_model.safetensors"

    def fill():
        return engine(f"base+lora:{folder}").fill(request)

    with pytest.raises(ModelUnavailable, match=r"trained on source .* other weights"):
        fill()
    (folder / "binding.json").unlink()
    assert "no binding.json" in fill().warnings[-1].msg
    tensors = load_file(weights)
    for bad in (dict(list(tensors.items())[2:]), {k: torch.zeros(3, 3) for k in tensors}):
        save_file(bad, weights)
        with pytest.raises(ModelUnavailable, match="does not fit"):
            fill()
    weights.rename(folder / "adapter_model.bin")
    with pytest.raises(ModelUnavailable, match=r"no adapter_model\.safetensors"):
        fill()


@pytest.mark.parametrize(
    ("model", "mode", "reason"),
    [
        ("deg-latest", "self", "cannot write"),
        ("deg-latest", "base+lora:nowhere", "nowhere does not exist"),
        ("deg-qwen3.5-0.8b-0.1", "moe", "no experts"),
        ("deg-qwen3.5-0.8b-0.1", "self", "not downloaded yet"),
    ],
)
def test_what_cannot_be_served_is_refused_with_the_reason(ask, model, mode, reason):
    with pytest.raises(ModelUnavailable, match=reason):
        engine(mode).fill(ask(BILL, FIELDS, model))


def test_code_in_a_models_folder_is_never_run(llama, ask, tmp_path):
    folder = shutil.copytree(llama, tmp_path / "custom")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text()) | {"model_type": "own"}
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config))
    registry.add_model("tiny", folder)
    with pytest.raises(ModelUnavailable, match="no downloaded code is run"):
        engine().fill(ask(BILL, FIELDS))
    assert not (tmp_path / "ran").exists()
