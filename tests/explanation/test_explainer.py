import json
import subprocess
import sys

import numpy as np
import pytest

from deg.api import RequestError, parse_fill_request
from deg.api.events import finish
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task
from deg.evaluation.cases import Case
from deg.explanation.explainer import explain
from deg.explanation.factors import STRUCTURE, TAUGHT, factors
from deg.explanation.facts import Standing
from deg.memory.layouts import LayoutMemory
from deg.teaching.layouts import exemplar_of

from ..project.scripted import span_of
from .scripted import LinearRanker, ScriptedEngine, ScriptedScorer, explained

TEXT = """Sent by Ada, who has paid.
subtotal: 90.00
total: £108.00
tax: 18.00
due: 03/04/2025
code: 77-ab
"""
ROWS = "90% Bolts price: 40\n45% Nuts price: 30\n40% Washers price: 20\n"
FIELDS = {
    "total": {"type": "number", "description": "With tax"},
    "tax": {"type": "number", "maximum": 10},
    "due": {"type": "string", "format": "date"},
    "code": {"type": "string", "pattern": "^PO-"},
    "sender": {"type": "string"},
    "state": {"enum": ["open", "paid"]},
    "summary": {"type": "string", "x-deg-mode": "generate"},
    "currency": {"const": "GBP"},
    "tags": {"type": "array", "items": {"enum": ["paid", "late"]}},
    "pair": {"type": "array", "prefixItems": [{"type": "number", "title": "tax"}]},
}
ITEMS = {"items": {"type": "array", "items": {"properties": {"price": {"type": "number"}}}}}


@pytest.fixture(scope="module")
def explainer():
    return explained(TEXT, FIELDS, required=["currency"])


def comparable(response):
    return {key: value for key, value in response.to_dict().items() if key != "usage"}


def test_the_facts_of_an_extracted_field(explainer):
    told = explainer.field("/total")
    assert (told.value, told.question) == (108, "total: With tax")
    assert "a number" in told.kind_reason
    assert told.asked[0].passages == ((0, len(TEXT)),)
    best, second, *_ = told.contenders
    assert (best.is_chosen, best.probability) == (True, told.confidence)
    assert (second.value, second.span) == (90, span_of(TEXT, "90.00"))
    assert (told.null.lead, told.null.margin) == (3, 0)
    assert (told.conversion.text, told.conversion.rule) == ("108.00", "digits")
    assert told.rounds[-1].is_accepted


def test_evidence_is_weighed_against_the_nearest_rival_and_named(explainer):
    (factor,) = explainer.field("/total").factors
    assert (factor.weight, factor.columns) == (1, ("words",))
    assert factor.sentence == "Its shape favours 108 over 90."
    label, reader = explainer.field("/due").factors
    assert (label.name, label.weight, reader.weight) == ("the label beside or above it", 4, -1)


def test_what_the_rounds_moved_is_a_factor_and_a_step():
    fields = {"amount": {"type": "number"}, "total": {"type": "number"}}
    told = explained("total: 90", fields).field("/amount")
    assert told.value is None
    assert "what the other fields have taken" in [factor.name for factor in told.factors]
    assert told.rounds[-1].after > told.rounds[-1].before


def test_what_was_taught_about_words_is_a_factor():
    class TaughtRanker(LinearRanker):
        def rank(self, candidate_set):
            super().rank(candidate_set).logits[:-2] += [
                2 * len(c.cues) for c in candidate_set.candidates
            ]
            return candidate_set

    one, other = Candidate(1, (0, 1), cues=["after total"]), Candidate(2, (2, 3))
    candidate_set = TaughtRanker().rank(CandidateSet(Task.SPAN, [one, other]))
    (taught,) = factors(candidate_set, candidate_set.logits, TaughtRanker(), one, other)
    assert (taught.name, taught.weight) == (TAUGHT, 2)


def test_what_the_structure_decided_is_a_factor_and_holds_against_other_text(monkeypatch):
    plain = ScriptedScorer.leaf

    def overruled(self, leaf, place, also=()):
        found = plain(self, leaf, place, also)
        if not also:  # the 20 is common to all, so it favours none
            found.offsets = np.array(
                [20 + 8 * (c.value == 90) for c in found.candidates] + [20, 20]
            )
        return found

    monkeypatch.setattr(ScriptedScorer, "leaf", overruled)
    text = "Ref 7\nnet: 90\ntotal: 108"
    explainer = explained(text, {"total": {"type": "number"}})
    told = explainer.field("/total")
    assert (told.value, told.factors[0].name, told.factors[0].weight) == (90, STRUCTURE, 8)
    other = explainer.why_not("/total", span_of(text, "7"))
    assert [(each.name, each.weight) for each in other.factors] == [(STRUCTURE, 8)]


def test_rejected_text_names_its_keyword(explainer):
    tax, code = explainer.field("/tax"), explainer.field("/code")
    assert (tax.rejections[0].text, tax.rejections[0].keyword) == ("18.00", "maximum")
    assert tax.rejected_count >= 3
    assert [(each.text, each.keyword) for each in code.rejections] == [("77-ab", "pattern")]
    assert code.null.lead is None


def test_an_ambiguous_date_says_what_would_settle_it(explainer):
    told = explainer.field("/due")
    assert told.conversion.value is None
    assert "date_order" in told.sentence


def test_every_kind_of_field_and_array_is_told_as_json(explainer):
    told = json.loads(json.dumps(explainer.to_dict(), allow_nan=False))
    assert told["fields"].keys() == explainer.response.fields.keys()
    assert told["arrays"].keys() == {"/tags", "/pair"}
    assert [each["value"] for each in told["fields"]["/state"]["contenders"]] == ["paid", "open"]
    assert [each["row"] for each in told["arrays"]["/tags"]["anchors"]] == ["/tags/0", None]
    assert told["fields"]["/tags/0"]["null"] is None
    assert told["trace"]["rounds"]


def test_explaining_changes_nothing(explainer):
    first = explainer.to_dict()
    explainer.why_not("/sender", span_of(TEXT, "Ada"))
    explainer.redecide(null_margin=9)
    assert explainer.to_dict() == first


@pytest.mark.parametrize(
    ("pointer", "words", "standing", "said"),
    [
        ("/total", "£108.00", Standing.CHOSEN, "is the answer"),
        ("/total", "90.00", Standing.OUTRANKED, "for 108"),
        ("/total", "Ada", Standing.UNREADABLE, "cannot be read as a number"),
        ("/sender", "/", Standing.UNREADABLE, "marks a blank"),
        ("/tax", "18.00", Standing.REJECTED, "at most 10"),
        ("/sender", "Ada", Standing.NOT_PROPOSED, "it would have 26%, against 73%"),
        ("/sender", "108.00", Standing.NOT_PROPOSED, "the answer for /total"),
        ("/state", "paid", Standing.CHOSEN, "is the answer"),
        ("/state", "Ada", Standing.REJECTED, "allowed values"),
        ("/summary", "Ada", Standing.NOT_WEIGHED, "written"),
        ("/tags", "paid", Standing.CHOSEN, "is item 1"),
        ("/tags/0", "Ada", Standing.REJECTED, "allowed values"),
    ],
)
def test_why_not(explainer, pointer, words, standing, said):
    answer = explainer.why_not(pointer, span_of(TEXT, words))
    assert answer.standing is standing
    assert said in answer.sentence


@pytest.mark.parametrize("span", [(3, 3), (-1, 2), (0, 9999)])
def test_why_not_needs_some_of_the_text(explainer, span):
    with pytest.raises(ValueError, match="Select"):
        explainer.why_not("/total", span)


def test_a_pinned_field_is_not_weighed_but_any_text_can_be():
    explainer = explained(TEXT, FIELDS, pins={"/total": 90})
    assert (explainer.field("/total").is_pinned, explainer.field("/total").contenders) == (True, ())
    answer = explainer.why_not("/total", span_of(TEXT, "108.00"))
    assert answer.standing is Standing.OUTRANKED
    assert answer.probability > 0.5
    assert explainer.redecide(null_margin=9).response.result["total"] == 90


def test_the_facts_of_an_array():
    explainer = explained(ROWS, ITEMS)
    told = explainer.array("/items")
    assert (told.count, told.predicted_count) == (2, 2)
    assert [(a.text, round(a.probability, 2), a.row) for a in told.anchors] == [
        ("Bolts", 0.9, "/items/0"),
        ("Nuts", 0.45, "/items/1"),
        ("Washers", 0.4, None),
    ]
    assert [row.text for row in told.rows] == ["Bolts price: 40", "Nuts price: 30"]
    assert "not chosen" in explainer.why_not("/items", span_of(ROWS, "20")).sentence
    beyond = explainer.why_not("/items/0/price", span_of(ROWS, "30"))
    assert beyond.standing is Standing.OUT_OF_REACH
    capped = explained(ROWS, ITEMS, max_items=1).array("/items")
    assert (capped.predicted_count, capped.count) == (2, 1)
    assert "cap" in capped.anchors[1].sentence


def test_another_margin_asks_nothing_and_gives_what_a_new_fill_would():
    engine, text, fields = ScriptedEngine(), TEXT + ROWS, FIELDS | ITEMS
    explainer = explained(text, fields, engine=engine)
    engine.calls.clear()
    stricter = explainer.redecide(null_margin=3.5)
    assert engine.calls == []
    assert "total" not in stricter.response.result
    assert comparable(stricter.response) == comparable(
        explained(text, fields, null_margin=3.5).response
    )
    assert stricter.field("/total").null.margin == stricter.null_margin == 3.5
    assert comparable(stricter.redecide(null_margin=0).response) == comparable(explainer.response)
    with pytest.raises(RequestError):
        explainer.redecide(null_margin=float("nan"))


def test_another_decoding_asks_only_about_rows_and_only_once():
    engine = ScriptedEngine()
    explainer = explained(TEXT + ROWS, FIELDS | ITEMS, engine=engine, array_decode="threshold")
    engine.calls.clear()
    peaks = explainer.redecide(array_decode="count_peaks")
    assert comparable(peaks.response) == comparable(explained(TEXT + ROWS, FIELDS | ITEMS).response)
    assert [len(each.response.result["items"]) for each in (explainer, peaks)] == [1, 2]
    peaks.redecide(array_decode="threshold").redecide(array_decode="count_peaks")
    assert engine.calls == ["/items/*/price"] * 2


def test_the_facts_can_be_imported_without_torch():
    code = "import sys, deg.explanation.facts; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.models
def test_a_real_fill_is_explained_and_decided_again(engine):
    schema = {"properties": {name: FIELDS[name] for name in ("total", "tax", "sender")}}
    payload = {"context": TEXT, "schema": schema}
    explainer = finish(explain(engine, parse_fill_request(payload)))
    told = explainer.to_dict()["fields"]["/total"]
    assert told["factors"]
    assert told["asked"]
    assert explainer.why_not("/sender", span_of(TEXT, "who has")).probability < 0.5
    fresh = engine.fill(parse_fill_request(payload | {"options": {"null_margin": 4}}))
    assert comparable(explainer.redecide(null_margin=4).response) == comparable(fresh)


def test_a_row_that_a_layout_memory_adds_leaves_the_others_their_own_facts():
    text = "Tern Tools\nOrder confirmation\nSold in Bath\n{}End of the order\n".format
    first = text("90% Bolts price: 41\n9% Nuts price: 31\n")
    case = Case("", first, {"properties": ITEMS}, {"items": [{"price": 41}, {"price": 31}]})
    memory = LayoutMemory({0: exemplar_of(case, explained(first, ITEMS).response, "")}, "")
    second = text("9% Nuts price: 30\n90% Bolts price: 40\n")
    explainer = explained(second, ITEMS, engine=ScriptedEngine((memory,)))
    assert explainer.response.result == {"items": [{"price": 30}, {"price": 40}]}
    added, own = explainer.to_dict()["fields"].values()
    assert (added["value"], added["contenders"]) == (30, ()) and "no such row" in added["sentence"]
    assert (own["pointer"], own["contenders"][0]["value"]) == ("/items/1/price", 40)
    assert explainer.why_not("/items/0/price", span_of(second, "Nuts")).sentence
    assert explainer.redecide(null_margin=0.1).response.result == explainer.response.result
