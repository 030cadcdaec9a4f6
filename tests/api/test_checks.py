from dataclasses import replace
from itertools import count

import pytest

import deg
from deg.api.assembly import Assembly
from deg.api.checks import apply_checks, without_checks
from deg.api.merging import merge_responses
from deg.api.pins import Row
from deg.api.response import Alternative, Answer, ArrayAnswer, Response, Status, Usage
from deg.schema import compile_schema
from deg.schema.plan import Kind

NUMBER, TEXT, DATE = {"type": "number"}, {"type": "string"}, {"type": "string", "format": "date"}
FIELDS = dict.fromkeys(["total", "tax", "quantity", "unit_price", "Net price"], NUMBER)
FIELDS |= dict.fromkeys(["from", "due_date"], DATE) | dict.fromkeys(["code", "email"], TEXT)
FIELDS |= {"paid": {"type": "boolean"}, "method": {"enum": ["card", "cash"]}}
FIELDS |= {"sent": {"type": "string", "format": "date-time"}}
ADDS_UP = "sum(items.amount) == total"


def schema_with(*rules, for_rows=()):
    row = {"properties": {"amount": NUMBER}, "x-deg-checks": [*for_rows]}
    rows = {"type": "array", "items": row}
    return {"properties": FIELDS | {"items": rows}, "x-deg-checks": [*rules]}


def checked(*rules, rows=(), for_rows=(), pinned=(), **given):
    """Each value is its printed text, or a dict of such texts and their confidences."""
    plan = compile_schema(schema_with(*rules, for_rows=for_rows))
    printed = {f"/{name}": given.get(name) for name in FIELDS}
    printed |= {f"/items/{index}/amount": each for index, each in enumerate(rows)}
    text, fields, lines = "", {}, count(0, 40)
    for pointer, said in printed.items():
        found = []
        is_number = FIELDS.get(pointer[1:], NUMBER) is NUMBER
        for words, sure in (said if isinstance(said, dict) else {said: 0.95}).items():
            start = next(lines)
            text += str(words).ljust(40)
            value = float(words.replace(",", "")) if words and is_number else words
            span = (start, start + len(words)) if isinstance(words, str) else None
            found.append(Alternative(value, span, sure))
        best, *others = found
        fields[pointer] = Answer(
            *(pointer, Kind.EXTRACT, Status.ABSENT if best.value is None else Status.FILLED),
            *(best.value, best.confidence, best.span, best.span and text[slice(*best.span)]),
            alternatives=tuple(others),
            pinned=pointer in pinned,
        )
    arrays = {"/items": ArrayAnswer(tuple(Row(f"r{n}", None) for n in range(len(rows))), 0.98)}
    result = Assembly(plan.root, lambda at, _: fields[at], {"/items": len(rows)}).result
    response = Response("m", "b", result, fields, arrays, (), (), Usage(1, 1.0, "cpu"))
    return apply_checks(response, plan, {None: text})


def pending(response):
    return [at for at, each in {**response.arrays, **response.fields}.items() if each.needs_review]


@pytest.mark.parametrize(
    ("rule", "given", "outcome"),
    [
        (ADDS_UP, {"rows": ["0.10", "0.20"], "total": "0.30"}, True),
        (ADDS_UP, {"rows": ["88.00", "49.60"], "total": "138"}, True),
        (ADDS_UP, {"rows": ["88.00", None], "total": "88.00"}, None),
        (ADDS_UP, {"total": "88.00"}, None),
        (ADDS_UP, {"rows": ["1.00"]}, None),
        (
            ADDS_UP,
            {"rows": ["88.00", "49.50"], "total": "237.50"},
            "The rows add up to 137.50; the total says 237.50.",
        ),
        (
            ADDS_UP,
            {"rows": ["88.00", "49.60"], "total": "138.00"},
            "The rows add up to 137.60; the total says 138.00.",
        ),
        (
            ADDS_UP,
            {"rows": ["1,000", "500"], "total": "1,501"},
            "The rows add up to 1,500; the total says 1,501.",
        ),
        ("sum(items.amount or 0) + (tax or 0) == total", {"rows": ["5", None], "total": "5"}, True),
        ("quantity * unit_price == total", {"quantity": "3", "unit_price": "0.333"}, None),
        ("3 × unit_price == total", {"unit_price": "0.333", "total": "1.00"}, True),
        (
            "quantity * (unit_price + tax) == total",
            {"quantity": "2", "unit_price": "4", "tax": "1", "total": "10.40"},
            "Quantity × (unit price + tax) is 10; the total says 10.40.",
        ),
        ("total / quantity == tax", {"total": "10", "quantity": "0", "tax": "1"}, None),
        ("total / 3 == tax", {"total": "10.00", "tax": "3.33"}, True),
        ("abs(total - tax) <= 0.05", {"total": "1.00", "tax": "1.05"}, True),
        ("0.5 <= total <= 9", {"total": "0"}, "The total says 0, but should be at least 0.5."),
        ("`Net price` > -1", {"Net price": "0"}, True),
        (
            "total >= tax",
            {"total": "10", "tax": "10.40"},
            "The total says 10, but should be at least the tax, 10.40.",
        ),
        ("count(items) == quantity", {"rows": ["1", "1"], "quantity": "2"}, True),
        (
            "due_date >= from",
            {"due_date": "2025-01-31", "from": "2025-02-01"},
            "The due date says 2025-01-31, but should be no earlier than the from, 2025-02-01.",
        ),
        ("due_date - from <= 30", {"due_date": "2025-03-03", "from": "2025-02-01"}, True),
        ('sent <= "2025-02-01"', {"sent": "2025-02-01T17:00:00+01:00"}, True),
        ("requires(paid, due_date)", {"paid": False}, None),
        ("requires(tax, code)", {"tax": "0", "code": "A"}, True),
        (
            "requires(method == 'card', code)",
            {"method": "card"},
            'The document gives no code, although the method says "card".',
        ),
        ("email or code", {"code": "A"}, True),
        (
            "email or code",
            {},
            "The document gives no email; the document gives no code, "
            "and one of these must change.",
        ),
        ("iban(code)", {"code": "GB82 WEST 1234 5698 7654 32"}, True),
        (
            "iban(code)",
            {"code": "GB82WEST12345698765433"},
            '"GB82WEST12345698765433" is not a valid IBAN.',
        ),
        ("vat(code)", {"code": "DE 136 695 976"}, True),
        ("vat(code)", {"code": "DE136695977"}, '"DE136695977" is not a valid VAT number.'),
        ("vat(code)", {"code": "136695976"}, None),
        ("card(code)", {"code": "4111 1111-1111 1111"}, True),
        ("card(code)", {"code": "**** **** **** 1112"}, None),
        ("check_digit(code, 'gb.nhs')", {"code": "943 476 5919"}, True),
    ],
)
def test_a_rule_passes_or_says_why_not(rule, given, outcome):
    (check,) = checked(rule, **given).checks
    assert (check.reason or check.passed) == outcome


def test_a_failed_check_sends_its_fields_and_its_list_to_review():
    response = checked(ADDS_UP, rows=["88.00", "49.50"], total="237.50", tax="1")
    fields = ["/items", "/items/0/amount", "/items/1/amount", "/total"]
    assert response.to_dict()["checks"] == [{"rule": ADDS_UP, "passed": False, "fields": fields}]
    assert sorted(pending(response)) == fields
    assert response.fields["/total"].doubt == response.checks[0].reason
    assert not pending(without_checks(response))
    assert checked().to_dict()["checks"] == []


def test_each_row_has_its_own_check():
    response = checked(for_rows=["amount > 0"], rows=["1", "-2", None])
    assert [check.passed for check in response.checks] == [True, False, None]
    assert pending(response) == ["/items/1/amount"]


def test_a_pass_raises_confidence_once_and_only_a_little():
    rules = ADDS_UP, "total == sum(items.amount)", "tax > 0"
    response = checked(*rules, rows=["1", "2"], total={"3": 0.5}, tax={"1": 0.5})
    assert response.fields["/total"].confidence == pytest.approx(2 / 3, abs=0.001)
    assert 0.5 < response.fields["/tax"].confidence < 0.55


@pytest.mark.parametrize(("first", "second", "is_flagged"), [(0.6, 0.39, False), (0.9, 0.05, True)])
def test_a_runner_up_that_adds_up_is_preferred(first, second, is_flagged):
    response = checked(ADDS_UP, rows=["1.00", "2.00"], total={"5.00": first, "3.00": second})
    total = response.fields["/total"]
    assert (response.result["total"], total.text, total.alternatives[0].value) == (3, "3.00", 5)
    assert response.checks[0].passed and "runner-up was preferred" in total.notes[0]
    assert pending(response) == ["/total"] * is_flagged


@pytest.mark.parametrize(
    "changes",
    [{"pinned": ["/total"]}, {"total": {"5.00": 0.99, "3.00": 0.005}}, {"tax": "5.00"}],
    ids=["pinned", "too unlikely", "breaks another check"],
)
def test_a_runner_up_is_not_always_preferred(changes):
    given = {"rows": ["1.00", "2.00"], "total": {"5.00": 0.6, "3.00": 0.3}} | changes
    response = checked(ADDS_UP, "tax == total", **given)
    assert (response.result["total"], response.checks[0].passed) == (5, False)


def test_a_runner_up_that_another_field_has_is_not_taken():
    plain = checked(rows=["1.00", "2.00"], total={"5.00": 0.6, "3.00": 0.3})
    tax = replace(plain.fields["/total"], value=3, span=plain.fields["/total"].alternatives[0].span)
    plan, texts = compile_schema(schema_with(ADDS_UP)), {None: "3" * 2000}
    assert apply_checks(plain, plan, texts).result["total"] == 3
    shared = replace(plain, fields={**plain.fields, "/tax": tax})
    assert apply_checks(shared, plan, texts).result["total"] == 5


def test_a_valid_number_from_elsewhere_needs_review():
    response = checked("vat(code)", code={"DE136695977": 0.6, "DE136695976": 0.39})
    assert (response.result["code"], pending(response)) == ("DE136695976", ["/code"])


def test_two_ways_to_add_up_both_need_review():
    rows = [{"1.00": 0.95, "3.00": 0.04}, "2.00"]
    response = checked(ADDS_UP, rows=rows, total={"5.00": 0.5, "3.00": 0.49})
    assert sorted(pending(response)) == ["/items/0/amount", "/total"]


def test_pins_are_doubted_only_when_nothing_else_can_be_wrong():
    given = {"total": "1", "tax": "2"}
    assert pending(checked("total == tax", pinned=["/tax"], **given)) == ["/total"]
    assert len(pending(checked("total == tax", pinned=["/tax", "/total"], **given))) == 2


def test_a_merged_record_is_checked_as_a_whole():
    first, second = checked(ADDS_UP, rows=["1.00"], total="3.00"), checked(ADDS_UP, rows=["2.00"])
    placed = replace(first.fields["/total"], boxes=())
    first, plan = replace(first, fields={**first.fields, "/total": placed}), schema_with(ADDS_UP)
    merged = merge_responses(compile_schema(plan), {"a": first, "b": second})
    assert first.checks[0].passed is False and merged.checks[0].passed
    assert not pending(merged)
    assert (merged.fields["/total"].notes, merged.fields["/total"].boxes) == ((), ())


@pytest.mark.models
def test_a_fill_runs_the_checks():
    fields = {"subtotal": NUMBER, "tax": NUMBER, "total": NUMBER}
    schema = {"properties": fields, "x-deg-checks": ["subtotal + tax == total"]}
    response = deg.fill("Subtotal: 88.00\nTax: 49.50\nTotal: 237.50", schema)
    assert response.fields["/total"].doubt == "Subtotal + tax is 137.50; the total says 237.50."
    assert "Checks" in response.trace.stages


def test_a_preferred_runner_up_keeps_its_source_in_a_merge():
    one = checked(ADDS_UP, rows=["88.00", "49.50"], total={"237.50": 0.6, "137.50": 0.3})
    merged = merge_responses(compile_schema(schema_with(ADDS_UP)), {"a": one})
    assert (merged.result["total"], merged.fields["/total"].source) == (137.5, "a")
