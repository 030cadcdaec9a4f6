import subprocess
import sys
from dataclasses import replace

import pytest
from blake3 import blake3
from tokenizers import Tokenizer, decoders, models

from deg.registry import (
    DEFAULT_MODEL,
    RegistryError,
    find_model,
    locate,
    model_binding,
    model_names,
)
from deg.registry.binding import (
    composite_binding,
    folder_binding,
    tokenizer_binding,
    weight_digests,
)
from deg.registry.inventory import Token, inventory


def tokenizer(pieces, decoder):
    made = Tokenizer(models.WordLevel({piece: index for index, piece in enumerate(pieces)}, "?"))
    made.decoder = decoder
    made.add_special_tokens(["<eos>"])
    return made


def test_the_worked_example():
    weights = "0123456789abcdef" * 4
    tokens = inventory(tokenizer(["hello"], decoders.ByteLevel()))
    digest = tokenizer_binding(
        "model", weights, f"gguf-source-sha256:{weights}", "gguf-native-v1", tokens
    )
    assert digest == "007b68e9eb45f6e61418fa5f16fa500879cf43240ca316b74bb940ecf8184f99"


@pytest.mark.parametrize(
    ("decoder", "pieces", "expected"),
    [
        (decoders.ByteLevel(), ["Ġa", "Ċ", "Ã"], [b" a", b"\n", b"\xc3"]),
        (decoders.Metaspace(), ["▁a", "é"], [b" a", b"\xc3\xa9"]),
        (decoders.WordPiece(), ["a", "##b"], [b" a", b"b"]),
        (
            decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback()]),
            ["▁a", "<0xC3>"],
            [b" a", b"\xc3"],
        ),
    ],
)
def test_inventory_bytes(decoder, pieces, expected):
    ordinary = [Token(False, data) for data in expected]
    assert inventory(tokenizer(pieces, decoder)) == [*ordinary, Token(True, b"<eos>")]


def test_a_vocabulary_of_another_size_has_no_inventory():
    with pytest.raises(RegistryError, match="3 tokens but the tokenizer has 2"):
        inventory(Tokenizer(models.BPE({"a": 0, "b": 2}, [])))


def test_shards_are_hashed_in_name_order(tmp_path):
    for name, shards in {"whole": {"m": b"ab"}, "split": {"m-2": b"b", "m-1": b"a"}}.items():
        (tmp_path / name).mkdir()
        tokenizer(["a"], decoders.ByteLevel()).save(str(tmp_path / name / "tokenizer.json"))
        for shard, data in shards.items():
            (tmp_path / name / f"{shard}.safetensors").write_bytes(data)
    assert folder_binding("m", tmp_path / "whole") == folder_binding("m", tmp_path / "split")


def test_the_composite_takes_parts_then_shipped_weights(tmp_path, monkeypatch):
    (tmp_path / "weights").mkdir()
    for name in ("b.json", "a.safetensors", ".DS_Store"):
        (tmp_path / "weights" / name).write_text(name)
    shipped = [blake3(name).hexdigest() for name in (b"a.safetensors", b"b.json")]
    assert weight_digests(tmp_path / "weights") == shipped
    monkeypatch.setattr("importlib.resources.files", lambda _: tmp_path)
    spec = find_model(DEFAULT_MODEL)
    assert model_binding(spec) == composite_binding([p.digest for p in spec.parts] + shipped)
    assert model_binding(spec) != model_binding(replace(spec, parts=spec.parts[::-1]))


@pytest.mark.models
@pytest.mark.parametrize("part", find_model(DEFAULT_MODEL).parts, ids=lambda part: part.role)
def test_pinned_digests_are_those_of_the_real_files(part):
    assert folder_binding(part.repo, locate(part)) == part.digest


def test_the_built_in_backbone_has_no_binding_until_it_is_downloaded():
    spec = find_model(model_names()[2])
    assert (spec.name, spec.parts[0].repo) == ("deg-qwen3.5-0.8b-0.1", "Qwen/Qwen3.5-0.8B")
    with pytest.raises(RegistryError, match="not downloaded yet"):
        model_binding(spec)
    with pytest.raises(RegistryError, match="no model named"):
        find_model("../elsewhere")


def test_start_up_imports_nothing_heavy():
    code = (
        "import sys, deg.model, deg.registry as r; s = r.find_model(r.DEFAULT_MODEL);"
        "r.missing_parts(s); r.model_binding(s);"
        "print({'torch', 'huggingface_hub.hf_api', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
