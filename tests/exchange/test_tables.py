import io

import openpyxl
import pytest

from deg.exchange import ExchangeError, import_table, read_table

TEXTS = ['Café; "due" 1,50', "Two\nlines, here", "Third"]
CSV = 'id,text\n007,"Café; ""due"" 1,50"\n8,"Two\nlines, here"\n9,Third\n'
SEMICOLONS = 'id;text\n007;"Café; ""due"" 1,50"\n8;"Two\nlines, here"\n9;Third\n'
JSONL = (
    '{"id": "007", "text": "Café; \\"due\\" 1,50"}\n'
    '{"id": 8, "text": "Two\\nlines, here"}\n{"id": 9, "text": "Third"}\n'
)


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Mail")
    for row in (["Tickets"], [], [None, "id", "text"], *([None, *r] for r in enumerate(TEXTS, 7))):
        sheet.append(row)
    sheet["B4"].number_format = "000"
    book.save(data := io.BytesIO())
    return data.getvalue()


FORMS = {
    "clean.csv": CSV.encode(),
    "excel.csv": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "mac.csv": CSV.replace("\n", "\r").encode(),
    "european.csv": SEMICOLONS.encode("cp1252"),
    "hinted.csv": f"sep=;\n{SEMICOLONS}".encode(),
    "unicode.tsv": SEMICOLONS.replace(';"', '\t"')
    .replace(";t", "\tt")
    .replace(";T", "\tT")
    .encode("utf-16"),
    "titled.csv": f"Tickets, March\nExported:,2025-03-14\n,\n{CSV},\n\n".encode(),
    "padded.csv": CSV.replace(',"', ' , "').replace('"\n', '" \n').encode(),
    "lines.jsonl": f"\n{JSONL}\n".encode("utf-8-sig"),
    "array.jsonl": f"[{JSONL.replace('}', '},', 2)}]".encode(),
    "book.xlsx": workbook(),
    "misnamed.csv": workbook(),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_saved_form_gives_the_same_documents(project, tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name])
    table = read_table(tmp_path / name)
    assert (table.text_column, table.name_column) == ("text", "id")
    done = import_table(project, table, "TEXT", "id")
    reviews = [project.review(each) for each in done.documents]
    assert [(r.name, r.text) for r in reviews] == list(zip(["007", "8", "9"], TEXTS, strict=True))
    assert import_table(project, table, "text").documents == done.documents
    done.inverse.apply()
    assert not project.queries.documents()


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\nHello, world\nA, b, c\nPlain\n", ["Hello, world", "A, b, c", "Plain"]),
        ("text\nHello, world\nGoodbye, moon\n", ["Hello, world", "Goodbye, moon"]),
        ("1,First\n2,Second\n", ["First", "Second"]),
        (",text\n0,Same\n1,Same\n", ["Same", "Same"]),
        (f"id,text\n1,{'x' * 200_000}\n", ["x" * 200_000]),
        ('{"data": {"text": "In"}}\n', ["In"]),
        ("Who,,What\nid,day,story\n1,2,Once\n3,4,Twice\n", ["Once", "Twice"]),
    ],
    ids=[
        "one column",
        "regular commas",
        "no header",
        "pandas",
        "long cell",
        "nested",
        "grouped",
    ],
)
def test_other_shapes(project, tmp_path, content, texts):
    (tmp_path / "t.csv").write_text(content)
    table = read_table(tmp_path / "t.csv")
    done = import_table(project, table, table.text_column)
    assert [project.review(each).text for each in done.documents] == texts


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("id,text\n1,a\n2,\n3,c\n", "no text were left out: 3"),
        ("id,text\n1,a\n2,b, unquoted\n3,c\n", "quotation marks, were left out: 3"),
        ('{"text": "a"}\n{"text": "b\n{"text": "c"}\n', "not JSON were left out: 2"),
    ],
)
def test_rows_that_are_left_out_are_named(project, tmp_path, content, note):
    (tmp_path / "t.csv").write_text(content)
    done = import_table(project, read_table(tmp_path / "t.csv"), "text")
    assert len(done.documents) == 2 and note in " ".join(done.notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no rows"),
        (b'id,text\n1,"open\n2,b\n', "Row 2 .* quotation mark"),
        (b"id,body\n1,a\n", "no column “text”; it has id, body"),
        (workbook()[:900], "damaged"),
        (b"%PDF-1.7", "a PDF"),
    ],
    ids=range(5),
)
def test_refusals_name_the_cause(project, tmp_path, content, message):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(ExchangeError, match=message):
        import_table(project, read_table(tmp_path / "t.csv"), "text")
