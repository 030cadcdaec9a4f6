import importlib.util
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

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
        if "nvidia-smi" in command:
            return subprocess.CompletedProcess(command, 0, fake.cards)
        if "venv" in command:
            return run([*command, "--without-pip"], **options)
        if "pip" not in command:
            return run(command, **options)
        if "install" in command:
            fake.installs.append(command[-1])
        return subprocess.CompletedProcess(command, fake.status * ("install" in command))

    fake.installs, fake.status, fake.cards = [], 0, ""
    monkeypatch.setattr(subprocess, "run", fake)
    monkeypatch.setattr(environment, "_limits_paths", lambda: False)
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
    ("report", "is_cuda", "words"),
    [
        ("6.1, 581.15\n8.6, 581.15\n", True, "uses your NVIDIA card"),
        ("6.1, 581.15\n", False, "too old"),
        ("8.6, 552.44\n", False, "needs driver 580"),
        ("NVIDIA-SMI has failed\n", False, ""),
    ],
)
def test_windows_gets_the_torch_that_its_card_can_use(
    tmp_path, pip, monkeypatch, capsys, report, is_cuda, words
):
    monkeypatch.setattr(environment, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    pip.cards = report
    environment.prepare(dev=False, root=tmp_path)
    assert [name.partition("+")[2] or name for name in pip.installs] == [
        *["cu130"] * is_cuda,
        ".[ocr]",
    ]
    assert words in capsys.readouterr().out


def test_where_paths_are_limited_a_deep_checkout_gets_a_short_environment(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/Users/ann"))
    shallow, deep, other = (Path("/" + name) for name in ("a" * 66, "a" * 67, "b" * 67))
    monkeypatch.setattr(environment, "_limits_paths", lambda: False)
    assert environment.within_path_limit(deep) == deep
    monkeypatch.setattr(environment, "_limits_paths", lambda: True)
    assert environment.within_path_limit(shallow) == shallow
    short = environment.within_path_limit(deep)
    assert short.is_relative_to("/Users/ann") and short != environment.within_path_limit(other)
    monkeypatch.setattr(Path, "home", lambda: deep)
    with pytest.raises(SystemExit, match="move this folder"):
        environment.within_path_limit(deep)


def test_the_limit_allows_for_the_longest_path_that_torch_installs():
    torch = metadata.distribution("torch")
    paths = (str(file).replace(torch.version, "2.13.0+cu130") for file in torch.files)
    assert environment._LONGEST_VENV + len("/Lib/site-packages/") + max(map(len, paths)) < 260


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
