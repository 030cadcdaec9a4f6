import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest


def load(name):
    path = Path(__file__).parents[2] / "packaging" / f"{name}.py"
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


environment, qt_libraries = load("environment"), load("qt_libraries")


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """A project whose venv is real, but whose pip only records what it is asked to install."""
    (tmp_path / "pyproject.toml").write_text("# one")
    run = subprocess.run

    def fake(command, **options):
        if "venv" in command:
            return run([*command, "--without-pip"], **options)
        if "pip" not in command:
            return run(command, **options)
        if "install" in command:
            fake.installs.append(command[-1])
        return subprocess.CompletedProcess(command, fake.status * ("install" in command))

    fake.installs, fake.status = [], 0
    monkeypatch.setattr(subprocess, "run", fake)
    return fake


def test_it_installs_only_when_something_changed(tmp_path, pip):
    for dev in (False, False, True, True, False):
        assert environment.prepare(dev=dev, root=tmp_path).exists()
    assert pip.installs == [".[ocr]", ".[ocr,dev]"]
    (tmp_path / "pyproject.toml").write_text("# two")
    environment.prepare(dev=True, root=tmp_path)
    assert len(pip.installs) == 3


def test_a_failed_install_is_tried_again(tmp_path, pip):
    pip.status = 1
    with pytest.raises(SystemExit, match="install failed"):
        environment.prepare(dev=False, root=tmp_path)
    pip.status = 0
    environment.prepare(dev=False, root=tmp_path)
    assert pip.installs == [".[ocr]", ".[ocr]"]


def test_a_folder_that_is_no_venv_is_left_alone(tmp_path, pip):
    notes = tmp_path / ".venv" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    with pytest.raises(SystemExit, match="not a virtual environment"):
        environment.prepare(dev=False, root=tmp_path)
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("manager", "packages"),
    [
        ("apt-get", ["libegl1", "libxcb-shape0"]),
        ("dnf", ["libEGL.so.1()(64bit)", "libxcb-shape.so.0()(64bit)"]),
        ("pacman", ["libglvnd", "libxcb"]),
    ],
)
def test_libraries_become_packages(manager, packages):
    libraries = ["libEGL.so.1", "libxcb-shape.so.0"]
    assert qt_libraries.install_commands(manager, libraries, fonts=False)[-1][-2:] == packages


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_without_the_right_to_install_it_names_the_command(monkeypatch):
    monkeypatch.setattr(qt_libraries, "missing_libraries", lambda *_, **__: ["libxcb-cursor.so.0"])
    monkeypatch.setattr(qt_libraries, "_has_fonts", lambda: True)
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr("shutil.which", lambda name: name == "apt-get")
    with pytest.raises(SystemExit, match="sudo apt-get install -y libxcb-cursor0"):
        qt_libraries.ensure(Path(sys.executable), window=True)
