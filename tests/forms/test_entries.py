from dataclasses import replace

import pytest

from deg.forms import CONSTANT, FORMAT, LINK, LOCALE, OFF, schema_to_fill
from deg.forms.entries import record_of
from deg.forms.formatting import as_text

from .office.responses import response_with


def linked(**fields):
    return {"properties": {name: {LINK: {}} | each for name, each in fields.items()}}


def texts(record):
    return {entry.pointer: entry.text for entry in record.entries}


def test_a_value_that_needs_review_stays_blank_and_is_listed():
    response = response_with({"a": "sure", "b": "unsure"}, doubtful=["/b"])
    record = record_of(linked(a={}, b={"title": "Bee"}), response, 0, False)
    assert texts(record) == {"/a": "sure", "/b": ""}
    assert list(map(str, record.left_blank)) == [
        "Bee (“unsure”): It is only 50% likely to be right."
    ]


def test_a_doubtful_value_is_written_when_included_or_above_the_threshold():
    response = response_with({"b": "unsure"}, doubtful=["/b"])
    for each, included in ((response, True), (replace(response, threshold=0.4), False)):
        record = record_of(linked(b={}), each, 0, included)
        assert (texts(record), record.left_blank) == ({"/b": "unsure"}, [])


def test_constants_are_written_and_switched_off_fields_are_not():
    schema = linked(a={}, firm={CONSTANT: "Larch"}, old={OFF: True}) | {"required": ["a", "old"]}
    record = record_of(schema, response_with({"a": "x", "old": "y"}), 0, False)
    assert texts(record) == {"/a": "x", "/firm": "Larch"}
    assert schema_to_fill(schema) == linked(a={}) | {"required": ["a"]}


def test_the_model_is_not_asked_to_shorten_a_value():
    asked = schema_to_fill(linked(street={"maxLength": 20}, state={"maxLength": 2}))
    assert asked == linked(street={}, state={"maxLength": 2})


def test_a_faulty_format_is_reported():
    schema = linked(a={FORMAT: "0.00", LOCALE: "nowhere"})
    record = record_of(schema, response_with({"a": 5}), 0, False)
    assert texts(record) == {"/a": ""}
    assert "nowhere" in record.misfits[0].reason


@pytest.mark.parametrize(
    ("value", "schema", "printed", "text"),
    [
        (
            "2026-03-04",
            {"format": "date", FORMAT: "d MMMM yyyy", LOCALE: "de"},
            None,
            "4 März 2026",
        ),
        ("2026-03-04", {"format": "date"}, None, "2026-03-04"),
        ("on receipt", {"format": "date", FORMAT: "dd/MM/yyyy"}, None, "on receipt"),
        ("14:30:00+02:00", {"format": "time"}, None, "14:30"),
        (1250.4, {}, "£1,250.40", "1250.40"),
        (1250.456, {FORMAT: "#,##0.00"}, None, "1,250.456"),
        (1e21, {}, None, "1" + "0" * 21),
        (False, {}, None, "No"),
    ],
)
def test_a_value_is_written_as_the_form_wants(value, schema, printed, text):
    assert as_text(value, schema, printed) == text
