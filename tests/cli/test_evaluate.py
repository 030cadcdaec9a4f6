import json
from pathlib import Path

import pytest

from deg.api import ModelUnavailable
from deg.cli import engines
from deg.cli.main import main
from deg.project import Project
from deg.project import operations as ops

from ..project.scripted import INVOICE, ScriptedEngine, populate, schema

SCHEMA = json.loads(schema(items=None, paid=None))


def case(context="total: 5", gold=None, **more):
    return json.dumps({"context": context, "schema": SCHEMA, "gold": gold or {"total": 5}} | more)


@pytest.fixture
def deg(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(engines, "recipe", lambda args: ScriptedEngine)
    dated = case("date: 03/04/2025", {"date": "2025-04-03"}, id="dated")
    Path("cases.jsonl").write_text(f"{case()}\n\n{dated}\n")

    def run(*args):
        status = main(["eval", *args])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out and "--json" in args else out, err

    return run


def test_the_report_and_the_floor(deg):
    status, out, _ = deg("cases.jsonl", "--min-f1", "0.6")
    assert status == 0
    assert "F1 0.667" in out
    assert "of the answers are accepted without review, and 0.0% of those are wrong." in out
    assert out.index("/date") < out.index("/total")
    status, report, err = deg("cases.jsonl", "--min-f1", "0.7", "--json")
    assert (status, report["figures"]["recall"]) == (1, 0.5)
    assert "below --min-f1 0.7" in err
    assert [(m["case"], m["pointer"]) for m in report["mistakes"]] == [("dated", "/date")]


def test_a_run_is_compared_with_a_saved_one(deg, monkeypatch):
    deg("cases.jsonl", "--date-order", "MDY", "--save", "old.jsonl")
    _, out, _ = deg("cases.jsonl", "--date-order=DMY", "--against=old.jsonl", "--save=new.jsonl")
    assert "fixed 1, broke 0" in out
    assert 'fixed  dated  /date: "2025-03-04" -> "2025-04-03"' in out
    monkeypatch.setattr(engines, "recipe", None)
    _, out, _ = deg("cases.jsonl", "--responses", "old.jsonl", "--against", "new.jsonl")
    assert "fixed 0, broke 1" in out


def test_a_project_is_filled_without_its_pins_and_left_as_it_was(deg):
    with Project.open("p.deg", create=True) as project:
        first, _ = populate(project, INVOICE, INVOICE + "again")
        ops.correct_to_typed(project, first, "/total", "90")
        ops.confirm(project, first, "/number")
    saved = Path("p.deg").read_bytes()
    _, report, _ = deg("p.deg", "--json")
    assert (report["figures"]["cases"], report["figures"]["f1"]) == (1, 0.5)
    assert report["comparison"]["fixed"] == report["comparison"]["broken"] == []

    edited = schema(total=None, subtotal={"type": "number"})
    Path("edited.json").write_text(edited)
    _, report, _ = deg("p.deg", "--json", "--schema", "edited.json")
    assert [each["field"] for each in report["fields"]] == ["/number"]
    assert Path("p.deg").read_bytes() == saved


def test_a_change_in_a_project_names_its_document_and_pointer(deg):
    with Project.open("p.deg", create=True) as project:
        (document,) = populate(project, "date: 03/04/2025")
        ops.correct_to_typed(project, document, "/date", "2025-04-03")
    _, report, _ = deg("p.deg", "--json", "--date-order", "DMY")
    (fixed,) = report["comparison"]["fixed"]
    assert (fixed["case"], fixed["name"], fixed["pointer"]) == ("1", "invoice-1.txt", "/date")


def test_a_case_that_fails_is_counted_and_the_rest_go_on(deg):
    Path("cases.jsonl").write_text("\r\n".join([case("EXPLODE"), case(""), case()]), "utf-16")
    status, report, err = deg("cases.jsonl", "--json")
    assert (status, report["figures"]["errors"], report["figures"]["f1"]) == (1, 2, 0.5)
    assert "it exploded" in err


def test_a_run_that_cannot_start_keeps_the_saved_one(deg, monkeypatch):
    def run(*_):
        raise ModelUnavailable("not here")

    monkeypatch.setattr(ScriptedEngine, "run", run)
    Path("run.jsonl").write_text("kept")
    assert deg("cases.jsonl", "--save", "run.jsonl") == (2, "", "deg: not here\n")
    assert Path("run.jsonl").read_text() == "kept"


@pytest.mark.parametrize(
    ("text", "args", "cause"),
    [
        ("", ["bad.jsonl"], "holds no cases"),
        ("", ["gone.jsonl"], "does not exist"),
        (case() + "\n{oops", ["bad.jsonl"], "bad.jsonl:2 is not a whole JSON case"),
        ("[]", ["bad.jsonl"], "must be a JSON object"),
        ('{"context": "a"}', ["bad.jsonl"], "has no schema and no gold"),
        (case(accept={"/total": 6}), ["bad.jsonl"], "accept must be"),
        (case(gold={"total": float("nan")}), ["bad.jsonl"], "gold must be"),
        ('{"result": 1}', ["cases.jsonl", "--against", "bad.jsonl"], "1 responses for 2 cases"),
        ('{"case": "1", "error": 1}', ["cases.jsonl", "--against", "bad.jsonl"], "neither a"),
        ("", ["cases.jsonl", "--save", "cases.jsonl"], "would overwrite"),
        ("", ["cases.jsonl", "--model", "nope"], "unknown model"),
    ],
    ids=lambda value: "",
)
def test_bad_input_is_named(deg, text, args, cause):
    Path("bad.jsonl").write_text(text)
    status, out, err = deg(*args)
    assert (status, out) == (2, "")
    assert cause in err
