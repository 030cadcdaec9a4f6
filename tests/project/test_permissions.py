import os
import stat
import tempfile
from pathlib import Path

import pytest

from deg.exchange import ExchangeError, export
from deg.project import Project, ProjectReadOnly, remember_project, taught_models
from deg.project import operations as ops

from .scripted import INVOICE, populate
from .taught_folders import report, write_taught_folder

posix = pytest.mark.skipif(os.name != "posix", reason="only POSIX has these modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_folder_that_only_looks_read_only_takes_projects_and_exports(tmp_path, monkeypatch):
    """As Windows shows the Documents folder."""
    real = os.stat

    def without_write_bits(path, **options):
        found = real(path, **options)
        hidden = 0o222 * stat.S_ISDIR(found.st_mode)
        return os.stat_result((found.st_mode & ~hidden, *found[1:]))

    monkeypatch.setattr(os, "stat", without_write_bits)
    monkeypatch.setattr(os, "access", lambda *_, **__: False)
    assert not mode(tmp_path) & 0o222
    with Project.open(tmp_path / "a.deg", create=True) as project:
        populate(project, INVOICE)
        project.save_as(tmp_path / "b.deg")
    with Project.open(tmp_path / "b.deg") as project:
        assert ops.confirm(project, 1, "/total")
        assert export(project, tmp_path / "a.csv").documents == 1


@pytest.fixture
def own_folder(tmp_path):
    """A folder of an ordinary user, whom the test then runs as."""
    with Project.open(tmp_path / "warm.deg", create=True) as project:
        populate(project, INVOICE)  # imports what that user may be unable to read
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        with tempfile.TemporaryDirectory(dir="/tmp") as folder:
            yield Path(folder)
    finally:
        os.seteuid(user)


@posix
def test_a_write_that_the_system_refuses_says_why(own_folder):
    path, locked = own_folder / "a.deg", own_folder / "locked"
    locked.mkdir()
    Project.open(locked / "b.deg", create=True).close()
    locked.chmod(0o555)
    with Project.open(path, create=True) as project:
        ops.edit_schema(project, '{"type": "string"}')
        with pytest.raises(ProjectReadOnly, match="read-only folder"):
            project.save_as(locked / "c.deg")
        (own_folder / "a.json").touch(0o444)
        with pytest.raises(ExchangeError, match="read-only"):
            export(project, own_folder / "a.json")
    for name in ("b.deg", "new.deg"):
        with pytest.raises(ProjectReadOnly, match="read-only folder"):
            Project.open(locked / name, create=True)
    Project.open(locked / "b.deg", read_only=True).close()
    path.chmod(0o444)
    with pytest.raises(ProjectReadOnly, match=r"a\.deg is read-only"):
        Project.open(path)


@posix
def test_what_a_project_writes_is_for_its_owner_only(project, document, tmp_path):
    ops.learn(
        project,
        *taught_models.read_folder(write_taught_folder(tmp_path / "t", report()), [document]),
    )
    taught = project.fill_task(document).request.taught
    remember_project(project.path)
    with Project.untitled() as untitled:
        state = untitled.path.parents[1]
        made = [*tmp_path.glob("work.deg*"), taught, *taught.iterdir(), *state.rglob("*")]
        assert {"work.deg-journal", "recent.json"} <= {path.name for path in made}
        assert {path: mode(path) & 0o077 for path in made} == dict.fromkeys(made, 0)


@posix
@pytest.mark.parametrize(
    ("own", "replaced", "expected"),
    [(0o644, None, 0o600), (0o600, 0o666, 0o600), (0o664, 0o640, 0o640), (0o444, 0o644, 0o644)],
)
def test_save_as_keeps_the_stricter_mode(project, tmp_path, own, replaced, expected):
    project.path.chmod(own)
    if replaced:
        (tmp_path / "b.deg").touch()
        (tmp_path / "b.deg").chmod(replaced)
    project.save_as(tmp_path / "b.deg")
    assert mode(tmp_path / "b.deg") == expected
