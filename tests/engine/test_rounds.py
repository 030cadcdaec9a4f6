"""Rounds, answers and assembly, on candidate sets whose probabilities are given."""

import math

import numpy as np
import pytest

from deg.api.pins import Pin
from deg.api.trace import Trace, merge_traces
from deg.engine.core.answers import answer_of, pinned
from deg.engine.core.candidate_set import Candidate, CandidateSet, Task
from deg.engine.core.slots import Group, Slot, link_neighbours
from deg.engine.decoding.assembly import SlotAssembly
from deg.engine.decoding.rounds import Rounds
from deg.engine.features.catalogue import RESCORING
from deg.layout.text_layout import TextLayout
from deg.schema import compile_schema
from deg.schema.plan import Leaf

TEXT = "Ana lets the flat to Bo. Ana signed."
SPANS = {"Ana": (0, 3), "Bo": (21, 23), "Ana again": (25, 28)}
WEIGHTS = dict.fromkeys(RESCORING, 0.0) | {"taken by a surer leaf": -4.0}
TEXTUAL = {"type": "string"}


def lay_out(schema, probabilities):
    """`probabilities` has, by pointer, each candidate's probability; null takes the rest."""

    def branch(node):
        if not isinstance(node, Leaf):
            return Group(node, [branch(below) for below in node.properties])
        given = probabilities.get(node.path, {})
        candidates = [Candidate(TEXT[slice(*SPANS[name])], SPANS[name]) for name in given]
        logits = np.log([*given.values(), 1 - sum(given.values()), 1e-12])
        candidate_set = CandidateSet(Task.SPAN, candidates, logits=logits)
        return Slot(node, node.path, node.path.rpartition("/")[0], candidate_set=candidate_set)

    return branch(compile_schema(schema).root)


def lease(landlord, tenant):
    schema = {"properties": {"landlord": TEXTUAL, "tenant": TEXTUAL}}
    return lay_out(schema, {"/landlord": landlord, "/tenant": tenant})


def test_an_accepted_span_is_unlikely_for_another_leaf():
    root = lease({"Ana": 0.95}, {"Ana": 0.55, "Bo": 0.4})
    trace = Rounds(root.parts, TextLayout(TEXT), WEIGHTS).settle()
    assert SlotAssembly(root, TEXT).result == {"landlord": "Ana", "tenant": "Bo"}
    assert [step.open for step in trace.rounds] == [("/landlord", "/tenant"), ("/tenant",), ()]
    (proposal,) = trace.rounds[1].proposals
    assert proposal.before == pytest.approx(0.4) and proposal.after > 0.8
    assert trace.block_states == {"": "committed"}


def test_a_later_round_revises_an_accepted_leaf():
    root = lease({"Ana": 0.95}, {"Ana": 0.85, "Bo": 0.14})
    trace = Rounds(root.parts, TextLayout(TEXT), WEIGHTS).settle()
    assert [(r.pointer, r.old, r.new) for r in trace.revisions] == [("/tenant", "Ana", "Bo")]


def test_a_pin_is_never_revised_and_the_rest_make_way():
    root = lease({"Ana": 0.9, "Bo": 0.09}, {"Bo": 0.99})
    tenant = root.parts[1]
    tenant.fixed = pinned(tenant, Pin("/tenant", "Ana", SPANS["Ana"]), TEXT)
    Rounds(root.parts, TextLayout(TEXT), WEIGHTS).settle()
    assert SlotAssembly(root, TEXT).result == {"landlord": "Bo", "tenant": "Ana"}


def test_mentions_of_one_value_pool_their_probability():
    slot = lease({"Bo": 0.4, "Ana": 0.2, "Ana again": 0.3}, {}).parts[0]
    answer = answer_of(slot, TEXT)
    assert (answer.value, answer.span, answer.confidence) == ("Ana", SPANS["Ana again"], 0.5)
    assert [other.value for other in answer.alternatives] == ["Bo"]


@pytest.mark.parametrize(("nats", "status"), [(-0.01, "filled"), (0.01, "absent")])
def test_the_null_margin_is_in_nats(nats, status):
    slot = lease({"Ana": 0.75}, {}).parts[0]
    slot.margin = math.log(0.75 / 0.25) + nats
    assert answer_of(slot, TEXT).status == status


@pytest.mark.parametrize(("found", "value"), [(0.98, "Ana"), (0.02, None)])
def test_a_value_or_a_null_is_no_surer_than_its_row(found, value):
    slot = lease({"Ana": found}, {}).parts[0]
    slot.prior = 0.5
    answer = answer_of(slot, TEXT)
    assert (answer.value, answer.confidence) == (value, 0.49)


@pytest.mark.parametrize(("found", "confidence"), [(0.98, 0.4998), (0.02, 0.9702)])
def test_a_null_is_unsure_if_a_doubtful_row_beside_it_has_the_value(found, confidence):
    rows = [lease({"Ana": 0.02}, {}), lease({"Bo": found}, {})]
    rows[1].parts[0].prior = 0.5
    link_neighbours(rows, 0)
    assert answer_of(rows[0].parts[0], TEXT).confidence == confidence


def test_what_becomes_of_leaves_that_are_not_found():
    properties = dict.fromkeys(("optional", "unlikely", "nowhere"), TEXTUAL)
    properties["nullable"] = {"type": ["string", "null"]}
    properties["guarantor"] = {"properties": {"name": TEXTUAL}, "required": ["name"]}
    schema = {"properties": properties, "required": ["unlikely", "nowhere", "nullable"]}
    unlikely = dict.fromkeys(("/unlikely", "/guarantor/name"), {"Bo": 0.1})  # noqa: RUF024
    assembly = SlotAssembly(lay_out(schema, unlikely), TEXT)
    assert assembly.result == {"unlikely": "Bo", "nowhere": None, "nullable": None}
    assert {pointer: answer.status for pointer, answer in assembly.fields.items()} == {
        "/optional": "absent",
        "/unlikely": "doubtful",
        "/nowhere": "missing",
        "/nullable": "absent",
        "/guarantor/name": "absent",
    }


def test_one_variant_of_a_union_is_kept():
    variants = [
        {"properties": {name: TEXTUAL}, "required": [name], "additionalProperties": False}
        for name in ("company", "person")
    ]
    root = lay_out({"oneOf": variants}, {"/company": {"Bo": 0.6}, "/person": {"Ana": 0.9}})
    assembly = SlotAssembly(root, TEXT)
    assert assembly.result == {"person": "Ana"}
    assert assembly.fields["/company"].alternatives[0].value == "Bo"


def test_traces_merge_by_request():
    root = lease({"Ana": 0.9}, {})
    later = Rounds(root.parts, TextLayout(TEXT), WEIGHTS).settle()
    merged = merge_traces([{"a": Trace(), "b": Trace()}, None, {"a": later}])
    assert merged == {"a": later, "b": Trace()}
    assert merged["b"].to_dict() == {"rounds": [], "revisions": [], "block_states": {}}
