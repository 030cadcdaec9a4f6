import json

import pytest

from deg.authoring.suggested_edits import Mistake, suggested_edits
from deg.schema import compile_schema

TEXT = """Order confirmation

Your ref: PO-4471
Shipped on: 3 May 2026
Weight: 12.5
Terms: on receipt

Carrier    Docket    Boxes
Swift      77-12     4
Heron      80-41     9
"""
STRING = {"type": "string"}


def suggested(field, right, given=None, others=(), required=False):
    """By label, the field as each edit leaves it."""
    schema = {"properties": {"code": field}, "required": ["code"] * required}
    span = right and (TEXT.index(right), TEXT.index(right) + len(right))
    mistake = Mistake(compile_schema(schema).leaves[0], TEXT, span, given, others)
    edited = {fix.label: fix.apply(json.dumps(schema)).text for fix in suggested_edits(mistake)}
    return {label: json.loads(text)["properties"]["code"] for label, text in edited.items()}


@pytest.mark.parametrize(
    ("field", "right", "label", "edited"),
    [
        (STRING, "PO-4471", "Describe it as “Your ref”", STRING | {"description": "Your ref"}),
        (STRING, "80-41", "Describe it as “Docket”", STRING | {"description": "Docket"}),
        (
            STRING | {"description": "Ours"},
            "80-41",
            "Add “Docket” to its description",
            STRING | {"description": "Docket. Ours"},
        ),
        (STRING, "3 May 2026", "Change its type to Date", STRING | {"format": "date"}),
        ({"type": "integer"}, "12.5", "Change its type to Number", {"type": "number"}),
        ({"type": "number"}, "on receipt", "Change its type to Text", STRING),
        (STRING | {"pattern": "^X"}, "PO-4471", "Remove its pattern", STRING),
        ({"type": "number", "maximum": 9}, "12.5", "Remove its upper limit", {"type": "number"}),
    ],
)
def test_an_edit_follows_from_the_right_text(field, right, label, edited):
    assert suggested(field, right)[label] == edited


def test_words_that_the_field_has_already_are_not_suggested():
    assert "Docket" not in str([*suggested(STRING | {"description": "the docket"}, "80-41")])


@pytest.mark.parametrize(
    ("given", "others", "patterns"),
    [
        ("Swift", (), [r"^[A-Za-z]+-\d+$"]),
        ("INV-7", ("PO-1234", None), [r"^[A-Za-z]{2}-\d{4}$"]),
        ("INV-7", ("PO-12345",), []),
        ("Swift", ("4471",), []),
        ("SO-9000", (), []),
    ],
)
def test_a_pattern_is_the_loosest_that_allows_each_checked_value_and_not_the_wrong_one(
    given, others, patterns
):
    edited = suggested(STRING, "PO-4471", given, others).values()
    assert [each["pattern"] for each in edited if "pattern" in each] == patterns


def test_words_with_a_number_among_them_get_no_pattern():
    assert not any("pattern" in each for each in suggested(STRING, "Shipped on: 3", "3").values())


def test_a_required_field_that_the_document_lacks_is_made_optional():
    assert [*suggested(STRING, None, "Swift", required=True)] == ["Make it optional"]
    assert suggested(STRING, None, "Swift") == {}


def test_a_pattern_is_not_forced_on_the_other_users_of_a_definition():
    shared = {"$ref": "#/$defs/code"}
    schema = {"properties": {"a": shared, "b": shared}, "$defs": {"code": STRING}}
    at = TEXT.index("PO-4471")
    *_, fix = suggested_edits(Mistake(compile_schema(schema).leaves[0], TEXT, (at, at + 7), "x"))
    leaves = compile_schema(json.loads(fix.apply(json.dumps(schema)).text)).leaves
    assert [bool(leaf.constraints.patterns) for leaf in leaves] == [True, False]
