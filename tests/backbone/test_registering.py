"""Backbones in the registry, and `deg models`."""

import json
import os
import shutil
import threading

import pytest

from deg import registry
from deg.cli.main import main
from deg.registry import DownloadCancelled, RegistryError, hashes
from deg.registry.binding import folder_binding, sha256_of, tokenizer_binding
from deg.registry.gguf_file import gguf_inventory
from deg.registry.inventory import inventory, load_tokenizer
from deg.registry.user_models import data_folder

from ..registry.hub import REVISION, serving
from ..registry.test_taught import teach


@pytest.fixture
def hub(llama, tmp_path, monkeypatch):
    files = {path.name: path.read_bytes() for path in llama.iterdir()}
    with serving(
        files | {"modeling.py": b"", "pytorch_model.bin": b""}, tmp_path, monkeypatch
    ) as hub:
        yield hub


def models(*words):
    return main(["models", *map(str, words)])


def held(name):
    return next(model for model in registry.installed_models() if model.name == name)


def test_a_gguf_file_has_the_inventory_of_its_source_tokenizer(llama, llama_gguf):
    tokens, weights = inventory(load_tokenizer(llama)), sha256_of([llama_gguf])
    assert gguf_inventory(llama_gguf) == tokens
    source = f"gguf-source-sha256:{weights}"
    expected = tokenizer_binding("mine", weights, source, "gguf-native-v1", tokens)
    assert registry.model_binding(registry.add_model("mine", llama_gguf)) == expected


def test_a_folder_is_hashed_once_and_refused_once_it_changes(llama, tmp_path, monkeypatch):
    folder = shutil.copytree(llama, tmp_path / "mödel 1")
    (part,) = registry.add_model("mine", folder).parts
    assert part.digest == folder_binding("mine", folder)
    (folder / "notes.txt").write_text("no part of it")
    with monkeypatch.context() as patch:
        patch.setattr(hashes, "sha256_of", None)
        assert registry.locate(registry.find_model("mine").parts[0]) == folder
    (folder / "extra.safetensors").write_bytes(b"")
    with pytest.raises(RegistryError, match=r"extra\.safetensors has changed"):
        registry.locate(part)
    (folder / "model.safetensors").unlink()
    assert "model.safetensors is no longer where it was" in held("mine").problem
    assert models("remove", "mine") == 0
    assert (folder / "config.json").exists() and "mine" not in registry.model_names()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({}, "no safetensors or GGUF"),
        ({"pytorch_model.bin": ""}, "only as pickle"),
        ({"adapter_config.json": "{}"}, "holds an adapter"),
        ({"a.gguf": "", "b.gguf": ""}, "2 GGUF files"),
        ({"a.gguf": "GGUF and no more"}, "not a whole GGUF"),
        ({"m.safetensors": "", "config.json": "{}"}, "no tokenizer.json"),
        ({"m.safetensors": "", "config.json": '{"architectures": ["BertModel"]}'}, "not a causal"),
    ],
)
def test_what_is_no_backbone_is_refused(tmp_path, capsys, files, reason):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert models("add", "mine", tmp_path) == 2
    assert reason in capsys.readouterr().err and "mine" not in registry.model_names()


def test_a_hub_model_is_pinned_by_its_first_download(hub, llama, tmp_path):
    assert models("add", "one", "someone/tiny") == 0
    (part,) = registry.find_model("one").parts
    assert (part.revision, part.digest) == (REVISION, folder_binding("someone/tiny", llama))
    assert not {"modeling.py", "pytorch_model.bin"} & {name for _, name, _ in hub.requests}
    assert not any("Authorization" in headers for *_, headers in hub.requests)
    hub.requests.clear()
    assert models("add", "two", "someone/tiny") == models("remove", "one") == 0
    assert held("two").size_on_disk == part.size and hub.requests == []
    assert models("remove", "two") == 0
    assert not any((tmp_path / "hub").glob("*/blobs/*")) and not any(data_folder().glob("pins/*"))


def test_the_built_in_backbone_is_downloaded_verified_and_removed(hub, capsys):
    name = "deg-qwen3.5-0.8b-0.1"
    assert (held(name).state, held(name).binding) == ("not downloaded", None)
    assert models("download", name) == models("verify") == 0
    assert capsys.readouterr().out == f"{held(name).binding}  {name}\n"
    assert models() == 0 and "ready, uncalibrated" in capsys.readouterr().out

    # Damage that leaves the size and the time as they were is found only by hashing afresh.
    weights = registry.locate(registry.find_model(name).parts[0]) / "model.safetensors"
    before = weights.stat()
    weights.write_bytes(bytes(before.st_size))
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert models("verify", name) == 1 and "is damaged" in capsys.readouterr().err
    assert models("download", name) == models("verify", name) == models("remove", name) == 0
    capsys.readouterr()
    assert models("list", "--json") == 0
    listed = json.loads(capsys.readouterr().out.splitlines()[2])
    assert (listed["name"], listed["state"], listed["size_on_disk"]) == (name, "not downloaded", 0)


def test_a_hub_model_that_is_not_causal_is_refused_before_its_weights(hub):
    hub.files["config.json"] = hub.true["config.json"] = b'{"is_encoder_decoder": true}'
    with pytest.raises(RegistryError, match="not a causal"):
        registry.add_model("mine", "someone/tiny")
    assert ("GET", "model.safetensors") not in [request[:2] for request in hub.requests]


@pytest.mark.parametrize("source", ["hub", "gguf"])
def test_a_taught_backbone_goes_to_a_machine_with_no_network(
    source, hub, llama_gguf, tmp_path, monkeypatch
):
    registry.add_model("big", "someone/tiny" if source == "hub" else llama_gguf)
    binding = registry.model_binding(registry.add_model("mine", teach(tmp_path / "t", "big")))
    assert models("remove", "big") == 2
    stick = tmp_path / "stick"
    assert models("export", "mine", stick) == 0
    assert models("export", "mine", stick) == 2

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "elsewhere/hub"))
    hub.requests.clear()
    weights = max((stick / "backbone").iterdir(), key=lambda path: path.stat().st_size)
    whole = weights.read_bytes()
    weights.write_bytes(whole[::-1])
    with pytest.raises(RegistryError, match="is damaged"):
        registry.import_model(stick)
    assert "big" not in registry.model_names()
    weights.write_bytes(whole)
    assert models("import", stick) == models("import", stick) == 0
    shutil.rmtree(stick)
    assert registry.verify_model("mine") == binding and hub.requests == []


def test_an_export_can_be_cancelled_and_an_import_stays_in_its_folder(llama, tmp_path):
    registry.add_model("mine", llama)
    cancelled = threading.Event()
    with pytest.raises(DownloadCancelled):
        registry.export_model("mine", tmp_path, lambda *_: cancelled.set(), cancelled)
    assert not any(tmp_path.iterdir())
    registry.export_model("mine", tmp_path)
    manifest = tmp_path / "deg-model.json"
    manifest.write_text(manifest.read_text().replace('"config.json"', '"../config.json"'))
    with pytest.raises(RegistryError, match="makes no sense"):
        registry.import_model(tmp_path)
