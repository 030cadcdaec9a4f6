"""Forms and `--together`, with an engine that reads lines such as `name=Ann` or `town?York`."""

import json
import os
import re
from pathlib import Path

import docx
import pytest
from openpyxl import load_workbook

from deg.api.events import Finished
from deg.cli import engines
from deg.cli.main import main
from deg.forms import CONSTANT, read_form
from deg.project import OutputSettings, Project, operations

from ..forms.office.responses import response_with
from ..forms.office.templates import claim, document, paragraph, saved, workbook


class LineEngine:
    def run(self, request, pins):
        lines = re.findall(r"(\w+)([=?])(.*)", request.context_text)
        given = {name: value for name, _, value in lines}
        values = {leaf.name: given.get(leaf.name) for leaf in request.plan.leaves}
        yield Finished(response_with(values, [f"/{n}" for n, mark, _ in lines if mark == "?"]))


@pytest.fixture
def deg(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(engines, "recipe", lambda args: LineEngine)
    Path("form.docx").write_bytes(document(paragraph("{{name}} of {{town}}")))
    Path("list.xlsx").write_bytes(saved(workbook(["Name", "Town"])))
    Path("a.txt").write_text("name=Ann\ntown?York")
    Path("b.txt").write_text("town=Bath")

    def run(command, *more):
        status = main(["fill", *command.split(), *more])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def text_in(path):
    return docx.Document(path).paragraphs[0].text


def test_a_form_for_each_source_with_doubtful_values_listed(deg):
    status, lines, err = deg("--form form.docx --out out a.txt gone.txt b.txt")
    assert (status, names_in("out")) == (1, ["a.docx", "b.docx"])
    assert (text_in("out/a.docx"), text_in("out/b.docx")) == ("Ann of ", " of Bath")
    assert [each["text"] for each in lines[0]["left_blank"]] == ["York"]
    assert (Path(lines[2]["saved"]), "error" in lines[1]) == (Path("out/b.docx"), True)
    assert "Town (“York”)" in err


def test_doubtful_values_can_be_included(deg):
    _, (line,), _ = deg("--form form.docx --out out a.txt --include-doubtful")
    assert (text_in("out/a.docx"), line["left_blank"]) == ("Ann of York", [])


def test_no_file_in_the_folder_is_written_over(deg):
    Path("form.txt").write_text("name=Fay")
    blank = Path("form.docx").read_bytes()
    _, lines, _ = deg("--form form.docx --out . form.txt form.txt")
    assert [line["saved"] for line in lines] == ["form (2).docx", "form (3).docx"]
    assert Path("form.docx").read_bytes() == blank


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("name=Ann Lee", "Ann Lee.docx"),
        ("name=../../up", "up.docx"),
        ("name=C:\\a/b", "C--a-b.docx"),
        ("name=NUL", "NUL_.docx"),
        ("name=..", "a.docx"),
        ("name?Unsure", "a.docx"),
        ("name=" + "é" * 300, "é" * 75 + ".docx"),
    ],
    ids=lambda value: value[:12],
)
def test_a_name_from_a_value_stays_in_the_folder(deg, line, expected):
    Path("a.txt").write_text(line, encoding="utf-8")
    assert deg("--form form.docx --out out --name {name} a.txt")[0] == 0
    assert names_in("out") == [expected]


def test_together_fills_one_form_and_leaves_out_what_is_disputed(deg):
    Path("a.txt").write_text("name=Ann")
    Path("c.txt").write_text("name=Cy")
    status, (line,), _ = deg("--form form.docx --together --out one.docx a.txt b.txt")
    assert (status, text_in("one.docx"), line["sources"]) == (0, "Ann of Bath", ["a.txt", "b.txt"])
    deg("--form form.docx --together --out one.docx a.txt b.txt c.txt")
    assert text_in("one.docx") == " of Bath"


def test_together_writes_nothing_if_a_named_source_is_missing(deg):
    status, (line,), _ = deg("--form form.docx --together --out one.docx a.txt gone.txt")
    assert (status, "error" in line, Path("one.docx").exists()) == (1, True, False)


def test_together_with_a_schema_counts_a_copy_once(deg):
    fields = {"name": {"type": "string"}, "town": {"type": "string"}}
    Path("schema.json").write_text(json.dumps({"type": "object", "properties": fields}))
    Path("a.txt").write_text("name=Ann")
    status, (line,), _ = deg("--schema schema.json --together a.txt b.txt ./a.txt")
    assert (status, line["result"]) == (0, {"name": "Ann", "town": "Bath"})
    assert (line["sources"], line["fields"]["/town"]["source"]) == (["a.txt", "b.txt"], "b.txt")


@pytest.mark.parametrize(("out", "path"), [("all.xlsx", "all.xlsx"), ("out", "out/list.xlsx")])
def test_a_header_row_takes_every_record(deg, out, path):
    status, lines, _ = deg("--form list.xlsx a.txt b.txt --out", out)
    assert list(load_workbook(path).active.values)[1:] == [("Ann", None), (None, "Bath")]
    assert (status, [len(line["left_blank"]) for line in lines]) == (0, [1, 0])


def test_a_workbooks_lines_keep_the_order_of_the_inputs(deg):
    status, lines, _ = deg("--form list.xlsx --out all.xlsx a.txt gone.txt b.txt")
    assert (status, ["saved" in line for line in lines]) == (1, [True, False, True])


def test_a_full_disk_is_told_and_the_batch_goes_on(deg, monkeypatch):
    def full(path, content):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("deg.cli.fill_form.write_atomically", full)
    status, lines, err = deg("--form form.docx --out out a.txt b.txt")
    assert (status, [line["error"]["status"] for line in lines]) == (1, [500, 500])
    assert "a.docx was not saved" in err


def test_a_printed_schema_can_be_edited_and_given_back(deg, capsys):
    assert main(["schema", "form.docx"]) == 0
    schema = json.loads(capsys.readouterr().out)
    schema["properties"]["town"][CONSTANT] = "Ely"
    Path("schema.json").write_text(json.dumps(schema))
    _, (line,), _ = deg("--form form.docx --schema schema.json --out out a.txt")
    assert (text_in("out/a.docx"), list(line["fields"])) == ("Ann of Ely", ["/name"])


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("--form form.docx a.txt", "needs --out"),
        ("--form form.docx --out out", "at least one FILE"),
        ("--schema plain.json --flatten a.txt", "--flatten needs --form"),
        ("--requests - --together", "cannot be used"),
        ("--form a.txt --out out b.txt", "is not a PDF"),
        ("--form gone.pdf --out out b.txt", "does not exist"),
        ("--form form.docx --together --out ./form.docx a.txt", "overwrite"),
        ("--form form.docx --together --out other.docx other.docx", "overwrite"),
        ("--form form.docx --together --out linked.docx a.txt", "overwrite"),
        ("--form list.xlsx --out list.xlsx a.txt", "overwrite"),
        ("--form form.docx --together --out b.txt a.txt", "must end in .docx"),
        ("--form form.docx --together --out gone/one.docx a.txt", "cannot be written"),
        ("--form form.docx --out one.docx a.txt b.txt", "--together"),
        ("--form form.docx --out b.txt a.txt", "folder"),
        ("--form form.docx --out out --name {nmae} a.txt", "{nmae}"),
        ("--form form.docx --schema plain.json --out out a.txt", "links no field"),
        ("--form other.docx --schema form.json --out out a.txt", "does not have"),
    ],
)
def test_what_cannot_be_written_is_refused_before_the_model_starts(
    deg, monkeypatch, capsys, command, words
):
    Path("other.docx").write_bytes(claim())
    Path("plain.json").write_text('{"type": "string"}')
    os.link("form.docx", "linked.docx")
    main(["schema", "form.docx"])
    Path("form.json").write_text(capsys.readouterr().out)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    monkeypatch.setattr(engines, "load", pytest.fail)
    status, lines, err = deg(command)
    assert (status, lines, words in err) == (2, [], True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_form_and_the_file_names_of_an_earlier_project(deg):
    with Project.open("p.deg", create=True) as project:
        operations.set_form(project, read_form(Path("form.docx").read_bytes(), "form.docx"))
        operations.change_output(project, OutputSettings("{name}"))
    assert deg("--like p.deg --out out a.txt")[0] == 0
    assert text_in("out/Ann.docx") == "Ann of "
