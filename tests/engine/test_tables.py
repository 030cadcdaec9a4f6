import json
import tomllib
from importlib.resources import files

import numpy as np
import pytest

from deg.api import parse_fill_request
from deg.engine.decoding.columns import assignment

TEXT, NUMBER = {"type": ["string", "null"]}, {"type": ["number", "null"]}
FLAG = {"type": ["boolean", "null"]}


def fill(engine, text, properties):
    return engine.fill(parse_fill_request({"context": text, "schema": {"properties": properties}}))


def rows(**properties):
    return {"rows": {"type": "array", "items": {"properties": properties}}}


def test_two_fields_do_not_share_a_column_and_a_tie_stays_doubtful():
    assert assignment(np.array([[9.0, 1.0], [6.0, 6.0]])).argmax(1).tolist() == [0, 1]
    assert assignment(np.full((2, 2), 9.0)).max() < 0.51


@pytest.mark.models
def test_a_value_beside_an_empty_cell_keeps_its_column(engine):
    text = (
        "Date        Details       Paid out    Paid in\n"
        "2025-06-02  Groceries        38.20\n"
        "2025-06-05  Salary                   2,150.00\n"
        "2025-06-06  Rent            925.00\n"
        "Total                       963.20   2,150.00"
    )
    found = fill(engine, text, rows(details=TEXT, paid_out=NUMBER, paid_in=NUMBER)).result["rows"]
    assert [tuple(row.values()) for row in found] == [
        ("Groceries", 38.2, None),
        ("Salary", None, 2150),
        ("Rent", 925, None),
    ]


@pytest.mark.models
def test_a_wrapped_cell_is_one_value_with_its_further_lines_as_support(engine):
    text = (
        "Code  Description            Amount\n"
        "P-1   Replace the cracked    480.00\n"
        "      ridge tiles\n"
        "P-2   Clear gutters          70.00"
    )
    answer = fill(engine, text, rows(description=TEXT, amount=NUMBER)).fields["/rows/0/description"]
    assert answer.value == "Replace the cracked ridge tiles"
    assert [text[slice(*span)] for span in (answer.span, *answer.support)] == [
        answer.text,
        "ridge tiles",
    ]


@pytest.mark.models
def test_a_field_names_a_cell_by_its_row_and_column(engine):
    text = "\t2019\t2018\nTuition\t410\t385\nResearch funding\t290\t275\nGifts\t52\t(34)"
    names = ("research_funding_2019", "gifts_2018", "tuition_2017")
    assert [*fill(engine, text, dict.fromkeys(names, NUMBER)).result.values()] == [290, -34, None]


@pytest.mark.models
def test_a_grid_of_boxes_answers_by_its_headers(engine):
    text = "Check         Yes  No\nLights on     ☒    ☐\nDoor locked   ☐    ☒\nAlarm set     ☐    ☐"
    fields = dict.fromkeys(("lights_on", "door_locked", "alarm_set"), FLAG)
    assert [*fill(engine, text, fields).result.values()] == [True, False, None]


@pytest.mark.models
def test_a_tax_with_its_rate_is_no_row(engine):
    example = tomllib.loads(
        (files("deg_resources") / "examples/01-invoice.toml").read_text("utf-8")
    )
    request = {"context": example["text"], "schema": json.loads(example["schema"])}
    items = engine.fill(parse_fill_request(request)).result["line_items"]
    assert [each["quantity"] for each in items] == [2, 4, 9]


@pytest.mark.models
@pytest.mark.parametrize("printed", ["Smoker: Yes No", "Smoker?   Yes / No", "Smoker: Y / N"])
def test_options_with_no_mark_are_no_answer(engine, printed):
    response = fill(engine, f"Name: Ida Marsh\n{printed}\n", {"smoker": FLAG})
    assert response.result["smoker"] is None and response.fields["/smoker"].needs_review


@pytest.mark.models
@pytest.mark.parametrize(
    "printed",
    [
        "Insured: ☒ Yes ☐ No\nSmoker: ☐ Yes ☐ No",
        "Are you insured?  [x] Yes  [ ] No\nAre you a smoker?  [ ] Yes  [ ] No",
        "Question\tYes\tNo\nSmoker\t☐\t☐\nInsured\t☒\t☐",
    ],
)
def test_a_question_whose_boxes_are_all_empty_has_no_answer(engine, printed):
    response = fill(engine, f"Name: Ida Marsh\n{printed}\n", {"smoker": FLAG, "insured": FLAG})
    assert response.result == {"smoker": None, "insured": True}


@pytest.mark.models
@pytest.mark.parametrize("printed", ["Smoker (Yes/No): No", "Smoker: ☐ Yes ☒ No"])
def test_options_beside_an_answer_leave_it_standing(engine, printed):
    assert fill(engine, f"Name: Ida Marsh\n{printed}\n", {"smoker": FLAG}).result["smoker"] is False
