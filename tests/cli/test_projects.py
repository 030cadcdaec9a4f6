import json

import pytest

from deg.cli import engines
from deg.cli.main import main
from deg.project import Project

from ..project.scripted import INVOICE, ScriptedEngine, schema


@pytest.fixture
def engine(monkeypatch):
    engine = ScriptedEngine()
    monkeypatch.setattr(engines, "recipe", lambda args: lambda: engine)
    return engine


@pytest.fixture
def deg(tmp_path, monkeypatch, capsys, engine):
    monkeypatch.chdir(tmp_path)
    files = {"s.json": schema(), "a.txt": INVOICE, "b.txt": "date: 03/04/2025", "c.txt": "EXPLODE"}
    for name, text in (files | {"t.csv": "id;body\nx;total: 1\ny;total: 2\n"}).items():
        (tmp_path / name).write_bytes(text.encode())

    def run(command):
        status = main(command.split())
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


def test_a_second_run_fills_only_what_is_left(deg, engine):
    assert deg("fill --project p.deg --schema s.json --date-order dmy a.txt")[0] == 0
    status, lines, err = deg("fill --project p.deg --schema s.json c.txt gone.txt a.txt b.txt")
    assert status == 1 and "1 filled already" in err and engine.seen.count(INVOICE) == 1
    assert [line.get("error", {}).get("status") for line in lines] == [500, 422, None, None]
    assert lines[3]["result"]["date"] == "2025-04-03"
    assert len(deg("fill --project p.deg")[1]) == 3


def test_rows_of_a_table_to_an_export(deg, tmp_path):
    deg("fill --project p.deg --schema s.json --text-column body --name-column id t.csv")
    status, _, err = deg("export p.deg out.jsonl --strict")
    assert status == 0 and "Nothing is left to review" in err
    records = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [(each["file"], each["result"]["total"]) for each in records] == [("x", 1), ("y", 2)]
    deg("fill --project p.deg a.txt")
    status, _, err = deg("export p.deg out.txt --format csv --strict")
    assert status == 1 and "Still to review: 1 field" in err and "out.items.csv" in err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fill --project new.deg a.txt", "give --schema"),
        ("fill --project new.deg --schema a.txt a.txt", "cannot be filled"),
        ("fill --project a.txt --schema s.json b.txt", "not a DEG Desk project"),
        ("fill --project new.deg --requests a.txt", "cannot be used with --project"),
        ("fill --project held.deg --schema s.json a.txt", "open in another window"),
        ("export new.deg out.csv", "does not exist"),
        ("export held.deg out.doc", "names no format"),
    ],
)
def test_refusals(deg, tmp_path, command, message):
    with Project.open(tmp_path / "held.deg", create=True):
        status, _, err = deg(command)
    assert status == 2 and message in err
    assert not (tmp_path / "new.deg").exists() and (tmp_path / "a.txt").read_text() == INVOICE
