import pytest

from deg.api.merging import merge_answers, merge_responses
from deg.api.pins import Row
from deg.api.response import Alternative, Answer, ArrayAnswer, Response, Status, Usage
from deg.schema import compile_schema
from deg.schema.plan import Kind

ITEM = {"what": {"type": "string"}, "count": {"type": "integer"}, "price": {"type": "number"}}
PLAN = compile_schema(
    {
        "type": "object",
        "required": ["total"],
        "properties": {
            "total": {"type": "number"},
            "invoice_no": {"type": "string"},
            "vat_no": {"type": "string"},
            "items": {"type": "array", "items": {"type": "object", "properties": ITEM}},
        },
    }
)
BOLTS, NUTS, PINS = ("Bolts", 1, 40), ("Nuts", 1, 30), ("Pins", 7, 5)


def said(value, confidence=0.95, status=None, **rest):
    status = status or (Status.ABSENT if value is None else Status.FILLED)
    span = None if status is Status.ABSENT else (0, 4)
    return Answer("/x", Kind.EXTRACT, status, value, confidence, span, span and "text", **rest)


def merged(*answers):
    return merge_answers(dict(zip("abcdefgh", answers, strict=False)))


def listing(*rows, confidence=0.98, total=None, number="A1"):
    fields = {"/total": said(total), "/invoice_no": said(number), "/vat_no": said("GB1")} | {
        f"/items/{index}/{name}": said(value, confidence)
        for index, row in enumerate(rows)
        for name, value in zip(ITEM, row, strict=True)
    }
    array = ArrayAnswer(tuple(Row(f"r{n}", (n, n + 1)) for n in range(len(rows))), confidence)
    return Response("m", "b", None, fields, {"/items": array}, (), (), Usage(10, 1.0, "cpu"))


def joined(*responses):
    response = merge_responses(PLAN, dict(zip("abc", responses, strict=False)))
    rows = [tuple(map(item.get, ITEM)) for item in response.result["items"]]
    return rows, response


@pytest.mark.parametrize(
    "other",
    [said(None, 0.99), said(None, 1, pinned=True), said(9, 0.3), said(9, 0.4, Status.DOUBTFUL)],
)
def test_silence_and_near_misses_leave_a_sure_value_alone(other):
    answer = merged(other, said(5))
    assert (answer.value, answer.source, answer.confidence) == (5, "b", 0.95)
    assert not answer.needs_review


def test_agreement_at_most_halves_the_chance_of_an_error():
    two, many = merged(said("ACME Ltd.", 0.8), said("Acme  Ltd", 0.7)), merged(*[said(1, 0.7)] * 8)
    assert 0.8 < two.confidence < 0.9 and two.notes == ("Also in b.",)
    assert many.needs_review
    assert merged(said(1, 0.4), said(1, 0.4)).confidence == 0.4


@pytest.mark.parametrize(("first", "second"), [(5, 6), ("A+", "A-"), ("1.5", "15"), (True, 1)])
def test_a_disagreement_goes_to_review_with_both_values(first, second):
    answer = merged(said(first, 0.99), said(first, 0.99), said(second, 0.8))
    assert answer.value == first and "disagree" in answer.doubt
    assert answer.alternatives == (Alternative(second, (0, 4), 0.8, "c"),)
    assert answer.to_dict()["source"] == "a"
    assert answer.to_dict()["alternatives"][0]["source"] == "c"


def test_long_values_that_disagree_are_quoted_where_they_differ():
    doubt = merged(*(said(f"{'Unit 4, Long Lane, ' * 5}{town}") for town in ("Ely", "Rye"))).doubt
    assert 'Ely"' in doubt and 'Rye"' in doubt


def test_a_guess_stays_a_guess_until_a_source_says_it_plainly():
    guess = said(1250, 0.57, doubt="A guess.", alternatives=(Alternative(1.25, (0, 4), 0.38),))
    assert merged(guess, guess).doubt == "A guess."
    assert merged(guess, guess).confidence == 0.57
    for value in (1250, 1.25):
        answer = merged(guess, said(value))
        assert (answer.value, answer.confidence, answer.doubt) == (value, 0.95, None)
    assert "disagree" in merged(guess, said(7)).doubt


def test_text_that_could_not_be_read_disputes_a_value():
    assert "disagree" in merged(said(None, 0.9, Status.UNPARSED), said(500)).doubt


def test_a_value_is_absent_only_as_surely_as_all_sources_say_so():
    answer = merged(said(None, 1, pinned=True), said(None, 0.6), said(None, 0.99))
    assert answer.confidence <= 0.6 and not answer.pinned and answer.source is None
    assert merged(said(None, 0.99), said(None, 0.99, doubt="Foreign.")).needs_review


def test_a_pin_wins_and_two_pins_can_disagree():
    answer = merged(said(5, 0.99), said(6, 1, pinned=True))
    assert (answer.value, answer.needs_review, answer.alternatives[0].value) == (6, False, 5)
    assert merged(said(5, 1, pinned=True), said(6, 1, pinned=True)).needs_review


@pytest.mark.parametrize(
    ("first", "second", "rows", "needs_review"),
    [
        ([BOLTS, NUTS], [NUTS, BOLTS], [BOLTS, NUTS], False),
        ([BOLTS, BOLTS], [BOLTS], [BOLTS, BOLTS], False),
        ([("Bolts", None, None)], [BOLTS, NUTS], [BOLTS, NUTS], False),
        ([BOLTS], [NUTS, PINS], [BOLTS, NUTS, PINS], False),
        ([], [BOLTS], [BOLTS], False),
        ([BOLTS, NUTS], [NUTS, PINS], [BOLTS, NUTS, PINS], True),
        ([BOLTS], [("Bolts", 1, 45)], [BOLTS, ("Bolts", 1, 45)], True),
    ],
)
def test_rows_join_without_doubling(first, second, rows, needs_review):
    found, response = joined(listing(*first), listing(*second))
    assert found == rows
    assert response.arrays["/items"].needs_review is needs_review


@pytest.mark.parametrize("numbers", [(None, None), ("A1", None), ("A1", "A2")])
def test_equal_rows_need_review_unless_the_documents_are_plainly_the_same(numbers):
    rows, response = joined(*(listing(BOLTS, NUTS, number=number) for number in numbers))
    assert rows == [BOLTS, NUTS]
    assert "counts twice" in response.arrays["/items"].doubt


def test_a_cell_that_differs_in_the_same_list_goes_to_review():
    rows, response = joined(listing(BOLTS, NUTS), listing(BOLTS, ("Nuts", 1, 35), total=75))
    assert rows == [BOLTS, NUTS]
    assert [at for at, each in response.fields.items() if each.needs_review] == ["/items/1/price"]
    assert response.valid and response.result["total"] == 75
    assert response.to_dict()["arrays"]["/items"]["sources"] == ["a", "a"]


def test_a_list_of_near_misses_adds_nothing_to_a_sure_one():
    rows, response = joined(listing(PINS, NUTS, confidence=0.3), listing(BOLTS))
    assert rows == [BOLTS] and not response.arrays["/items"].needs_review
    assert not response.valid  # No source gives the total.
