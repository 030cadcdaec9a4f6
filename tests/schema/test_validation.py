import urllib.request

import pytest

from deg.schema import compile_schema
from deg.schema.validation import validate

DRAFT4 = {"$schema": "http://json-schema.org/draft-04/schema#"}
DRAFT7 = {"$schema": "http://json-schema.org/draft-07/schema"}
STRING = {"type": "string"}


def problems(schema, result):
    return validate(compile_schema(schema), result)


def test_problems_lead_into_the_result():
    schema = {"items": {"properties": {"day": {"format": "date"}}, "required": ["day"]}}
    found = problems(schema, [{"day": "2025-01-31"}, {"day": "31 Jan"}, {}])
    assert [problem.to_dict() for problem in found] == [
        {"loc": [1, "day"], "msg": "'31 Jan' is not a 'date'"},
        {"loc": [2], "msg": "'day' is a required property"},
    ]


@pytest.mark.parametrize("draft", [DRAFT4, DRAFT7, {}], ids=["4", "7", "2020"])
@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"minimum": 1, "exclusiveMinimum": True}, 2, 1),
        ({"exclusiveMaximum": 1}, 0, 1),
        ({"items": [STRING], "additionalItems": False}, ["a"], ["a", "b"]),
        ({"prefixItems": [STRING], "items": {"type": "number"}}, ["a", 1], [1, 1]),
        ({"properties": {"a": {"required": True}}}, {"a": 1}, {}),
        ({"properties": {"a": True, "b": False}}, {"a": 1}, {"b": 1}),
        ({"type": "string", "enum": ["a"], "nullable": True}, None, "b"),
        ({"$ref": "#/$defs/s", "nullable": True, "$defs": {"s": STRING}}, None, 1),
        ({"pattern": r"^\p{Lu}\d$"}, "É1", "É1\n"),
        (
            {
                "properties": {"a": {}},
                "patternProperties": {r"^\p{Lu}": STRING},
                "additionalProperties": False,
            },
            {"É": "x"},
            {"é": "x"},
        ),
        (
            {"properties": {"a": {"pattern": r"^\p{Lu}"}, "b": {"$ref": "#"}}},
            {"b": {"a": "É"}},
            {"b": {"a": "é"}},
        ),
    ],
)
def test_spellings_mean_the_same_in_every_draft(draft, schema, good, bad):
    assert not problems(draft | schema, good)
    assert problems(draft | schema, bad)


def test_the_schemas_own_draft_decides():
    schema = {"$ref": "#/definitions/s", "maxLength": 1, "definitions": {"s": STRING}}
    assert not problems(DRAFT7 | schema, "ab")  # which ignores what stands beside a $ref
    assert problems(schema, "ab")


def test_another_file_is_not_fetched(monkeypatch):
    fetched = []
    monkeypatch.setattr(urllib.request, "urlopen", fetched.append)
    schema = {"properties": {"a": {"$ref": "https://schemas.example/a.json"}, "b": STRING}}
    assert [problem.loc for problem in problems(schema, {"a": 1, "b": 2})] == [("b",)]
    assert not fetched


def test_a_pattern_that_backtracks_for_ever_does_not_match():
    assert "does not match" in problems({"pattern": "^(a|aa)+$"}, "a" * 80 + "!")[0].msg


def test_references_that_multiply_are_given_up_on():
    defs = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 8} for n in range(12)}
    schema = STRING | {"if": {"$ref": "#/$defs/d0"}, "$defs": defs | {"d12": {}}}
    assert "could not be checked" in problems(schema, "a")[0].msg


def test_multiples_go_by_the_decimals_as_written():
    schema = {"items": {"type": ["number", "string"], "multipleOf": 0.01}}
    (problem,) = problems(schema, [19.99, 0.07, 19.995, "text"])
    assert (problem.loc, problem.msg) == ((2,), "19.995 is not a multiple of 0.01")
