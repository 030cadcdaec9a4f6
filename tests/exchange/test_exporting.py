import csv
import json
import threading
from datetime import datetime

import openpyxl
import pytest
from lxml import etree, html

from deg.documents import Document
from deg.exchange import ExchangeError, ExportCancelled, Format, export
from deg.project import operations as ops

from ..project.scripted import INVOICE, populate, schema

AWKWARD = "😀\x00\ud800 <script>\r\nnumber: =1+1\nnote: <b>&_x0041_\x07\n"


@pytest.fixture
def out(project, tmp_path):
    populate(project, INVOICE, AWKWARD, "EXPLODE")
    ops.correct_to_typed(project, 1, "/items/0/price", "-4")
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_json_has_the_corrections_and_says_what_is_unreviewed(project, out):
    summary = export(project, out / "a.json")
    export(project, out / "a.jsonl")
    first, _, failed = records = json.loads((out / "a.json").read_bytes())
    assert records == lines(out / "a.jsonl")
    assert (first["result"]["items"][0]["price"], first["unreviewed"]) == (-4, ["/total"])
    assert (failed["result"], failed["status"], failed["failure"]) == (
        None,
        "failed",
        "it exploded",
    )
    assert "Still to review: 1 field in 1 document. Not filled: 1 document." in str(summary)


def test_evidence(project, out):
    export(project, out / "a.json", Format.EVIDENCE, documents=[1, 2])
    saved = json.loads((out / "a.json").read_bytes())
    assert saved["summary"]["unreviewed"] == 1 and saved["documents"][1]["text"] == AWKWARD
    response = saved["documents"][0]["response"]
    assert (response["binding"], response["valid"]) == ("b1", True)
    assert response["fields"]["/items/0/price"]["review"] == "corrected"
    assert INVOICE[slice(*response["fields"]["/total"]["span"])] == "108.00"


def test_csv(project, out):
    assert export(project, out / "a.csv").files == (out / "a.csv", out / "a.items.csv")
    first, second, _ = table(out / "a.csv")
    assert (first["file"], first["number"], first["unreviewed"]) == (
        "invoice-1.txt",
        "00417",
        "total",
    )
    assert second["number"] == "'=1+1"
    rows = [(r["document"], r["row"], r["what"], r["price"]) for r in table(out / "a.items.csv")]
    assert rows[0] == ("1", "1", "Bolts", "-4") and len(rows) == 3


def test_xlsx(project, out):
    export(project, out / "a.xlsx")
    book = openpyxl.load_workbook(out / "a.xlsx")
    header, *rows = book["documents"].iter_rows()
    first, second, _ = (dict(zip((c.value for c in header), row, strict=True)) for row in rows)
    values = [first[name].value for name in ("number", "date", "total", "paid")]
    assert values == ["00417", datetime(2025, 3, 14), 108, True]
    assert (second["number"].value, second["number"].data_type) == ("=1+1", "s")
    assert second["note"].value.endswith("_x0007_")
    assert first["total"].fill.fill_type and not first["date"].fill.fill_type
    assert [row[4] for row in book["items"].values] == ["price", -4, 30, 20]
    assert "Still to review" in book["review"]["A1"].value


def test_xlsx_keeps_what_excel_would_spoil(project, out):
    nested = {"type": "array", "items": {"type": "array", "items": {"type": "integer"}}}
    moment = {"type": "string", "format": "date-time"}
    ops.edit_schema(project, schema(file={"type": "string"}, at=moment, **{"a:b": nested}))
    ops.add_row(project, 1, "/a:b")
    ops.add_row(project, 1, "/a:b/0")
    given = {"/at": "2025-03-14T09:30:00+01:00", "/date": "1850-01-01", "/a:b/0/0": 10**17 + 1}
    for pointer, value in (given | {"/file": "x" * 40_000}).items():
        ops.correct_to_value(project, 1, pointer, value)
    assert "goes on in file_2" in str(export(project, out / "a.xlsx"))
    book = openpyxl.load_workbook(out / "a.xlsx")
    first = dict(zip(*list(book["documents"].values)[:2], strict=True))
    assert (first["at"], first["at offset"]) == (datetime(2025, 3, 14, 9, 30), "+01:00")
    assert first["file"] + first["file_2"] == "x" * 40_000
    assert (first["date"], first["_file"]) == ("1850-01-01", "invoice-1.txt")
    assert list(book["a_b_2"].values)[1][2:5] == (1, 1, "100000000000000001")


def test_the_report_is_self_contained_and_keeps_text_as_text(project, out):
    export(project, out / "a.html")
    page = html.fromstring((out / "a.html").read_bytes())
    assert not page.xpath("//script | //b | //link | //*[@src]")
    assert page.xpath("//pre")[0].text_content().lstrip("\n") == INVOICE
    assert page.xpath("//mark[contains(@class, 'open')]/text()") == ["108.00"]
    assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))


def test_annotation_tools_offsets(project, out):
    export(project, out / "d.jsonl", Format.DOCCANO)
    start, end, label = lines(out / "d.jsonl")[1]["label"][0]
    units = AWKWARD.encode("utf-16-le", "surrogatepass")
    assert (units[2 * start : 2 * end].decode("utf-16-le"), label) == ("=1+1", "number")
    export(project, out / "l.jsonl", Format.LANGEXTRACT)
    found = lines(out / "l.jsonl")[1]["extractions"][0]
    assert AWKWARD[slice(*found["char_interval"].values())] == found["extraction_text"] == "=1+1"
    assert all(isinstance(value, str) for value in found["attributes"].values())
    export(project, out / "s.json", Format.LABEL_STUDIO)
    value = json.loads((out / "s.json").read_bytes())[1]["predictions"][0]["result"][0]["value"]
    assert AWKWARD[value["start"] : value["end"]] == "=1+1"
    assert "items.price" in etree.parse(out / "s.config.xml").xpath("//Label/@value")


@pytest.mark.parametrize("format", Format)
def test_a_broken_off_export_leaves_the_old_file(project, out, format):
    path, cancelled = out / f"a{format.suffix}", threading.Event()
    path.write_text("old")
    with pytest.raises(ExportCancelled):
        export(project, path, format, on_progress=lambda *_: cancelled.set(), cancelled=cancelled)
    assert path.read_text() == "old" and list(out.iterdir()) == [path]


def test_places_that_cannot_be_written(project, out):
    (out / "a.items.csv").mkdir()
    for path, message in {
        out / "a.csv": "a folder",
        out / "no" / "a.csv": "does not exist",
        project.path: "names a project",
    }.items():
        with pytest.raises(ExchangeError, match=message):
            export(project, path, Format.CSV)
    with pytest.raises(ExchangeError, match="names no format"):
        export(project, out / "a.doc")
    assert [path.name for path in out.iterdir()] == ["a.items.csv"]


@pytest.mark.parametrize(
    ("format", "beside"), [(Format.CSV, "a.items.csv"), (Format.LABEL_STUDIO, "a.config.xml")]
)
def test_a_file_that_was_not_named_is_replaced_only_if_an_export_wrote_it(
    project, out, format, beside
):
    path = out / f"a{format.suffix}"
    (out / beside).write_text("document,file,row,unreviewed\n1,mine,1,\n")
    with pytest.raises(ExchangeError, match=f"{beside}.*no export wrote"):
        export(project, path, format)
    assert "mine" in (out / beside).read_text() and list(out.iterdir()) == [out / beside]
    (out / beside).unlink()
    export(project, path, format)
    ops.edit_schema(project, schema().replace('"what"', '"row"'))
    assert export(project, path, format).files == (path, out / beside)
    assert b"what" not in (out / beside).read_bytes()


def test_a_read_only_file_is_not_replaced(project, out):
    (out / "a.json").touch(0o444)
    with pytest.raises(ExchangeError, match="read-only"):
        export(project, out / "a.json")
    assert not (out / "a.json").read_bytes()


def test_an_array_at_the_root(project, tmp_path):
    ops.edit_schema(project, '{"type": "array", "items": {"type": "string"}}')
    ops.add_documents(project, [Document("d", "one")])
    ops.add_row(project, 1, "")
    ops.correct_to_span(project, 1, "/0", (0, 3))
    export(project, tmp_path / "a.csv")
    assert table(tmp_path / "a.items.csv")[0]["value"] == "one"
