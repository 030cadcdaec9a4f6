import sys
from argparse import Namespace

import pytest

from deg.cli import engines
from deg.model import nvidia
from deg.model.nvidia import _has_driver, unused_card_advice


@pytest.fixture
def libraries(tmp_path, monkeypatch):
    """The `lib` folder of a torch like PyPI's for Windows, whose version names no build."""
    (tmp_path / "torch-2.13.0.dist-info").mkdir()
    (tmp_path / "torch-2.13.0.dist-info/METADATA").write_text("Name: torch\nVersion: 2.13.0\n")
    (tmp_path / "torch/lib").mkdir(parents=True)
    (tmp_path / "torch/lib/torch_cpu.dll").touch()
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path / "torch/lib"


def test_only_a_card_beside_a_torch_for_the_cpu_is_unused(libraries, nvidia_driver):
    assert unused_card_advice() is None
    nvidia_driver.touch()
    assert "-m pip install torch==2.13.0+cu130 --index-url" in unused_card_advice()
    (libraries / "torch_cuda.dll").touch()
    assert unused_card_advice() is None


@pytest.mark.parametrize(
    ("homepage", "place"), [("https://example.org", "at https://example.org"), ("", "where you")]
)
def test_an_installer_names_the_other_edition(
    libraries, nvidia_driver, monkeypatch, homepage, place
):
    nvidia_driver.touch()
    (libraries / "homepage").write_text(homepage)
    monkeypatch.setattr(sys, "_MEIPASS", str(libraries), raising=False)
    assert f"deg-desk-cuda, {place}" in unused_card_advice()


@pytest.mark.parametrize(
    ("device", "quiet", "is_said"),
    [("auto", False, True), ("cuda", False, True), ("cpu", False, False), ("auto", True, False)],
)
def test_the_command_says_so_too(libraries, nvidia_driver, capsys, device, quiet, is_said):
    nvidia_driver.touch()
    flags = dict.fromkeys(("generate", "null_margin", "offline", "fp32"))
    engines.recipe(Namespace(device=device, quiet=quiet, **flags))
    assert ("NVIDIA" in capsys.readouterr().err) == is_said


@pytest.mark.parametrize(("windows", "file"), [(True, "System32/nvcuda.dll"), (False, "gpus/0")])
def test_a_driver_is_known_by_its_files(tmp_path, monkeypatch, windows, file):
    monkeypatch.setattr(nvidia, "_LINUX_CARDS", tmp_path / "gpus")
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path) * windows)
    (tmp_path / file).parent.mkdir()
    assert not _has_driver()
    (tmp_path / file).touch()
    assert _has_driver()
