"""Models that came with an offline installer."""

import sys

import pytest

from deg.registry import RegistryError, download, locate, missing_parts, remove_model
from deg.registry.catalogue import BUILT_IN

from .hub import serving
from .test_downloads import FILES, PART, SPEC


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with serving(FILES, tmp_path, monkeypatch) as server:
        yield server


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    folder = tmp_path / "bundle/models" / PART.revision
    folder.mkdir(parents=True)
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path / "bundle"), raising=False)
    return folder


def test_they_are_used_where_they_are_with_no_network(bundled, hub):
    assert missing_parts(SPEC) == []
    download([PART])
    assert locate(PART) == bundled
    assert hub.requests == []


def test_they_cannot_be_removed(bundled, monkeypatch):
    monkeypatch.setitem(BUILT_IN, SPEC.name, SPEC)
    with pytest.raises(RegistryError, match="was installed with DEG Desk"):
        remove_model(SPEC.name)
    assert locate(PART) == bundled


def test_a_damaged_one_gives_way_to_a_download(bundled, hub, tmp_path):
    (bundled / "model.safetensors").write_bytes(FILES["model.safetensors"][::-1])
    with pytest.raises(RegistryError, match=r"model\.safetensors is damaged"):
        locate(PART)
    assert missing_parts(SPEC) == [PART]
    download([PART])
    assert locate(PART).is_relative_to(tmp_path / "hub")
    assert (bundled / "model.safetensors").exists()
