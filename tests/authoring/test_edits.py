import json

import pytest

from deg.authoring import edits
from deg.authoring.errors import AuthoringError
from deg.authoring.field_types import BaseType, FieldType
from deg.authoring.fields import choice_words, choices_text, read_fields
from deg.schema import compile_schema

TEXT = {"type": "string"}
PYDANTIC = {
    "$defs": {
        "Address": {"type": "object", "properties": {"city": TEXT}, "required": ["city"]},
        "Status": {"enum": ["open", "shut"], "type": "string", "description": "Of any thing"},
    },
    "type": "object",
    "properties": {
        "home": {"$ref": "#/$defs/Address"},
        "work": {"anyOf": [{"$ref": "#/$defs/Address"}, {"type": "null"}], "default": None},
        "status": {"$ref": "#/$defs/Status"},
        "born": {"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}], "title": "B"},
        "past": {"type": "array", "items": {"$ref": "#/$defs/Status"}, "minItems": 1},
        "either": {"type": ["number", "string"]},
    },
    "required": ["home", "born"],
}
TYPES = [
    FieldType(base, many)
    for base in BaseType
    if base is not BaseType.OTHER
    for many in (False, True)
]


def record(**properties):
    return {"type": "object", "properties": properties}


def after(schema, edit, *arguments, **named):
    return json.loads(edit(json.dumps(schema, indent=2), *arguments, **named).text)


def paths(schema):
    return [each.path for each in read_fields(schema).walk()][1:]


def test_references_and_null_branches_are_seen_through():
    rows = [
        (f.path, str(f.type), f.is_required, f.allows_null, f.definition, f.others)
        for f in read_fields(PYDANTIC).walk()
    ]
    assert rows[1:] == [
        ("/home", "Group", True, False, "Address", ()),
        ("/home/city", "Text", True, False, None, ()),
        ("/work", "Group", False, True, "Address", ("default",)),
        ("/work/city", "Text", True, False, None, ()),
        ("/status", "Choice", False, False, "Status", ()),
        ("/born", "Date", True, True, None, ("title",)),
        ("/past", "Several choices", False, False, "Status", ("minItems",)),
        ("/either", "Other", False, False, None, ()),
    ]


def test_recursion_branches_and_faults_are_read():
    tree = record(name=TEXT, kids={"type": "array", "items": {"$ref": "#"}})
    assert paths(tree) == ["/name", "/kids"]
    assert paths({"allOf": [record(a=TEXT), record(b=TEXT), {"required": ["a"]}]}) == ["/a", "/b"]
    broken = record(a=3, b={"type": 4, "enum": 5, "format": []}, c={"$ref": "#/properties/c"})
    assert paths(broken | {"required": [[]]}) == ["/a", "/b", "/c"]


def test_a_schema_is_built_from_nothing():
    text = edits.add("", "", {"who": TEXT}).text
    text, path = edits.add(text, "/who", {"who": TEXT})
    assert path == "/who_2"
    text, path = edits.rename(text, path, " lines ")
    text = edits.retype(text, path, FieldType(BaseType.GROUP, True)).text
    text, path = edits.rename(text, "/lines/*/new_field", "unit")
    text = edits.choose(text, path, "kg, l").text
    text = edits.describe(edits.require(text, "/who", True).text, "/who", "The buyer").text
    assert (
        text
        == """\
{
  "type": "object",
  "properties": {
    "who": {"type": "string", "description": "The buyer"},
    "lines": {
      "type": "array",
      "items": {
        "type": "object",
        "properties": {
          "unit": {"type": "string", "enum": ["kg", "l"]}
        }
      }
    }
  },
  "required": ["who"]
}
"""
    )


@pytest.mark.parametrize("first", TYPES, ids=str)
def test_any_type_becomes_any_other_and_keeps_its_other_keywords(first):
    kept = {"title": "T", "description": "D", "x-mine": [1], "maxLength": 90, "$comment": "c"}
    start = after(record(a={"type": ["string", "null"], **kept}), edits.retype, "/a", first)
    for second in TYPES:
        schema = after(start, edits.retype, "/a", second)
        field, own = read_fields(schema).children[0], schema["properties"]["a"]
        assert (field.type, field.allows_null) == (second, True)
        assert kept.items() <= (own | own.get("items", {})).items()
        assert compile_schema(schema).root.properties[0].nullable


def test_a_borrowed_type_or_description_changes_for_that_field_alone():
    schema = after(PYDANTIC, edits.retype, "/past", FieldType(BaseType.TEXT))
    schema = after(schema, edits.describe, "/status", "Of the case")
    schema = after(schema, edits.retype, "/born", FieldType(BaseType.TIME))
    assert schema["$defs"] == PYDANTIC["$defs"]
    assert schema["properties"]["past"] == TEXT | {"minItems": 1, "description": "Of any thing"}
    assert schema["properties"]["status"] == {
        "$ref": "#/$defs/Status",
        "description": "Of the case",
    }
    assert schema["properties"]["born"]["anyOf"] == [TEXT | {"format": "time"}, {"type": "null"}]


def test_choices_keep_their_types_titles_and_null():
    schema = record(
        a={"type": ["integer", "null"], "enum": [1, 2, None], "enumNames": ["Low", "High", "?"]},
        b={"oneOf": [{"const": "x", "title": "Ex"}, {"const": "y", "title": "Why"}]},
    )
    schema = after(after(schema, edits.choose, "/a", "2, 3"), edits.choose, "/b", "y,z")
    assert schema["properties"] == {
        "a": {"type": ["integer", "null"], "enum": [2, 3, None], "enumNames": ["High", "3", "?"]},
        "b": {"oneOf": [{"const": "y", "title": "Why"}, {"const": "z"}]},
    }
    assert after(record(a=TEXT | {"enum": ["x"]}), edits.choose, "/a", " ") == record(a=TEXT)
    awkward = ["a, b", 'say "hi"', " padded", "", "plain"]
    assert choice_words(choices_text(awkward)) == awkward


def test_a_new_name_reaches_everything_that_names_the_field():
    def named(name):
        return record(**{name: record(city=TEXT)}, to={"$ref": f"#/properties/{name}"}) | {
            "required": [name],
            "dependentRequired": {name: ["to"], "to": [name]},
            "allOf": [{"required": [name]}],
        }

    assert json.dumps(after(named("bill"), edits.rename, "/bill", "pay")) == json.dumps(
        named("pay")
    )
    removed = after(named("bill"), edits.remove, "/bill")
    assert paths(removed) == ["/to", "/to/city"]
    assert "required" not in removed


def test_fields_are_moved_nested_and_brought_out_again():
    schema = record(g=record(x=TEXT), a=TEXT | {"pattern": "^A"}, b=TEXT) | {"required": ["a"]}
    assert paths(after(schema, edits.move, "/b", -1)) == ["/g", "/g/x", "/b", "/a"]
    assert after(schema, edits.move, "/g", -1) == after(schema, edits.move, "/b", 1) == schema
    nested = after(schema, edits.nest, "/a")
    assert paths(nested) == ["/g", "/g/x", "/g/a", "/b"]
    assert nested["properties"]["g"]["required"] == ["a"]
    assert json.dumps(after(nested, edits.unnest, "/g/a")) == json.dumps(schema)


@pytest.mark.parametrize(
    ("text", "edit", "arguments", "why"),
    [
        (json.dumps(PYDANTIC), edits.rename, ("/home", "work"), "already a field"),
        (json.dumps(PYDANTIC), edits.rename, ("/home", " "), "needs a name"),
        (json.dumps(PYDANTIC), edits.retype, ("/either", FieldType(BaseType.TEXT)), "Schema tab"),
        (json.dumps(PYDANTIC), edits.nest, ("/home",), "no group or table above"),
        (json.dumps(PYDANTIC), edits.unnest, ("/home",), "not inside"),
        (json.dumps(PYDANTIC), edits.remove, ("/gone",), "no longer"),
        ('{"type": "number"}', edits.add, ("", {"a": TEXT}), "not a group or a table"),
        ('{"type": ', edits.add, ("", {"a": TEXT}), "Fix the error"),
        ("type: object", edits.add, ("", {"a": TEXT}), "Convert this YAML"),
    ],
)
def test_what_cannot_be_done_is_explained(text, edit, arguments, why):
    with pytest.raises(AuthoringError, match=why):
        edit(text, *arguments)


def test_a_fields_link_to_its_form_survives_every_edit():
    own = {"x-deg-form": {"field": "A1"}, "x-deg-off": True, "x-deg-format": "0.00"}
    schema = record(group=record(city=TEXT), total=TEXT | own)
    schema = after(schema, edits.rename, "/total", "sum")
    for wanted in TYPES:
        schema = after(schema, edits.retype, "/sum", wanted)
    schema = after(after(schema, edits.nest, "/sum"), edits.move, "/group/sum", -1)
    assert schema["properties"]["group"]["properties"]["sum"].items() >= own.items()
