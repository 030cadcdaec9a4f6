import json

import openpyxl
import pytest

from deg.cli import engines
from deg.cli.main import main

from ..project.scripted import CheckingEngine

LOOKUP = {"list": "firms", "column": "Name", "bring": {"account": "Account"}}
FIELDS = {"firm": {"type": "string", "x-deg-lookup": LOOKUP}, "account": {"type": "string"}}
FOUND = {"firm": "Acme, Inc.", "account": "0071"}


@pytest.fixture
def deg(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(engines, "recipe", lambda args: CheckingEngine)
    (tmp_path / "s.json").write_text(json.dumps({"properties": FIELDS}))
    (tmp_path / "firms.csv").write_text('Name,Account\n"Acme, Inc.",0071\nCole,0072\n')
    (tmp_path / "a.txt").write_text("firm: ACME INC\n")
    (tmp_path / "b.txt").write_text("Nothing.\n")

    def run(command):
        status = main(["fill", *command.split()])
        out, err = capsys.readouterr()
        return status, [json.loads(line)["result"] for line in out.splitlines()], err

    return run


@pytest.mark.parametrize("rest", ["", "--together b.txt", "--project p.deg"])
def test_a_list_is_named_by_its_file(deg, rest):
    assert deg(f"--schema s.json --lookup firms.csv {rest} a.txt")[:2] == (0, [FOUND])


def test_a_project_keeps_its_list_for_the_next_batch(deg, tmp_path):
    deg("--schema s.json --lookup firms.csv --project p.deg a.txt")
    (tmp_path / "firms.csv").unlink()
    assert deg("--like p.deg a.txt")[1] == [FOUND]
    book = openpyxl.Workbook()
    for row in (["Name", "Account"], ["Acme Inc", 9], ["Cole", 8]):
        book.active.append(row)
    book.save(tmp_path / "new.xlsx")
    assert deg("--project p.deg --lookup firms=new.xlsx")[1] == [
        {"firm": "Acme Inc", "account": "9"}
    ]


def test_a_list_or_a_column_that_is_lacking_is_named(deg, tmp_path):
    status, _, err = deg("--schema s.json a.txt")
    assert status == 2 and "“firms” was not given; name its file with --lookup" in err
    (tmp_path / "firms.csv").write_text("Name,Acount\nCole,1\n")
    status, _, err = deg("--schema s.json --lookup firms.csv a.txt")
    assert status == 2 and "no column “Account”" in err
