import json
from collections import Counter

import pytest

from deg.authoring.absences import Absences
from deg.authoring.advice import advise
from deg.schema import compile_schema

TEXT, DATE = {"type": "string"}, {"type": "string", "format": "date"}


def record(**properties):
    return {"type": "object", "properties": properties}


def said(words):
    return TEXT | {"description": words}


def keys(schema, absences=None):
    return [each.key for each in advise(compile_schema(schema), absences)]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"invoice_no": TEXT, "InvoiceNumber": TEXT}, ["twin /InvoiceNumber"]),
        ({"buyer": said("The company"), "seller": said("The company")}, ["twin /seller"]),
        ({"field_1": TEXT, "x": said("The buyer")}, ["unnamed /field_1"]),
        ({"buyer": said("word " * 40)}, ["wordy /buyer"]),
        ({"grade": {"enum": [1, 2, 3]}}, ["codes /grade"]),
        ({"state": {"enum": ["option 1", "paid"]}}, ["placeholder /state"]),
        ({"employer": TEXT, "employee": TEXT, "date_from": DATE, "date_to": DATE}, []),
        ({"buyer": record(name=said("In full")), "seller": record(name=said("In full"))}, []),
        ({"date_format": TEXT, "update": TEXT, "due_date": TEXT | {"pattern": "^Q"}}, []),
    ],
)
def test_advice_is_given_where_it_is_due_and_nowhere_else(fields, expected):
    assert keys(record(**fields)) == expected


@pytest.mark.parametrize(
    ("name", "field", "mended"),
    [
        ("dueDate", TEXT, DATE),
        ("signed_on", {"type": ["string", "null"]}, DATE | {"type": ["string", "null"]}),
        ("unit_price", TEXT, {"type": "number"}),
        ("is_paid", TEXT, {"type": "boolean"}),
        ("summary", TEXT, TEXT | {"x-deg-mode": "generate"}),
        ("state", said("One of: a, b or c"), said("One of: a, b or c") | {"enum": ["a", "b", "c"]}),
    ],
)
def test_a_text_that_should_have_another_type_is_mended(name, field, mended):
    def table(column):
        return record(rows={"type": "array", "items": record(**{name: column})})

    [advice] = advise(compile_schema(table(field)))
    assert json.loads(advice.fix.apply(json.dumps(table(field))).text) == table(mended)
    assert keys(table(mended)) == []


def test_absence_matters_for_a_required_field_or_one_that_is_never_found():
    schema = record(po=TEXT, ref={"type": ["string", "null"]}, fax=TEXT, buyer=TEXT)
    schema["required"] = ["po", "ref", "buyer"]
    asked = Counter(dict.fromkeys(["/po", "/ref", "/fax", "/buyer"], 10))
    absences = Absences(asked, Counter({"/po": 4, "/ref": 9, "/fax": 10, "/buyer": 1}))
    first, second = advise(compile_schema(schema), absences)
    assert "“po” is required, but seems absent from 4 of 10 documents" in first.message
    assert json.loads(first.fix.apply(json.dumps(schema)).text)["required"] == ["ref", "buyer"]
    assert second.key == "never /fax"
