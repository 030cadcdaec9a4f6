from dataclasses import replace

import pytest

from deg.api import parse_fill_request
from deg.api.review import ROWS_LEFT_OUT, UNSURE_ROWS
from deg.engine.encoder.row_filter import row_passages
from deg.engine.encoder.scorer import EncoderScorer
from deg.evaluation.cases import Case
from deg.layout.text_layout import TextLayout
from deg.memory.layouts import LayoutMemory
from deg.memory.responses import apply_memory
from deg.model.tokens import Tokens
from deg.teaching.layouts import exemplar_of

pytestmark = pytest.mark.models

LOANS = (
    "Library loans\n\nTitle\tBorrower\tFine\tState\nEmma\tAnn Cole\t0.00\tReturned\n"
    "Dracula\tBo Lind\t4.50\tLost\nUlysses\tCy Park\t0.00\tReturned\nBeloved\tDee Roy\t1.20\tLate"
)
EVERY_TITLE = ["Emma", "Dracula", "Ulysses", "Beloved"]
TITLED = {"properties": {"title": {"type": ["string", "null"]}}}


def schema(name, about="", item=TITLED):
    return {"properties": {name: {"type": "array", "description": about, "items": item}}}


def loans(engine, name, about="", text=LOANS, item=TITLED):
    response = engine.fill(
        parse_fill_request({"context": text, "schema": schema(name, about, item)})
    )
    return [row["title"] for row in response.result[name]], response


def accepted(response):
    return {each.value for each in response.fields.values() if not each.needs_review}


@pytest.fixture
def filter_says(monkeypatch):
    return lambda *chances: monkeypatch.setattr(EncoderScorer, "wanted", lambda *_: chances)


def test_an_unwanted_row_is_left_out_and_the_others_need_review(engine, filter_says):
    filter_says(0.999, 0.01, 0.6, 0.999)
    found, response = loans(engine, "loans")
    assert found == ["Emma", "Ulysses", "Beloved"]
    assert response.arrays["/loans"].doubt == ROWS_LEFT_OUT
    assert {each.doubt for each in response.fields.values()} == {UNSURE_ROWS}


def test_a_row_that_is_only_as_sure_as_an_accepted_value_needs_review(engine, filter_says):
    filter_says(0.999, 0.96, 0.999, 0.999)
    found, response = loans(engine, "loans")
    assert (found, response.arrays["/loans"].doubt) == (EVERY_TITLE, UNSURE_ROWS)


@pytest.mark.parametrize(("unsure", "doubted"), [(1, 1), (3, 20)])
def test_in_a_long_list_only_several_unsure_rows_doubt_the_rest(
    engine, filter_says, unsure, doubted
):
    filter_says(*[0.6] * unsure, *[0.999] * (20 - unsure))
    text = "Title\tFine\n" + "".join(f"Volume {n}\t{n * 7}.50\n" for n in range(100, 120))
    found, response = loans(engine, "loans", text=text)
    assert (len(found), response.arrays["/loans"].doubt) == (20, UNSURE_ROWS)
    assert sum(each.doubt == UNSURE_ROWS for each in response.fields.values()) == doubted


def test_every_row_turns_the_filter_off(engine, filter_says):
    filter_says(0, 0, 0, 0)
    found, response = loans(engine, "loans", "Every row")
    assert (found, response.arrays["/loans"].doubt) == (EVERY_TITLE, None)


@pytest.mark.parametrize(
    ("name", "about", "titles"),
    [
        ("returned_loans", "", ["Emma", "Ulysses"]),
        ("loans", "Those that are lost or late", ["Dracula", "Beloved"]),
        ("loans", "Books not yet returned", ["Dracula", "Beloved"]),
        ("unreturned_loans", "", ["Dracula", "Beloved"]),
        ("loans", "All except Ulysses", ["Emma", "Dracula", "Beloved"]),
    ],
)
def test_a_list_takes_only_the_rows_that_its_words_ask_for(engine, name, about, titles):
    found, response = loans(engine, name, about)
    assert (found, response.arrays[f"/{name}"].doubt) == (titles, ROWS_LEFT_OUT)


def test_a_description_too_long_to_read_is_not_trusted(engine):
    about = "Give each book with its title as printed. " * 20 + "Only the lost ones."
    assert loans(engine, "loans", about)[1].arrays["/loans"].doubt
    assert loans(engine, "loans", f"Every row. {about}")[1].arrays["/loans"].doubt is None


def test_the_condition_may_be_in_the_items_description(engine):
    item = TITLED | {"description": "A book that was lost"}
    assert loans(engine, "loans", item=item)[0] == ["Dracula"]


@pytest.mark.parametrize(
    ("name", "about"),
    [
        ("loans", "Fines over 2"),
        ("problem_loans", ""),
        ("loans_to_chase", ""),
        ("missing", ""),
        ("casualties", ""),
        ("loans", "Needing a reminder"),
    ],
)
@pytest.mark.parametrize(
    "line",
    [
        "| {0} | {1} | {2} | {3} |\n",
        "- {0}, lent to {1}, fine {2}, {3}\n",
        "Title: {0}\nBorrower: {1}\nFine: {2}\nState: {3}\n\n",
        "{0}, lent to {1}, fine {2}, {3}\n",
        "The book {0} was lent to {1}, has a fine of {2} and is {3}. ",
    ],
)
def test_in_any_layout_an_unwanted_row_is_not_accepted(engine, name, about, line):
    text = "".join(line.format(*row.split("\t")) for row in LOANS.splitlines()[3:])
    _, response = loans(engine, name, about, text)
    assert response.arrays[f"/{name}"].needs_review and not accepted(response) & {"Emma", "Ulysses"}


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
def test_no_row_of_a_table_is_accepted_under_an_implied_condition(engine, name, about):
    _, response = loans(engine, name, about)
    assert "only some" in response.arrays[f"/{name}"].doubt and not accepted(response)


def test_a_list_is_not_given_the_table_under_another_heading(engine):
    text = "Returned\n\nTitle\tFine\nEmma\t0.00\nUlysses\t0.00\n\n"
    text += "Overdue\n\nTitle\tFine\nDracula\t4.50\nBeloved\t1.20"
    assert not accepted(loans(engine, "returned", text=text)[1]) & {"Dracula", "Beloved"}
    assert not accepted(loans(engine, "overdue", text=text)[1]) & {"Emma", "Ulysses"}


def test_a_condition_is_noticed_in_a_long_document(engine):
    other = "The reading room will be closed on Monday while its shelves are repaired. " * 12
    text = f"{other}\n\n{LOANS}\n\n{other}"
    assert loans(engine, "returned_loans", text=text)[1].arrays["/returned_loans"].doubt
    assert loans(engine, "loans", text=text)[1].arrays["/loans"].doubt is None


@pytest.mark.parametrize(
    ("name", "about"), [("library_loans", ""), ("loans", "All, even if lost"), ("books", "")]
)
def test_a_title_its_synonym_or_an_illustration_is_no_condition(engine, name, about):
    found, response = loans(engine, name, about)
    assert (found, response.arrays[f"/{name}"].doubt) == (EVERY_TITLE, None)


def test_long_rows_in_any_script_are_shown_in_passages_that_the_network_can_take(models):
    text = "".join(f"{'𠀀' * 44}:\n{'𠀁' * 200}\n\n" for _ in range(5))
    layout = TextLayout(text)
    rows = [line.span for line in layout.lines if len(layout[line.span]) == 200]
    passages = list(row_passages(Tokens(layout, models.vocabulary), rows))
    assert sum(len(own) for _, own in passages) == 5
    assert all(len(places) <= 360 and {*own[-1]} <= {*places} for places, own in passages)


@pytest.mark.parametrize(("checked", "is_settled"), [(EVERY_TITLE, True), (["Dracula"], False)])
def test_a_checked_layout_settles_the_rows_only_if_it_took_them_all(
    engine, filter_says, checked, is_settled
):
    filter_says(0.6, 0.6, 0.6, 0.6)
    case = Case("1", LOANS, schema("casualties"), {"casualties": [{"title": t} for t in checked]})
    memory = LayoutMemory({0: exemplar_of(case, engine.fill(case.request), "salt")}, "salt")
    later = replace(case, context=LOANS.replace("0.00\tReturned", "9.00\tLost", 1)).request
    response = apply_memory(engine.fill(later), later, memory, ())
    assert [row["title"] for row in response.result["casualties"]] == EVERY_TITLE
    answers = [*response.fields.values(), *response.arrays.values()]
    assert {each.needs_review for each in answers} == {not is_settled}
