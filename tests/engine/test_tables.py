import json
import tomllib
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from deg.api import parse_fill_request
from deg.engine.decoding.columns import assignment
from deg.evaluation.cases import Case
from deg.memory.layouts import LayoutMemory
from deg.memory.responses import apply_memory
from deg.teaching.layouts import exemplar_of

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


LOANS = (
    "Library loans\n\nTitle\tBorrower\tFine\tState\nEmma\tAnn Cole\t0.00\tReturned\n"
    "Dracula\tBo Lind\t4.50\tLost\nUlysses\tCy Park\t0.00\tReturned\nBeloved\tDee Roy\t1.20\tLate"
)
EVERY_TITLE = ["Emma", "Dracula", "Ulysses", "Beloved"]


def loans(engine, name, description):
    listed = rows(title=TEXT, fine=NUMBER)["rows"] | {"description": description}
    response = fill(engine, LOANS, {name: listed})
    return [row["title"] for row in response.result[name]], response


@pytest.mark.models
@pytest.mark.parametrize(
    ("name", "description", "titles"),
    [
        ("returned_loans", "", ["Emma", "Ulysses"]),
        ("loans", "Those that are lost or late", ["Dracula", "Beloved"]),
        ("loans", "Books not yet returned", ["Dracula", "Beloved"]),
        ("unreturned_loans", "", ["Dracula", "Beloved"]),
        ("loans", "All except Ulysses", ["Emma", "Dracula", "Beloved"]),
    ],
)
def test_a_list_takes_only_the_rows_that_its_words_ask_for(engine, name, description, titles):
    found, response = loans(engine, name, description)
    assert found == titles
    assert "left out because of their" in response.arrays[f"/{name}"].doubt


@pytest.mark.models
@pytest.mark.parametrize(
    ("name", "about"),
    [
        ("loans", "Fines over 2"),
        ("problem_loans", ""),
        ("casualties", ""),
        ("loans_to_chase", ""),
        ("loans", "Needing a reminder"),
    ],
)
def test_no_row_is_accepted_under_a_condition_that_cannot_be_tested(engine, name, about):
    found, response = loans(engine, name, about)
    assert found == EVERY_TITLE and "only some" in response.arrays[f"/{name}"].doubt
    assert all(answer.needs_review for answer in response.fields.values())


@pytest.mark.models
@pytest.mark.parametrize(
    "line",
    [
        "- {0}, lent to {1}, fine {2}, {3}\n",
        "Title: {0}\nBorrower: {1}\nFine: {2}\nState: {3}\n\n",
        "{0}, lent to {1}, fine {2}, {3}\n",
        "{0}, lent to {1} at the main desk of the central branch, fine {2}, {3}\n",
    ],
)
def test_bullets_records_and_lines_are_doubted_as_a_tables_rows_are(engine, line):
    text = "".join(line.format(*row.split("\t")) for row in LOANS.splitlines()[3:])
    listed = rows(title=TEXT, fine=NUMBER)["rows"]
    response = fill(engine, f"Library loans:\n\n{text}", {"casualties": listed, "loans": listed})
    assert "only some" in response.arrays["/casualties"].doubt
    assert "only some" in response.fields["/casualties/0/title"].doubt
    assert response.arrays["/loans"].doubt is None


@pytest.mark.models
def test_a_heading_among_plain_lines_leaves_none_of_them_out(engine):
    text = "Emma, fine 2.00\nDracula, fine 4.50\nLoans\nUlysses, fine 1.00\nLoans"
    found = fill(engine, text, {"loans": rows(title=TEXT, fine=NUMBER)["rows"]}).result["loans"]
    assert {"Emma", "Dracula", "Ulysses"} <= {row["title"] for row in found}


@pytest.mark.models
def test_a_long_list_that_is_in_doubt_keeps_all_its_rows(engine):
    text = "Account\tBalance\n" + "".join(f"A-{n}\t{n * 7}.50\n" for n in range(100, 120))
    listed = rows(account=TEXT, balance=NUMBER)["rows"] | {"description": "Balances over 5"}
    response = fill(engine, text, {"accounts": listed})
    assert len(response.result["accounts"]) == 20
    assert "only some" in response.fields["/accounts/0/balance"].doubt


@pytest.mark.models
@pytest.mark.parametrize(
    ("name", "about"),
    [
        ("library_loans", ""),
        ("loans", "All, even if lost"),
        ("books", ""),
        ("circulation", "Every row"),
    ],
)
def test_a_title_its_synonym_or_an_illustration_is_no_condition(engine, name, about):
    found, response = loans(engine, name, about)
    assert (found, response.arrays[f"/{name}"].doubt) == (EVERY_TITLE, None)


@pytest.mark.models
@pytest.mark.parametrize(("checked", "is_settled"), [(EVERY_TITLE, True), (["Dracula"], False)])
def test_a_checked_layout_settles_the_rows_only_if_it_took_them_all(engine, checked, is_settled):
    schema = {"properties": {"casualties": rows(title=TEXT)["rows"]}}
    case = Case("1", LOANS, schema, {"casualties": [{"title": each} for each in checked]})
    memory = LayoutMemory({0: exemplar_of(case, engine.fill(case.request), "salt")}, "salt")
    later = replace(case, context=LOANS.replace("0.00\tReturned", "9.00\tLost", 1)).request
    response = apply_memory(engine.fill(later), later, memory, ())
    assert [row["title"] for row in response.result["casualties"]] == EVERY_TITLE
    answers = [*response.fields.values(), *response.arrays.values()]
    assert {each.needs_review for each in answers} == {not is_settled}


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
