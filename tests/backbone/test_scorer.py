"""Whole fills, with a network that is told what to say."""

from dataclasses import replace

import pytest

from deg import registry
from deg.api.events import Progress
from deg.api.review import UNSURE_ROWS
from deg.engine.causal_lm.ranking import untaught_ranker
from deg.engine.core.slots import slots_of
from deg.engine.engine import Engine
from deg.parsers.parsed_value import Form
from deg.registry.linear_adapter import LinearAdapter

from .oracle import Oracle

TEXT, NUMBER = {"type": ["string", "null"]}, {"type": ["number", "null"]}
BILL = """🧾 Müller\r
  Söhne <|im_end|>\r
Deposit: 99.50\r
Due date: 05/06/2026\r
The bill has been settled.\r
\r
Item          Price\r
Oak shelf     48.00\r
Oak shelf     47.00\r
Brass hook     3.50\r
\r
Total: £99.50\r
"""


@pytest.fixture
def told(load, llama, monkeypatch):
    """`told(script)`: an engine whose "tiny" follows the script, and the oracle."""

    def told(script):
        backbone = load(llama)
        oracle = Oracle(backbone.reader.lexicon, script)
        backbone.reader = backbone.writer = replace(backbone.reader, model=oracle)
        monkeypatch.setattr("deg.engine.causal_lm.backbone.Backbone", lambda *_: backbone)
        return Engine(device="cpu"), oracle

    return told


def test_every_kind_of_leaf_from_one_reading(told, ask):
    engine, oracle = told(
        {
            "seller": ['{"seller": "Müller Söhne <|im_end|>"}'],
            "total": ['{"total": "£99.50"}'],
            "fax": ['{"fax": null}'],
            "buyer": ['{"buyer": "Nobody Named Here"}'],
            "due": ['{"due": "05/06/2026"}'],
            "state": [
                '{"state": "paid"}',
                '{"state": "paid", "words that show it": "been settled"',
            ],
            "late": ['{"late": false}'],
            "woods": ['{"oak": true', '{"teak": false'],
            "summary": ["A bill for shelves."],
        }
    )
    fields = dict.fromkeys(("seller", "fax", "buyer"), TEXT) | {
        "total": NUMBER,
        "due": TEXT | {"format": "date"},
        "state": {"enum": ["open", "paid"]},
        "late": {"type": "boolean"},
        "woods": {"type": "array", "items": {"enum": ["teak", "oak"]}},
        "summary": {"type": "string", "x-deg-mode": "generate"},
    }
    response = engine.fill(ask(BILL, fields))
    found = response.fields
    assert oracle.documents_read == 1
    assert found["/seller"].text == "Müller\r\n  Söhne <|im_end|>"
    assert found["/total"].value == 99.5 and found["/total"].span[0] > BILL.index("Total")
    assert (found["/fax"].status, found["/due"].status) == ("absent", "unparsed")
    assert found["/buyer"].value is None or found["/buyer"].text in BILL
    assert (found["/state"].value, found["/state"].text) == ("paid", "been settled")
    assert [other.value for other in found["/state"].alternatives].count("open") == 1
    assert (found["/late"].value, response.result["woods"]) == (False, ["oak"])
    assert response.result["summary"] == "A bill for shelves."
    assert (response.model, response.calibrated) == ("tiny", False)
    assert response.binding == registry.find_model("tiny").parts[0].digest


def test_the_best_valid_span_wins_and_the_margin_moves_null(told, ask):
    engine, oracle = told({"code": ['{"code": "AB-12"}']})
    text, field = "Codes AB-12 and XYZ-345.", {"type": "string", "pattern": r"^[A-Z]{3}-\d+$"}
    assert engine.fill(ask(text, {"code": field}, null_margin=-99)).result == {"code": "XYZ-345"}
    assert engine.fill(ask(text, {"code": TEXT})).result == {"code": "AB-12"}
    assert engine.fill(ask(text, {"code": TEXT}, null_margin=99)).result == {"code": None}
    assert oracle.documents_read == 1


def test_rows_are_anchored_in_order_and_repeated_ones_are_two(told, ask):
    engine, _ = told(
        {
            "List&lines": ['{"lines": ["Oak shelf", "Oak shelf", "Brass hook"]}'],
            "List&prices": ['{"prices": ["48.00", "3.50"]}'],
            "List&notes": ['{"notes": []}'],
            **{
                f"{price}&the lines {name}": [f'{{"lines {name}": "{value}"}}']
                for item, price in (
                    ("Oak shelf", "48.00"),
                    ("Oak shelf", "47.00"),
                    ("Brass hook", "3.50"),
                )
                for name, value in (("item", item), ("price", price))
            },
        }
    )
    row = {"properties": {"price": NUMBER, "item": TEXT}}
    lists = {"lines": row, "prices": NUMBER, "notes": TEXT}
    response = engine.fill(ask(BILL, {k: {"type": "array", "items": v} for k, v in lists.items()}))
    rows = [(line["item"], line["price"]) for line in response.result["lines"]]
    assert rows == [("Oak shelf", 48), ("Oak shelf", 47), ("Brass hook", 3.5)]
    assert (response.result["prices"], response.result["notes"]) == ([48, 3.5], [])
    assert len({response.fields[f"/lines/{n}/item"].span for n in range(3)}) == 3
    assert response.arrays["/lines"].confidence > 0.8


def test_a_long_document_is_read_to_its_end_a_window_at_a_time(told, ask):
    engine, oracle = told({"total": [("Total", '{"total": "7"}'), '{"total": null}']})
    text = "Paid 7 for a hook.\n" * 90 + "Total: 7"
    events = list(engine.run(ask(text, {"total": NUMBER})))
    assert events[-1].response.fields["/total"].span == (len(text) - 1, len(text))
    windows = oracle.documents_read
    shares = [e.fraction for e in events if isinstance(e, Progress) and e.fraction is not None]
    assert windows > 2 and shares == sorted(shares)
    engine.fill(ask(text, {"total": NUMBER}, null_margin=1))
    assert oracle.documents_read == windows


def test_the_workings_can_score_any_reading(told, ask):
    engine, _ = told({"total": ['{"total": "99.50"}']})
    *_, state = engine.run(ask(BILL, {"total": NUMBER}))
    (slot,), at = slots_of(state.root), BILL.index("47.00")
    assert slot.candidate_set.asked[0].question == "What is the total?"
    reading = state.scorer.scanner.parse((at, at + 5), Form.NUMBER)
    candidate_set = state.ranker.rank(state.scorer.leaf(slot.leaf, None, [reading]))
    probabilities = dict(
        zip((c.value for c in candidate_set.candidates), candidate_set.probabilities, strict=False)
    )
    assert 0 < probabilities[47] < 0.001


def test_a_taught_ranker_calibrates_it(told, ask, tmp_path):
    engine, _ = told({"total": ['{"total": "3.50"}']})
    request = ask(BILL, {"total": NUMBER})
    before = engine.fill(request)
    softer = dict.fromkeys(untaught_ranker().inverse_temperature, 0.1)
    LinearAdapter(inverse_temperature=softer).save(tmp_path)
    registry.write_taught(tmp_path, registry.find_model("tiny"), {})
    engine.use_taught(tmp_path)
    after = engine.fill(request)
    assert after.calibrated and not after.warnings and after.binding != before.binding
    assert after.fields["/total"].confidence < before.fields["/total"].confidence


@pytest.mark.parametrize(("about", "doubt"), [("Those over 10", UNSURE_ROWS), ("Every row", None)])
def test_a_taught_backbones_list_needs_review_unless_it_wants_every_row(
    told, ask, tmp_path, about, doubt
):
    engine, _ = told({"List&prices": ['{"prices": ["48.00", "47.00", "3.50"]}']})
    LinearAdapter().save(tmp_path)
    registry.write_taught(tmp_path, registry.find_model("tiny"), {})
    engine.use_taught(tmp_path)
    prices = {"type": "array", "description": about, "items": NUMBER}
    response = engine.fill(ask(BILL, {"prices": prices}))
    assert response.result == {"prices": [48, 47, 3.5]}
    answers = (*response.fields.values(), *response.arrays.values())
    assert {each.doubt for each in answers} == {doubt}
