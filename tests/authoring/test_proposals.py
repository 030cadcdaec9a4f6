import json

import openpyxl
import pytest

from deg.authoring.errors import AuthoringError
from deg.authoring.labels import from_document, from_selection
from deg.authoring.proposals import from_example, from_spreadsheet, schema_text
from deg.schema import compile_schema
from deg.schema.validation import validate

NOTE = """\
DELIVERY NOTE

Note No.        40417
Shipped on      2 March 2026
Contact: ida@quay.example
Signed: yes

Article            Qty      Price
---------------------------------
Oak plank            4      12.50
Brass hinge         10       1.20
---------------------------------
                 Total      62.00

The driver said that the deposit of £30 is kept.
"""


def types(root):
    return {each.name: types(each) if each.children else str(each.type) for each in root.children}


def test_an_example_fits_the_schema_that_is_made_from_it():
    example = {
        "id": "0042",
        "due": "2026-03-02",
        "total": 12,
        "paid": False,
        "po": None,
        "tags": ["a"],
        "buyer": {"email": "ida@quay.example", "site": "https://quay.example"},
        "lines": [{"n": 1}, {"n": 2, "weight": 0.5}],
    }
    root = from_example(json.dumps(example))
    assert types(root) == {
        "id": "Text",
        "due": "Date",
        "total": "Number",
        "paid": "Yes or no",
        "po": "Text",
        "tags": "List of texts",
        "buyer": {"email": "Email", "site": "Web address"},
        "lines": {"n": "Whole number", "weight": "Number"},
    }
    assert not validate(compile_schema(json.loads(schema_text(root))), example)
    assert json.loads(schema_text(from_example('[{"a": 1}]')))["type"] == "array"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('{\n"a": x}', "Line 2: Put this text in double quotes"),
        ("[1, 2]", "names its values"),
        ('{"type": "object", "properties": {}}', "a schema already"),
        ('{"a":' * 40 + "1" + "}" * 40, "nested more than"),
    ],
)
def test_a_bad_example_is_explained(text, why):
    with pytest.raises(AuthoringError, match=why):
        from_example(text)


def test_columns_are_typed_by_their_cells(tmp_path):
    rows = [f"{n};0{n}10;{n}.03.2026;{n},50 €;{['open', 'paid'][n % 2]}" for n in range(13, 23)]
    path = tmp_path / "a.csv"
    path.write_text("\r\n".join(["Order No;Depot;When;Net;State", *rows]), encoding="utf-16")
    root = from_spreadsheet(path)
    assert types(root) == {
        "Order No": "Text",
        "Depot": "Text",
        "When": "Date",
        "Net": "Number",
        "State": "Choice",
    }
    assert root.children[-1].choices == ("paid", "open")


def test_a_header_with_nothing_under_it_is_typed_by_its_names(tmp_path):
    names = {"Vendor": "Text", "Due Date": "Date", "Qty": "Whole number", "Total": "Number"}
    book = openpyxl.Workbook()
    book.active.append(list(names))
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "a.csv").write_text(",".join(names))
    for name in ("a.xlsx", "a.csv"):
        assert types(from_spreadsheet(tmp_path / name)) == names
    (tmp_path / "b.csv").write_text("1,2\n3,4\n")
    for name, why in (("b.csv", "no header row"), ("gone.csv", "gone.csv")):
        with pytest.raises(AuthoringError, match=why):
            from_spreadsheet(tmp_path / name)


def test_a_documents_labels_and_tables_become_fields():
    assert types(from_document(NOTE)) == {
        "note_no": "Text",
        "shipped_on": "Date",
        "contact": "Email",
        "signed": "Yes or no",
        "line_items": {"article": "Text", "qty": "Whole number", "price": "Number"},
        "total": "Number",
    }
    assert types(from_document("氏名：山田太郎\nGröße: 12,5")) == {
        "氏名": "Text",
        "größe": "Number",
    }
    assert types(from_document("2   Tea   3.00\n1   Bun   1.50\nPaid   4.50")) == {
        "line_items": {"quantity": "Whole number", "description": "Text", "price": "Number"},
        "paid": "Number",
    }
    sectioned = "Dover 19901\nOrder PO-17\nPart  Size  Weight\n\nIron\nNut  4  0.5\nPin  2  0.1"
    assert types(from_document(sectioned)) == {
        "order": "Text",
        "rows": {"part": "Text", "size": "Whole number", "weight": "Number"},
    }
    with pytest.raises(AuthoringError, match="No labels"):
        from_document("Nothing here is laid out, and that is all.")


@pytest.mark.parametrize(
    ("chosen", "name", "sort"),
    [
        ("2 March 2026", "shipped_on", "Date"),
        ("Shipped on", "shipped_on", "Date"),
        ("Contact: ida@quay.example", "contact", "Email"),
        ("12.50", "price", "Number"),
        ("Qty", "qty", "Whole number"),
        ("Article            Qty      Price\n", "line_items", "Table"),
        ("£30", "deposit", "Number"),
        ("DELIVERY", "new_field", "Text"),
    ],
)
def test_a_selection_is_named_by_its_label_and_typed_by_its_value(chosen, name, sort):
    text = "Padding.\n" * 2000 + NOTE
    found = from_selection(text, (text.index(chosen), text.index(chosen) + len(chosen)))
    assert (found.name, str(found.type)) == (name, sort)


def test_a_mails_sentences_become_fields():
    mail = (
        "From: Maria <maria@birch.example>\nSubject: Chairs\n\nHi Sam,\n\n"
        "We would like 40 chairs at 18 Harbour Road, Leeds LS1 4AB. We pay a deposit of £500.\n"
        "Could you deliver on 2 April 2026? Our PO number is 88213, and the budget is between\n"
        "£4,000 and £5,000.\nCall me on 0113 496 0123\n\nKind regards,\nMaria Okafor\n\n"
        "On 1 March 2026, Sam wrote:\n> The price is £9 each.\n"
    )
    assert types(from_document(mail)) == {
        "from": "Text",
        "subject": "Text",
        "number_of_chairs": "Whole number",
        "address": "Text",
        "deposit": "Number",
        "delivery_date": "Date",
        "po_number": "Text",
        "minimum_budget": "Number",
        "maximum_budget": "Number",
        "phone": "Text",
        "sender_name": "Text",
    }
