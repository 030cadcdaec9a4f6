import json
import subprocess
import sys
from pathlib import Path

import pytest

from deg import limits
from deg.schema import SchemaError, compile_schema
from deg.schema.plan import Kind, Positions, Variant, walk

STRING = {"type": "string"}
NUMBER = {"type": "number"}
NULL = {"type": "null"}
SHARED = Path(__file__).parents[3] / "shared"


def record(**properties):
    return {"type": "object", "properties": properties}


def field(schema, **beside):
    return compile_schema(record(a=schema) | beside).root.properties[0]


def paths(schema):
    return [leaf.path for leaf in compile_schema(schema).leaves]


def faults(schema):
    with pytest.raises(SchemaError) as caught:
        compile_schema(schema)
    return {tuple(error["loc"]): error["msg"] for error in caught.value.errors}


@pytest.mark.parametrize(
    ("schema", "kind", "forms", "choices"),
    [
        (STRING, "extract", "string", ()),
        ({}, "extract", "string", ()),
        ({"description": None}, "extract", "string", ()),
        (True, "extract", "string", ()),
        ({"minimum": 0}, "extract", "number", ()),
        ({"format": "date"}, "extract", "date", ()),
        ({"type": "string", "format": "url"}, "extract", "uri", ()),
        ({"type": "integer", "format": "int32"}, "extract", "integer", ()),
        ({"type": ["string", "integer"]}, "extract", "integer string", ()),
        ({"type": ["string", "object"]}, "extract", "string", ()),
        ({"allOf": [NUMBER, {"type": "integer"}]}, "extract", "integer", ()),
        ({"anyOf": [NUMBER, STRING]}, "extract", "number", ()),
        ({"anyOf": [NUMBER, STRING | {"pattern": r"^\d*\.?\d*$"}]}, "extract", "number", ()),
        ({"anyOf": [NUMBER, STRING | {"pattern": "^[A-Z]"}]}, "extract", "number string", ()),
        ({"anyOf": [{"enum": ["x"]}, STRING]}, "extract", "string", ()),
        ({"anyOf": [{"not": {}}, NUMBER]}, "extract", "number", ()),
        ({"type": "boolean"}, "decide", "boolean", (True, False)),
        ({"const": "x"}, "decide", "string", ("x",)),
        ({"enum": [1, True, 1.0]}, "decide", "integer boolean", (1, True)),
        ({"type": "string", "enum": ["a", 1, "bb"], "maxLength": 1}, "decide", "string", ("a",)),
        ({"allOf": [{"enum": ["a", "b"]}, {"enum": ["b", "c"]}]}, "decide", "string", ("b",)),
        ({"enum": ["a", "b"], "not": {"const": "a"}}, "decide", "string", ("b",)),
        (NULL, "decide", "string", ()),
        (STRING | {"x-deg-mode": "generate"}, "generate", "string", ()),
        ({"enum": ["a"], "x-deg-mode": "extract"}, "extract", "string", ("a",)),
        ({"type": "boolean", "x-deg-mode": "extract"}, "extract", "boolean", (True, False)),
        (
            {"type": "integer", "exclusiveMinimum": 0, "maximum": 3, "x-deg-mode": "decide"},
            "decide",
            "integer",
            (1, 2, 3),
        ),
    ],
)
def test_how_a_leaf_is_filled(schema, kind, forms, choices):
    leaf = field(schema)
    assert (leaf.kind, " ".join(leaf.forms), leaf.choices) == (kind, forms, choices)


@pytest.mark.parametrize(
    ("schema", "nullable"),
    [
        ({"type": ["string", "null"]}, True),
        ({"anyOf": [STRING, NULL]}, True),
        ({"oneOf": [NULL, record(b=STRING)]}, True),
        ({"enum": ["a", None]}, True),
        ({"type": "string", "enum": ["a"], "nullable": True}, True),
        ({"allOf": [record(b=STRING)], "x-nullable": True}, True),
        ({"description": "anything"}, True),
        ({"type": ["string", "null"], "enum": ["a"]}, False),
        ({"type": ["string", "null"], "not": NULL}, False),
        ({"properties": {"b": STRING}}, False),
        ({"type": "string", "default": None}, False),
    ],
)
def test_nullable_in_each_spelling(schema, nullable):
    assert field(schema).nullable is nullable


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (NUMBER, [""]),
        ({"type": "array"}, ["/*"]),
        ({"items": record(a={"items": NUMBER})}, ["/*/a/*"]),
        (record(**{"a/b~": STRING}), ["/a~1b~0"]),
        (
            record(type=STRING, properties=STRING, **{"$ref": STRING}),
            ["/type", "/properties", "/$ref"],
        ),
        (record(b=STRING) | {"allOf": [record(a=STRING)]}, ["/a", "/b"]),
        (record(a=STRING) | {"required": ["b"]}, ["/a", "/b"]),
        (record(a=STRING) | {"if": {}, "then": record(b=STRING)}, ["/a", "/b"]),
        ({"propertyNames": {"enum": ["x", "y"]}, "additionalProperties": NUMBER}, ["/x", "/y"]),
        ({"anyOf": [STRING, {"type": "array", "items": STRING}]}, ["/*"]),
        ({"prefixItems": [STRING, NUMBER], "items": False}, ["/0", "/1"]),
        ({"prefixItems": [STRING], "items": NUMBER}, ["/0", "/*"]),
        ({"items": [STRING], "additionalItems": NUMBER}, ["/0", "/*"]),
        ({"prefixItems": [STRING], "items": NUMBER, "maxItems": 1}, ["/0"]),
    ],
)
def test_leaves_of_each_structure(schema, expected):
    assert paths(schema) == expected


@pytest.mark.parametrize(
    ("ref", "beside"),
    [
        ("#/$defs/n", {"$defs": {"n": NUMBER}}),
        ("#/definitions/a~1b%20c", {"definitions": {"a/b c": NUMBER}}),
        ("#/components/schemas/N", {"components": {"schemas": {"N": NUMBER}}}),
        ("#n", {"$defs": {"x": NUMBER | {"$anchor": "n"}}}),
        ("#n", {"definitions": {"x": NUMBER | {"id": "#n"}}}),
        ("n.json", {"$id": "https://a.example/s.json", "$defs": {"x": NUMBER | {"$id": "n.json"}}}),
        ("urn:x:s#/$defs/n", {"$id": "urn:x:s", "$defs": {"n": NUMBER}}),
    ],
)
def test_references_within_the_file(ref, beside):
    assert field({"$ref": ref}, **beside).forms == ("number",)


def test_a_fields_own_words_come_before_those_of_its_definition():
    defs = {"$defs": {"S": {"enum": ["a", "b"], "title": "Status", "description": "Any status"}}}
    leaf = field({"anyOf": [{"$ref": "#/$defs/S"}, NULL], "description": "Paid?"}, **defs)
    assert (leaf.title, leaf.description, leaf.loc) == ("Status", "Paid?", ("properties", "a"))


def test_titled_constants_name_the_choices_and_not_the_field():
    leaf = field({"oneOf": [{"const": 1, "title": "Low"}, {"const": 2, "title": "High"}]})
    assert (leaf.choices, leaf.choice_titles, leaf.title) == ((1, 2), ("Low", "High"), "")


def test_a_union_of_objects_has_variants_told_apart_by_their_tags():
    card = record(kind={"const": "card", "title": "Kind"}, last4=STRING)
    bank = record(kind={"const": "bank", "title": "Kind"}, iban=STRING)
    union = field(
        {"oneOf": [card | {"required": ["kind", "last4"]}, bank | {"required": ["kind"]}]}
    )
    assert [(p.name, p.required) for p in union.properties] == [
        ("kind", True),
        ("last4", False),
        ("iban", False),
    ]
    assert union.properties[0].choice_titles == ()
    assert union.variants == (
        Variant({"kind", "last4"}, {"kind", "last4"}, (("kind", ("card",)),)),
        Variant({"kind", "iban"}, {"kind"}, (("kind", ("bank",)),)),
    )


def test_array_keywords():
    array = field(
        {"items": {"enum": ["a", "b"]}, "minItems": 1, "maxItems": 2, "uniqueItems": True}
    )
    assert (array.is_multi_select, array.min_items, array.max_items, array.unique) == (
        True,
        1,
        2,
        True,
    )
    assert field({"items": STRING, "x-deg-mode": "generate"}).item.kind is Kind.GENERATE


def test_positions_stop_at_the_limit_with_a_warning():
    plan = compile_schema({"prefixItems": [NUMBER] * 70, "items": STRING})
    assert isinstance(plan.root, Positions)
    assert len(plan.leaves) == limits.MAX_COUNT
    assert "64 positions" in plan.warnings[0].msg


@pytest.mark.parametrize(
    ("part", "why"),
    [
        ({"type": "object", "additionalProperties": STRING}, "free-form"),
        ({"anyOf": [{"type": "object"}, NULL]}, "free-form"),
        ({"$ref": "https://schemas.example/a.json"}, "never fetched"),
        ({"anyOf": [{"$ref": "other.json#/a"}, NULL]}, "never fetched"),
        (False, "no value"),
        ({"allOf": [STRING, NUMBER]}, "no value"),
    ],
)
def test_a_part_that_cannot_be_filled_is_skipped_by_name(part, why):
    plan = compile_schema(record(odd=part, fine=STRING))
    assert [leaf.path for leaf in plan.leaves] == ["/fine"]
    (warning,) = plan.warnings
    assert warning.loc[:2] == ("properties", "odd")
    assert warning.msg.startswith("/odd is skipped")
    assert why in warning.msg


def test_recursion_stops_at_the_stated_depth():
    plan = compile_schema(record(name=STRING, parts={"items": {"$ref": "#"}}))
    assert [leaf.path for leaf in plan.leaves] == [
        "/name",
        "/parts/*/name",
        "/parts/*/parts/*/name",
    ]
    assert "recursive" in plan.warnings[0].msg


def test_a_definition_used_at_every_level_is_not_recursion():
    schema = NUMBER
    for _ in range(6):
        schema = record(below=schema) | {"$ref": "#/$defs/base"}
    plan = compile_schema(schema | {"$defs": {"base": record(id=STRING)}})
    assert (len(plan.leaves), plan.warnings) == (7, ())


def test_all_faults_are_reported_down_to_the_keyword():
    found = faults(
        record(
            a={"type": "strng"},
            b={"type": ["string", None], "maxLength": True},
            c={"pattern": "("},
            d={"$ref": "#/$defs/gone"},
            e="string",
            f={"enum": [], "x-deg-mode": "guess"},
        )
    )
    assert {loc[1:] for loc in found} == {
        *[("a", "type"), ("b", "type", 1), ("b", "maxLength"), ("c", "pattern")],
        *[("d", "$ref"), ("e",), ("f", "enum"), ("f", "x-deg-mode")],
    }


@pytest.mark.parametrize(
    ("schema", "mode"),
    [
        (NUMBER, "generate"),
        ({"enum": ["a"]}, "generate"),
        (STRING, "decide"),
        (record(b=STRING), "extract"),
    ],
)
def test_a_mode_that_makes_no_sense_is_a_fault(schema, mode):
    assert list(faults(record(a=schema | {"x-deg-mode": mode}))) == [
        ("properties", "a", "x-deg-mode")
    ]


def doubling(step, levels):
    defs = {f"d{n}": step({"$ref": f"#/$defs/d{n + 1}"}) for n in range(levels)}
    return {"$ref": "#/$defs/d0", "$defs": defs | {f"d{levels}": STRING}}


def nested(depth):
    schema = STRING
    for _ in range(depth):
        schema = {"items": schema}
    return schema


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ([], "must be a JSON object"),
        ({}, "nothing to fill"),
        ({"type": "object"}, "nothing to fill"),
        ({"total": 12.5, "type": "invoice"}, "example data"),
        ({"total": NUMBER}, 'inside "properties"'),
        ({"name": "x", "schema": record(a=STRING)}, "wrapped"),
        ({"minimum": float("nan")}, "finite"),
        ({"$ref": "#"}, "back to itself"),
        (nested(40), "nested more than 32"),
        (nested(5000), "nested more than 100"),
        (doubling(lambda ref: record(a=ref, b=ref), 25), "5,000 fields"),
        (doubling(lambda ref: {"anyOf": [ref, ref]}, 14), "alternatives"),
        (doubling(lambda ref: ref, 2000), "chained"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(schema, words):
    assert words in " ".join(faults(schema).values())


def test_the_plan_is_not_changed_by_later_edits_of_the_schema():
    schema = record(a={"enum": ["x"]})
    plan = compile_schema(schema)
    schema["properties"].clear()
    assert plan.schema == record(a={"enum": ["x"]})


def test_compiling_and_parsing_load_nothing_heavy():
    code = (
        "import sys, deg.api, deg.schema.source, deg.documents;"
        "deg.api.parse_fill_request({'context': 'x', 'schema': {'format': 'date'}});"
        "print({'torch', 'PySide6', 'jsonschema'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("generator", ["pydantic", "zod4", "zod3", "zod3-openapi"])
def test_what_generators_write(generator):
    path = Path(__file__).with_name("generated") / f"{generator}.json"
    plan = compile_schema(json.loads(path.read_text(encoding="utf-8")))
    nodes = {node.path: node for node in walk(plan.root)}
    assert (nodes["/total"].forms, nodes["/total"].nullable) == (("number",), True)
    assert (nodes["/status"].choices, nodes["/status"].nullable) == (("paid", "due"), True)
    assert nodes["/issued"].forms == ("date",)
    assert nodes["/count"].constraints.rejects(0)
    assert nodes["/tags"].is_multi_select
    assert (nodes["/billTo"].required, nodes["/shipTo"].required) == (True, False)
    assert nodes["/shipTo/zip"].constraints.rejects("1234") == "pattern"
    assert len(nodes["/pay"].variants) == 2
    assert {"/point/1", "/scores/y", "/part/parts/*/parts/*/name"} <= nodes.keys()
    assert sorted(warning.msg.split("/")[1].split()[0] for warning in plan.warnings) == [
        "extra",
        "part",
    ]


@pytest.mark.skipif(not (SHARED / "real-schemas.jsonl").exists(), reason="needs the shared data")
def test_real_schemas_compile():
    for line in (SHARED / "real-schemas.jsonl").read_bytes().splitlines():
        assert compile_schema(json.loads(line)["schema"]).leaves
