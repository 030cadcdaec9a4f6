import json
from dataclasses import replace

import pytest

from deg import filling
from deg.cli import engines
from deg.cli.main import main
from deg.project import Project, operations
from deg.registry.user_models import user_models_path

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


def test_a_damaged_list_of_models_does_not_stop_the_default_one(deg):
    user_models_path().parent.mkdir(parents=True)
    user_models_path().write_text("{")
    assert deg("fill --project p.deg --schema s.json a.txt")[0] == 0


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


def test_next_weeks_batch(deg, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "a.txt").rename(tmp_path / "in" / "a.txt")
    deg("fill --project p.deg --schema s.json --date-order dmy in")
    deg("export p.deg first.jsonl")
    (tmp_path / "b.txt").rename(tmp_path / "in" / "b.txt")
    assert "1 new file" in deg("fill --project p.deg")[2]
    for command in ("--like p.deg in/b.txt", "--like p.deg --project q.deg", "--project p.deg"):
        status, lines, _ = deg(f"fill {command}" + " --new-files" * ("--project" in command))
        assert (status, [line["result"]["date"] for line in lines]) == (0, ["2025-04-03"])
    for which in ("new", "unexported"):
        deg("fill --project p.deg in")
        with Project.open(tmp_path / "p.deg") as project:
            project.exports.record({2: b"other values"})
        assert deg(f"export p.deg {which}.jsonl --only {which}")[0] == 0
        assert json.loads((tmp_path / f"{which}.jsonl").read_text())["file"] == "b.txt"
    assert deg("export p.deg more.jsonl --only unexported")[0] == 2


def test_changed_values_are_told_and_listed(deg, tmp_path):
    deg("fill --project p.deg --schema s.json a.txt")
    (tmp_path / "s.json").write_text(schema(number={"type": "integer"}))
    assert "Changed: 1 value in 1 document" in deg("fill --project p.deg --schema s.json")[2]
    [line] = deg("changes p.deg --clear")[1]
    assert (line["field"], line["before"], line["after"]) == ("/number", "00417", 417)
    assert deg("changes p.deg")[1] == []


def test_python_fills_like_a_project(deg, engine, monkeypatch):
    deg("fill --project p.deg --schema s.json --date-order dmy a.txt")
    with Project.open("p.deg") as project:
        operations.change_settings(project, replace(project.settings, threshold=0.99))
    monkeypatch.setattr(filling, "_engine", lambda device: engine)
    response = filling.fill("date: 03/04/2025", like="p.deg").to_dict()
    assert (
        response["result"]["date"] == "2025-04-03" and response["fields"]["/date"]["needs_review"]
    )
    assert (
        filling.fill("date: 03/04/2025", like="p.deg", date_order="MDY").result["date"]
        == "2025-03-04"
    )
