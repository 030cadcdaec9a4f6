import pytest

from deg.evaluation.cases import Case
from deg.evaluation.figures import by_field, figures, reliability
from deg.evaluation.marks import comparable, mark


def card(gold, result, confidences=None, **more):
    fields = {at: {"confidence": p} for at, p in (confidences or {}).items()}
    return mark(Case("a", "text", {}, gold, **more), {"result": result, "fields": fields})


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("ACME Ltd.", ' "acme  ltd', True),
        ("ﬁne", "FINE", True),
        ("...", ",", False),
        (2, 2.0000001, True),
        (1, True, False),
        ("2", 2, False),
        ("", None, False),
    ],
)
def test_values_that_count_as_the_same(one, other, same):
    assert (comparable(one) == comparable(other)) is same


def test_the_headline_figures():
    gold = {"a": 1, "b": 2, "c": 3, "d": None, "e": None}
    got = {"a": 1, "b": 9, "d": 4}
    found = figures([card(gold, got, {"/a": 0.9, "/b": 0.6, "/d": 0.2, "/f": 0.5})])
    assert (found.precision, found.recall, found.f1) == pytest.approx((1 / 3, 1 / 3, 1 / 3))
    assert found.invented == 0.5
    assert found.ece == pytest.approx((0.1 + 0.6 + 0.2) / 3)
    assert found.auto == pytest.approx(1 / 3)


def test_no_threshold_parts_answers_of_equal_confidence():
    assert figures([card({"a": 1, "b": 2}, {"a": 1, "b": 0}, {"/a": 0.9, "/b": 0.9})]).auto == 0


def test_an_accepted_alternative_is_right_and_may_be_null():
    found = figures([card({"a": "x", "b": "y"}, {"a": "z"}, accept={"/a": ["Z"], "/b": [None]})])
    assert found.f1 == 1


def test_rows_are_paired_by_content_and_a_surplus_one_is_invented_once():
    gold = [{"n": "bolt", "p": 1}, {"n": "nut", "p": 2}]
    got = [{"n": "tax", "p": 7}, {"n": "nut", "p": 2}, {"n": "bolt", "p": 3}]
    marked = card(gold, got)
    pairs = {m.pointer: m.answered_at for m in marked.marks if m.pointer}
    assert pairs == {"/0/n": "/2/n", "/0/p": "/2/p", "/1/n": "/1/n", "/1/p": "/1/p"}
    found = figures([marked])
    assert (found.precision, found.recall, found.invented) == (0.5, 0.75, 1)


def test_an_error_is_an_empty_fill():
    body = {"error": {"detail": [{"loc": [], "msg": "it broke"}]}}
    failed = mark(Case("a", "text", {}, {"a": 1, "rows": [1, 2]}), body)
    assert failed.error == "it broke"
    found = figures([failed, card({"a": 1}, {"a": 1})])
    assert (found.errors, found.recall) == (1, 0.25)


def test_each_field_has_its_accuracy_and_null_rate():
    cards = [
        card({"po": None, "rows": [{"p": 1}, {"p": 2}]}, {"po": "7", "rows": [{"p": 1}]}),
        card({"rows": None}, {}, {"/po": 0.8}),
    ]
    po, price = by_field(cards)
    assert (po.field, po.count, po.invented, po.accuracy) == ("/po", 2, 1, 0.5)
    assert (po.null_rate, po.gold_null_rate) == (0.5, 1)
    assert (price.field, price.right, price.missed, price.wrong) == ("/rows/*/p", 1, 1, 0)


def test_reliability_bins_hold_the_filled_leaves():
    confidences = {"/a": 1.0, "/b": 0.9, "/c": 0.35, "/d": 0.5}
    bins = reliability([card({"a": 1, "b": 2, "c": 3}, {"a": 1, "b": 0, "c": 3}, confidences)])
    assert [each.count for each in bins] == [0, 0, 0, 1, 0, 0, 0, 0, 0, 2]
    assert (bins[9].confidence, bins[9].accuracy, bins[0].accuracy) == (0.95, 0.5, None)


def test_accepted_and_slipped_count_values_nulls_and_the_lengths_of_arrays():
    def entry(needs_review):
        return {"confidence": 0.95, "needs_review": needs_review, "anchors": []}

    gold = {"right": 1, "wrong": 2, "missed": 3, "flagged": 4, "rows": [5, 6]}
    result = {"right": 1, "wrong": 0, "missed": None, "flagged": 0, "rows": [5]}
    fields = {at: entry(at == "/flagged") for at in ("/right", "/wrong", "/missed", "/flagged")}
    body = {"result": result, "fields": fields | {"/rows/0": entry(False)}}
    body["arrays"] = {"/rows": entry(False)}
    case = Case("a", "text", {}, gold)
    found = figures([mark(case, body)])
    assert (found.accepted, found.slipped) == (5 / 6, 3 / 5)
    assert found.review_summary.startswith("83% of the answers are accepted without review, and 60")
    strict = figures([mark(case, body, threshold=0.99)])
    assert (strict.accepted, strict.slipped) == (0, 0)


def test_a_saved_response_without_a_verdict_is_judged_by_its_confidence():
    found = figures([card({"a": 1, "b": 2}, {"a": 1, "b": 0}, {"/a": 0.75, "/b": 0.65})])
    assert (found.accepted, found.slipped) == (0.5, 0)
