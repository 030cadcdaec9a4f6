import json

import pytest

from deg.authoring import edits
from deg.forms import schema_to_fill
from deg.schema import compile_schema

NUMBER = {"type": "number"}


def invoice(**marks):
    row = {"type": "object", "properties": {"sum": NUMBER | marks, "count": NUMBER}}
    items = {"type": "array", "items": row | {"x-deg-checks": ["sum > 0", "count > 0"]}}
    rules = ["sum(items.sum) == sum", "sum > 1"]
    return {"type": "object", "properties": {"items": items, "sum": NUMBER}, "x-deg-checks": rules}


def rules_of(schema):
    return [rule.text for _, rule in compile_schema(schema).rules]


@pytest.mark.parametrize(
    ("path", "name", "rules"),
    [
        ("/sum", "total", ["sum(items.sum) == total", "total > 1", "sum > 0"]),
        ("/items", "or", ["sum(`or`.sum) == sum", "sum > 1", "sum > 0"]),
        ("/items/*/sum", "Net due", ["sum(items.`Net due`) == sum", "sum > 1", "`Net due` > 0"]),
    ],
)
def test_rules_follow_a_renamed_field(path, name, rules):
    renamed = json.loads(edits.rename(json.dumps(invoice()), path, name).text)
    assert rules_of(renamed) == [*rules, "count > 0"]


def test_rules_go_with_a_field_that_is_removed_or_switched_off():
    removed = json.loads(edits.remove(json.dumps(invoice()), "/items/*/sum").text)
    switched_off = invoice(**{"x-deg-off": True})
    assert rules_of(removed) == rules_of(schema_to_fill(switched_off)) == ["sum > 1", "count > 0"]
    assert len(rules_of(switched_off)) == 4
