"""Nothing that is a guess is accepted. The cases are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

import deg
from deg import filling
from deg.api import parse_fill_request
from deg.documents import Document

pytestmark = pytest.mark.models

LINES = Path(__file__).with_name("guesses.jsonl").read_text(encoding="utf-8").splitlines()
NUMBER = {"properties": {"total": {"type": ["number", "null"]}}}


def fill(engine, context, schema, options=None):
    return engine.fill(
        parse_fill_request({"context": context, "schema": schema, "options": options})
    )


@pytest.mark.parametrize("case", [*map(json.loads, LINES)], ids=lambda case: case["id"])
def test_an_answer_is_right_or_is_flagged(engine, case):
    response = fill(engine, case["context"], case["schema"], case["options"]).to_dict()
    accepted = [name for name in case["gold"] if not response["fields"][f"/{name}"]["needs_review"]]
    assert {n: response["result"][n] for n in accepted} == {n: case["gold"][n] for n in accepted}


def test_a_guess_shares_its_confidence_with_its_other_reading(engine):
    entry = fill(engine, "Total: 1.250", NUMBER).to_dict()["fields"]["/total"]
    [other] = entry["alternatives"]
    assert entry["needs_review"]
    assert (other["value"], other["span"]) == (1.25, entry["span"])
    assert 0.9 < entry["confidence"] + other["confidence"] <= 1


def test_a_fields_limits_settle_a_guess(engine):
    schema = {"properties": {"total": {"type": "number", "maximum": 10}}}
    answer = fill(engine, "Total: 1.250", schema).fields["/total"]
    assert (answer.value, answer.doubt) == (1.25, None)


def test_nothing_is_surely_absent_from_a_text_that_the_model_cannot_read(engine):
    schema = {"properties": {"owner": {"type": ["string", "null"]}, "pets": {"type": "array"}}}
    response = fill(engine, "Владельцем квартиры является Ольга, у неё есть кошка.", schema)
    assert "Russian" in response.fields["/owner"].doubt
    assert response.to_dict()["arrays"]["/pets"]["needs_review"]


def test_the_from_header_answers_sender(engine):
    text = "From: Ann Lee <ann@example.com>\nTo: bob@example.com\n\nAsk Tom Ray, tom@example.com."
    fields = {name: {"type": "string"} for name in ("sender_name", "sender_email")}
    result = fill(engine, text, {"properties": fields}).result
    assert result == {"sender_name": "Ann Lee", "sender_email": "ann@example.com"}


@pytest.mark.parametrize(("name", "is_discounted"), [("time_of_event", True), ("time_sent", False)])
def test_the_time_that_a_mail_was_sent_is_not_that_of_what_it_tells(
    engine, monkeypatch, name, is_discounted
):
    text = (
        "From: Ann Lee <ann@example.com>\nDate: Tue, 5 May 2026 16:42:10 +0000\nSubject: Pump\n\n"
        "The pump in hall 2 failed on Monday."
    )
    schema = {"properties": {name: {"type": "string", "format": "time"}}, "required": [name]}
    answer = fill(engine, text, schema).fields[f"/{name}"]
    monkeypatch.setattr("deg.engine.decoding.mail.date_header", lambda text: None)
    plain = fill(engine, text, schema).fields[f"/{name}"]
    assert (answer.confidence < plain.confidence) == is_discounted


def test_fill_takes_a_path_or_a_document_and_warns_of_a_mere_name(engine, monkeypatch, tmp_path):
    monkeypatch.setattr(filling, "_engine", lambda device: engine)
    path = tmp_path / "my bill.txt"
    path.write_text("Total: 12.50")
    assert deg.fill(path, NUMBER).result == {"total": 12.5}
    token_features = Document("a.xlsx", "Total\t1.250", typed_values=(((6, 11), 1.25),))
    assert deg.fill(token_features, NUMBER).result == {"total": 1.25}
    assert [warning.loc for warning in deg.fill(str(path), NUMBER).warnings] == [("context",)]
    assert deg.fill("Total: 12.50, see bill.pdf", NUMBER).warnings == ()


@pytest.mark.parametrize("is_caption", [True, False])
def test_the_value_under_a_caption_is_not_accepted(engine, is_caption):
    first = ["KR-9981\tMC-9864", "Member number\tPlan code"]
    second = ["TR-1181\tKR-5114", "Claim number\tPolicy number"]
    lines = first + second if is_caption else first[::-1] + second[::-1]
    gold = {"member_number": "KR-9981", "plan_code": "MC-9864", "claim_number": "TR-1181"}
    schema = {"properties": {name: {"type": ["string", "null"]} for name in gold}}
    response = fill(engine, "\n".join(lines), schema)
    for name, value in gold.items():
        answer = response.fields[f"/{name}"]
        assert (answer.value == value) == (answer.doubt is None)
    assert is_caption or response.result == gold
