import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from lxml import html

from deg.cli.main import main
from deg.documents import Document
from deg.exchange import (
    ExchangeError,
    Format,
    SheetLayout,
    export,
    import_files,
    sheet_columns,
    tab_separated,
)
from deg.project import operations as ops
from deg.project.fill_all import FillAll

from ..project.scripted import INVOICE, ScriptedEngine, populate, schema

MONEY = {"type": "number", "format": "money"}


@pytest.fixture
def fill(project, tmp_path):
    def fill(texts, **fields):
        ops.edit_schema(project, schema(**fields))
        for name, text in texts.items():
            (tmp_path / name).write_text(text, "utf-8")
        steps = list(import_files(project, [tmp_path / name for name in texts]))
        list(FillAll(project, ScriptedEngine()).run())
        return [step.documents[0] for step in steps]

    return fill


def exported(project, path, **layout):
    export(project, path, layout=SheetLayout(**layout))
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def test_chosen_columns_without_bookkeeping(project, tmp_path):
    populate(project, INVOICE)
    columns = ("total", "items.price", "number", "items.what")
    sheets = exported(project, tmp_path / "a.xlsx", columns=columns, bookkeeping=False)
    assert sheets["documents"] == [("file", "total", "number"), ("invoice-1.txt", 108, "00417")]
    assert sheets["items"][:2] == [("file", "price", "what"), ("invoice-1.txt", 40, "Bolts")]
    assert "Still to review" in sheets["review"][0][0]
    ops.correct_to_typed(project, 1, "/total", "109")
    sheets = exported(project, tmp_path / "a.xlsx", columns=("total", "file"), bookkeeping=False)
    assert sheets == {"documents": [("total", "file"), (109, "invoice-1.txt")]}


def test_a_flat_sheet_repeats_a_records_fields_and_loses_no_record(project, tmp_path):
    populate(project, INVOICE, "number: 9\n")
    columns = ("number", "items.what", "total")
    sheets = exported(project, tmp_path / "a.xlsx", columns=columns, flat=True)
    assert [row[:5] for row in sheets["documents"]] == [
        ("document", "row", "number", "items.what", "total"),
        (1, 1, "00417", "Bolts", 108),
        (1, 2, "00417", "Nuts", 108),
        (1, 3, "00417", "Washers", 108),
        (2, None, "9", None, None),
    ]
    assert list(sheets) == ["documents", "review"]
    assert (
        len(exported(project, tmp_path / "a.xlsx", columns=("total",), flat=True)["documents"]) == 3
    )


def test_a_flat_sheet_stacks_tables_and_joins_plain_lists(project, tmp_path):
    def table(**fields):
        return {"type": "array", "items": {"type": "object", "properties": fields}}

    text, tags = {"type": "string"}, {"type": "array", "items": {"type": "string"}}
    fields = {"tags": tags, "a": table(x=text, inner=table(y=text)), "b": table(z=text)}
    ops.edit_schema(project, json.dumps({"type": "object", "properties": fields}))
    ops.add_documents(project, [Document("d", "text")])
    for pointer in ("/tags", "/tags", "/a", "/a/0/inner", "/a/0/inner", "/b"):
        ops.add_row(project, 1, pointer)
    given = ("/tags/0", "/tags/1", "/a/0/x", "/a/0/inner/0/y", "/a/0/inner/1/y", "/b/0/z")
    for pointer, value in zip(given, "tuxyYz", strict=True):
        ops.correct_to_value(project, 1, pointer, value)
    assert exported(project, tmp_path / "a.xlsx", flat=True, bookkeeping=False)["documents"] == [
        ("file", "tags", "a.x", "a.inner.y", "b.z"),
        ("d", "t; u", "x", "y", None),
        ("d", "t; u", "x", "Y", None),
        ("d", "t; u", None, None, "z"),
    ]


def test_links_are_relative_where_they_can_be(project, fill, tmp_path):
    fill({"a #1.txt": INVOICE})
    ops.add_documents(project, [Document("pasted", "number: 2")])
    (tmp_path / "out").mkdir()
    layout = SheetLayout(("file",), bookkeeping=False, links=True)
    targets = []
    for path in (tmp_path / "a.xlsx", tmp_path / "out/a.xlsx"):
        export(project, path, layout=layout)
        sheet = openpyxl.load_workbook(path)["documents"]
        targets.append(sheet["B2"].hyperlink.target)
        assert (sheet["B1"].value, sheet["B3"].value) == ("link", None)
    assert openpyxl.load_workbook(tmp_path / "a.xlsx")["documents"]["B2"].value == "a #1.txt"
    assert targets == ["a%20%231.txt", (tmp_path / "a #1.txt").as_uri()]


def test_money_keeps_its_currency_in_every_format(project, fill, tmp_path):
    amounts = ("£1,200.50", "€ 3.1250", "12000 JPY", "7")
    fill({f"{n}.txt": f"total: {each}\n" for n, each in enumerate(amounts)}, total=MONEY)
    summary = export(project, tmp_path / "a.xlsx", layout=SheetLayout(("total",), False))
    header, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx")["documents"].rows
    assert [cell.value for cell in header] == ["total", "total currency"]
    assert [(a.value, a.number_format, b.value) for a, b in rows] == [
        (1200.5, '"£"#,##0.00', "GBP"),
        (3.125, '"€"#,##0.000', "EUR"),
        (12000, '"JP¥"#,##0', "JPY"),
        (7, "#,##0.00", None),
    ]
    assert summary.notes == [
        "“total” mixes EUR, GBP, JPY.",
        "No currency was found for 1 amount in “total”.",
    ]
    for format in (Format.CSV, Format.JSON, Format.EVIDENCE, Format.HTML, Format.LANGEXTRACT):
        export(project, path := tmp_path / f"b{format.suffix}", format)
        assert "GBP" in path.read_text("utf-8")


def test_a_plain_number_shows_its_currency_only_where_they_differ(project, fill, tmp_path):
    def formats():
        notes = export(project, tmp_path / "a.xlsx", layout=SheetLayout(("total",), False)).notes
        cells = openpyxl.load_workbook(tmp_path / "a.xlsx")["documents"]["A"][1:]
        return [cell.number_format for cell in cells], notes

    fill({"a.txt": "total: £5\n"})
    assert formats() == (["General"], [])
    fill({"b.txt": "total: €6\n"})
    note = "“total” mixes EUR, GBP; make it a Money field to export which."
    assert formats() == (['"£"#,##0.00', '"€"#,##0.00'], [note])


@pytest.mark.parametrize("format", [Format.XLSX, Format.CSV])
def test_somebodys_workbook_is_never_replaced(project, document, tmp_path, format):
    openpyxl.Workbook().save(own := tmp_path / "own.xlsx")
    export(project, edited := tmp_path / "edited.xlsx")
    export(project, edited)
    book = openpyxl.load_workbook(edited)
    book["documents"]["M2"] = "my remark"
    book.save(edited)
    for path in (own, edited):
        before = path.read_bytes()
        with pytest.raises(ExchangeError, match="would be lost"):
            export(project, path, format)
        assert path.read_bytes() == before


def test_a_source_file_is_never_replaced(project, fill, tmp_path):
    fill({"a.csv": "number: 7\n"})
    with pytest.raises(ExchangeError, match="documents came from"):
        export(project, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "number: 7\n"


def test_an_export_of_the_first_release_is_replaced(project, document, tmp_path):
    path = shutil.copy(Path(__file__).parent / "export-0.1.0.xlsx", tmp_path)
    assert exported(project, path, columns=("number",))["documents"][1][1] == "00417"


def test_a_layout_is_kept_and_outlives_its_fields(project, document):
    assert sheet_columns(project.plan)[:2] == ["file", "number"]
    layout = SheetLayout(("total", "gone", "file"), flat=True)
    kept = SheetLayout.from_dict(json.loads(json.dumps(layout.to_dict())), project.plan)
    assert kept == replace(layout, columns=("total", "file"))
    assert SheetLayout.from_dict(None, project.plan) == SheetLayout()


def test_the_command(project, document, tmp_path, capsys):
    def run(name, *flags):
        return main(["export", str(path), str(tmp_path / name), *flags])

    ops.change_output(project, replace(project.output, layout=SheetLayout(flat=True).to_dict()))
    path = project.path
    project.close()
    flags = ("--columns", "number, items.price", "--no-bookkeeping")
    assert run("a.csv", *flags, "--saved-layout") == 0
    lines = (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()
    assert lines[:2] == ['"number","items.price"', '"00417",40']
    assert run("b.csv", *flags) == run("b.csv") == run("b.csv", *flags) == 0
    assert run("a.csv", "--columns", "totl") == run("a.json", "--flat") == 2
    assert 'no column “totl”; did you mean "total"?' in capsys.readouterr().err


def test_copied_rows_hold_no_formula():
    assert tab_separated([["=1+1", -4, None], ["a\tb", True, "x"]]) == (
        '\'=1+1\t-4\t\n"a\tb"\ttrue\tx\n'
    )


class TestGroups:
    @pytest.fixture(autouse=True)
    def group(self, project, fill):
        texts = {"mail.txt": "number: 7\nAbout £1\n", "bill.txt": "total: €5\n- Ink | 5\n"}
        ops.group_documents(project, fill(texts | {"other.txt": INVOICE}, total=MONEY)[:2], "Claim")

    def test_json(self, project, tmp_path):
        assert export(project, tmp_path / "a.json").documents == 2
        export(project, tmp_path / "b.json", Format.EVIDENCE)
        claim, other = sorted(
            json.loads((tmp_path / "a.json").read_bytes()), key=lambda r: r["file"]
        )
        assert (claim["result"]["number"], claim["currencies"]) == ("7", {"/total": "EUR"})
        assert (claim["sources"]["/number"], claim["sources"]["/total"]) == ("mail.txt", "bill.txt")
        assert "sources" not in other
        saved = json.loads((tmp_path / "b.json").read_bytes())["documents"]
        (claim,) = (each for each in saved if each["file"] == "Claim")
        total = claim["response"]["fields"]["/total"]
        assert claim["texts"][total["source"]][slice(*total["span"])] == total["text"]

    def test_sheets(self, project, tmp_path):
        export(project, tmp_path / "a.csv")
        with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as stream:
            sources = {row["file"]: row["sources"] for row in csv.DictReader(stream)}
        assert sources == {"Claim": "number: mail.txt; total: bill.txt", "other.txt": ""}
        export(project, tmp_path / "a.xlsx", layout=SheetLayout(("number", "total"), links=True))
        rows = openpyxl.load_workbook(tmp_path / "a.xlsx")["documents"].rows
        (claim,) = (row for row in rows if row[1].value == "7")
        assert [cell.hyperlink.target for cell in claim[1:3]] == ["mail.txt", "bill.txt"]

    def test_the_report_highlights_each_value_in_its_own_document(self, project, tmp_path):
        export(project, tmp_path / "a.html")
        page = html.fromstring((tmp_path / "a.html").read_bytes())
        (claim,) = page.xpath("//section[starts-with(h2, 'Claim')]")
        assert claim.xpath(".//h3/text()") == ["mail.txt", "bill.txt"]
        marks = [text.xpath("mark/text()") for text in claim.xpath(".//pre")]
        assert marks == [["7"], ["5", "Ink", "5"]]
        assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))

    def test_annotation_tools_get_each_text_with_its_group(self, project, tmp_path):
        export(project, tmp_path / "a.jsonl", Format.DOCCANO)
        records = map(json.loads, (tmp_path / "a.jsonl").read_text("utf-8").splitlines())
        groups = {each["file"]: each.get("group") for each in records}
        assert groups == {"mail.txt": "Claim", "bill.txt": "Claim", "other.txt": None}
